"""The paper's 21 variants, as values of the config's fields."""


def _fields(
    embracement: str | None, multihead: bool, summary: str | None, merge: str | None
) -> dict[str, str | bool | None]:
    return {"embracement": embracement, "multihead_attention": multihead, "token_summary": summary, "merge": merge}


VARIANTS = {
    "bert": _fields(None, False, None, None),
    "bert+att": _fields(None, False, "attention", None),
    "bert+att+proj": _fields(None, False, "attention", "projection"),
    "bert+proj": _fields(None, False, "projection", None),
    "bert+proj+att": _fields(None, False, "projection", "attention"),
} | {
    f"{family}{qkv}{concat}+{short}": _fields(embracement, not qkv, "attention" if concat else None, merge)
    for family, embracement in (("ebert", "conventional"), ("ebert-attentive", "attentive"))
    for qkv in ("-noqkv", "")
    for concat in ("", "+concat")
    for short, merge in (("att", "attention"), ("proj", "projection"))
}

DEFAULT_VARIANT = "ebert-attentive-noqkv+proj"
# With no --variant, the embracement gives its expectation, so that it can start as a sentence encoder's own vector.
DEFAULT_MODEL = VARIANTS[DEFAULT_VARIANT] | {"sample_in_training": False, "unit_length": True}

"""A checkpoint's or an export's `config.json`, read without transformers."""

import json
from pathlib import Path
from typing import NotRequired, TypedDict

from embrace_bert.models.decoding import FORMAT_VERSION
from embrace_core.errors import check_version, loading
from embrace_core.rows import Record

OUR_MODELS = ("embrace-bert", "slot-tagger")


class StoredConfig(TypedDict):
    """The fields that serving reads. `models/configuration.py` explains them."""

    model_type: str
    format_version: int
    export_version: NotRequired[int]
    encoder_config: Record
    id2label: dict[str, str]
    label2id: NotRequired[dict[str, int]]
    slot_names: list[str] | None
    split_words: bool
    marked_words: NotRequired[list[str] | None]
    max_tokens: int
    asked_separator: NotRequired[str | None]
    nbest_separator: str | None
    explained_roles: NotRequired[list[str] | None]
    unexplained_roles: NotRequired[list[str] | None]
    training_noise: NotRequired[str]
    training_mixes: NotRequired[list[str]]


def read_config(folder: Path) -> StoredConfig:
    with loading(folder):
        config: StoredConfig = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        ours = config.get("model_type") in OUR_MODELS
    if ours:
        check_version(f"the checkpoint {folder}", config.get("format_version"), FORMAT_VERSION)
    return config

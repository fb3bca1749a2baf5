"""A context of Picovoice's Rhino, in YAML. Its expressions are templates, which are sampled."""

import re
from pathlib import Path

from dataset_scripts.formats.lines import holds
from dataset_scripts.formats.yaml_files import read_tree
from dataset_scripts.projects.project import Project, Wishes, laid_out_as
from dataset_scripts.projects.sampling import sample
from dataset_scripts.projects.template import Block, Template
from embrace_core.errors import UserError, unknown
from embrace_core.rows import Json, Record

_BUILT_IN: dict[str, Record] = {
    "pv.SingleDigitInteger": {"range": {"from": 0, "to": 9}},
    "pv.TwoDigitInteger": {"range": {"from": 0, "to": 99}},
    "pv.Percent": {"range": {"from": 0, "to": 100}},
    "pv.SingleDigitOrdinal": {"given": "ordinal"},
    "pv.TwoDigitOrdinal": {"given": "ordinal"},
    "pv.Alphabetic": {"given": [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]},
    "pv.Alphanumeric": {"given": [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"]},
}
# In Rhino, square brackets are a choice and round ones are optional. In hassil it is the other way round.
_BRACKETS = str.maketrans("[](),", "()[]|", "{}<>|;\\")
_REFERENCE = re.compile(r"\$(?P<type>[\w.]+):(?P<slot>\w+)|@(?P<macro>\w+)|(?P<stray>[$@]\S*)")


def is_context(path: Path, encoding: str | None) -> bool:
    sign = r"(?ms)\A(?>.*?^context\s*:).*?^\s+expressions\s*:"
    return path.suffix.lower() in (".yml", ".yaml") and path.is_file() and holds(path, sign, encoding)


def _in_hassils_syntax(expression: Json, lists: Record, place: str) -> str:
    def reference(found: re.Match[str]) -> str:
        if found["stray"]:
            raise UserError(f'{place}: "{found[0]}" is no slot.\n  Write it as $type:name.')
        if found["macro"]:
            return f"<{found['macro']}>"
        if found["type"] not in lists:
            raise UserError(f"{place}: {unknown('slot type', found['type'], lists)}")
        return f"{{{found['type']}:{found['slot']}}}{'%' if found['type'] == 'pv.Percent' else ''}"

    if not isinstance(expression, str):
        raise UserError(f"{place}: YAML read this as a list or a mapping.\n  Put the expression in quotes.")
    return re.sub(r"\s*\|\s*", "|", _REFERENCE.sub(reference, " ".join(expression.translate(_BRACKETS).split())))


def read(path: Path, encoding: str | None, wishes: Wishes) -> Project:
    tree, templates = read_tree(path, encoding), []
    with laid_out_as(path, "a Rhino context"):
        context = tree["context"]
        lists = _BUILT_IN | {name: {"given": list(names)} for name, names in (context.get("slots") or {}).items()}
        rules = {
            name: f"({'|'.join(_in_hassils_syntax(each, lists, f'{path}, macro {name}') for each in phrases)})"
            for name, phrases in (context.get("macros") or {}).items()
        }
        for label, expressions in context["expressions"].items():
            if not expressions:
                raise UserError(f'{path}: the intent "{label}" has no expressions.\n  Add one, or remove it.')
            for number, expression in enumerate([expressions] if isinstance(expressions, str) else expressions, 1):
                place = f'{path}, intent "{label}", expression {number}'
                templates.append(
                    Template(label, _in_hassils_syntax(expression, lists, place), place, Block(lists, rules))
                )
    return sample(templates, None, wishes)

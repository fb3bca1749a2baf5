"""A values file in YAML or JSON. YAML has several ways to turn a name into something else."""

import logging
import re
from pathlib import Path

import yaml

from dataset_scripts.formats.lines import read_document
from dataset_scripts.formats.yaml_files import LOADER, MAX_YAML, literal, read_tree
from embrace_core.errors import UserError
from embrace_core.rows import Json

_NULLS = ("null", "Null", "NULL")
_TAG_OR_COMMENT = re.compile(r"[\s\[{,]!|[ \t]#|~|null|Null|NULL")
_CUT_OFF = re.compile(r"[ \t]+(#\S+|# \d+(?=\s*(\n|$)))")  # a comment mostly has a space and words after its sign

logger = logging.getLogger(__name__)


def _bare(keys: tuple[str, ...], text: str) -> Json:
    """Names and attributes are texts, but an attribute may be null. "null" is a name, as it is German for 0."""
    if len(keys) != 3 or keys[2] == "names":
        return None if text == "~" else text
    return literal(text) if keys[2] == "resolved" or literal(text) is None else text


def _check_scalars(text: str, path: Path) -> None:
    depth = end = 0
    for event in yaml.parse(text, LOADER):
        place = f"{path}, line {getattr(event.start_mark, 'line', 0) + 1}"
        before, end = text[end : getattr(event.start_mark, "index", 0)], getattr(event.end_mark, "index", 0)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if (tag := getattr(event, "tag", None) or "").startswith("!"):
            raise UserError(f"{place}: the tag {tag} cannot be followed.\n  Write the name itself, in quotes.")
        if not isinstance(event, yaml.ScalarEvent) or event.style:
            continue
        if event.value == "~" and text.startswith(":", end):
            logger.warning('%s: "~" is taken for an id. Put it in quotes if it is one.', place)
        if comment := _CUT_OFF.match(text, end):
            advice = f'as YAML takes "{comment[1]}" for a comment. Put the whole name in quotes.'
            logger.warning('%s: the name is "%s", %s', place, event.value, advice)
        if event.value in _NULLS and depth == 2 and before.strip() == ":":
            logger.warning('%s: "%s" is taken for a name. Put it in quotes if it is one.', place, event.value)


def read_value_tree(path: Path) -> Json:
    tree = read_tree(path, read_bare=_bare)
    if not path.name.lower().removesuffix(".gz").endswith(".json"):
        text = read_document(path, None, MAX_YAML)
        if _TAG_OR_COMMENT.search(text):
            _check_scalars(text, path)
    return tree

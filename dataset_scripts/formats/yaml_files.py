"""YAML in which every scalar stays a string, since "yes" and "off" are intents and "007" is a name."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import yaml

from dataset_scripts.formats.json_rows import parse
from dataset_scripts.formats.lines import read_document
from dataset_scripts.rows import MAX_NESTING
from embrace_core.errors import UserError
from embrace_core.rows import Json

MAX_YAML = 50_000_000
MOST_FROM_ALIASES = 5_000_000  # characters
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")

# What a scalar with no quotes means, given the keys that lead to it.
ReadBare = Callable[[tuple[str, ...], str], Json]


def line_of(node: yaml.Node) -> int:
    return node.start_mark.line + 1


def check_size(text: str, path: Path) -> None:
    """Deep nesting would overflow libyaml's stack, and a few nested aliases can stand for gigabytes."""
    sizes: dict[str, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = from_aliases = 0
    for event in yaml.parse(text, LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor or ""] = total - before + 1
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor or ""] = len(event.value) + 1
            total += len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            inside_itself = any(anchor == event.anchor for anchor, _ in opened)
            size = MOST_FROM_ALIASES + 1 if inside_itself else sizes.get(event.anchor or "", 0)
            total, from_aliases = total + size, from_aliases + size
        if len(opened) > MAX_NESTING or from_aliases > MOST_FROM_ALIASES:
            fault = (
                f"nested more than {MAX_NESTING} levels deep"
                if len(opened) > MAX_NESTING
                else "its aliases repeat too much"
            )
            raise UserError(f"{path}, line {getattr(event.start_mark, 'line', 0) + 1}: {fault}. Flatten it.")


def documents(path: Path, encoding: str | None) -> list[yaml.Node]:
    text = read_document(path, encoding, MAX_YAML)
    try:
        check_size(text, path)
        return list(yaml.compose_all(text, LOADER))
    except yaml.YAMLError as error:
        line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else 1
        raise UserError(
            f"{path}, line {line}: this is not valid YAML ({getattr(error, 'problem', error)}).\n"
            "  Check the indentation and the quotes."
        ) from None


def fields(node: yaml.Node | None, path: Path) -> dict[str, yaml.Node]:
    """A mapping's entries, with those of its merge keys. Anything else has none."""
    merged: dict[str, yaml.Node] = {}
    own: dict[str, yaml.Node] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if not isinstance(key, yaml.ScalarNode):
            raise UserError(f"{path}, line {line_of(key)}: a key must be plain text.\n  Put it in quotes.")
        if key.value in own:
            raise UserError(
                f'{path}, line {line_of(key)}: the key "{key.value}" stands twice.\n'
                '  Join the two entries, or start the second with "- ".'
            )
        if key.value == "<<":
            for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                merged = fields(base, path) | merged
        else:
            own[key.value] = value
    return merged | own


def _as_text(keys: tuple[str, ...], bare: str) -> Json:
    return bare


def literal(bare: str) -> Json:
    """A number, a truth value or null as JSON writes it, or else the text. So "007" and "12:30" stay as they are."""
    return json.loads(bare) if _LITERAL.fullmatch(bare) else None if bare in ("", "~") else bare


def plain(node: yaml.Node, path: Path, read_bare: ReadBare = _as_text, keys: tuple[str, ...] = ()) -> Json:
    if isinstance(node, yaml.MappingNode):
        return {key: plain(value, path, read_bare, (*keys, key)) for key, value in fields(node, path).items()}
    if isinstance(node, yaml.SequenceNode):
        return [plain(item, path, read_bare, keys) for item in node.value]
    return node.value if getattr(node, "style", None) else read_bare(keys, node.value)


def read_tree(path: Path, encoding: str | None = None, read_bare: ReadBare = _as_text) -> Json:
    """The one document of a YAML or a JSON file."""
    if path.name.lower().removesuffix(".gz").endswith(".json"):
        return parse(read_document(path, encoding), path)
    found = documents(path, encoding)
    if len(found) > 1:
        raise UserError(
            f'{path}, line {line_of(found[1])}: a second document starts here.\n  Remove the "---" above it.'
        )
    return plain(found[0], path, read_bare) if found else None

"""Rasa NLU training data: a YAML file, or a project's folder."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from dataset_scripts.formats.lines import read_document
from dataset_scripts.rows import MAX_NESTING, Located, ReadOptions
from perturbation_aug.errors import UserError
from perturbation_aug.rows import Json, Record

MAX_YAML = 50_000_000

logger = logging.getLogger(__name__)
_ENTITY = re.compile(r"\[(?P<text>[^\[\]]+)\](?:\((?P<short>[^()]+)\)|(?P<long>\{[^{}]*\}|\[\s*\{[^\[\]]*\}\s*\]))")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # every scalar stays a string: "yes" and "off" are intents


def nlu_files(folder: Path) -> list[Path]:
    """The files of a project that hold examples. Its tests are not training data."""
    root = folder / "data" if (folder / "data").is_dir() else folder
    paths = (
        path
        for path in sorted(root.rglob("*.y*ml"))
        if not any(part.startswith(".") or part == "tests" for part in path.relative_to(root).parts)
    )
    return [path for path in paths if re.search(r"(?m)^[\"']?nlu[\"']?\s*:", read_document(path, None, MAX_YAML))]


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    dropped: list[str] = []
    for file in nlu_files(path) if path.is_dir() else [path]:
        for item in _nlu_items(file, options):
            fields = _fields(item)
            if "intent" not in fields:
                continue  # synonyms, regexes and lookup tables are not utterances
            for line, example in _examples(fields.get("examples"), file, item.start_mark.line + 1):
                place = f"{file}, line {line}"
                yield place, _row(example, place, dropped) | {"label": fields["intent"].value}
    if dropped:
        logger.warning(
            '%s: this entity has a "value" or a "group" (%d in all do). Only its name and its words are kept.',
            dropped[0],
            len(dropped),
        )


def _nlu_items(path: Path, options: ReadOptions) -> list[Json]:
    text = read_document(path, options.encoding, MAX_YAML)
    try:
        depth = 0
        for event in yaml.parse(text, _LOADER):  # libyaml's composer would overflow the stack
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                line = getattr(event.start_mark, "line", 0) + 1
                raise UserError(f"{path}, line {line}: nested more than {MAX_NESTING} levels deep. Flatten it.")
        sections = [
            value
            for root in yaml.compose_all(text, _LOADER)
            if isinstance(root, yaml.MappingNode)
            for key, value in root.value
            if key.value == "nlu"
        ]
    except yaml.YAMLError as error:
        line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else 1
        raise UserError(
            f"{path}, line {line}: this is not valid YAML ({getattr(error, 'problem', error)}).\n"
            "  Check the indentation and the quotes."
        ) from None
    if not sections:
        raise UserError(
            f'{path} has no "nlu:" section.\n'
            "  Give the file with the examples, usually data/nlu.yml, or the project's folder."
        )
    return [item for section in sections if isinstance(section, yaml.SequenceNode) for item in section.value]


def _fields(node: Json) -> Record:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    fields = {str(key.value): value for key, value in pairs}
    if len(fields) < len(pairs):
        raise UserError(
            f'line {node.start_mark.line + 1}: a key stands twice in one entry.\n  Start each intent with "- intent:".'
        )
    return fields


def _examples(node: Json, path: Path, intent_line: int) -> Iterator[tuple[int, str]]:
    if node is None:
        raise UserError(
            f'{path}, line {intent_line}: this intent has no "examples:".\n  Add them, or remove the intent.'
        )
    if isinstance(node, yaml.ScalarNode) and (
        node.style == "|" or "\n" in node.value.strip() or " - " not in node.value
    ):
        for number, line in enumerate(node.value.split("\n"), node.start_mark.line + 2):
            if line.strip().startswith("-"):
                yield number, line.strip()[1:].strip()
            elif line.strip() and not line.strip().startswith("#"):
                raise UserError(f'{path}, line {number}: an example must start with "- ".\n  Add the dash.')
        return
    for item in node.value if isinstance(node, yaml.SequenceNode) else [None]:
        text = _fields(item).get("text", item)
        if not isinstance(text, yaml.ScalarNode):
            raise UserError(
                f"{path}, line {(item or node).start_mark.line + 1}: these examples are not lines of text.\n"
                '  Write "examples: |", and one example on each line below it.'
            )
        yield text.start_mark.line + 1, text.value.strip()


def _row(example: str, place: str, dropped: list[str]) -> Record:
    if re.search(r"\][({]|\]\[\s*\{", _ENTITY.sub(" ", example)):
        raise UserError(f"{place}: an entity's brackets do not match.\n  Write it as [Paris](city).")
    text, slots, at = "", [], 0
    for match in _ENTITY.finditer(example):
        text += example[at : match.start()]
        if match["short"]:
            name, _, value = match["short"].partition(":")
            entities = [{"entity": name.strip(), "value": value}]
        else:
            try:
                entities = json.loads(match["long"] if match["long"][0] == "[" else f"[{match['long']}]")
            except ValueError:
                raise UserError(
                    f"{place}: the entity after [{match['text']}] is not valid JSON.\n"
                    f'  Write it as {{"entity": "city"}}.'
                ) from None
        for entity in entities:
            if entity.get("value") or entity.get("group"):
                dropped.append(place)
            slots.append(
                {
                    "name": entity.get("entity"),
                    "role": entity.get("role"),
                    "start": len(text),
                    "end": len(text) + len(match["text"]),
                }
            )
        text, at = text + match["text"], match.end()
    return {"text": text + example[at:], "slots": slots}

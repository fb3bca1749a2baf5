"""Rasa's NLU data: YAML, and the older Markdown and JSON, as one file or as a project's folder."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from dataset_scripts.formats import yaml_files
from dataset_scripts.formats.lines import holds, numbered_lines, read_document
from dataset_scripts.formats.yaml_files import fields, line_of
from dataset_scripts.markup import read_markup
from dataset_scripts.offered_values import Entries, add_names, opened
from dataset_scripts.projects.duckling import with_dimensions
from dataset_scripts.projects.project import Project, laid_out_as
from dataset_scripts.rows import Located
from embrace_core.errors import UserError, quoted
from embrace_core.languages import CODES, get_language
from embrace_core.rows import Json
from embrace_core.typed import read_typed

KINDS = ("intent", "synonym", "lookup", "regex")
_SIGNS = {
    ".yml": r"(?m)^[\"']?nlu[\"']?\s*:",
    ".yaml": r"(?m)^[\"']?nlu[\"']?\s*:",
    ".md": r"(?m)^##\s*(intent|synonym|lookup|regex)\s*:",
    ".json": r'"rasa_nlu_data"\s*:',
}

logger = logging.getLogger(__name__)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_nlu_file(path: Path, encoding: str | None) -> bool:
    sign = _SIGNS.get(_suffix(path))
    return bool(sign and path.is_file() and holds(path, sign, encoding))


def nlu_splits(folder: Path, encoding: str | None) -> dict[str, list[Path]]:
    """The files of a project that hold examples. Those named as tests are not training data."""
    root = folder / "data" if (folder / "data").is_dir() else folder
    splits: dict[str, list[Path]] = {}
    for path in sorted(root.rglob("*")):
        *folders, name = path.relative_to(root).parts
        if not any(part.startswith(".") or part == "tests" for part in (*folders, name)) and is_nlu_file(
            path, encoding
        ):
            is_test = "test" in folders or re.search(r"^test([_.-]|$)|[_.-]test$", path.stem.lower())
            splits.setdefault("test" if is_test else "train", []).append(path)
    known = {path for paths in splits.values() for path in paths}
    for path in sorted(root.glob("*")) if splits else ():
        if path.suffix.lower() in (".json", ".jsonl", ".csv", ".tsv", ".xlsx") and path not in known:
            logger.warning("%s is not in one of Rasa's formats, so it is not read with the project.", path)
    return splits


def _roots(source: Path) -> list[Path]:
    """Where the project of a file with examples may begin."""
    here = source.resolve().parent
    return [here, *(folder.parent for folder in (here, here.parent) if folder.name == "data")]


class _Reader:
    def __init__(self, encoding: str | None) -> None:
        self.encoding = encoding
        self.records: list[Located] = []
        self.synonyms: Entries = {}
        self.lookups: dict[str, list[str]] = {}

    def add(self, kind: str, name: str, example: str, place: str) -> None:
        if kind == "intent":
            try:
                self.records.append((place, read_markup(example) | {"label": name}))
            except UserError as error:
                raise UserError(f"{place}: {error}") from None
        elif kind == "synonym":
            add_names(self.synonyms, name, [name, example])
        elif kind == "lookup":
            self.lookups.setdefault(name, []).append(example)

    def read_yaml(self, path: Path) -> None:
        sections = [
            found["nlu"] for root in yaml_files.documents(path, self.encoding) if "nlu" in (found := fields(root, path))
        ]
        for section in sections:
            if section.value and not isinstance(section, yaml.SequenceNode):
                raise UserError(
                    f'{path}, line {line_of(section)}: "nlu:" must hold a list.\n  Start each intent with "- intent:".'
                )
            for item in section.value:
                entry = fields(item, path)
                kinds = [kind for kind in KINDS if kind in entry]
                if (
                    len(kinds) != 1
                    or entry.keys() - {*KINDS, "examples", "metadata"}
                    or not isinstance(entry[kinds[0]].value, str)
                ):
                    raise UserError(
                        f"{path}, line {line_of(item)}: this entry has the keys {quoted(entry) or 'of none'}.\n"
                        f'  Give it a name under one of {quoted(KINDS)}, and "examples".'
                    )
                kind, name = kinds[0], entry[kinds[0]].value
                examples = list(_examples(entry["examples"], path)) if "examples" in entry else []
                if not examples:
                    logger.warning('%s, line %d: the %s "%s" has no examples.', path, line_of(item), kind, name)
                for line, example in examples:
                    self.add(kind, name, example, f"{path}, line {line}")

    def read_markdown(self, path: Path) -> None:
        kind = name = ""
        text = re.sub(
            r"(?s)<!--.*?(-->|\Z)", lambda match: "\n" * match[0].count("\n"), read_document(path, self.encoding)
        )
        for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
            place = f"{path}, line {number}"
            if line.startswith("##"):
                kind, _, name = (part.strip() for part in line.lstrip("#").partition(":"))
                if kind not in KINDS or not name:
                    raise UserError(f'{place}: "{line[:60]}" starts no section.\n  Write "## intent:NAME".')
            elif kind and line[:1] in ("-", "*", "+"):
                self.add(kind, name, line[1:].strip(), place)
            elif kind == "lookup" and line:
                self.lookup_file(name, line, path)
            elif kind and line and not line.startswith("#"):
                raise UserError(f'{place}: an example must start with "- ".\n  Add the dash.')

    def read_json(self, path: Path, tree: Json) -> None:
        data = tree["rasa_nlu_data"]
        self.records += [
            (f"{path}, row {number}", row) for number, row in enumerate(data.get("common_examples", ()), 1)
        ]
        for entry in data.get("entity_synonyms", ()):
            add_names(self.synonyms, entry["value"], [entry["value"], *entry["synonyms"]])
        for table in data.get("lookup_tables", ()):
            if isinstance(table["elements"], str):
                self.lookup_file(table["name"], table["elements"], path)
            else:
                self.lookups.setdefault(table["name"], []).extend(map(str, table["elements"]))

    def lookup_file(self, name: str, given: str, source: Path) -> None:
        """Rasa takes the path from the project's root. A file outside the project is never read."""
        for root in _roots(source):
            if (path := (root / given).resolve()).is_relative_to(root) and path.is_file():
                self.lookups.setdefault(name, []).extend(
                    line.strip() for _, line in numbered_lines(path, self.encoding)
                )
                return
        logger.warning('%s: the lookup table "%s" is in %s, which is not in the project.', source, name, given)

    def project(self) -> Project:
        """An entity's `value` moves from its row to the list, as a synonym. In Rasa, no list limits an entity."""
        canonical = {name.casefold(): key for key, names in self.synonyms.items() for name in names}
        said = [(entity, name, None) for entity, names in self.lookups.items() for name in names if name]
        for _, record in self.records:
            for slot in (record.get("slots") or record.get("entities") or ()) if isinstance(record, dict) else ():
                if isinstance(slot, dict) and type(slot.get("start")) is type(slot.get("end")) is int:
                    words = str(record.get("text"))[slot["start"] : slot["end"]]
                    value = slot.pop("value", None) if "slots" in record else slot.get("value")
                    if value not in (None, words) or words.casefold() in canonical:
                        said.append(
                            (str(slot.get("name") or slot.get("entity")), words, None if value == words else value)
                        )
        lists: dict[str, Entries] = {}
        for entity, words, value in said:
            key = str(value or canonical.get(words.casefold(), words))
            add_names(lists.setdefault(entity, {}), key, [key, words, *self.synonyms.get(key, ())])
        numbers = {entity for entity, entries in lists.items() if entity not in self.lookups and _are_numbers(entries)}
        return Project(
            self.records, {entity: "number" if entity in numbers else opened(lists[entity]) for entity in lists}
        )


def _are_numbers(entries: Entries) -> bool:
    """As when "two" has the value 2, and not as when "economy" has the id 2."""
    said = [name for names in entries.values() for name in names]
    return all(map(str.isdigit, entries)) and any(
        all(read_typed(name, "number", get_language(code)) is not None for name in said) for code in CODES
    )


def _examples(node: yaml.Node, path: Path) -> Iterator[tuple[int, str]]:
    if isinstance(node, yaml.ScalarNode) and (
        node.style == "|" or "\n" in node.value.strip() or " - " not in node.value
    ):
        for number, line in enumerate(node.value.split("\n"), line_of(node) + 1):
            if line.strip().startswith("-"):
                yield number, line.strip()[1:].strip()
            elif line.strip() and not line.strip().startswith("#"):
                raise UserError(f'{path}, line {number}: an example must start with "- ".\n  Add the dash.')
        return
    for item in node.value if isinstance(node, yaml.SequenceNode) else [None]:
        text = fields(item, path).get("text", item)
        if not isinstance(text, yaml.ScalarNode):
            raise UserError(
                f"{path}, line {line_of(item or node)}: these examples are not lines of text.\n"
                '  Write "examples: |", and one example on each line below it.'
            )
        yield line_of(text), text.value.strip()


def read(paths: list[Path], encoding: str | None) -> Project:
    reader = _Reader(encoding)
    for path in paths:
        if _suffix(path) == ".json":
            with laid_out_as(path, "Rasa's JSON"):
                reader.read_json(path, yaml_files.read_tree(path, encoding))
        elif _suffix(path) == ".md":
            reader.read_markdown(path)
        else:
            reader.read_yaml(path)
    configs = (root / name for root in _roots(paths[0]) for name in ("config.yml", "config.yaml"))
    return with_dimensions(reader.project(), next(filter(Path.is_file, configs), None), encoding)

"""Rhasspy's sentences.ini, with the intents/ and slots/ beside it. Its templates become hassil's, and are sampled."""

import logging
import re
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path

from dataset_scripts.formats.lines import holds, numbered_lines
from dataset_scripts.projects.project import Project, Wishes
from dataset_scripts.projects.rhasspy_syntax import MOST_DEPTH, Node, parse
from dataset_scripts.projects.sampling import sample
from dataset_scripts.projects.template import Block, Template
from embrace_core.errors import UserError
from embrace_core.languages import CODES
from embrace_core.rows import Json, Record
from embrace_core.written_values import MOST_NAMES

FILE = "sentences.ini"
_RANGE = re.compile(r"(?:(-?\d+)\.\.|\$rhasspy/number,(-?\d+),)(-?\d+)(?:,([1-9]\d*))?")
_SLOT_FILE = re.compile(r"\$\w[\w.-]*(/\w[\w.-]*)*")  # so it is inside slots/
_BUILT_IN = {
    "$rhasspy/days": "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday",
    "$rhasspy/months": "January|February|March|April|May|June|July|August|September|October|November|December",
}


def _number(text: str) -> Json:
    return (float if "." in text else int)(text) if re.fullmatch(r"[-+]?\d{1,15}(\.\d+)?", text) else text


_CONVERTERS: dict[str, Callable[[str], Json]] = {
    "int": _number,
    "float": _number,
    "lower": str.lower,
    "upper": str.upper,
    "bool": lambda text: text.lower() not in ("0", "false"),
}

logger = logging.getLogger(__name__)


def is_sentences(path: Path, encoding: str | None) -> bool:
    if path.suffix.lower() != ".ini" or not path.is_file():
        return False
    return path.name == FILE or holds(path, r"(?m)^[ \t]*\[[^\]\n]+\][ \t\r]*$", encoding)


def _entries(path: Path, encoding: str | None) -> Iterator[tuple[str, str, str, str]]:
    """Each sentence and rule, with its place, its intent, and a rule's name. A rule may go on in an indented line."""
    intent, last, indent = "", None, 0
    for number, line in numbered_lines(path, encoding):
        text, depth = line.strip(), len(line) - len(line.lstrip())
        if not text or text[0] in "#;":
            continue
        if last and last[2] and depth > indent:
            last = (*last[:3], f"{last[3]} {text}")
            continue
        yield from [last] if last else []
        last, indent, rule = None, depth, re.fullmatch(r"([\w-]+)\s*=(.*)", text)
        if section := re.fullmatch(r"\[([^\[\]|]+)\]", text):
            intent = section[1].strip()
        elif not intent:
            raise UserError(
                f"{path}, line {number}: this stands before any intent.\n  Put a line such as [TurnOn] above."
            )
        else:
            last = (f"{path}, line {number}", intent, rule[1] if rule else "", rule[2] if rule else text)
    yield from [last] if last else []


class _Converter:
    """`rules` has each intent's as Intent.name, and gains the slot files as they are named."""

    def __init__(self, folder: Path, encoding: str | None, rules: dict[str, tuple[str, Node]]) -> None:
        self._folder, self._encoding, self._rules = folder, encoding, rules
        self._names: dict[object, str] = {}
        self._steps = 0
        self.lists: Record = {}
        self.texts: Record = {}

    def _referred(self, word: str, intent: str) -> tuple[str, Node] | None:
        """What a <rule> or a $slot stands for, with the intent in which that is written."""
        if word.startswith("<"):
            name = word.strip("<> ")
            if (key := name if "." in name else f"{intent}.{name}") not in self._rules:
                raise UserError(f"there is no rule {word}.\n  Add it, or name its intent, as in <Intent.{name}>.")
            return self._rules[key]
        path = self._folder / "slots" / word[1:]
        if word not in self._rules and _SLOT_FILE.fullmatch(word) and path.is_file():
            lines = ((number, line) for number, line in numbered_lines(path, self._encoding) if line.strip())
            choices = tuple((_parsed(line, f"{path}, line {number}"),) for number, line in lines)
            self._rules[word] = (intent, Node(choices=choices or ((),)))
        if word not in self._rules and word in _BUILT_IN:
            logger.info("%s is read in English. For other names, put them in the file slots/%s.", word, word[1:])
            self._rules[word] = (intent, parse(_BUILT_IN[word]))
        return self._rules.get(word)

    def _inner(self, node: Node, intent: str, depth: int = 0) -> Iterator[Node]:
        """It and all that is in it."""
        self._steps += 1
        if depth > 2 * MOST_DEPTH or self._steps > 20 * MOST_NAMES:
            raise UserError("its rules refer to each other without end, or too often.\n  Shorten them.")
        yield node
        if referred := self._referred(node.word, intent):
            yield from self._inner(referred[1], referred[0], depth + 1)
        for each in (each for choice in node.choices for each in choice):
            yield from self._inner(each, intent, depth + 1)

    def _values(self, node: Node, intent: str) -> list[tuple[str, str, tuple[str, ...]]]:
        """Each way to say it, with what Rhasspy puts out for that, and the converters."""
        found: Iterator[tuple[str, str, tuple[str, ...]]]
        if referred := self._referred(node.word, intent):
            found = iter(self._values(referred[1], referred[0]))
        elif numbers := _range(node.word):
            found = (
                (str(each), str(each), ("int",)) for each in range(numbers["from"], numbers["to"] + 1, numbers["step"])
            )
        elif node.word:
            found = iter([(node.word, node.word, ("int",) if node.word.isdecimal() else ())])
        else:
            ways = (way for choice in node.choices for way in product(*(self._values(each, intent) for each in choice)))
            found = (_joined(way) for way in ways)
        values = list(islice(found, MOST_NAMES + 1))
        if len(values) > MOST_NAMES:
            raise UserError(f"a tag stands for more than {MOST_NAMES:,} wordings.\n  Tag fewer words.")
        output = node.output if node.fixed is None else node.fixed
        if output is None:
            return [(said, out, (*converters, *node.converters)) for said, out, converters in values]
        return [(said, output, node.converters) for said, _, _ in values]

    def _slot(self, node: Node, intent: str, inner: list[Node]) -> str:
        words = [each.word for each in inner if each.word and not self._referred(each.word, intent)]
        open_lists = [word for word in words if word.startswith("$") and not _range(word)]
        name, is_optional = self._names.setdefault((node, intent), f"list{len(self._names)}"), False
        if open_lists:  # a program's, which the user's values must fill
            name = re.sub(r"\W+", "_", open_lists[0][1:].partition(",")[0])
            if words[1:]:
                logger.warning(
                    "the words beside %s in {%s} are left out. Add them to that list.", open_lists[0], node.tag
                )
        elif len(words) == 1 and (numbers := _range(words[0])) and node.fixed is None:
            self.lists[name] = {"range": numbers}
        else:
            values = self._values(node, intent)
            is_optional = any(not said for said, _, _ in values)
            self.lists[name] = {
                "values": [{"in": said, "out": _converted(out, how)} for said, out, how in values if said]
            }
        return f"[{{{name}:{node.tag}}}]" if is_optional else f"{{{name}:{node.tag}}}"

    def text(self, node: Node, intent: str, fixed: Record | None = None) -> str:
        """In hassil's syntax. `fixed` gains the tags that no words stand for, if they hold for the whole sentence."""
        if node.tag:
            inner = list(self._inner(node, intent))
            if not any(each.word for each in inner):
                if fixed is None:
                    logger.warning(
                        "a tag {%s} with no words is left out, as it holds for only some sentences.", node.tag
                    )
                else:
                    fixed[node.tag] = _converted(*self._values(node, intent)[0][1:])
                return ""
            if not any(each.tag for each in inner[1:]):  # slots are flat
                return self._slot(node, intent, inner)
        if referred := self._referred(node.word, intent):
            if (name := self._names.setdefault(id(referred[1]), f"rule{len(self._names)}")) not in self.texts:
                self.texts[name] = ""  # so that a rule that names itself ends
                self.texts[name] = self.text(referred[1], referred[0])
            return f"<{name}>"
        if numbers := _range(node.word):
            return f"{{{numbers['from']}..{numbers['to']}:@number}}"
        if node.word.startswith("$"):
            raise UserError(f"there is no file slots/{node.word[1:]}.\n  Add it, with one name on each line.")
        if node.word:
            return re.sub(r"[;\\]", "", node.word).replace("%%", "%")
        choices = [
            " ".join(self.text(each, intent, None if node.choices[1:] else fixed) for each in one)
            for one in node.choices
        ]
        said = "|".join(filter(str.strip, choices))
        return said if not said or not choices[1:] else f"({said})" if all(map(str.strip, choices)) else f"[{said}]"


def _range(word: str) -> Record | None:
    found = _RANGE.fullmatch(word)
    return found and {"from": int(found[1] or found[2]), "to": int(found[3]), "step": int(found[4] or 1)}


def _joined(way: tuple[tuple[str, str, tuple[str, ...]], ...]) -> tuple[str, str, tuple[str, ...]]:
    said, out = " ".join(each[0] for each in way if each[0]), " ".join(each[1] for each in way if each[1])
    return said, out, tuple(converter for _, _, converters in way for converter in converters)


def _converted(output: str, converters: tuple[str, ...]) -> Json:
    """A converter of the user's own is a program, and is not run."""
    known = [_CONVERTERS[name] for name in converters if name in _CONVERTERS]
    return known[-1](output) if known else output


def _parsed(text: str, place: str) -> Node:
    try:
        return parse(text.replace("\\[", "["))
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def read(path: Path, encoding: str | None, wishes: Wishes) -> Project:
    folder = path.parent
    paths = [path, *(sorted(folder.glob("intents/**/*.ini")) if path.name == FILE else ())]
    entries = [
        (place, intent, name, _parsed(text, place))
        for each in paths
        for place, intent, name, text in _entries(each, encoding)
    ]
    rules = {f"{intent}.{name}": (intent, node) for _, intent, name, node in entries if name}
    converter, templates = _Converter(folder, encoding, rules), []
    for place, intent, _, node in (each for each in entries if not each[2]):
        try:
            text = converter.text(node, intent, fixed := Record())
        except UserError as error:
            raise UserError(f"{place}: {error}") from None
        templates.append(Template(intent, text, place, Block(converter.lists, converter.texts, fixed)))
    if not templates:
        raise UserError(f"{path} has no sentences.\n  Put some below an intent's [Name].")
    profile = folder.resolve().name  # Rhasspy names one for its language
    return sample(templates, profile if profile in CODES else None, wishes)

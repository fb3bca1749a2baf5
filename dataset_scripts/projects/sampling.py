"""Rows from templates. One template can stand for billions of sentences, so they are sampled and never expanded."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from dataset_scripts.offered_values import Entries, add_names
from dataset_scripts.projects.project import Project, Wishes, joined, laid_out_as
from embrace_core.errors import UserError, quoted
from embrace_core.languages import detect_language, get_language
from embrace_core.rows import Json, Record
from embrace_core.typed import example_of, types_of

if TYPE_CHECKING:
    from hassil.expression import Expression, ListReference

LEAST_ROWS, MOST_ROWS = 60, 250  # for each intent, unless more are needed to use every template and value
MOST_FOR_VALUES = 20_000  # rows in all
MOST_PIECES = 2000
NAMES_FROM_A_PATTERN = 40

Item = TypeVar("Item")
Piece = tuple[str, str | None]

logger = logging.getLogger(__name__)


class Template(NamedTuple):
    """`lists` are as hassil has them. One may also be `{"given": ...}`, with a type or entries as in a values file."""

    label: str
    text: str
    place: str
    lists: Record
    rules: Record


@cache
def _parsed(text: str) -> "Expression":
    from hassil import parse_sentence

    try:
        return parse_sentence(text, keep_text=True).expression
    except Exception:  # hassil's errors share no base class
        raise UserError(f'hassil cannot parse "{text[:80]}".\n  Check that its brackets match.') from None


class _Sampler:
    def __init__(self, code: str | None, templates: Sequence[Template], wishes: Wishes) -> None:
        self.language = get_language(code) if code else detect_language(template.text for template in templates)
        self.project, self._rng = Project(language=code), Random(wishes.seed)
        self._given = wishes.values.written() if wishes.values else {}
        self._decks: dict[object, list[int]] = {}
        self._entries: dict[int, tuple[Entries, list[str]]] = {}
        self._offered: set[tuple[str, int]] = set()
        self.unfinished: set[object] = set()
        self.unfilled: set[str] = set()
        self.half_read: set[str] = set()

    def draw(self, key: object, items: Sequence[Item], must_finish: bool = False) -> Item:
        """At random, but each item once before any comes twice."""
        if not self._decks.get(key):
            if must_finish and key not in self._decks:
                self.unfinished.add(key)
            self._decks[key] = self._rng.sample(range(len(items)), len(items))
        item = items[self._decks[key].pop()]
        if not self._decks[key]:
            self.unfinished.discard(key)
        return item

    def pieces(self, start: "Expression", template: Template) -> Iterator[Piece]:
        from hassil import expression as kinds

        waiting, steps = [start], 0
        while waiting:
            node, steps = waiting.pop(), steps + 1
            if steps > MOST_PIECES:
                raise UserError(
                    "its rules refer to each other without end, or make too long a sentence.\n  Shorten them."
                )
            if isinstance(node, kinds.TextChunk):
                yield node.original_text, None
            elif isinstance(node, kinds.RuleReference):
                if node.rule_name not in template.rules:
                    raise UserError(
                        f"there is no rule <{node.rule_name}>.\n  Add it to expansion_rules, or give all the files."
                    )
                waiting.append(_parsed(template.rules[node.rule_name]))
            elif isinstance(node, kinds.ListReference):
                yield self._value(node, template), None if node.is_capture else node.slot_name
            elif isinstance(node, kinds.Alternative):
                waiting.append(self.draw(id(node), node.items))
            elif isinstance(node, kinds.Group):
                shuffled = isinstance(node, kinds.Permutation)
                waiting += self._rng.sample(node.items, len(node.items)) if shuffled else node.items[::-1]

    def _value(self, reference: "ListReference", template: Template) -> str:
        name, slot, rng = reference.list_name, reference.slot_name, self._rng
        stated = template.lists.get(name) or {}
        if inline := reference.get_inline_range():
            stated = {"range": dict(zip(("from", "to", "step"), inline, strict=True))}
        is_open = not stated or "given" in stated or ("wildcard" in stated and name == slot)
        given = self._given.get(name if name in self._given or stated else slot)
        source = (given if is_open or name in self._given else None) or stated.get("given") or stated.get("values")
        if isinstance(source, str):
            self.project.offer(slot, source)
            return example_of(source, self.language, rng) if source in types_of(self.language) else self._any_words()
        if source:
            entries, names = self._entries.get(id(source)) or self._read(source, template)
            if (slot, id(source)) not in self._offered:
                self._offered.add((slot, id(source)))
                self.project.offer(slot, entries)
            if isinstance(self.project.values.get(slot), str):
                self.half_read.add(slot)
            return self.draw(id(source), names, must_finish=True)
        if "range" in stated:
            self.project.offer(slot, "number")
            if float(stated["range"].get("multiplier", 1)) != 1:
                self.half_read.add(slot)
            number = rng.randrange(
                int(stated["range"]["from"]), int(stated["range"]["to"]) + 1, int(stated["range"].get("step", 1))
            )
            return (
                f"{number}{self.language.words['decimal_mark']}5"
                if stated["range"].get("fractions") and rng.random() < 0.15
                else str(number)
            )
        if not stated:
            self.unfilled.add(name)
        return self._any_words()

    def _read(self, source: Json, template: Template) -> tuple[Entries, list[str]]:
        """The entries of a list, and all their names. An `in` may be a template itself."""
        entries: Entries = source if isinstance(source, dict) else {}
        for value in source if isinstance(source, list) else ():
            said = str(value["in"] if isinstance(value, dict) else value)
            times = NAMES_FROM_A_PATTERN if re.search(r"[(\[<|]", said) else 1
            plain = template._replace(lists={})
            names = [_tidy(list(self.pieces(_parsed(said), plain)))["text"] for _ in range(times)]
            out = value.get("out") if isinstance(value, dict) else None
            add_names(entries, min(names, key=lambda name: (len(name), name)) if out is None else out, names)
        self._entries[id(source)] = (
            entries,
            [name for names in entries.values() for name in names] or [self._any_words()],
        )
        return self._entries[id(source)]

    def _any_words(self) -> str:
        """For a wildcard: mostly a few words, sometimes a sentence, and sometimes another request."""
        language, rng, draw = self.language, self._rng, self._rng.random()
        if draw < 0.12 and self.project.records:
            return " ".join(rng.choice(self.project.records)[1]["text"].split()[:7])
        if draw < 0.25 or not language.has_lexicon:
            return " ".join(language.say(rng.choice(language.background["talk"])).split()[: rng.randint(1, 6)])
        return " ".join(rng.choices(language.common_words(6000)[400:], k=rng.choice((1, 1, 2, 2, 3))))


def _tidy(pieces: list[Piece]) -> Record:
    """Optional parts that were left out leave their spaces behind."""
    kept: list[Piece] = []
    for text, slot in pieces:
        text = re.sub(r"\s+", " ", text)
        if text := text.lstrip() if not kept or kept[-1][0].endswith(" ") else text:
            kept.append((text, slot))
    row = joined(kept)
    return row | {"text": row["text"].rstrip()}


def sample(templates: Sequence[Template], code: str | None, wishes: Wishes) -> Project:
    """The same number of rows for each intent, and enough to use every template and every listed value."""
    by_label = defaultdict(list)
    for template in templates:
        by_label[template.label].append(template)
    sampler, rounds = _Sampler(code, templates, wishes), 0
    most, records = max(map(len, by_label.values()), default=0), sampler.project.records
    wanted = max(min(2 * most, MOST_ROWS), LEAST_ROWS, most) if most else 0
    while rounds < wanted or (sampler.unfinished and len(records) < MOST_FOR_VALUES):
        rounds += 1
        for label, own in by_label.items():
            template = sampler.draw(label, own)
            try:
                with laid_out_as("a list or a rule", "hassil's"):
                    row = _tidy(list(sampler.pieces(_parsed(template.text), template)))
            except UserError as error:
                raise UserError(f"{template.place}: {error}") from None
            records.append((template.place, row | {"label": label, "template": template.text}))
    if sampler.unfilled and wishes.values is None:
        raise UserError(
            f"{templates[0].place.partition(',')[0]} leaves the lists {quoted(sorted(sampler.unfilled))} open.\n"
            "  Give their names in a file, with --values."
        )
    if sampler.unfilled:
        logger.warning(
            "the values have no list for %s, so any words stand in for it.", quoted(sorted(sampler.unfilled))
        )
    if sampler.half_read:
        logger.warning(
            "%s resolve to the number that is said, with no multiplier, and not at all for a word.",
            quoted(sorted(sampler.half_read)),
        )
    return sampler.project

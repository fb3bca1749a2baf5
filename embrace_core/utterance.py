"""An utterance, its words, and the edits that carry slots along."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from embrace_core.rows import Row, Span, spans_of


class Slot(NamedTuple):
    name: str
    start: int
    end: int


class Word(NamedTuple):
    """A run of text without spaces, cut at slot borders, so that it lies wholly inside or outside a slot."""

    position: int
    start: int
    end: int
    text: str
    slot: int | None


# The same as calling Word, in a third of the time. Most of a light noise's work is making words.
_new_word = partial(tuple.__new__, Word)


class Replace(NamedTuple):
    """Put `text` in place of `word`, or of the words from it `through` a later one of the same slot or context."""

    word: Word
    text: str
    through: Word | None = None


class Insert(NamedTuple):
    """Add `text` before a word, or at the end for None. It joins a slot only between two of that slot's words."""

    before: Word | None
    text: str


class Delete(NamedTuple):
    """Remove a word. A slot that would lose all its words keeps its first."""

    word: Word


class Punctuate(NamedTuple):
    """Put a mark straight after a word. After a slot's last word, it stays outside the slot."""

    after: Word
    mark: str


Edit = Replace | Insert | Delete | Punctuate


@dataclass(frozen=True)
class Utterance:
    """Text with sorted, non-overlapping slots, each of which covers at least one word.

    `swapped` numbers the slots that now mean something else, so that what a row says they resolve to no longer holds.
    """

    text: str
    slots: tuple[Slot, ...] = ()
    swapped: frozenset[int] = field(default=frozenset(), compare=False)

    @classmethod
    def from_row(cls, row: Row) -> "Utterance":
        slots = (Slot(slot["name"], slot["start"], slot["end"]) for slot in spans_of(row))
        return cls(row["text"], tuple(sorted(slots, key=lambda slot: slot.start)))

    @property
    def spans(self) -> list[Span]:
        return [{"name": name, "start": start, "end": end} for name, start, end in self.slots]

    def into(self, row: Row) -> Row:
        """Copy `row` with this text and these slots. A row without slot annotation stays without."""
        made = row.copy()
        made["text"] = self.text
        if row.get("nbest") and self.text != row.get("text"):
            made["nbest"] = [self.text]  # the old hypotheses would give the old text away
        if row.get("slots") is None:
            return made
        if self.swapped:
            made.pop("commands", None)
        slots = self.spans
        old = sorted(spans_of(row), key=lambda slot: slot["start"])
        if len(slots) >= len(old):  # no slot was lost, so each keeps its other fields
            for at, before in enumerate(old):
                slots[at] = slot = before | slots[at]
                if at in self.swapped:
                    slot.pop("resolved", None)
                if "value" in slot and (
                    at in self.swapped or slot["value"] == row["text"][before["start"] : before["end"]]
                ):
                    slot["value"] = self.value(self.slots[at])
        made["slots"] = slots + [slot for slot in row["slots"] if slot not in old]
        return made

    @cached_property
    def words(self) -> tuple[Word, ...]:
        stretches: list[tuple[int, int, int | None]] = []
        whole, at = self.text, 0
        for number, (_, start, end) in enumerate(self.slots):
            stretches += [(at, start, None), (start, end, number)]
            at = end
        stretches.append((at, len(whole), None))
        words: list[Word] = []
        for start, end, owner in stretches:
            for text in whole[start:end].split():
                first = whole.index(text, start)
                start = first + len(text)
                words.append(_new_word((len(words), first, start, text, owner)))
        return tuple(words)

    @property
    def context_words(self) -> list[Word]:
        return [word for word in self.words if word.slot is None]

    @property
    def context_text(self) -> str:
        """The words outside slots, with one space between them. It takes a fraction of the time of `words`."""
        ends, starts = [0, *(slot.end for slot in self.slots)], [*(slot.start for slot in self.slots), None]
        return " ".join(" ".join([self.text[end:start] for end, start in zip(ends, starts, strict=True)]).split())

    def value(self, slot: Slot) -> str:
        return self.text[slot.start : slot.end]

    def followed_by(self, other: "Utterance") -> "Utterance":
        shift = len(self.text) + 1
        moved = tuple(Slot(slot.name, slot.start + shift, slot.end + shift) for slot in other.slots)
        return Utterance(f"{self.text} {other.text}", self.slots + moved, self.swapped)

    def with_values(self, values: Mapping[int, str]) -> "Utterance":
        """With other words in the slots of these numbers, which then mean something else."""
        edits = []
        for number, value in values.items():
            words = [word for word in self.words if word.slot == number]
            edits.append(Replace(words[0], value, through=words[-1]))
        return replace(self.apply(edits), swapped=self.swapped.union(values))

    def apply(self, edits: Iterable[Edit]) -> "Utterance":
        """Make all edits at once; each refers to this utterance's words. Of two edits to a word, the later wins."""
        if not (edits := list(edits)):
            return self
        texts = [word.text for word in self.words]
        inserts: dict[int, list[str]] = {}
        marks: dict[int, str] = {}
        for edit in edits:
            if isinstance(edit, Replace):
                first, last = edit.word.position, (edit.through or edit.word).position
                if last > first and len({word.slot for word in self.words[first : last + 1]}) > 1:
                    raise ValueError("a replacement cannot cross the border of a slot")
                texts[first : last + 1] = [edit.text.strip()] + [""] * (last - first)
            elif isinstance(edit, Delete):
                texts[edit.word.position] = ""
            elif isinstance(edit, Punctuate):
                marks[edit.after.position] = edit.mark
            elif edit.text.strip():
                inserts.setdefault(edit.before.position if edit.before else len(texts), []).append(edit.text.strip())
        if self.slots and not all(texts):
            alive = {word.slot for word in self.words if texts[word.position]}
            for word in self.words:
                if word.slot is not None and word.slot not in alive:
                    texts[word.position] = word.text
                    alive.add(word.slot)
        return self._join(texts, inserts, marks)

    def _join(self, texts: list[str], inserts: dict[int, list[str]], marks: dict[int, str]) -> "Utterance":
        text, gap, at = "", "", 0
        spans: dict[int, tuple[int, int]] = {}
        for (position, start, end, _, slot), new in zip(self.words, texts, strict=True):
            gap = self.text[at:start] or gap
            at = end
            if position in inserts:
                text += (gap or " " if text else "") + " ".join(inserts[position])
                gap = " "
            if not new:
                continue
            if text:
                # "$" and "5" may touch, but "dollars" and "five" may not.
                fused = not gap and text[-1].isalnum() and new[0].isalnum() and not self._inside_word(start)
                text += " " if fused else gap
            if slot is not None:
                spans[slot] = (spans[slot][0] if slot in spans else len(text), len(text) + len(new))
            text += new + marks.get(position, "")
            gap = ""
        if len(texts) in inserts:
            text += (" " if text else "") + " ".join(inserts[len(texts)])
        return Utterance(
            text, tuple(Slot(slot.name, *spans[number]) for number, slot in enumerate(self.slots)), self.swapped
        )

    def _inside_word(self, offset: int) -> bool:
        return self.text[offset - 1 : offset + 1].isalpha()

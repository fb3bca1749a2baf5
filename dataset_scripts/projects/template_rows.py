"""One row from one template, with all that hassil would make of its text."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dataset_scripts.projects.drawing import Drawer, Drawn
from dataset_scripts.projects.fillers import Filler, Fillers
from dataset_scripts.projects.project import Wishes, joined
from dataset_scripts.projects.template import Template, parsed
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record
from embrace_core.senses import Sense, allowed_values, names_for
from embrace_core.written_values import folded

MOST_PIECES = 2000
WITH_SKIP_WORD = 0.12


class Piece(NamedTuple):
    drawn: Drawn
    slot: str | None = None
    filler: Filler | None = None


def _plain(context: Record) -> Record:
    """Without the wrapping that can say into which slot a value goes."""
    return {key: each.get("value") if isinstance(each, Mapping) else each for key, each in context.items()}


class RowMaker:
    def __init__(self, drawer: Drawer, fillers: Fillers, wishes: Wishes) -> None:
        self._drawer, self._fillers, self._given = drawer, fillers, wishes.values or Catalogue()
        self._keeps_unfit = wishes.keeps_unfit

    def __call__(self, template: Template) -> tuple[Record, bool]:
        """The row, and whether to drop it for naming an entry of a kind that the template does not take."""
        block = template.block
        requires, excludes = _plain(block.requires_context), _plain(block.excludes_context)
        sense = Sense(requires=allowed_values(requires), excludes=allowed_values(excludes))
        pieces = self._with_skip_word(list(self._pieces(template, sense)), template)
        row: Record = _tidy(pieces) | {"label": template.label, "template": template.text}
        named = [piece for piece in pieces if piece.slot]
        for slot, (drawn, _, filler) in zip(row["slots"], named, strict=True):
            slot |= {} if drawn.resolved is None else {"resolved": drawn.resolved}
            slot |= {"list": key} if filler and (key := self._fillers.key_of(filler)) != slot["name"] else {}
        near = self._near(block.requires_context, sense, named)
        unsaid = [{"name": name, "resolved": value} for name, value in block.slots.items() if value is not None]
        for key, value in near.items():
            if isinstance(wanted := block.requires_context[key], Mapping) and (into := wanted.get("slot")):
                unsaid.append({"name": into if isinstance(into, str) else key, "resolved": value, "near": key})
        for slot in unsaid:
            if all(slot["name"] != each["name"] for each in row["slots"]):
                row["slots"].append({**slot, "start": len(row["text"]), "end": len(row["text"]), "value": ""})
        more = {"context": near and {"near": near}, "requires_context": requires, "excludes_context": excludes}
        is_unfit = not self._keeps_unfit and any(piece.drawn.is_unfit for piece in named)
        return row | {name: each for name, each in more.items() if each}, is_unfit

    def _pieces(self, template: Template, sense: Sense) -> Iterator[Piece]:
        from hassil import expression as kinds

        waiting, steps, drawer = [parsed(template.text)], 0, self._drawer
        while waiting:
            node, steps = waiting.pop(), steps + 1
            if steps > MOST_PIECES:
                raise UserError(
                    "its rules refer to each other without end, or make too long a sentence.\n  Shorten them."
                )
            if isinstance(node, kinds.TextChunk):
                yield Piece(Drawn(node.original_text))
            elif isinstance(node, kinds.RuleReference):
                waiting.append(template.rule(node.rule_name))
            elif isinstance(node, kinds.ListReference):
                filler = self._fillers.of(node, template)
                drawn = drawer.value(filler, sense.conditions_on(node.slot_name))
                yield Piece(drawn, None if node.is_capture else node.slot_name, filler)
            elif isinstance(node, kinds.Alternative):
                waiting.append(drawer.draw(id(node), node.items))
            elif isinstance(node, kinds.Group):
                shuffled = isinstance(node, kinds.Permutation)
                waiting += drawer.rng.sample(node.items, len(node.items)) if shuffled else node.items[::-1]

    def _with_skip_word(self, pieces: list[Piece], template: Template) -> list[Piece]:
        """At an edge where no wildcard would take it in."""
        rng, said = self._drawer.rng, [piece for piece in pieces if piece.drawn.words.strip()]
        if not said or not template.block.skip_words or rng.random() >= WITH_SKIP_WORD:
            return pieces
        word, is_first = Piece(Drawn(f" {rng.choice(template.block.skip_words)} ")), rng.random() < 0.7
        edge = said[0 if is_first else -1]
        if edge.filler and edge.drawn.resolved is None:
            return pieces
        return [word, *pieces] if is_first else [*pieces, word]

    def _near(self, requires: Record, sense: Sense, named: list[Piece]) -> Record:
        """What the template requires and no entry in the sentence has must hold of the speaker."""
        near = {}
        for key, allowed in _plain(requires).items():
            is_copied = isinstance(requires[key], Mapping) and requires[key].get("slot")
            if is_copied or not any(_may_have(piece, key) for piece in named):
                choices = self._choices(key, allowed)
                left = [each for each in choices if folded(each) not in sense.excludes.get(key, ())]
                near[key] = self._drawer.rng.choice(left or choices)
        return near

    def _choices(self, key: str, allowed: Json) -> list[Json]:
        if allowed not in (None, []):
            return allowed if isinstance(allowed, list) else [allowed]
        entries = self._given.lists[key].entries if key in self._given.lists else ()
        return [entry.value for entry in entries[:1000]] or ["here"]


def _may_have(piece: Piece, key: str) -> bool:
    names = names_for(key, piece.slot or "")
    values = piece.filler and piece.filler.values
    return len(names) > 1 or key in getattr(values, "attribute_names", ())


def _tidy(pieces: list[Piece]) -> Record:
    """Optional parts that were left out leave their spaces behind."""
    kept: list[tuple[str, str | None]] = []
    for drawn, slot, _ in pieces:
        text = re.sub(r"\s+", " ", drawn.words)
        if text := text.lstrip() if not kept or kept[-1][0].endswith(" ") else text:
            kept.append((text, slot))
    row = joined(kept)
    return row | {"text": row["text"].rstrip()}

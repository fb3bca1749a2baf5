"""What the model sees: pass after pass over the rows, each time with noise drawn anew."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random

from perturbation_aug.noise.chatter import Chatter
from perturbation_aug.noise.contract import Chain, Noise, OneOf
from perturbation_aug.noise.drop_words import DropWords
from perturbation_aug.noise.fitted import Fitted
from perturbation_aug.noise.presets import resolve
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.noise.typos import Typos
from perturbation_aug.noise.voice import Voice
from perturbation_aug.transform import generator
from perturbation_aug.utterance import Row, Utterance

CLEAN_EVERY = 5


def _with_variety(recogniser: Noise, rows: Sequence[Row]) -> Noise:
    """People also ramble, clip their sentences and mistype, and a tagger must not learn values by their place."""
    if not any(row.get("slots") for row in rows):
        return OneOf((recogniser, Typos()), (0.9, 0.1))
    if isinstance(recogniser, Voice):  # little of a slot is left to learn from in a badly garbled row
        recogniser = OneOf((recogniser, Voice(0.3)), (0.4, 0.6))
    wording = OneOf((Chain(()), Chatter(), DropWords(0.5)), (0.75, 0.125, 0.125))
    channel = OneOf((recogniser, Typos(0.25), Chain(())), (0.55, 0.17, 0.28))
    return Chain((SwapValues.from_pool(map(Utterance.from_row, rows)), wording, channel))


class Views:
    """`noise` is a name for `resolve`. None means `voice`, but only for rows that are not real transcripts already."""

    def __init__(self, rows: Sequence[Row], noise: str | None, seed: int) -> None:
        self.seed, self._name = seed, noise
        pool = Random(seed).sample(list(rows), min(len(rows), 5000))
        self._noise = resolve(str(noise or "voice"), map(Utterance.from_row, pool))
        by_label = defaultdict(list)  # a value from another intent's row might change the intent
        if isinstance(self._noise, Voice | Fitted):
            for row in rows:
                by_label[row.get("label")].append(row)
        self._mixes = {label: _with_variety(self._noise, group) for label, group in by_label.items()}

    def view(self, row: Row, index: int, turn: int) -> Row:
        rng = generator(self.seed, index, turn)
        if self._is_transcript(row):
            return _transcript_view(row, rng)
        if self._name == "none" or (index + turn) % CLEAN_EVERY == 0:
            return row
        noisy = self._mixes.get(row.get("label"), self._noise)(Utterance.from_row(row), rng).into(row)
        noisy.pop("nbest", None)
        return noisy

    def more(self, rows: Sequence[Row], most: int) -> Iterator[Row]:
        """At `most` so many views beyond those of `passes`, of the labelled rows that get noise."""
        rows = [row for row in rows if "label" in row and self._name != "none" and not self._is_transcript(row)]
        return islice(self.passes(rows, first_turn=10**6), min(most, 30 * len(rows)))

    def _is_transcript(self, row: Row) -> bool:
        return self._name is None and ("reference" in row or "nbest" in row)

    def passes(self, rows: Sequence[Row], first_turn: int = 0) -> Iterator[Row]:
        for turn in count(first_turn):
            order = list(range(len(rows)))
            generator(self.seed, "order", turn).shuffle(order)
            yield from (self.view(rows[index], index, turn) for index in order)


def _transcript_view(row: Row, rng: Random) -> Row:
    """Mostly the row as it is; sometimes its best guess alone or its reference, so that the model reads those too."""
    draw = rng.random()
    if draw < 0.1 and "reference" in row and "label" in row:
        return {"text": row["reference"], "label": row["label"]}
    return {name: value for name, value in row.items() if name != "nbest"} if draw < 0.45 else row

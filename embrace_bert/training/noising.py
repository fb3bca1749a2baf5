"""What the model sees: pass after pass over the rows, each time with noise drawn anew."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from random import Random

from embrace_core.catalogue import Catalogue, key_for, under_other_keys
from embrace_core.languages import ENGLISH, Language
from embrace_core.rows import Row, values_key
from embrace_core.utterance import Utterance
from perturbation_aug.noise.deciding import DecidingWords
from perturbation_aug.noise.mixes import build_mix, mix_for
from perturbation_aug.noise.presets import POOL_SIZE, imitates_recogniser, resolve
from perturbation_aug.transform import generator

CLEAN_EVERY = 5
TYPED_EXAMPLES = 200
# How often a real transcript is shown as its reference, and as that or its best guess alone. Tuned on DSTC2.
REFERENCE_SHARE = 0.1
SINGLE_TEXT_SHARE = 0.45


def listed_values(keys: Iterable[str], catalogue: Catalogue, language: Language, rng: Random) -> dict[str, list[str]]:
    """For each key that has values: the names of its list, and examples of its type."""
    listed, lists = {}, catalogue.lists
    for key in sorted(keys):
        typed, names = catalogue.type_of(key), lists.get(key_for(key, lists) or "")
        examples = [typed.example(language, rng) for _ in range(TYPED_EXAMPLES)] if typed else []
        if found := examples + (names.names if names else []):
            listed[key] = found
    return listed


class TrainingNoise:
    """`noise` is a name for `resolve`. None means `voice`, but only for rows that are not real transcripts already."""

    def __init__(
        self,
        rows: Sequence[Row],
        noise: str | None,
        seed: int,
        language: Language = ENGLISH,
        catalogue: Catalogue | None = None,
        lists: Mapping[str, Mapping[str, str]] | None = None,
        yes: str | None = None,
    ) -> None:
        """`lists` has, for some labels, the slots that take the values under another key. `yes` is the plan's."""
        self.seed, self._name, self._yes = seed, noise, yes
        pool = Random(seed).sample(list(rows), min(len(rows), POOL_SIZE))
        self._noise = resolve(str(noise or "voice"), map(Utterance.from_row, pool), language)
        by_label = defaultdict(list)  # a value from another intent's row might change the intent
        for row in rows:
            by_label[row.get("label")].append(Utterance.from_row(row))
        names = {
            label: mix_for(str(noise or "voice"), any(utterance.slots for utterance in group))
            for label, group in by_label.items()
        }
        self.mixes = sorted(set(names.values()))
        labelled = [(row["label"], Utterance.from_row(row)) for row in pool if "label" in row]
        self._deciding = DecidingWords(labelled if imitates_recogniser(str(noise or "voice")) else [], language)
        keys = {values_key(slot) for row in rows for slot in row.get("slots", ())}
        listed = listed_values(keys, catalogue or Catalogue(), language, Random(seed))
        own = {label: under_other_keys(listed, (lists or {}).get(label or "", {})) for label in by_label}
        self._mixes = {
            label: build_mix(names[label], self._noise, group, own[label], language)
            for label, group in by_label.items()
        }

    def copy_of(self, row: Row, index: int, turn: int) -> Row:
        rng = generator(self.seed, index, turn)
        if self._is_transcript(row):
            return _transcript_copy(row, rng)
        if self._name == "none" or (index + turn) % CLEAN_EVERY == 0:
            return row
        mix, clean = self._mixes.get(row.get("label"), self._noise), Utterance.from_row(row)
        utterance, labels = self._deciding.apply(mix, row.get("label", ""), clean, rng, may_be_unclear=True)
        if self._yes and row.get("label") == self._yes and not self._deciding.keeps_a_trace(clean, utterance):
            return row  # or any word would be learnt as a misheard yes
        noisy = utterance.into(row)
        noisy.pop("nbest", None)
        if len(labels) > 1:  # it lost its deciding word. Either label, at random, teaches the model to be unsure.
            noisy["label"] = rng.choice(labels)
        return noisy

    def more(self, rows: Sequence[Row], copies: int) -> Iterator[Row]:
        """So many copies beyond those of `passes`, of each labelled row that gets noise."""
        rows = [row for row in rows if "label" in row and self._name != "none" and not self._is_transcript(row)]
        return islice(self.passes(rows, first_turn=10**6), copies * len(rows))

    def _is_transcript(self, row: Row) -> bool:
        return self._name is None and ("reference" in row or "nbest" in row)

    def passes(self, rows: Sequence[Row], first_turn: int = 0) -> Iterator[Row]:
        for turn in count(first_turn):
            order = list(range(len(rows)))
            generator(self.seed, "order", turn).shuffle(order)
            yield from (self.copy_of(rows[index], index, turn) for index in order)


def _transcript_copy(row: Row, rng: Random) -> Row:
    """Mostly the row as it is; sometimes its best guess alone or its reference, so that the model reads those too."""
    draw = rng.random()
    if draw < REFERENCE_SHARE and "reference" in row and "label" in row:
        return {"text": row["reference"], "label": row["label"]}
    return row | {"nbest": []} if draw < SINGLE_TEXT_SHARE else row

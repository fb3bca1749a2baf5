"""Noise as a transform for `dataset.map(transform, batched=True, with_indices=True)`, or for plain rows."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, TypedDict, Unpack, cast
from weakref import WeakSet

from embrace_core.bio import TAG_COLUMNS, from_tags, to_tags
from embrace_core.errors import UserError, quoted
from embrace_core.languages import ENGLISH, detect_language, language_of
from embrace_core.rows import Json, Record, Row
from embrace_core.utterance import Utterance
from perturbation_aug.noise.contract import Noise
from perturbation_aug.noise.deciding import DecidingWords
from perturbation_aug.noise.presets import POOL_SIZE, POOLED, imitates_recogniser, resolve

if TYPE_CHECKING:
    from datasets import Features, List

Id = int | str

logger = logging.getLogger(__name__)
_warned: WeakSet["Transform"] = WeakSet()


class TransformSettings(TypedDict, total=False):
    copies: int
    seed: int
    id_column: str | None
    tag_names: Sequence[str] | None


def generator(seed: int, index: object, copy: int) -> Random:
    """Seeding from a string is the same in every process, whatever PYTHONHASHSEED is."""
    return Random(f"{seed}:{index}:{copy}")


def is_augmented(row: Row) -> bool:
    """Users have columns named "noise" and "source" too, but their sources are seldom row numbers."""
    return bool(row.get("noise")) and str(row.get("source")).isdigit()


def slots_feature() -> "List":
    from datasets import List, Value

    return List({"name": Value("string"), "start": Value("int64"), "end": Value("int64")})


@dataclass(eq=False)
class Transform(ABC):
    """Gives `copies` new rows for each row, with `source` and `noise` columns; other columns pass through.

    `id_column` names a column to use in place of the row's index, so that shards give the same rows as one run.
    `tag_names` is for tags that are stored as class numbers.
    """

    _: KW_ONLY
    copies: int = 1
    seed: int = 0
    id_column: str | None = None
    tag_names: Sequence[str] | None = None

    @abstractmethod
    def _vary(
        self, utterances: list[Utterance], sources: list[Id], labels: list[Json]
    ) -> list[list[tuple[Utterance, str]]]:
        """For each utterance, its variants, each with the name of what was applied."""

    def __call__(
        self, batch: Mapping[str, Sequence[Json]], indices: Sequence[int] | None = None
    ) -> dict[str, list[Json]]:
        if not isinstance(indices, Sequence):
            raise UserError("call it as dataset.map(transform, batched=True, with_indices=True).")
        columns = {name: batch[name] for name in batch}
        rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        made = cast(list[Record], self.rows(rows, indices))
        return {name: [row[name] for row in made] for name in self._columns(columns)}

    def rows(self, rows: Sequence[Mapping[str, Json]], indices: Iterable[int]) -> list[Row]:
        sources = [row[self.id_column] for row in rows] if self.id_column else list(indices)
        variants = self._vary([self._read(row) for row in rows], sources, [row.get("label") for row in rows])
        return [
            cast(Row, self._write(row, utterance) | {"source": source, "noise": name})
            for row, source, made in zip(rows, sources, variants, strict=True)
            for utterance, name in made
        ]

    def features(self, features: "Features") -> "Features":
        """The output's features, for `map(..., features=...)`. A streaming dataset needs them to keep its types."""
        from datasets import Features, Value

        added = {"source": features[self.id_column] if self.id_column else Value("int64"), "noise": Value("string")}
        return Features(
            {
                name: added.get(name) or features[name if name in features else name.removeprefix("original_")]
                for name in self._columns(features)
            }
        )

    @staticmethod
    def _columns(names: Iterable[str]) -> list[str]:
        given = list(names)
        return list(
            dict.fromkeys(
                [*given, *(f"original_{name}" for name in ("source", "noise") if name in given), "source", "noise"]
            )
        )

    def _read(self, row: Mapping[str, Json]) -> Utterance:
        column = tag_column(row)
        if column and row.get("slots") is None:
            tags = row[column]
            if tags and not isinstance(tags[0], str):
                if self.tag_names is None:
                    raise UserError(
                        f'"{column}" holds class numbers.\n  Pass tag_names=dataset.features["{column}"].feature.names.'
                    )
                tags = [self.tag_names[tag] for tag in tags]
            return from_tags(row["tokens"], tags, row.get("text"))
        if not isinstance(row.get("text"), str):
            raise UserError(
                f'a row needs "text", or "tokens" and "tags".\n  Found: {quoted(row)}. Use dataset.rename_column.'
            )
        return Utterance.from_row(cast(Row, row))

    def _write(self, row: Mapping[str, Json], utterance: Utterance) -> Record:
        made: Record = dict(utterance.into(cast(Row, dict(row))) if "text" in row else row)
        if column := tag_column(row):
            made["tokens"], tags = to_tags(utterance)
            if self.tag_names is not None and (missing := set(tags).difference(self.tag_names)):
                raise UserError(
                    f"noise made the tag {quoted(sorted(missing))}, which tag_names lacks.\n"
                    "  Store the tags as strings."
                )
            made[column] = tags if self.tag_names is None else list(map(self.tag_names.index, tags))
        return made | {f"original_{name}": row[name] for name in ("source", "noise") if name in row}


def tag_column(row: Mapping[str, Json]) -> str | None:
    return (
        next((name for name in TAG_COLUMNS if row.get(name) is not None), None)
        if row.get("tokens") is not None
        else None
    )


class Augment(Transform):
    """Apply a noise: a preset's name, a channel's path, or several joined by "+". Noise objects are internal.

    `pool` gives rows to the noises that draw on others, and shows which words tell its intents apart, so that no row is
    misheard into another intent. The language is `language`, or else that of the pool, or else English.
    """

    def __init__(
        self,
        noise: str | Path | Noise = "voice",
        *,
        pool: Iterable[Row] = (),
        language: str | None = None,
        **settings: Unpack[TransformSettings],
    ) -> None:
        super().__init__(**settings)
        rows = list(islice(pool, POOL_SIZE))
        sample = list(map(self._read, rows))
        chosen = language_of(language, (utterance.text for utterance in sample))
        labelled = [(str(row["label"]), each) for row, each in zip(rows, sample, strict=True) if "label" in row]
        self._deciding = (
            DecidingWords(labelled, chosen)
            if isinstance(noise, str | Path) and imitates_recogniser(str(noise))
            else None
        )
        self._assumes_english = noise == "voice" and not sample and not language
        if isinstance(noise, str | Path):
            if not sample and POOLED.keys() & str(noise).split("+"):
                raise UserError(f'the noise "{noise}" draws on other rows.\n  Pass pool=dataset.')
            self._name, self._noise = Path(noise).name, resolve(str(noise), sample, chosen)
        else:
            self._name, self._noise = getattr(noise, "__name__", type(noise).__name__), noise

    def _vary(
        self, utterances: list[Utterance], sources: list[Id], labels: list[Json]
    ) -> list[list[tuple[Utterance, str]]]:
        if self._assumes_english and detect_language(utterance.text for utterance in utterances[:200]) is not ENGLISH:
            _warn_of_another_language(self)
        return [
            [
                (self._one(utterance, label, generator(self.seed, source, copy)), self._name)
                for copy in range(self.copies)
            ]
            for utterance, source, label in zip(utterances, sources, labels, strict=True)
        ]

    def _one(self, utterance: Utterance, label: Json, rng: Random) -> Utterance:
        if self._deciding is None:
            return self._noise(utterance, rng)
        return self._deciding.apply(self._noise, str(label), utterance, rng, may_be_unclear=False)[0]


def _warn_of_another_language(transform: Augment) -> None:
    """Once for each transform. The mark is kept outside it, so that its fingerprint in `datasets` does not change."""
    if transform not in _warned:
        _warned.add(transform)
        logger.warning("the noise is English, and this text seems to be in another language. Pass language= or pool=.")

"""PSSAT's generation stage: mask the context of a row, let BART fill it, and splice the infills in."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Unpack

from embrace_core.errors import UserError, unknown
from embrace_core.languages import ENGLISH
from embrace_core.rows import Json, Row
from embrace_core.utterance import Replace, Utterance
from perturbation_aug.noise.contract import free_words
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.pretrained import model_folder
from perturbation_aug.pssat.intent_words import IntentWords
from perturbation_aug.pssat.masking import STRATEGIES, draw_masks, kept_parts
from perturbation_aug.transform import Id, Transform, TransformSettings, generator

DEFAULT_CHECKPOINT = "facebook/bart-base"
WORD_FOLDER = "word"
DRAWS = 4
MOST_BYTES = 500
_MARKS = ".,;:!?"

logger = logging.getLogger(__name__)


def _essence(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _content_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*folder.glob("*model*.*"), *folder.glob(f"{WORD_FOLDER}/*model*.*")]):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def bart_folder(checkpoint: str | Path) -> Path:
    folder = model_folder(checkpoint, subfolder=WORD_FOLDER).resolve()
    if '"bart"' not in (folder / "config.json").read_text(encoding="utf-8"):
        raise UserError(
            f"{checkpoint} is not a BART model.\n  Give one such as {DEFAULT_CHECKPOINT}, or what `pretrain` wrote."
        )
    return folder


class Pssat(Transform):
    """Gives at most `copies` new rows for each row, none equal to another row of the batch. Slots are never touched.

    `checkpoint` is what `pretrain` wrote, or any BART. The strategies take turns. The model loads on first
    use and is not part of the object, so `datasets` can fingerprint and cache the transform cheaply.
    The words that say a row's intent stay too. The batch and the first rows of `pool` show which those are.
    """

    def __init__(
        self,
        checkpoint: str | Path | None = None,
        *,
        strategies: Sequence[str] = STRATEGIES,
        pool: Iterable[Row] = (),
        **settings: Unpack[TransformSettings],
    ) -> None:
        super().__init__(**settings)
        strategies = [strategies] if isinstance(strategies, str) else strategies
        if wrong := set(strategies).difference(STRATEGIES):
            raise unknown("strategy", min(wrong), STRATEGIES)
        if checkpoint is None:
            logger.warning(
                "no PSSAT checkpoint was given, so %s is used as it is. `pretrain` makes one.", DEFAULT_CHECKPOINT
            )
        self._folder = bart_folder(checkpoint or DEFAULT_CHECKPOINT)
        self._strategies, self._hash = tuple(strategies), _content_hash(self._folder)
        self._pool = [(row.get("label"), self._read(row)) for row in islice(pool, POOL_SIZE)]
        self._version = 3  # raise it when the output changes, so that cached datasets are made again

    def _vary(
        self, utterances: list[Utterance], sources: list[Id], labels: list[Json]
    ) -> list[list[tuple[Utterance, str]]]:
        made: list[list[tuple[Utterance, str]]] = [[] for _ in utterances]
        seen = {_essence(utterance.text) for utterance in utterances}
        batch = list(zip(labels, utterances, strict=True))
        pooled = {utterance.text for _, utterance in self._pool}
        intent_words = IntentWords([*self._pool, *(each for each in batch if each[1].text not in pooled)])
        free = [_free(each, intent_words.positions_in(label, each)) for label, each in batch]
        for copy in range(self.copies):
            rngs = [generator(self.seed, source, copy) for source in sources]
            turns = [generator(self.seed, source, -1).randrange(len(self._strategies)) + copy for source in sources]
            for turn, strategy in enumerate(self._strategies):
                waiting = [at for at in range(len(utterances)) if turns[at] % len(self._strategies) == turn]
                for _ in range(DRAWS):  # BART often just restores the original
                    drawn = self._rewrite({at: (utterances[at], free[at], rngs[at]) for at in waiting}, strategy)
                    waiting = []
                    for at, new in drawn.items():
                        if _essence(new.text) in seen:
                            waiting.append(at)
                        else:
                            seen.add(_essence(new.text))
                            made[at].append((new, f"pssat-{strategy}"))
        return made

    def _rewrite(self, rows: dict[int, tuple[Utterance, list[bool], Random]], strategy: str) -> dict[int, Utterance]:
        from perturbation_aug.pssat.infilling import Request, infiller

        requests, masks = {}, {}
        for at, (utterance, free, rng) in rows.items():
            chosen = draw_masks(free, strategy, rng)
            if chosen and len(utterance.text.encode()) <= MOST_BYTES:
                limits = [1 if strategy == "word" else len(mask) + 4 for mask in chosen]
                requests[at], masks[at] = (
                    Request(kept_parts([word.text for word in utterance.words], chosen), limits, rng),
                    chosen,
                )
        if not requests:
            return {}
        own = self._folder / WORD_FOLDER
        model = infiller(own if strategy == "word" and own.is_dir() else self._folder, self._hash)
        return {
            at: _splice(rows[at][0], masks[at], infills)
            for at, infills in zip(requests, model.fill(list(requests.values())), strict=True)
        }


def _free(utterance: Utterance, kept: set[int]) -> list[bool]:
    """For each word, whether it may be masked."""
    free = {word.position for word in free_words(utterance, ENGLISH) if word.text[0].isalpha()} - kept
    return [word.position in free for word in utterance.words]


def _splice(utterance: Utterance, masks: list[range], infills: list[str]) -> Utterance:
    """An infill with a negation or a number would change the request, so its gap keeps the original words."""
    edits = []
    for mask, infill in zip(masks, infills, strict=True):
        first, last = utterance.words[mask[0]], utterance.words[mask[-1]]
        if marks := last.text[len(last.text.rstrip(_MARKS)) :]:  # punctuation that clung to the last masked word
            infill = infill.rstrip(_MARKS + " ") + marks
        if not any(map(ENGLISH.carries_meaning, infill.split())):
            edits.append(Replace(first, infill.lower() if utterance.text.islower() else infill, through=last))
    return utterance.apply(edits)

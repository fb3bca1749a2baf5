"""The settings of a training run, and the defaults that follow from the data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

from dataset_scripts.values import GivenValues
from embrace_bert.training.variants import VARIANTS
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError, unknown
from embrace_core.rows import Json
from perturbation_aug.noise.presets import after_pssat

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SMALL_DATA = 2000  # rows; below it, batches are half the size
# Rows seen in training, tuned on the dev rows of CLINC150, BANKING77, barista and SLURP. A classifier that starts from
# a fit needs far fewer than a head that starts from nothing, as those for slots and of the paper's variants do.
SEEN_PER_ROOT_WHEN_WARM, SEEN_PER_ROOT, SEEN_PER_ROOT_OF_LARGE_DATA = 80, 170, 370
LEAST_PASSES, PASSES_OF_MIDDLING_DATA = 1.5, 8
PASSES_OF_LARGE_DATA_WHEN_WARM = 3  # tuned on held-out Snips transcripts
LEAST_SEEN_WHEN_WARM, LEAST_SEEN = 800, 2400
GENTLE = 0.5  # the share of the learning rate for few examples with no slots
BART_BATCH = 8
DEVICES = ("cpu", "cuda", "mps")
BERT_RATE, BERT_WIDTH, HIGHEST_RATE = 5e-5, 768, 1e-3
NOISE_AWARE = ("augmentation", "stability")
_ABOVE = {"steps": 0, "batch_size": 0, "learning_rate": 0, "noise_aware_weight": 0, "max_tokens": 3, "seed": -1}


class Effort(NamedTuple):
    english_encoder: str
    multilingual_encoder: str
    passes: float  # times the usual number


EFFORTS = {
    "normal": Effort(DEFAULT_ENCODER, MULTILINGUAL_ENCODER, 1),
    "thorough": Effort(
        "sentence-transformers/all-mpnet-base-v2", "sentence-transformers/paraphrase-multilingual-mpnet-base-v2", 1.5
    ),
}


def check_ranges(**settings: float | None) -> None:
    for name, value in settings.items():
        if value is not None and not _ABOVE[name] < value < 2**32:
            raise UserError(f"--{name.replace('_', '-')} must be above {_ABOVE[name]} and below 2**32, not {value}.")


def check_pssat_settings(noise: str | None, checkpoint: str | None, filter: bool) -> None:
    if not after_pssat(noise) and (checkpoint or not filter):
        raise UserError("--checkpoint and --no-filter belong to PSSAT.\n  Add --noise pssat, or leave them out.")


@dataclass(frozen=True)
class Recipe:
    """None means that the data decides. `docs/training.md` explains each setting."""

    noise: str | None = None
    encoder: str | None = None
    variant: str | None = None
    seed: int = 0
    steps: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    max_tokens: int = 128
    validate: bool = True
    bilstm: bool = False
    noise_aware: str | None = None
    noise_aware_weight: float = 1.0
    checkpoint: str | None = None
    filter: bool = True
    quote_examples: bool = False
    values: GivenValues | Catalogue | None = None
    device: str | None = None
    language: str | None = None
    out_of_scope_label: str | None = None
    custom_sentences: str | Path | None = None
    effort: str = "normal"

    @classmethod
    def of(cls, settings: Mapping[str, Json]) -> "Recipe":
        known = [field.name for field in fields(cls)]
        for name in settings:
            if name not in known:
                raise UserError(f"{unknown('setting', name, known)}\n  Columns and splits are keywords of Source.")
        return cls(**settings)

    def __post_init__(self) -> None:
        if self.variant is not None and self.variant not in VARIANTS:
            raise unknown("variant", self.variant, VARIANTS)
        if self.effort not in EFFORTS:
            raise unknown("effort", str(self.effort), EFFORTS)
        if self.device not in (None, *DEVICES):
            raise unknown("device", str(self.device), DEVICES)
        if self.noise_aware not in (None, *NOISE_AWARE):
            raise unknown("noise-aware loss", str(self.noise_aware), NOISE_AWARE)
        if self.noise_aware_weight != 1 and not self.noise_aware:
            raise UserError("--noise-aware-weight weighs a loss that is not on.\n  Add --noise-aware, or leave it out.")
        check_ranges(**{name: getattr(self, name) for name in _ABOVE})
        check_pssat_settings(self.noise, self.checkpoint, self.filter)

    def encoder_for(self, language: str) -> str:
        effort = EFFORTS[self.effort]
        return self.encoder or (effort.english_encoder if language == "en" else effort.multilingual_encoder)

    def batch_size_for(self, rows: int) -> int:
        return self.batch_size or (16 if rows < SMALL_DATA else 32)

    @property
    def is_default(self) -> bool:
        """Whether it is our own model, and not one of the papers'."""
        return self.variant is None and not self.bilstm and not self.noise_aware

    def starts_warm(self, has_slots: bool) -> bool:
        return self.variant is None and not has_slots

    def rows_seen(self, rows: int, has_slots: bool) -> float:
        """Without wrappings. They grow with the root of the data's size, so tiny data gets the most passes."""
        root = math.sqrt(rows)
        of_large_data = SEEN_PER_ROOT_OF_LARGE_DATA * root
        if not self.starts_warm(has_slots):
            seen = max(SEEN_PER_ROOT * root, min(PASSES_OF_MIDDLING_DATA * rows, of_large_data), LEAST_SEEN)
        elif rows < SMALL_DATA:
            seen = max(SEEN_PER_ROOT_WHEN_WARM * root, LEAST_SEEN_WHEN_WARM)
        else:
            seen = min(PASSES_OF_LARGE_DATA_WHEN_WARM * rows, of_large_data)
        return EFFORTS[self.effort].passes * max(seen, LEAST_PASSES * rows)

    def learning_rate_for(self, hidden_size: int, rows: int, has_slots: bool) -> float:
        """5e-5 for BERT-base, and more for narrower encoders."""
        share = GENTLE if self.starts_warm(has_slots) and rows < SMALL_DATA else 1
        return self.learning_rate or share * min(BERT_RATE * (BERT_WIDTH / hidden_size) ** 2, HIGHEST_RATE)

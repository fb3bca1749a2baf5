"""PSSAT's pre-training stage: teach BART to fill gaps in noisy human text, once for each masking strategy."""

import html
import re
from pathlib import Path

from dataset_scripts.locking import only_writer
from dataset_scripts.outputs import check_folder
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Data, Source
from embrace_bert.training.recipe import BART_BATCH, check_ranges
from embrace_core.errors import UserError
from perturbation_aug.pssat.transform import DEFAULT_CHECKPOINT, bart_folder

_NOT_LANGUAGE = re.compile(r"RT$|[@#]|https?:|www\.|[^\w.,?!'’]+$|_+$")


def clean_words(text: str) -> list[str]:
    """Without links, handles, hashtags and emoji."""
    return [word for word in html.unescape(text).split() if not _NOT_LANGUAGE.match(word)]


def pretrain(
    data: Data,
    output: str | Path,
    *,
    base: str = DEFAULT_CHECKPOINT,
    steps: int | None = None,
    learning_rate: float = 1e-5,
    seed: int = 0,
) -> dict[str, float]:
    """Save the context model in `output` and the word model inside it, and give each one's last training loss.

    `steps` is for each strategy, and defaults to one pass over the text.
    """
    check_ranges(steps=steps, learning_rate=learning_rate, seed=seed)
    source, output = Source.of(data), Path(output)
    refuse_overwriting([source, base], [output])
    check_folder(output, "PSSAT checkpoint")
    sentences = [words for row in source if len(words := clean_words(row["text"])) > 1]
    if not sentences:
        raise UserError(f"{source.name} has no text of two words or more.\n  Give sentences, one in each row.")
    steps = steps or max(len(sentences) // BART_BATCH, 20)
    folder = bart_folder(base)
    with only_writer(output):
        from embrace_bert.training.bart import BartPlan, fine_tune_bart

        return fine_tune_bart(BartPlan(sentences, source.name, base, folder, steps, learning_rate, seed), output)

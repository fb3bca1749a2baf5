"""PSSAT's two ways to mask a sentence, for fine-tuning and for generation alike."""

from collections.abc import Sequence
from random import Random

STRATEGIES = ("word", "context")
MASK_RATE = 0.3

_LONGEST_RUN = 3


def draw_masks(free: Sequence[bool], strategy: str, rng: Random) -> list[range]:
    """Choose runs of words to mask, among those that are `free`: at least one, if any is.

    "word" masks single words, each to be filled with one word. "context" masks runs that are filled with
    any number. Two masks never touch, so a kept word always shows where an infill ends.
    """
    masks: list[range] = []
    for at, allowed in enumerate(free):
        if allowed and rng.random() < MASK_RATE:
            if not masks or masks[-1].stop < at:
                masks.append(range(at, at + 1))
            elif strategy == "context" and len(masks[-1]) < _LONGEST_RUN:
                masks[-1] = range(masks[-1].start, at + 1)
    if not masks and any(free):
        at = rng.choice([at for at, allowed in enumerate(free) if allowed])
        masks.append(range(at, at + 1))
    return masks


def kept_parts(words: Sequence[str], masks: Sequence[range]) -> list[str]:
    """The text before, between and after the masks."""
    edges = [0, *(edge for mask in masks for edge in (mask.start, mask.stop)), len(words)]
    return [" ".join(words[start:stop]) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def masked_text(parts: Sequence[str], mask_token: str) -> str:
    return f" {mask_token} ".join(parts).strip()

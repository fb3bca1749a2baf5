"""The language's sentences and words that are hard counterexamples to the user's rows, by the pretrained encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from embrace_core.languages import Language
from perturbation_aug.wrappings.phrases import phrases_of

# A built-in sentence this near to a training row, by the cosine, may well be in scope.
NEAR_REQUEST, NEAR_TALK = 0.58, 0.7
NEARNESS = 7  # a sentence that is 0.1 nearer is drawn twice as often
WORD_NEARNESS = 10


@dataclass(frozen=True)
class Background:
    """The weights favour what is nearest to the user's rows, since the rest is easy.

    `requests` are the sentences that ask for something else. `word_weights` has each intent's, for verbs and things.
    `strays` are the few words that must not pass for a yes.
    """

    sentences: list[str]
    weights: list[float]
    requests: list[str]
    word_weights: dict[str, dict[str, float]]
    strays: list[str] = field(default_factory=list)


def background_for(
    language: Language, embed: Callable[[list[str]], Tensor], labels: Sequence[str], row_vectors: Tensor
) -> Background:
    """Without the sentences that the rows resemble. `labels` and `row_vectors` have one entry for each row."""
    requests, talk = language.background["requests"], language.background["talk"]
    limits = torch.tensor([NEAR_REQUEST] * len(requests) + [NEAR_TALK] * len(talk))
    nearest = (embed(requests + talk) @ row_vectors.T).amax(1)
    weights = torch.where(nearest < limits, (NEARNESS * nearest).exp(), 1e-6)
    for kind in (weights[: len(requests)], weights[len(requests) :]):  # half each, however many there are
        kind /= kind.sum().clamp(min=1)
    others = [text for text, cosine in zip(requests, nearest.tolist(), strict=False) if cosine < NEAR_REQUEST]
    return Background(requests + talk, weights.tolist(), others, _word_weights(language, embed, labels, row_vectors))


def unlike(texts: list[str], embed: Callable[[list[str]], Tensor], row_vectors: Tensor) -> list[str]:
    is_near = (embed(texts) @ row_vectors.T >= NEAR_TALK).any(1).tolist()
    return [text for text, near in zip(texts, is_near, strict=True) if not near]


def _word_weights(
    language: Language, embed: Callable[[list[str]], Tensor], labels: Sequence[str], row_vectors: Tensor
) -> dict[str, dict[str, float]]:
    phrases = phrases_of(language)
    words = sorted({word for group in (*phrases.verbs, *phrases.things) for word in group})
    if not words:
        return {}
    vectors, found = embed(words), {}
    for label in dict.fromkeys(labels):
        centre = torch.nn.functional.normalize(row_vectors[[each == label for each in labels]].mean(0), dim=0)
        found[label] = dict(zip(words, (WORD_NEARNESS * vectors @ centre).exp().tolist(), strict=True))
    return found

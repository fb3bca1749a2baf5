"""Factors for the logits, folded into the weights, so that every way of running the model gives the same scores."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax
from torch import Tensor

from embrace_bert.inference.outputs import Outputs
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.training.encoding import Example
from embrace_bert.training.ngram_fitting import FittedNgrams
from embrace_bert.training.warm_start import Weights

_SCALES = np.geomspace(0.1, 3, 35)
# How much an SVM margin counts against the encoder's logits. The n-grams help on garbled text and can hurt on clean
# text, so a weight may cost the clean rows only so many nats each. Few rows say little, and the usual one is preferred.
_NGRAM_WEIGHTS = (2.0 ** np.arange(-1, 4.1, 0.5)).tolist()
_USUAL_FACTOR, _LEAST_USUAL, _MOST_USUAL = 1.3, 1.0, 8.0  # from the dev rows of Chatbot, Snips, SLURP and BANKING77
_CLEAN_COST = 0.015
_NATS_PER_DOUBLING = 0.5
_MOST_CLASSES = 20  # of each row; the others hardly add to the loss


class Scales(NamedTuple):
    intents: float = 1.0
    ngrams: float = 1.0
    slots: float = 1.0
    mean: float = 1.0


def _best_scale(logits: np.ndarray, targets: np.ndarray, rows: int) -> tuple[float, float]:
    """The least mean log loss, and the factor on the logits that gives it.

    The targets are smoothed by the number of distinct `rows`, as Platt does, or a few rows that are all right
    would make the model certain.
    """
    logits, targets = logits[targets >= 0][:20_000], targets[targets >= 0][:20_000]
    if not len(targets) or logits.shape[1] < 2:
        return 0.0, 1.0
    is_target = np.eye(logits.shape[1], dtype=bool)[targets]
    others = -np.sort(-logits[~is_target].reshape(len(logits), -1))[:, :_MOST_CLASSES]
    ranked, smoothing = np.column_stack([logits[is_target], others]), 0.5 / (rows + 2)

    def loss(scale: float) -> float:
        target, runner_up = log_softmax(ranked * scale, axis=1)[:, :2].mean(0)
        return -float((1 - smoothing) * target + smoothing * runner_up)

    return min((loss(scale), float(scale)) for scale in _SCALES)


def best_scale(logits: np.ndarray, targets: np.ndarray, rows: int) -> float:
    return _best_scale(logits, targets, rows)[1]


def usual_ngram_weight(rows: int, labels: int) -> float:
    """N-grams know only the words that they have seen, and so need many rows for few labels."""
    return min(max(_USUAL_FACTOR * rows**0.5 / max(labels, 1), _LEAST_USUAL), _MOST_USUAL)


def _ngram_weight(logits: np.ndarray, margins: np.ndarray, labels: np.ndarray, clean: int, usual: float) -> float:
    def losses(part: slice) -> np.ndarray:
        return np.array(
            [_best_scale(logits[part] + weight * margins[part], labels[part], clean)[0] for weight in _NGRAM_WEIGHTS]
        )

    unusual = _NATS_PER_DOUBLING * np.log2(np.array(_NGRAM_WEIGHTS) / usual) ** 2 / clean
    on_clean = losses(slice(clean))
    overall = np.where(on_clean <= (on_clean + unusual).min() + _CLEAN_COST, losses(slice(None)) + unusual, np.inf)
    return float(_NGRAM_WEIGHTS[int(overall.argmin())])


def find_scales(
    outputs: Sequence[Outputs], margins: np.ndarray | None, examples: Sequence[Example], rows: int, usual: float
) -> Scales:
    """The first `rows` of the examples are the held-out rows as they are, and the rest noisy copies of those.

    `outputs` are the encoder's, and `margins` the n-grams', whose weight is `usual` unless the rows say otherwise.
    """
    scales = Scales()
    if intents := [output.logits for output in outputs if output.logits is not None]:
        logits, labels = np.stack(intents), np.array([example["label"] for example in examples])
        weight = 0.0 if margins is None else _ngram_weight(logits, margins, labels, rows, usual)
        scale = best_scale(logits if margins is None else logits + weight * margins, labels, rows)
        scales = Scales(scale, scale * weight)
        if means := [output.mean_logits for output in outputs if output.mean_logits is not None]:
            scales = scales._replace(mean=best_scale(np.stack(means), labels, rows))
    if slots := [output.slot_logits for output in outputs if output.slot_logits is not None]:
        tags = np.concatenate([example["tags"] for example in examples])
        scales = scales._replace(slots=best_scale(np.concatenate(slots), tags, 5 * rows))
    return scales


class Heads(NamedTuple):
    """What is fitted on a fine-tuned encoder, where the model has it. `attention` scales the embracement's scores."""

    classifier: Weights | None = None
    ngrams: FittedNgrams | None = None
    prototypes: Tensor | None = None
    mean: Weights | None = None
    attention: float = 1.0


def assemble(model: EncoderWithHead, heads: Heads, scales: Scales) -> EncoderWithHead:
    """A new model with these heads and its logits scaled. It shares its encoder with the given one."""
    finished, ngrams = deepcopy(model, {id(model.encoder): model.encoder}), heads.ngrams
    if heads.attention != 1:
        finished.embracement.weights.query.weight.data *= heads.attention
    if heads.classifier is not None:
        finished.classifier.load_state_dict(heads.classifier)
    if heads.mean is not None:
        finished.config.mean_classifier, finished.mean_classifier = True, deepcopy(finished.classifier)
        finished.mean_classifier.load_state_dict({name: scales.mean * each for name, each in heads.mean.items()})
    if heads.prototypes is not None and finished.scope is not None:
        finished.config.prototypes, finished.scope.prototypes = len(heads.prototypes), heads.prototypes.to(model.device)
    if finished.config.has_intents:
        for parameter in finished.classifier.parameters():
            parameter.data *= scales.intents
    if finished.config.slot_names:
        for parameter in finished.slot_classifier.parameters():
            parameter.data *= scales.slots
    if ngrams is not None:
        finished.config.ngram_buckets = len(ngrams.classifier.idf)
        finished.ngrams = deepcopy(ngrams.classifier).to(model.device)
        finished.ngrams.weight.data *= scales.ngrams
        finished.classifier.bias.data += scales.ngrams * ngrams.bias.to(model.device)
    return finished

"""Fit the intent classifier on the encoder as it stands: to start fine-tuning from a good model, and to end it.

Embracement with equal probabilities has the mean of the tokens as its expectation, which is a sentence encoder's own
vector. Logistic regression on that is hard to beat with few examples.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from embrace_bert.models.batching import batches_by_length, model_inputs
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.progress import progress
from embrace_bert.training.encoding import encode
from embrace_bert.understanding.conversation.questions import as_words
from embrace_core.rows import Row

# A classifier's `weight` and `bias`.
Weights = dict[str, Tensor]

# Logistic regression's C, tuned on the CLINC150 and BANKING77 dev rows. A sharp classifier is right about all of a few
# examples, and leaves the encoder nothing to learn from. A soft one draws each intent's vectors together.
SHARP, SOFT = 100, 5
FOR_THE_MEAN = 20
ITERATIONS = 60
ROWS, LEAST_FOR_EACH_LABEL = 2000, 20


class Vectors(NamedTuple):
    """Each is [rows, hidden size], on the CPU: what the model's classifier reads, and the mean of the tokens."""

    own: Tensor
    mean: Tensor


@torch.no_grad()
def sentence_vectors(model: EncoderWithHead, sequences: Sequence[Sequence[int]]) -> Vectors:
    training = model.training
    vectors = torch.zeros(2, len(sequences), model.config.encoder_config.hidden_size)
    for batch in progress("Encoding", batches_by_length(sequences, 768), unit="batch"):
        inputs = model_inputs([sequences[at] for at in batch], model.config.encoder_config.pad_token_id or 0)
        pooled = model.eval().pooled(*(part.to(model.device) for part in inputs.values()))
        vectors[:, batch] = torch.stack(pooled).float().cpu()
    model.train(training)
    return Vectors(*vectors)


def some_of_each_label(rows: Sequence[Row]) -> list[Row]:
    most = max(ROWS // len({row.get("label") for row in rows}), LEAST_FOR_EACH_LABEL)
    counts: Counter[str | None] = Counter()
    chosen = []
    for row in rows:
        counts[row.get("label")] += 1
        if counts[row.get("label")] <= most:
            chosen.append(row)
    return chosen


def _logistic_regression(vectors: Tensor, labels: Tensor, count: int, cost: float) -> Weights:
    weight, bias = torch.zeros(count, vectors.shape[1], requires_grad=True), torch.zeros(count, requires_grad=True)
    optimizer = torch.optim.LBFGS([weight, bias], max_iter=ITERATIONS, history_size=8, line_search_fn="strong_wolfe")
    with progress("Fitting the classifier", total=ITERATIONS * 5 // 4, unit="step") as bar:

        def loss() -> Tensor:
            optimizer.zero_grad()
            total = torch.nn.functional.cross_entropy(vectors @ weight.T + bias, labels, reduction="sum")
            mean = (total + weight.square().sum() / (2 * cost)) / len(labels)
            mean.backward()
            bar.update()
            return mean

        optimizer.step(loss)
    return {"weight": weight.detach(), "bias": bias.detach()}


def encoded_rows(
    model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase, rows: Sequence[Row]
) -> tuple[Vectors, Tensor]:
    """The vectors and the label numbers of the rows, and then of the labels' names. A row with no label has -100."""
    labels = model.config.label2id if model.config.has_intents else {}
    names: list[Row] = [{"text": as_words(model.config.id2label[labels[label]]), "label": label} for label in labels]
    examples = encode([*rows, *names], tokenizer, model.config, with_tags=False)
    numbers = torch.tensor([example["label"] for example in examples])
    return sentence_vectors(model, [example["input_ids"] for example in examples]), numbers


def fit_classifier(vectors: Tensor, labels: Tensor, cost: float) -> Weights:
    return _logistic_regression(vectors[labels >= 0], labels[labels >= 0], int(labels.max()) + 1, cost)


@torch.no_grad()
def start_from_the_mean(model: EncoderWithHead) -> None:
    model.embracement.weights.query.weight.zero_()
    model.merge.weight.copy_(torch.tensor([0.0, 1.0]))
    model.merge.bias.zero_()

"""Fit the intent classifier on the encoder as it stands, so that fine-tuning starts from a good model.

Embracement with equal probabilities has the mean of the tokens as its expectation, which is a sentence encoder's own
vector. Logistic regression on that is hard to beat with few examples.
"""

import re
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from embrace_bert.models.batching import batches_by_length, model_inputs
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.progress import progress
from embrace_bert.training.encoding import encode
from perturbation_aug.rows import Row

COST = 100  # logistic regression's C, tuned on the CLINC150 and BANKING77 dev rows
ITERATIONS = 60
ROWS, LEAST_FOR_EACH_LABEL = 2000, 20


@torch.no_grad()
def sentence_vectors(model: EncoderWithHead, sequences: Sequence[Sequence[int]]) -> Tensor:
    """[rows, hidden size]: the means of the tokens, at length 1."""
    training = model.training
    vectors = torch.zeros(len(sequences), model.config.encoder_config.hidden_size)
    for batch in progress("Encoding", batches_by_length(sequences, 768), unit="batch"):
        inputs = model_inputs([sequences[at] for at in batch], model.config.encoder_config.pad_token_id or 0)
        inputs = {name: tensor.to(model.device) for name, tensor in inputs.items()}
        tokens = model.eval().encoder(**inputs).last_hidden_state * inputs["attention_mask"].unsqueeze(-1)
        vectors[batch] = torch.nn.functional.normalize(tokens.sum(1).float(), dim=-1).cpu()
    model.train(training)
    return vectors


def some_of_each_label(rows: Sequence[Row]) -> list[Row]:
    most = max(ROWS // len({row.get("label") for row in rows}), LEAST_FOR_EACH_LABEL)
    counts: Counter[str | None] = Counter()
    chosen = []
    for row in rows:
        counts[row.get("label")] += 1
        if counts[row.get("label")] <= most:
            chosen.append(row)
    return chosen


def _name_as_example(label: str) -> Row:
    """A label such as "card_arrival" or "PlayMusic" is one more example of itself."""
    return {
        "text": " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label))).lower(),
        "label": label,
    }


def _logistic_regression(vectors: Tensor, labels: Tensor, count: int) -> tuple[Tensor, Tensor]:
    weight, bias = torch.zeros(count, vectors.shape[1], requires_grad=True), torch.zeros(count, requires_grad=True)
    optimizer = torch.optim.LBFGS([weight, bias], max_iter=ITERATIONS, history_size=8, line_search_fn="strong_wolfe")
    with progress("Fitting the classifier", total=ITERATIONS * 5 // 4, unit="step") as bar:

        def loss() -> Tensor:
            optimizer.zero_grad()
            total = torch.nn.functional.cross_entropy(vectors @ weight.T + bias, labels, reduction="sum")
            mean = (total + weight.square().sum() / (2 * COST)) / len(labels)
            mean.backward()
            bar.update()
            return mean

        optimizer.step(loss)
    return weight.detach(), bias.detach()


def fit_classifier(model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase, rows: Sequence[Row]) -> None:
    """Make the model's vector the mean of its tokens, and its classifier the best one for that."""
    config = model.config
    labelled = [row for row in rows if "label" in row]
    if config.num_labels > 1 and labelled:
        examples = encode([*some_of_each_label(labelled), *map(_name_as_example, config.label2id)], tokenizer, config)
        vectors = sentence_vectors(model, [example["input_ids"] for example in examples])
        labels = torch.tensor([example["label"] for example in examples])
        weight, bias = _logistic_regression(vectors, labels, config.num_labels)
        model.classifier.load_state_dict({"weight": weight, "bias": bias})
    with torch.no_grad():
        model.embracement.weights.query.weight.zero_()
        model.merge.weight.copy_(torch.tensor([0.0, 1.0]))
        model.merge.bias.zero_()

"""Fit the n-gram classifier, a linear SVM, and put it into a trained model."""

import copy
import warnings
from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.svm import LinearSVC
from transformers import PreTrainedTokenizerBase

from embrace_bert.models.batching import batches_by_length, model_inputs
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.models.ngrams import LETTERS_PER_TOKEN, NgramClassifier
from embrace_bert.training.encoding import Example
from perturbation_aug.languages import ENGLISH

# How much an SVM margin counts against the encoder's logits. Chosen on validation transcripts.
NGRAM_WEIGHT = 8.0


def _fill_tables(ngrams: NgramClassifier, tokenizer: PreTrainedTokenizerBase) -> None:
    """Store each token's letters in lower case, after a space if it starts a word, and its phones.

    Punctuation gets none.
    """
    anchor = tokenizer("a", add_special_tokens=False)["input_ids"]
    tokens = range(min(len(ngrams.letters), len(tokenizer)))
    letters, phones = ngrams.letters.numpy(), ngrams.phones.numpy()
    for token, text in enumerate(tokenizer.backend_tokenizer.decode_batch([[*anchor, token] for token in tokens])):
        kept = "".join(char for char in text.lstrip()[1:].lower() if char.isalnum() or char == " ")[:LETTERS_PER_TOKEN]
        if kept.strip():
            letters[token, : len(kept)] = [ord(char) % 32_749 + 1 for char in kept]
            sound = (ENGLISH.pronounce(kept.strip()) if kept[0] == " " else ENGLISH.pronounce_ending(kept))[
                :LETTERS_PER_TOKEN
            ]
            phones[token, : len(sound)] = list(sound.encode())
    letters[tokenizer.sep_token_id or tokenizer.eos_token_id or 0, 0] = ord(" ") + 1  # ends the last word


def _matrix(ngrams: NgramClassifier, sequences: Sequence[Sequence[int]]) -> sparse.csr_matrix:
    blocks, order = [], []
    for batch in batches_by_length(sequences, 4096):
        inputs = model_inputs([sequences[at] for at in batch], 0)
        buckets, values = (
            part.numpy() for part in ngrams.features(inputs["input_ids"], inputs["attention_mask"].bool())
        )
        real = values > 0
        blocks.append(
            sparse.csr_matrix((values[real], (real.nonzero()[0], buckets[real])), (len(batch), len(ngrams.idf)))
        )
        order += batch
    return sparse.vstack(blocks, format="csr")[np.argsort(order)]


@torch.no_grad()
def with_ngrams(
    model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase, examples: Sequence[Example]
) -> EncoderWithHead:
    """Fit on the labelled `examples`, and give a new model whose logits include the margins."""
    config = copy.deepcopy(model.config)
    examples = [example for example in examples if example["label"] >= 0]
    labels = [example["label"] for example in examples]
    if len(set(labels)) < 2:
        return model
    most = 2**18 if config.num_labels <= 16 else 2**17 if config.num_labels <= 48 else 2**16
    config.ngram_buckets = min(most, 128 * len(examples))
    ngrams = NgramClassifier(config.encoder_config.vocab_size, config.ngram_buckets, config.num_labels)
    _fill_tables(ngrams, tokenizer)
    sequences = [example["input_ids"] for example in examples]
    ngrams.idf.fill_(1)
    rows_with = np.bincount(_matrix(ngrams, sequences).indices, minlength=config.ngram_buckets)
    ngrams.idf.copy_(torch.from_numpy((np.log((1 + len(sequences)) / (1 + rows_with)) + 1) * (rows_with > 0)))
    with warnings.catch_warnings(action="ignore"):  # more iterations change no answer
        svm = LinearSVC(C=0.2, tol=0.01, max_iter=60, dual=True, random_state=0).fit(_matrix(ngrams, sequences), labels)
    margins = np.column_stack([svm.coef_, svm.intercept_])
    margins = (
        torch.from_numpy(np.vstack([-margins, margins]) if len(svm.classes_) == 2 else margins).float() * NGRAM_WEIGHT
    )
    ngrams.weight[:, svm.classes_] = margins[:, :-1].T
    bias = torch.full((config.num_labels,), -NGRAM_WEIGHT)
    bias[svm.classes_] = margins[:, -1]
    weights = model.state_dict() | ngrams.state_dict(prefix="ngrams.")
    weights["classifier.bias"] = weights["classifier.bias"] + bias.to(model.device)
    joined = type(model)(config)
    joined.load_state_dict(weights)
    return joined.to(model.device)

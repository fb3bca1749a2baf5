"""Fit the n-gram classifier, a linear SVM."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from transformers import PreTrainedTokenizerBase

from embrace_bert.models.batching import batches_by_length, model_inputs
from embrace_bert.models.configuration import EmbraceBertConfig
from embrace_bert.models.ngrams import LETTERS_PER_TOKEN, NgramClassifier
from embrace_bert.progress import progress
from embrace_bert.training.encoding import Example
from embrace_core.languages import Language

# Each token's letters, and its phones.
TokenTables = tuple[torch.Tensor, torch.Tensor]

COST = 0.2  # the SVM's C, tuned on held-out Snips transcripts
PASSES = 3
# Up to so many labels, so many buckets. The table has a weight for each pair.
_BUCKETS = ((16, 2**18), (48, 2**17), (256, 2**16), (math.inf, 2**14))


class FittedNgrams(NamedTuple):
    classifier: NgramClassifier
    bias: torch.Tensor

    @torch.no_grad()
    def margins(self, sequences: Sequence[Sequence[int]]) -> np.ndarray:
        found = np.zeros((len(sequences), len(self.bias)), np.float32)
        for batch in batches_by_length(sequences, 256):
            inputs = model_inputs([sequences[at] for at in batch], 0)
            found[batch] = (self.classifier(inputs["input_ids"], inputs["attention_mask"].bool()) + self.bias).numpy()
        return found


@lru_cache(maxsize=1)
def token_tables(tokenizer: PreTrainedTokenizerBase, vocabulary: int, language: Language) -> TokenTables:
    """A token's letters are in lower case, after a space if it starts a word. Punctuation gets none."""
    anchor = tokenizer("a", add_special_tokens=False)["input_ids"]
    tokens = range(min(vocabulary, len(tokenizer)))
    letters, phones = (np.zeros((vocabulary, LETTERS_PER_TOKEN), kind) for kind in (np.int16, np.int8))
    for token, text in enumerate(tokenizer.backend_tokenizer.decode_batch([[*anchor, token] for token in tokens])):
        kept = "".join(char for char in text.lstrip()[1:].lower() if char.isalnum() or char == " ")[:LETTERS_PER_TOKEN]
        if kept.strip():
            letters[token, : len(kept)] = [ord(char) % 32_749 + 1 for char in kept]
            sound = (language.pronounce(kept.strip()) if kept[0] == " " else language.spelling.sounds(kept))[
                :LETTERS_PER_TOKEN
            ]
            phones[token, : len(sound)] = list(sound.encode())
    letters[tokenizer.sep_token_id or tokenizer.eos_token_id or 0, 0] = ord(" ") + 1  # ends the last word
    return torch.from_numpy(letters), torch.from_numpy(phones)


def _counts(ngrams: NgramClassifier, sequences: Sequence[Sequence[int]]) -> list[sparse.csr_array]:
    """For each kind of n-gram, how often each bucket occurs in each sequence."""
    inputs = model_inputs(sequences, 0)
    counts = []
    for hashes in ngrams.hashes(inputs["input_ids"], inputs["attention_mask"].bool(), trim=True):
        rows, places = (hashes >= 0).numpy().nonzero()
        buckets = (hashes.numpy()[rows, places] % len(ngrams.idf)).astype(np.int32)
        entries = (np.ones(len(rows), np.float32), (rows.astype(np.int32), buckets))
        counts.append(sparse.csr_array(entries, (len(sequences), len(ngrams.idf))))
    return counts


def _weighted(counts: list[sparse.csr_array], idf: np.ndarray) -> sparse.csr_array:
    """What `NgramClassifier.features` gives, as a matrix."""
    for kind in counts:
        lengths = np.sqrt(kind @ idf**2 + 1e-6)
        kind.data *= idf[kind.indices] / np.repeat(lengths, np.diff(kind.indptr))
    return sum(counts[1:], counts[0])


def _fit_svm(blocks: list[sparse.csr_array], labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """One-against-rest SVMs with squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).

    liblinear makes a pass over the rows for each label, and cannot be watched or stopped. Here one pass serves all.
    """
    rows = [(block.indices[a:b], block.data[a:b]) for block in blocks for a, b in pairwise(block.indptr.tolist())]
    weights, bias = np.zeros((blocks[0].shape[1], count), np.float32), np.zeros(count, np.float32)
    duals = np.zeros((len(rows), count), np.float32)  # with the sign of the target
    targets = 2 * np.eye(count, dtype=np.float32) - 1
    rng = np.random.default_rng(0)
    order = np.concatenate([rng.permutation(len(rows)) for _ in range(PASSES)])
    for at in progress("Fitting n-grams", order.tolist()):
        (buckets, values), target, dual = rows[at], targets[labels[at]], duals[at]
        error = target - values @ weights.take(buckets, 0) - bias - dual / (2 * COST)
        moved = target * np.maximum(target * (dual + error / (values @ values + 1 + 1 / (2 * COST))), 0)
        changed = (moved != dual).nonzero()[0]
        if len(changed):
            change = (moved - dual)[changed]
            weights[buckets[:, None], changed] += values[:, None] * change
            bias[changed] += change
            duals[at] = moved
    return weights, bias


@torch.no_grad()
def fit_ngrams(examples: Sequence[Example], config: EmbraceBertConfig, tables: TokenTables) -> FittedNgrams | None:
    """None where the examples have fewer than two labels."""
    examples = [example for example in examples if example["label"] >= 0]
    if len({example["label"] for example in examples}) < 2:
        return None
    most = next(buckets for labels, buckets in _BUCKETS if config.num_labels <= labels)
    ngrams = NgramClassifier(config.encoder_config.vocab_size, min(most, 128 * len(examples)), config.num_labels)
    ngrams.letters, ngrams.phones = tables
    batches = batches_by_length([example["input_ids"] for example in examples], 4096)
    counts = [
        _counts(ngrams, [examples[at]["input_ids"] for at in batch])
        for batch in progress("Hashing n-grams", batches, unit="batch")
    ]
    rows_with = sum(np.bincount(kind.indices, minlength=len(ngrams.idf)) for kinds in counts for kind in kinds)
    idf = ((np.log((1 + len(examples)) / (1 + rows_with)) + 1) * (rows_with > 0)).astype(np.float32)
    blocks = [_weighted(counts.pop(0), idf) for _ in batches]
    labels = np.array([examples[at]["label"] for batch in batches for at in batch])
    weights, bias = _fit_svm(blocks, labels, config.num_labels)
    ngrams.idf, ngrams.weight.data = torch.from_numpy(idf), torch.from_numpy(weights)
    return FittedNgrams(ngrams, torch.from_numpy(bias))

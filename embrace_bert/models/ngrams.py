"""A TF-IDF linear classifier that works from token ids alone.

Word pieces hide that "whether" is close to "weather". Stored tables give each token's letters and phones,
which are hashed into n-grams with tensor operations, so the inputs stay the stock tokenizer's.
"""

import torch
from torch import Tensor, nn

LETTERS_PER_TOKEN = 12
_MODULUS = 2**31 - 1


def _hash_ngrams(symbols: Tensor, shortest: int, longest: int, salt: int) -> Tensor:
    """[B, N] symbols, with 0 for none, to the hashes of their n-grams, with -1 for none."""
    length = symbols.shape[1]
    padded = nn.functional.pad(symbols, (0, longest))
    value, whole, hashes = torch.full_like(symbols, salt), symbols > 0, []
    for size in range(1, longest + 1):
        following = padded[:, size - 1 : length + size - 1]
        value, whole = (value + following) * 1_000_003 % _MODULUS, whole & (following > 0)
        if size >= shortest:
            hashes.append(torch.where(whole, value, -1))
    return torch.cat(hashes, 1)


def _close_gaps(symbols: Tensor) -> Tensor:
    """Move the zeros of each row to its end."""
    real = (symbols > 0).long()
    place = torch.where(real > 0, real.cumsum(1) - 1, real.sum(1, keepdim=True) + (1 - real).cumsum(1) - 1)
    return torch.zeros_like(symbols).scatter(1, place, symbols)


class NgramClassifier(nn.Module):
    def __init__(self, vocabulary: int, buckets: int, labels: int) -> None:
        super().__init__()
        self.register_buffer("letters", torch.zeros(vocabulary, LETTERS_PER_TOKEN, dtype=torch.int16))
        self.register_buffer("phones", torch.zeros(vocabulary, LETTERS_PER_TOKEN, dtype=torch.int8))
        self.register_buffer("idf", torch.zeros(buckets))
        self.weight = nn.Parameter(torch.zeros(buckets, labels))

    def hashes(self, input_ids: Tensor, mask: Tensor, trim: bool = False) -> list[Tensor]:
        """The hashes [B, N] of letter, phone and token n-grams, with -1 for none.

        `trim` saves most of the work, but makes N depend on the values, which an exported graph cannot.
        """
        letters = self.letters[input_ids].long() * mask.unsqueeze(-1)
        phones = self.phones[input_ids].long() * mask.unsqueeze(-1)
        tokens = (input_ids + 1) * (letters[..., 0] > 0)
        found = []
        for kind, (symbols, shortest, longest) in enumerate(((letters, 2, 5), (phones, 2, 4), (tokens, 1, 2))):
            symbols = _close_gaps(symbols.flatten(1))
            if trim:
                symbols = symbols[:, : int((symbols > 0).sum(1).max()) + 1]
            found.append(_hash_ngrams(symbols, shortest, longest, salt=kind << 20))
        return found

    def features(self, input_ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The buckets [B, N] of all n-grams, and their TF-IDF values, which have length 1 for each kind."""
        buckets, values = [], []
        for hashes in self.hashes(
            input_ids, mask, trim=not torch.compiler.is_compiling() and not torch.jit.is_tracing()
        ):
            buckets.append(hashes.clamp(min=0) % len(self.idf))
            value = self.idf[buckets[-1]].float() * (hashes >= 0)
            values.append(value / (value.square().sum(1, keepdim=True) + 1e-6).sqrt())
        return torch.cat(buckets, 1), torch.cat(values, 1)

    def forward(self, input_ids: Tensor, mask: Tensor) -> Tensor:
        buckets, values = self.features(input_ids, mask)
        weights = nn.functional.embedding(buckets, self.weight)
        return (values.to(weights.dtype).unsqueeze(1) @ weights).squeeze(1)

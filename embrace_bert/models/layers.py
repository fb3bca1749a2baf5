"""The layers of EmbraceBERT. B is the batch, T the tokens and H the hidden size; a mask is true on real tokens."""

import torch
from torch import Tensor, nn

JOINT_PRIOR = 5.0  # so that a new head takes few utterances for several


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(-1)


def weighted_sum(weights: Tensor, vectors: Tensor) -> Tensor:
    """[B, T] and [B, T, H] to [B, H]."""
    return (weights.to(vectors.dtype).unsqueeze(1) @ vectors).squeeze(1)


def with_neighbours(tokens: Tensor, mask: Tensor) -> Tensor:
    """[B, T, H] to [B, T, 3H]: each token between the one before it and the one after.

    A slot's kind and borders mostly show in the word beside it, which a sentence encoder is slow to learn to look at.
    """
    padded = nn.functional.pad(tokens * mask.unsqueeze(-1), (0, 0, 1, 1))
    return torch.cat([padded[:, :-2], tokens, padded[:, 2:]], -1)


class SelfAttentionBlock(nn.Module):
    """One BERT attention block with its output layer, residual and norm: the paper's "QKV"."""

    def __init__(self, size: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(size, 3 * size)
        self.output = nn.Linear(size, size)
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(size)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.query_key_value(tokens).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        mixed = nn.functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        return self.norm(tokens + self.dropout(self.output(mixed.transpose(1, 2).flatten(2))))


class AttentionWeights(nn.Module):
    """Luong's "general" score of each vector against a query, as probabilities."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, size, bias=False)

    def forward(self, query: Tensor, vectors: Tensor, mask: Tensor) -> Tensor:
        return masked_softmax((vectors * self.query(query).unsqueeze(1)).sum(-1), mask)


class Attention(nn.Module):
    """Reduce vectors to one by attention: the paper's "att"."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.weights = AttentionWeights(size)
        self.output = nn.Linear(2 * size, size, bias=False)

    def forward(self, query: Tensor, vectors: Tensor, mask: Tensor) -> Tensor:
        mixed = weighted_sum(self.weights(query, vectors, mask), vectors)
        return self.output(torch.cat([mixed, query], -1)).tanh()


class Projection(nn.Module):
    """Reduce up to `count` vectors to one with a weight for each position: the paper's "proj"."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(count))
        self.bias = nn.Parameter(torch.empty(1))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        count = min(vectors.shape[1], len(self.weight))
        return weighted_sum(self.weight[:count] * mask[:, :count], vectors[:, :count]) + self.bias


class Embracement(nn.Module):
    """Take each of the H features from one token, drawn at random. Padding is never drawn."""

    def __init__(self, size: int, attentive: bool) -> None:
        super().__init__()
        self.weights = AttentionWeights(size) if attentive else None

    def forward(self, query: Tensor, tokens: Tensor, mask: Tensor, sample: bool) -> tuple[Tensor, Tensor]:
        """Give the embraced vector [B, H] and each token's probability [B, T]."""
        if self.weights is None:
            probabilities = masked_softmax(torch.zeros_like(tokens[..., 0]), mask)
        else:
            probabilities = self.weights(query, tokens, mask)
        if not sample:
            return weighted_sum(probabilities, tokens), probabilities
        drawn = torch.multinomial(probabilities.detach().float(), tokens.shape[-1], replacement=True)
        embraced = tokens.gather(1, drawn.unsqueeze(1)).squeeze(1)
        if self.weights is not None:
            # Straight-through: this adds zero, and gives the probabilities the gradient of the expectation.
            expected = weighted_sum(probabilities, tokens.detach())
            embraced = embraced + (expected - expected.detach())
        return embraced, probabilities


def mean_direction(tokens: Tensor, mask: Tensor) -> Tensor:
    """[B, T, H] to [B, H]: the mean of the tokens, at length 1."""
    return nn.functional.normalize(weighted_sum(mask, tokens), dim=-1)


class ScopeHead(nn.Module):
    """Whether an utterance is a request that the model knows, and whether it is several.

    A prototype is the mean vector of some like training rows.
    """

    def __init__(self, size: int, prototypes: int) -> None:
        super().__init__()
        self.known = nn.Linear(2 * size, 1)
        self.joint = nn.Linear(size, 1)
        self.register_buffer("prototypes", torch.zeros(prototypes, size))

    def forward(self, tokens: Tensor, vector: Tensor, mask: Tensor) -> Tensor:
        """[B, 3]: a logit for each question, and the cosine between `vector` and the nearest prototype."""
        known = self.known(torch.cat([tokens[:, 0], weighted_sum(mask / mask.sum(1, keepdim=True), tokens)], -1))
        # One token that joins two requests is enough, however long they are.
        several = self.joint(tokens).masked_fill(~mask.unsqueeze(-1), -1e4).logsumexp(1) - JOINT_PRIOR
        nearest = (vector @ self.prototypes.to(vector.dtype).T).amax(-1, keepdim=True)
        return torch.cat([part.float() for part in (known, several, nearest)], -1)

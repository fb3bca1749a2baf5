"""The losses of the heads."""

from torch import Tensor, nn

IGNORED = -100
UNKNOWN_ROLE = -1  # on each word of a row in which some word is unexplained
SCOPE_WEIGHT, ROLE_WEIGHT, ANY_UNEXPLAINED_WEIGHT = 0.5, 1.0, 0.5


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean over what is labelled, and zero where nothing is."""
    total = nn.functional.cross_entropy(logits.flatten(0, -2).float(), labels.flatten(), reduction="sum")
    return total / (labels != IGNORED).sum().clamp(min=1)


def _binary_loss(logits: Tensor, targets: Tensor, counted: Tensor) -> Tensor:
    each = nn.functional.binary_cross_entropy_with_logits(logits.float(), targets.float() * counted, reduction="none")
    return (each * counted).mean()


def scope_loss(scope: Tensor, targets: Tensor) -> Tensor:
    return SCOPE_WEIGHT * _binary_loss(scope[:, :2], targets, targets != IGNORED)


def role_loss(logits: Tensor, tags: Tensor, explained: int) -> Tensor:
    """Each word's role, and whether any is unexplained: one such word counts as much in a long row as in a short one.

    The first so many roles are the `explained` ones.
    """
    logits, is_word = logits.float(), tags != IGNORED
    odds = logits[..., explained:].logsumexp(-1) - logits[..., :explained].logsumexp(-1)
    pooled = odds.masked_fill(~is_word, -1e4).logsumexp(1)
    has_any = ((tags >= explained) | (tags == UNKNOWN_ROLE)).any(1)
    each_word = cross_entropy(logits, tags.masked_fill(tags == UNKNOWN_ROLE, IGNORED))
    return ROLE_WEIGHT * each_word + ANY_UNEXPLAINED_WEIGHT * _binary_loss(pooled, has_any, is_word.any(1))

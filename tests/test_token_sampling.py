import copy

import pytest
import torch
from torch import nn

from embrace_bert.training.token_sampling import ADDED_VARIANCE, drawn, sampling_tokens


def uneven(tokens, features):
    """As late in training: a few tokens hold most of it."""
    return torch.randn(tokens, features) * torch.logspace(0, -4, tokens).unsqueeze(1)


def test_few_tokens_are_drawn_and_the_added_variance_is_bounded():
    torch.manual_seed(0)
    gradients, errors, counts = uneven(200, 16), [], []
    for _ in range(300):
        places, kept = drawn(gradients)
        errors.append((torch.zeros_like(gradients).index_copy(0, places, kept) - gradients).square().sum())
        counts.append(len(places))
    assert 0 < torch.stack(errors).mean() < ADDED_VARIANCE * gradients.square().sum()
    assert max(counts) < 100


def test_tokens_of_one_size_are_all_kept_and_padding_never():
    gradients = torch.tensor([[3.0, 4.0], [0.0, 0.0], [0.0, -5.0]])
    places, kept = drawn(gradients)
    assert places.tolist() == [0, 2] and torch.equal(kept, gradients[[0, 2]])
    assert drawn(torch.zeros(3, 2))[0].tolist() == []
    assert drawn(torch.tensor([[1.0, 0.0], [torch.nan, 0.0]]))[1].isnan().any()


@pytest.mark.parametrize("bias", [True, False])
def test_the_outputs_are_exact_and_the_mean_gradient_is_the_true_one(bias):
    torch.manual_seed(0)
    exact = nn.Sequential(nn.Linear(6, 8, bias), nn.GELU(), nn.Linear(8, 4, bias))
    sampled, inputs, wanted = copy.deepcopy(exact), torch.randn(5, 20, 6), uneven(100, 4).view(5, 20, 4)
    exact(inputs).backward(wanted)

    def error(draws):
        pairs = zip(sampled.parameters(), exact.parameters(), strict=True)
        return max((ours.grad / draws - true.grad).norm() / true.grad.norm() for ours, true in pairs)

    with sampling_tokens(sampled):
        assert torch.allclose(sampled(inputs).mul_(2), 2 * exact(inputs), atol=1e-6)
        sampled(inputs).backward(wanted)
        assert error(1) > 0.05
        for _ in range(999):
            sampled(inputs).backward(wanted)
        assert error(1000) < 0.015
    sampled.zero_grad()
    sampled(inputs).backward(wanted)
    assert error(1) == 0

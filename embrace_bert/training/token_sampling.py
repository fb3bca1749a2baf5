"""A cheaper backward pass for a CPU, which leaves out most of the tokens that have little to teach.

Once most rows are learnt, a few tokens of a batch hold nearly all of its gradient. Each linear layer draws tokens by
the size of their gradient, and scales up the small ones that it drew, so the expected gradient stays the same.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn
from torch.autograd.function import FunctionCtx

ADDED_VARIANCE = 0.15  # at most, as a share of the sum of the tokens' squared gradients


def drawn(gradients: Tensor) -> tuple[Tensor, Tensor]:
    """From [tokens, features], the places of some tokens and their scaled gradients."""
    sizes = gradients.norm(dim=1)
    always_drawn = ADDED_VARIANCE * sizes.square().sum() / sizes.sum()
    probabilities = (sizes / always_drawn).clamp(max=1)
    is_drawn = (torch.rand_like(sizes) < probabilities) | ~sizes.isfinite()  # a run that diverges must show it
    places = is_drawn.nonzero().flatten()
    return places, gradients.index_select(0, places) / probabilities[places, None]


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: FunctionCtx, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(inputs, weight)
        outputs = inputs @ weight.T  # `linear` may give a view, which some encoders could then not change in place
        return outputs if bias is None else outputs.add_(bias)

    @staticmethod
    def backward(context: FunctionCtx, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor | None]:
        (inputs, weight), (of_inputs, _, of_bias) = context.saved_tensors, context.needs_input_grad
        tokens = inputs.reshape(-1, inputs.shape[-1])
        places, kept = drawn(gradient.reshape(len(tokens), -1))
        return (
            torch.zeros_like(tokens).index_copy_(0, places, kept @ weight).view(inputs.shape) if of_inputs else None,
            kept.T @ tokens.index_select(0, places),
            kept.sum(0) if of_bias else None,
        )


def _through(layer: nn.Linear, inputs: Tensor) -> Tensor:
    return _Linear.apply(inputs, layer.weight, layer.bias)


@contextmanager
def sampling_tokens(encoder: nn.Module) -> Iterator[None]:
    """For the linear layers that learn. What they compute stays exact."""
    layers = [each for each in encoder.modules() if type(each) is nn.Linear and each.weight.requires_grad]
    for layer in layers:
        layer.forward = partial(_through, layer)
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward

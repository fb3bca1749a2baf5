"""Fill the gaps of sentences with BART, in a decoding loop that cannot change the kept text.

The decoder is fed the kept words and samples only inside a gap. That is also why it is fast: the output
layer runs only in gaps, only over plain word pieces, and a row leaves the batch after its last gap.
"""

import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from embrace_core.errors import loading
from perturbation_aug.pretrained import quiet_transformers
from perturbation_aug.pssat.masking import masked_text

TOP_K = 30
BATCH = 96
_ENCODER_BATCH = 16
_MOST_PIECES = 4
# Letters alone: this keeps out handles, hashtags, links, and numbers that would be untagged slot values.
_PLAIN = re.compile(r" ?[^\W\d_]+|'[a-z]+| ?[,.?!]")
_FIRST_WORD = re.compile(r"'?[^\W\d_]+|\S")


class Request(NamedTuple):
    """`parts` is the kept text around the gaps, and `limits` the most words for each gap."""

    parts: list[str]
    limits: list[int]
    rng: Random


class _Writer:
    """Where one row's decoder is: which kept tokens are still to be fed, and what its gaps hold so far."""

    def __init__(self, request: Request, kept: list[list[int]], opening: list[int]) -> None:
        self.request, self.kept = request, kept
        self.queue = deque(opening + kept[0])
        self.infills: list[list[int]] = [[]]
        self.words = self.pieces = 0
        self.done = False

    def goes_on_with(self, token: int, text: str) -> bool:
        """Whether the token begins the kept text after the gap, in any case and spacing."""
        if [token] == self.kept[len(self.infills)][:1]:
            return True
        is_inside_a_word = bool(self.infills[-1]) and text.isalpha()
        first_word = _FIRST_WORD.search(self.request.parts[len(self.infills)].lower())
        return first_word is not None and first_word[0] == text.strip().lower() and not is_inside_a_word

    def take(self, token: int, starts_word: bool, ends_gap: bool) -> None:
        """Add a sampled token to the gap, or close the gap."""
        gap = len(self.infills) - 1
        following = self.kept[gap + 1]
        full = self.words >= self.request.limits[gap] if starts_word else self.pieces >= _MOST_PIECES
        if self.infills[-1] and (full or ends_gap):
            self.done = gap + 1 == len(self.request.limits)
            if not self.done:
                self.queue.extend(following)
                self.infills.append([])
                self.words = 0
            return
        self.words, self.pieces = (
            (self.words + 1, 1) if starts_word or not self.words else (self.words, self.pieces + 1)
        )
        self.infills[-1].append(token)
        self.queue.append(token)


class _OneDnnLinear(torch.nn.Module):
    """The same fp32 product on oneDNN, which is faster than torch's default on the few rows of a decoding step."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self._weight, self._bias = layer.weight.detach().to_mkldnn(), layer.bias.detach().to_mkldnn()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(inputs.to_mkldnn(), self._weight, self._bias).to_dense()


def _use_onednn(model: torch.nn.Module) -> None:
    for name, layer in list(model.named_modules()):
        if isinstance(layer, torch.nn.Linear) and layer.bias is not None and layer.weight.dtype == torch.float32:
            model.set_submodule(name, _OneDnnLinear(layer))


class Infiller:
    def __init__(self, folder: Path) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        with loading(folder), quiet_transformers():
            self.tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, padding_side="right")
            self.model = AutoModelForSeq2SeqLM.from_pretrained(folder, trust_remote_code=False).to(self.device).eval()
            self._opening = [self.model.config.decoder_start_token_id, self.tokenizer.bos_token_id]
            texts = self.tokenizer.backend_tokenizer.decode_batch([[token] for token in range(len(self.tokenizer))])
            self._tokens = [
                self.tokenizer.eos_token_id,
                *(token for token, text in enumerate(texts) if _PLAIN.fullmatch(text)),
            ]
            self._texts = [texts[token] for token in self._tokens]
            self._weight = self.model.lm_head.weight.detach()[self._tokens]
            self._bias = self.model.final_logits_bias[0, self._tokens]
        if self.device == "cpu" and torch.backends.mkldnn.is_available():
            _use_onednn(self.model)
        first = [(text.strip().isalpha(), text.startswith(" ")) for text in self._texts]
        # What may come next: inside a gap anything; at its start a word, which at the text's start has no space.
        allowed = [
            [True] * len(first),
            [alpha and starts for alpha, starts in first],
            [alpha and not starts for alpha, starts in first],
        ]
        self._bans = torch.tensor(allowed, device=self.device).log()

    def fill(self, requests: Sequence[Request]) -> list[list[str]]:
        """Give the text of each gap. Sampling uses each request's own generator, and never torch's."""
        order = sorted(range(len(requests)), key=lambda at: sum(map(len, requests[at].parts)))
        filled: dict[int, list[str]] = {}
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            filled.update(zip(batch, self._fill_batch([requests[at] for at in batch]), strict=True))
        return [filled[at] for at in range(len(requests))]

    def _kept_tokens(self, parts: list[str]) -> list[list[int]]:
        spaced = [f" {part}" if number and part else part for number, part in enumerate(parts)]
        return self.tokenizer(spaced, add_special_tokens=False)["input_ids"]

    @torch.inference_mode()
    def _fill_batch(self, requests: list[Request]) -> list[list[str]]:
        texts = [masked_text(request.parts, self.tokenizer.mask_token) for request in requests]
        inputs = self.tokenizer(texts, padding=True, return_tensors="pt").to(self.device)
        mask = inputs["attention_mask"]
        memory = self._encode(inputs["input_ids"], mask)
        active = writers = [_Writer(request, self._kept_tokens(request.parts), self._opening) for request in requests]
        cache = None
        while active:
            count = min(len(writer.queue) for writer in active)
            fed = torch.tensor(
                [[writer.queue.popleft() for _ in range(count)] for writer in active], device=self.device
            )
            output = self.model.get_decoder()(
                fed, encoder_hidden_states=memory, encoder_attention_mask=mask, cache=cache, use_cache=True
            )
            cache = output.cache
            if in_gap := [at for at, writer in enumerate(active) if not writer.queue]:
                self._sample([active[at] for at in in_gap], output.last_hidden_state[in_gap, -1])
            going = [at for at, writer in enumerate(active) if not writer.done]
            if 0 < len(going) < len(active):
                cache.batch_select_indices(torch.tensor(going, device=self.device))
                memory, mask = memory[going], mask[going]
            active = [active[at] for at in going]
        return [[self.tokenizer.decode(tokens).strip() for tokens in writer.infills] for writer in writers]

    def _encode(self, input_ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """The decoder needs a large batch to be fast. The encoder does not, and so can skip most of the padding."""
        parts = []
        for ids, real in zip(input_ids.split(_ENCODER_BATCH), mask.split(_ENCODER_BATCH), strict=True):
            longest = int(real.sum(1).max())
            states = self.model.get_encoder()(ids[:, :longest], real[:, :longest]).last_hidden_state
            parts.append(torch.nn.functional.pad(states, (0, 0, 0, mask.shape[1] - longest)))
        return torch.cat(parts)

    def _sample(self, writers: list[_Writer], hidden: torch.Tensor) -> None:
        places = [
            0 if writer.infills[-1] else 1 if len(writer.infills) > 1 or writer.kept[0] else 2 for writer in writers
        ]
        logits = torch.nn.functional.linear(hidden, self._weight, self._bias) + self._bans[places]
        best = logits.topk(min(TOP_K, logits.shape[1]))
        for writer, choices, probabilities in zip(
            writers, best.indices.tolist(), best.values.float().softmax(-1).tolist(), strict=True
        ):
            ending = {at for at in choices if at == 0 or writer.goes_on_with(self._tokens[at], self._texts[at])}
            if not writer.infills[-1]:  # or BART would go on to copy the kept text into the gap
                probabilities = [0 if at in ending else each for at, each in zip(choices, probabilities, strict=True)]
            choice = writer.request.rng.choices(choices, probabilities)[0]
            writer.take(self._tokens[choice], self._texts[choice].startswith(" "), ends_gap=choice in ending)


@lru_cache(maxsize=2)
def infiller(folder: Path, content_hash: str) -> Infiller:
    """One model for each checkpoint in a process. The hash keeps a checkpoint that was written anew apart."""
    return Infiller(folder)

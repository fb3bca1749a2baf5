"""English words that the encoder holds to be alike. Swapping them teaches a tagger wordings that its rows lack."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from perturbation_aug.channel.lexicon import common_words
from perturbation_aug.noise.contract import carries_meaning
from perturbation_aug.utterance import Row

CANDIDATES = 8000
NEAREST = 12


def similar_words(rows: Sequence[Row], tokenizer: Any, embeddings: torch.Tensor) -> dict[str, list[str]]:
    """For each content word of the rows, the nearest common words by `embeddings`, none of which is a slot's value."""

    def vectors(words: Iterable[str]) -> tuple[list[str], torch.Tensor]:
        whole = {
            word: ids[0]
            for word in words
            if len(ids := tokenizer.encode(f" {word}", add_special_tokens=False)) == 1
            and ids[0] != tokenizer.unk_token_id
        }
        return list(whole), torch.nn.functional.normalize(embeddings.detach()[list(whole.values())].float(), dim=1)

    used = {word for row in rows for word in row["text"].lower().split() if word.isalpha() and len(word) > 3}
    if not used:
        return {}
    values = {row["text"][slot["start"] : slot["end"]].lower() for row in rows for slot in row["slots"]}
    words, ours = vectors(sorted(used - ENGLISH_STOP_WORDS))
    others, theirs = vectors(
        word for word in common_words()[:CANDIDATES] if word not in values and not carries_meaning(word)
    )
    nearest = (ours @ theirs.T).topk(min(NEAREST + 1, len(others))).indices.tolist()
    return {
        word: [others[at] for at in places if others[at] != word][:NEAREST]
        for word, places in zip(words, nearest, strict=True)
    }

"""Cut a multilingual encoder's vocabulary down to one language. Most of its size is the tokens of other scripts."""

import json
import unicodedata
from collections.abc import Iterable
from functools import cache

import torch
from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerBase, PreTrainedTokenizerFast

from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.training.plan import Plan
from embrace_core.languages import ENGLISH

LARGE = 100_000
KEPT = 48_000
OWN_WORDS, ENGLISH_WORDS = 150_000, 10_000  # names and titles are often English, whatever the language


@cache
def _script(char: str) -> str:
    """Such as LATIN or CJK. Digits and marks belong to every script."""
    name = unicodedata.name(char, "").partition(" ")[0] if char.isalpha() else "LATIN"
    return "CJK" if name in ("HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA") else name


def _tokens(tokenizer: Tokenizer, texts: Iterable[str]) -> set[int]:
    return {token for encoding in tokenizer.encode_batch([text.lower() for text in texts]) for token in encoding.ids}


def _across_slot_borders(tokenizer: Tokenizer, plan: Plan) -> set[int]:
    """Where words have no spaces between them, a token may hold the end of a slot and the start of what follows."""
    rows = [row for row in plan.rows if row.get("slots")]
    return {
        token
        for row, encoding in zip(rows, tokenizer.encode_batch([row["text"] for row in rows]), strict=True)
        for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
        if any(
            start < edge < end and row["text"][start:edge].strip()
            for slot in row["slots"]
            for edge in (slot["start"], slot["end"])
        )
    }


def _wanted(tokenizer: Tokenizer, pieces: list[tuple[str, float]], plan: Plan, split_words: bool) -> list[int]:
    """What the data, its lists and the language's words need; every letter of their scripts; then the commonest."""
    texts = [row["text"] for row in plan.rows]
    texts += plan.catalogue.entry_names
    words = [
        *ENGLISH.common_words(ENGLISH_WORDS),
        *(plan.language.common_words(OWN_WORDS) if plan.language.has_lexicon else ()),
    ]
    kept = _tokens(tokenizer, texts + [" ".join(words[at : at + 100]) for at in range(0, len(words), 100)])
    scripts = {"LATIN", *map(_script, set("".join(texts)))}
    fitting = [
        at for at, (piece, _) in enumerate(pieces) if piece == piece.lower() and set(map(_script, piece)) <= scripts
    ]
    kept |= {at for at in fitting if len(pieces[at][0]) == 1} | tokenizer.get_added_tokens_decoder().keys()
    # Tokens in the data's own script go before the many Latin ones.
    rest = sorted(
        set(fitting) - kept, key=lambda at: (len(scripts) > 1 and pieces[at][0].lstrip("▁").isascii(), -pieces[at][1])
    )
    kept |= set(rest[: max(KEPT - len(kept), 0)])
    return sorted(kept - (_across_slot_borders(tokenizer, plan) if split_words else set()) | {0, 1, 2, 3})


def with_smaller_vocabulary(
    model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase, plan: Plan
) -> PreTrainedTokenizerBase:
    """Shrink the model's table, and give the tokenizer for it, which also lowers the case as recognisers differ in it.

    Only for SentencePiece vocabularies laid out as XLM-R's is, with the four tokens that frame a text at their start.
    """
    if (
        len(tokenizer) < LARGE
        or max(tokenizer("")["input_ids"] + [tokenizer.pad_token_id, tokenizer.unk_token_id or 0]) > 3
    ):
        return tokenizer
    stored = json.loads(tokenizer.backend_tokenizer.to_str()) | {"truncation": None, "padding": None}
    if stored["model"]["type"] != "Unigram":
        return tokenizer
    pieces = stored["model"]["vocab"]
    kept = [
        at
        for at in _wanted(Tokenizer.from_str(json.dumps(stored)), pieces, plan, model.config.split_words)
        if at < len(pieces)
    ]
    stored["model"]["vocab"] = [pieces[at] for at in kept]
    stored["added_tokens"] = [
        token | {"id": kept.index(token["id"])} for token in stored["added_tokens"] if token["id"] in kept
    ]
    stored["normalizer"] = {
        "type": "Sequence",
        "normalizers": [*filter(None, [stored["normalizer"]]), {"type": "Lowercase"}],
    }
    table = model.get_input_embeddings()
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(table.weight[kept], padding_idx=table.padding_idx))
    model.config.encoder_config.vocab_size = model.encoder.config.vocab_size = len(kept)
    return PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(stored)),
        model_max_length=tokenizer.model_max_length,
        **tokenizer.special_tokens_map,
    )

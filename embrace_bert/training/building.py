"""A new model that fits the data: the task, the labels and the slots all follow from the rows."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import torch
from transformers import AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase, set_seed

from embrace_bert.auto import EmbraceBertForSequenceClassification, SlotTaggerForTokenClassification
from embrace_bert.models.decoding import in_word
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.training.plan import Plan
from embrace_bert.training.variants import DEFAULT_MODEL, VARIANTS
from embrace_bert.training.vocabulary import with_smaller_vocabulary
from embrace_core.errors import UserError, loading
from embrace_core.roles import EXPLAINED, UNEXPLAINED
from embrace_core.rows import Span, asked_of
from perturbation_aug.pretrained import quiet_transformers

FROZEN_SHARE = 1 / 3
SPLIT_WORDS_SHARE = 0.01

logger = logging.getLogger(__name__)


def _marked_words(slots: Sequence[tuple[str, Span]]) -> list[str]:
    """The words that end a slot with a mark. Most such marks are a careless annotation of the sentence's own.

    So a word counts only if it never ends a slot without it, and if it is capitalised or stands inside a sentence.
    """
    endings = [(text[: slot["end"]][slot["start"] :].split()[-1], text[slot["end"] :].strip()) for text, slot in slots]
    bare = {word.lower() for word, _ in endings}
    return sorted(
        {
            word.lower()
            for word, rest in endings
            if re.fullmatch(r".*[^\W\d][.!?]", word) and word[:-1].lower() not in bare
            if rest[:1].islower() or (word[0].isupper() and word[-1] == "!")
        }
    )


def _short_forms(slots: Sequence[tuple[str, Span]]) -> list[str]:
    """Such as "pm.": a few letters whose slots take the full stop after them nearly every time."""
    inside, outside = Counter[str](), Counter[str]()
    for text, slot in slots:
        if found := re.search(r"(?<![^\W\d])([^\W\d]{2,3})(\.?)$", text[slot["start"] : slot["end"]]):
            inside[found[1].lower()] += bool(found[2])
            outside[found[1].lower()] += not found[2] and text[slot["end"] :].startswith(".")
    return [f"{word}." for word, count in inside.items() if count >= max(2, 9 * outside[word])]


def new_model(plan: Plan, encoder: Path) -> tuple[EncoderWithHead, PreTrainedTokenizerBase]:
    """Give the model and its tokenizer, from the folder of the encoder."""
    rows, recipe = plan.rows, plan.recipe
    labels = sorted({row["label"] for row in rows if "label" in row})
    slots = [(row["text"], slot) for row in rows for slot in row.get("slots") or ()]
    folder = str(encoder)
    set_seed(recipe.seed)
    with loading(plan.encoder), quiet_transformers():
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, padding_side="right")
        if tokenizer.pad_token_id is None or not hasattr(tokenizer, "backend_tokenizer"):
            raise UserError(
                f"{plan.encoder} is not a BERT-like encoder with a fast tokenizer.\n  Choose another --encoder."
            )
        tokenizer.model_max_length = min(recipe.max_tokens, tokenizer.model_max_length)
        inside = sum(in_word(text, slot["start"]) or in_word(text, slot["end"]) for text, slot in slots)
        split_words = inside > SPLIT_WORDS_SHARE * len(slots)
        if inside and not split_words:
            text, slot = next(
                (text, slot) for text, slot in slots if in_word(text, slot["start"]) or in_word(text, slot["end"])
            )
            logger.warning(
                '%d slots begin or end inside a word, such as "%s" in "%s". They are learnt as whole words.',
                inside,
                text[slot["start"] : slot["end"]][:40],
                text[:80],
            )
        settings = {
            "slot_names": sorted({slot["name"] for _, slot in slots}),
            "split_words": split_words,
            "judges_scope": recipe.is_default,
            "explained_roles": list(EXPLAINED) if recipe.is_default else None,
            "unexplained_roles": list(UNEXPLAINED) if recipe.is_default else None,
            "marked_words": sorted({*_marked_words(slots), *_short_forms(slots)}),
            "max_tokens": tokenizer.model_max_length,
            "asked_separator": tokenizer.sep_token
            if slots and (recipe.is_default or any(map(asked_of, rows)))
            else None,
            "nbest_separator": tokenizer.sep_token if any("nbest" in row for row in rows) else None,
        }
        model: EncoderWithHead
        if not labels:
            model = SlotTaggerForTokenClassification.from_encoder(folder, bilstm_size=128 * recipe.bilstm, **settings)
        else:
            model = EmbraceBertForSequenceClassification.from_encoder(
                folder,
                id2label=dict(enumerate(map(plan.label_of, labels))),
                label2id={label: number for number, label in enumerate(labels)},
                problem_type="single_label_classification" if len(labels) > 1 else None,
                **settings,
                **VARIANTS[recipe.variant] if recipe.variant else DEFAULT_MODEL,
            )
    tokenizer = with_smaller_vocabulary(model, tokenizer, plan)
    # The table is half of a small encoder, and updating it would take a third of each step on a CPU.
    model.get_input_embeddings().requires_grad_(False)
    if recipe.is_default:  # the papers' models learn in every layer, with dropout
        _lighten(model.encoder)
    return model, tokenizer


def _lighten(encoder: PreTrainedModel) -> None:
    """Freeze the lowest layers, and leave dropout to the noise. Both make a step on a CPU faster."""
    depth = encoder.config.num_hidden_layers
    stacks = [
        module for module in encoder.modules() if isinstance(module, torch.nn.ModuleList) and len(module) == depth
    ]
    if stacks and (frozen := int(depth * FROZEN_SHARE)):
        first_trained = next(stacks[0][frozen].parameters())
        for parameter in takewhile(lambda parameter: parameter is not first_trained, encoder.parameters()):
            parameter.requires_grad_(False)
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0

"""A new model that fits the data: the task, the labels and the slots all follow from the rows."""

import logging
import re
from collections.abc import Sequence

from transformers import AutoTokenizer, PreTrainedTokenizerBase, set_seed

from dataset_scripts.inspection import differing_in_case
from embrace_bert.auto import EmbraceBertForSequenceClassification, SlotTaggerForTokenClassification
from embrace_bert.models.decoding import in_word
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.training.recipe import Recipe
from embrace_bert.training.variants import DEFAULT_VARIANT, VARIANTS
from perturbation_aug.errors import UserError, quoted
from perturbation_aug.pretrained import loading, model_folder, quiet_transformers
from perturbation_aug.rows import Row, Span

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


def new_model(rows: Sequence[Row], recipe: Recipe) -> tuple[EncoderWithHead, PreTrainedTokenizerBase]:
    """Give the model and its tokenizer."""
    labels = sorted({row["label"] for row in rows if "label" in row})
    slots = [(row["text"], slot) for row in rows for slot in row.get("slots") or ()]
    if not labels and not slots:
        raise UserError(
            "the rows have neither labels nor slots, so there is nothing to learn.\n"
            "  If a column holds the intent, name it with --label-column."
        )
    if recipe.bilstm and labels:
        raise UserError("--bilstm is for data with slots only, and these rows have labels.\n  Leave it out.")
    if recipe.variant and not labels:
        raise UserError("--variant is for data with intents, and these rows have no labels.\n  Leave it out.")
    if idle := sum("label" not in row and "slots" not in row for row in rows):
        logger.warning("%d of the %d rows have no label and no slots, so nothing is learnt from them.", idle, len(rows))
    if len(labels) == 1:
        logger.warning('every row has the label "%s", so the model will always give that one.', labels[0])
    if similar := differing_in_case(labels):
        logger.warning("these labels differ only in case or spacing, and are learnt apart: %s.", quoted(similar))
    folder = str(model_folder(recipe.encoder))
    set_seed(recipe.seed)
    with loading(recipe.encoder), quiet_transformers():
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, padding_side="right")
        if tokenizer.pad_token_id is None or not hasattr(tokenizer, "backend_tokenizer"):
            raise UserError(
                f"{recipe.encoder} is not a BERT-like encoder with a fast tokenizer.\n  Choose another --encoder."
            )
        tokenizer.model_max_length = min(recipe.max_tokens, tokenizer.model_max_length)
        inside = sum(in_word(text, slot["start"]) or in_word(text, slot["end"]) for text, slot in slots)
        settings = {
            "slot_names": sorted({slot["name"] for _, slot in slots}),
            "split_words": inside > 0.01 * len(slots),
            "marked_words": _marked_words(slots),
            "max_tokens": tokenizer.model_max_length,
            "nbest_separator": tokenizer.sep_token if any("nbest" in row for row in rows) else None,
        }
        model: EncoderWithHead
        if not labels:
            model = SlotTaggerForTokenClassification.from_encoder(folder, bilstm_size=128 * recipe.bilstm, **settings)
        else:
            model = EmbraceBertForSequenceClassification.from_encoder(
                folder,
                id2label=dict(enumerate(labels)),
                label2id={label: number for number, label in enumerate(labels)},
                problem_type="single_label_classification" if len(labels) > 1 else None,
                **settings,
                **VARIANTS[recipe.variant or DEFAULT_VARIANT],
            )
    # The table is half of a small encoder, and updating it would take a third of each step on a CPU.
    model.get_input_embeddings().requires_grad_(False)
    return model, tokenizer

"""All that is settled before a model is touched. The steps of training take a plan, and never change it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from dataset_scripts.inspection import differing_in_case
from dataset_scripts.markup import has_markup
from dataset_scripts.sources import Source
from dataset_scripts.values import read_values
from embrace_bert.training.consent import Consent, consent_in
from embrace_bert.training.recipe import SMALL_DATA, Recipe
from embrace_bert.training.senses import Class, by_sense, with_names_of_any_kind
from embrace_bert.training.splitting import hold_out
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError, quoted, unknown
from embrace_core.languages import Language, language_of
from embrace_core.rows import Record, Row, is_a_later_turn, placed, spans_of, values_key, with_its_label
from perturbation_aug.noise.presets import POOL_SIZE, after_pssat, resolve

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """`rows` are split into `kept` and `held`. `generated` holds PSSAT's rows, which come from the kept ones.

    Small data and templates can spare no rows: with `learns_all`, the held-out ones are learnt after validation.
    A row's label here is the name of its class, which is its intent or one sense of that.
    """

    recipe: Recipe
    data_name: str
    language: Language
    catalogue: Catalogue
    rows: list[Row]
    kept: list[Row]
    held: list[Row]
    learns_all: bool
    out_of_scope: list[Row]
    classes: Mapping[str, Class]
    generated: tuple[Row, ...] = ()
    agent: Record | None = None

    def label_of(self, name: str) -> str:
        return self.classes[name].label

    def lists_of(self, name: str | None) -> Mapping[str, str]:
        return self.classes[name].sense.lists if name is not None else {}

    @property
    def encoder(self) -> str:
        return self.recipe.encoder_for(self.language.code)

    @property
    def has_slots(self) -> bool:
        return any(row.get("slots") for row in self.rows)

    @cached_property
    def consent(self) -> Consent | None:
        """The papers' variants know of none."""
        return consent_in(self.rows, self.language) if self.recipe.is_default else None

    @property
    def noise(self) -> str | None:
        """What is added on each pass. PSSAT's rows are in `generated` already."""
        return after_pssat(self.recipe.noise) or self.recipe.noise


def _standing_alone(given: list[Row]) -> list[Row]:
    """Else "the second one" would be learnt as the request that it once completed."""
    if later := sum(map(is_a_later_turn, given)):
        logger.warning("%d of the %d rows are later turns of a conversation, and are not learnt.", later, len(given))
    return [row for row in given if not is_a_later_turn(row)]


def _apart(given: list[Row], out_of_scope_label: str | None) -> tuple[list[Row], list[Row]]:
    """The requests, and the rows on which nothing is to be done."""
    labels = {row["label"] for row in given if "label" in row}
    if out_of_scope_label is not None and out_of_scope_label not in labels:
        raise unknown("label", out_of_scope_label, sorted(labels))
    requests, others = [], []
    for row in map(with_its_label, given):
        if row.get("commands") == [] or row.get("label", "") == out_of_scope_label:
            others.append(row)
            continue
        request = row.copy()
        if len(row.get("commands", ())) == 1:
            del request["commands"]
        if "slots" in row and not placed(row):  # a tagger can learn nothing from slots that have no place in the text
            del request["slots"]
        requests.append(request)
    return requests, others


def _check_task(rows: list[Row], recipe: Recipe) -> None:
    labels = sorted({row["label"] for row in rows if "label" in row})
    if not labels and not any(row.get("slots") for row in rows):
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
    if marked := [row["text"] for row in rows if has_markup(row["text"])]:
        logger.warning(
            '%d texts seem to mark their slots, as in "%s". They are read as plain text, unless you give --markup.',
            len(marked),
            marked[0][:80],
        )
    if similar := differing_in_case(labels):
        logger.warning("these labels differ only in case or spacing, and are learnt apart: %s.", quoted(similar))


def _catalogue(offered: Catalogue, given: Catalogue, rows: list[Row]) -> Catalogue:
    """What the user gave goes before what the data offers."""
    every = offered | given
    catalogue = every.serving({values_key(slot) for row in rows for slot in spans_of(row)})
    catalogue |= every.serving(name for slot in catalogue.slots for name in every.narrowers_of(slot))
    if unused := given.slots.keys() - catalogue.slots.keys():
        logger.warning("no row has the slot %s, so those values are not used.", quoted(sorted(unused)))
    if from_data := [slot for slot in catalogue.slots if slot not in given.slots]:
        logger.info(
            "The values of %s come from the data. Words that are near none of a closed list will not resolve.",
            quoted(from_data),
        )
    return catalogue


def make_plan(source: Source, recipe: Recipe) -> Plan:
    given = Catalogue() if recipe.values is None else read_values(recipe.values)
    source = source.filled_with(None if recipe.values is None else given, recipe.seed, keeps_unfit=True)
    recipe = replace(recipe, out_of_scope_label=recipe.out_of_scope_label or source.out_of_scope_label())
    rows, out_of_scope = _apart(_standing_alone(list(source)), recipe.out_of_scope_label)
    _check_task(rows, recipe)
    offered = source.values(rows)
    rows, classes = by_sense(with_names_of_any_kind(rows, offered | given, Random(recipe.seed)))
    small = len(rows) < SMALL_DATA
    size = len(rows) // 6 if small else min(len(rows) // 20, 500)
    kept, held = hold_out(rows, size if recipe.validate else 0, recipe.seed)
    language = language_of(
        recipe.language or source.language() or ("en" if recipe.noise == "voice-en" else None),
        (row["text"] for row in rows[:POOL_SIZE]),
    )
    given.check_types(language)
    if recipe.noise is not None:
        resolve(after_pssat(recipe.noise) or str(recipe.noise), (), language)  # to refuse a mistyped one now
    return Plan(
        recipe,
        source.name,
        language,
        _catalogue(offered.readable_in(language), given, rows),
        rows,
        kept,
        held,
        small or any("template" in row for row in held),
        out_of_scope,
        classes,
    )

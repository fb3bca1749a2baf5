"""All that is settled before a model is touched. The steps of training take a plan, and never change it."""

import logging
from dataclasses import dataclass

from dataset_scripts.sources import Source
from dataset_scripts.values import Values, read_values, values_for
from embrace_bert.training.recipe import Recipe
from embrace_bert.training.splitting import hold_out
from embrace_bert.understanding.resolver import check_types, readable
from perturbation_aug.errors import quoted
from perturbation_aug.languages import Language, detect_language
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.rows import Row, placed

# Below this many rows none can be spared: the model learns from all, and a short second run is validated for it.
SMALL = 2000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """`rows` are split into `kept` and `held`. `generated` holds PSSAT's rows, which come from the kept ones."""

    recipe: Recipe
    data_name: str
    language: Language
    values: Values
    rows: list[Row]
    kept: list[Row]
    held: list[Row]
    learns_all: bool
    generated: tuple[Row, ...] = ()


def _for_training(row: Row) -> Row:
    """A tagger can learn nothing from slots that have no place in the text."""
    if "slots" in row and not placed(row):
        row = row.copy()
        del row["slots"]
    return row


def make_plan(source: Source, recipe: Recipe) -> Plan:
    given = {} if recipe.values is None else read_values(recipe.values)
    rows = list(map(_for_training, source))
    small = len(rows) < SMALL
    size = len(rows) // 5 if small else min(len(rows) // 20, 500)
    kept, held = hold_out(rows, size if recipe.validate else 0, recipe.seed)
    language = detect_language(row["text"] for row in rows[:POOL_SIZE])
    check_types(given, language)
    offered = {slot: entry for slot, entry in readable(source.values(rows), language).items() if slot not in given}
    slots = {slot["name"] for row in rows for slot in row.get("slots", ())}
    used = {values_for(slot, offered | given) for slot in slots}
    if unused := given.keys() - used:
        logger.warning("no row has the slot %s, so those values are not used.", quoted(sorted(unused)))
    offered = {slot: entry for slot, entry in offered.items() if slot in used}
    if offered:
        logger.info(
            "The values of %s come from the data. A value that is near none of them will not resolve.", quoted(offered)
        )
    values = offered | {slot: entry for slot, entry in given.items() if slot in used}
    return Plan(recipe, source.name, language, values, rows, kept, held, learns_all=small)

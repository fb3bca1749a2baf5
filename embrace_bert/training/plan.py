"""All that is settled before a model is touched. The steps of training take a plan, and never change it."""

from dataclasses import dataclass

from embrace_bert.training.recipe import Recipe
from embrace_bert.training.splitting import hold_out
from perturbation_aug.languages import Language, detect_language
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.rows import Row

# Below this many rows none can be spared: the model learns from all, and a short second run is validated for it.
SMALL = 2000


@dataclass(frozen=True)
class Plan:
    """`rows` are split into `kept` and `held`. `generated` holds PSSAT's rows, which come from the kept ones."""

    recipe: Recipe
    data_name: str
    language: Language
    rows: list[Row]
    kept: list[Row]
    held: list[Row]
    learns_all: bool
    generated: tuple[Row, ...] = ()


def make_plan(rows: list[Row], data_name: str, recipe: Recipe) -> Plan:
    small = len(rows) < SMALL
    size = len(rows) // 5 if small else min(len(rows) // 20, 500)
    kept, held = hold_out(rows, size if recipe.validate else 0, recipe.seed)
    language = detect_language(row["text"] for row in rows[:POOL_SIZE])
    return Plan(recipe, data_name, language, rows, kept, held, learns_all=small)

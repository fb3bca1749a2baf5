"""Gather from the rows what a checkpoint stores beside its weights."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from embrace_bert.training.plan import Plan
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.negation import OTHER, content_words, kind_of_negation, outside_slots
from perturbation_aug.languages import Language
from perturbation_aug.noise.deciding import DecidingWords
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.rows import Row
from perturbation_aug.utterance import Utterance

# From how many rows "always" is believed: that there is some slot, and that there is this very slot.
LEAST_FOR_SOME_SLOT, LEAST_FOR_REQUIRED = 8, 14
COMMON_NEGATION = 0.02


def _facts(rows: Sequence[Row], deciding: set[str], language: Language) -> IntentFacts:
    annotated = [Counter(slot["name"] for slot in row["slots"]) for row in rows if "slots" in row]
    most: Counter[str] = Counter()
    for counts in annotated:
        most |= counts
    kinds, negated_words, openers = set(), set(), set()
    for row in rows:
        plain = outside_slots(row["text"], row.get("slots", ()))
        if kind := kind_of_negation(plain, language):
            kinds.add(kind)
            negated_words.update(content_words(plain, language))
        else:
            openers.update(content_words(plain, language)[:1])
    return IntentFacts(
        slots=dict(most),
        required_slots=[
            name
            for name in most
            if len(annotated) >= LEAST_FOR_REQUIRED and all(name in counts for counts in annotated)
        ],
        lone_slots=[name for name in most if any(len(counts) == 1 and name in counts for counts in annotated)],
        needs_a_slot=len(annotated) >= LEAST_FOR_SOME_SLOT and all(annotated),
        deciding_words=sorted(deciding),
        negations=sorted(kinds),
        plain_openers=sorted(openers - negated_words) if kinds else [],
    )


def knowledge_of(plan: Plan) -> Knowledge:
    """With the default threshold and scope offset."""
    by_label, rows, language = defaultdict(list), plan.rows, plan.language
    for row in rows:
        by_label[row.get("label", "")].append(row)
    sample = Random(0).sample(list(rows), min(len(rows), POOL_SIZE))
    deciding = DecidingWords([(row["label"], Utterance.from_row(row)) for row in sample if "label" in row], language)
    negated = sum(
        kind_of_negation(outside_slots(row["text"], row.get("slots", ())), language) == OTHER for row in sample
    )
    return Knowledge(
        language.code,
        plan.values,
        {label: _facts(group, deciding.of.get(label, set()), language) for label, group in by_label.items()},
        negation_is_common=negated > max(COMMON_NEGATION * len(sample), 2),
        out_of_scope_label=plan.recipe.out_of_scope_label,
    )

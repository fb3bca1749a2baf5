"""Gather what a checkpoint stores beside its weights."""

from collections import Counter, defaultdict

from embrace_bert.training.plan import Plan
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge


def knowledge_of(plan: Plan) -> Knowledge:
    most: dict[str, Counter[str]] = defaultdict(Counter)
    for row in plan.rows:
        most[row.get("label", "")] |= Counter(slot["name"] for slot in row.get("slots", ()))
    return Knowledge(
        plan.language.code, plan.values, {label: IntentFacts(dict(slots)) for label, slots in most.items()}
    )

"""Gather from the rows what a checkpoint stores beside its weights."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from random import Random
from statistics import fmean

from embrace_bert.training.phrases import Discretion, frame_words_of, links_of, openings_of
from embrace_bert.training.plan import Plan
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.checks.mood import absent_moods
from embrace_bert.understanding.checks.negation import OTHER, find_negation
from embrace_bert.understanding.conversation.questions import as_words
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.slots import Place
from embrace_bert.understanding.wording import SLOT, Wording
from embrace_core.languages import Language
from embrace_core.rows import Row, spans_of
from embrace_core.senses import Sense
from embrace_core.slot_values import Entry
from embrace_core.utterance import Utterance
from perturbation_aug.noise.deciding import DecidingWords
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.wrappings.example import Example
from perturbation_aug.wrappings.usage import Usage

# From how many rows "always" is believed: that there is some slot, and that there is this very slot.
LEAST_FOR_SOME_SLOT, LEAST_FOR_REQUIRED = 8, 14
COMMON_NEGATION = 0.02
SELDOM, BARE_SHARE = 0.35, 0.1
MOST_NAMED = 200
MOST_EXAMPLES, USUAL_WORDS = 8, 5


def _wording(row: Row) -> Wording:
    return Wording.of(row["text"], (Place(slot["start"], slot["end"]) for slot in row.get("slots", ())))


def _is_bare(row: Row, language: Language) -> bool:
    small = {SLOT, *language.words["determiners"], *language.words["conjunctions"]}
    return bool(spans_of(row)) and small.issuperset(_wording(row).text.replace(",", "").split())


def answered_slots(rows: Sequence[Row], language: Language) -> list[str]:
    """All its slots, if enough of its rows are nothing but values. Such an intent is the user's own for answers."""
    is_for_answers = sum(_is_bare(row, language) for row in rows) >= max(BARE_SHARE * len(rows), 2)
    return sorted({slot["name"] for row in rows for slot in spans_of(row)}) if is_for_answers else []


def _slots_with_years(rows: Sequence[Row], resolver: Resolver) -> list[str]:
    found, now = [], datetime.now()
    for name, said in sorted(SwapValues.from_pool(map(Utterance.from_row, rows)).values.items()):
        typed = resolver.catalogue.type_of(name)
        if typed and typed.value_type.looks_back and len(said) >= LEAST_FOR_SOME_SLOT:
            lacking = (resolver.lacks_year(name, each, resolver.resolve(name, each).value, now) for each in said)
            found += [] if any(lacking) else [name]
    return found


def _facts(
    rows: Sequence[Row], deciding: set[str], free_slots: list[str], roles: list[str], language: Language
) -> IntentFacts:
    annotated = [Counter(slot["name"] for slot in row["slots"]) for row in rows if "slots" in row]
    most: Counter[str] = Counter()
    for counts in annotated:
        most |= counts
    kinds, negated_words, openers = set(), set(), set()
    wordings, own_name = list(map(_wording, rows)), Wording.of(as_words(rows[0].get("label", "")), ())

    def is_asking(wording: Wording) -> bool:
        return "question" in language.words["moods"] and bool(
            wording.find([language.words["moods"]["question"]["said"]])
        )

    for wording in wordings:
        if negation := find_negation(wording, language):
            kinds.add(negation.kind)
            negated_words.update(wording.content_words(language))
        else:
            openers.update(wording.content_words(language)[:1])
    return IntentFacts(
        slots=dict(most),
        required_slots=[
            name
            for name in most
            if len(annotated) >= LEAST_FOR_REQUIRED and all(name in counts for counts in annotated)
        ],
        lone_slots=[name for name in most if any(len(counts) == 1 and name in counts for counts in annotated)],
        needs_a_slot=len(annotated) >= LEAST_FOR_SOME_SLOT and all(annotated),
        least_slots=min(map(len, annotated)) if len(annotated) >= LEAST_FOR_REQUIRED else 0,
        free_slots=free_slots,
        deciding_words=sorted(deciding),
        negations=sorted(kinds),
        plain_openers=sorted(openers - negated_words) if kinds else [],
        roles=roles,
        is_a_question=2 * sum(map(is_asking, wordings)) > len(wordings),
        answered_slots=answered_slots(rows, language),
        absent_moods=absent_moods([*wordings, own_name], language) if len(rows) >= LEAST_FOR_REQUIRED else [],
    )


def _free_slots(by_label: Mapping[str, list[Row]], resolvers: Mapping[str, Resolver]) -> dict[str, list[str]]:
    """For each intent, the slots whose words seldom resolve in its rows, though they do in another intent's."""
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    for label, rows in by_label.items():
        resolver = resolvers[label]
        for slot, said in SwapValues.from_pool(map(Utterance.from_row, rows)).values.items():
            distinct, catalogue = list(dict.fromkeys(said))[:30], resolver.catalogue
            if catalogue.of(slot) and not catalogue.is_open(slot) and len(distinct) >= LEAST_FOR_SOME_SLOT:
                shares[slot][label] = fmean(resolver.resolve(slot, words).evidence > 0 for words in distinct)
    return {
        label: [
            slot for slot, found in shares.items() if found.get(label, 1) < SELDOM < 1 - SELDOM < max(found.values())
        ]
        for label in by_label
    }


def with_kinds(facts: IntentFacts, rows: Sequence[Row], resolver: Resolver) -> IntentFacts:
    """A name that entries of several kinds share shows none. A template states its kinds, or takes all."""
    found: dict[str, list[Entry]] = defaultdict(list)
    written = [row for row in rows if "template" not in row]
    said = {(slot["name"], row["text"][slot["start"] : slot["end"]]) for row in written for slot in spans_of(row)}
    for slot, words in sorted(said):
        if (index := resolver.index_of(slot)) and index.has_name(words):
            named = resolver.resolve(slot, words)
            if named.entry or len({entry.kind for entry in named.tied} - {""}) == 1:
                found[slot] += filter(None, (named.entry, *named.tied))
    kinds = {slot: sorted({entry.kind for entry in entries} - {""}) for slot, entries in found.items()}
    ids = {slot: list(dict.fromkeys(entry.id for entry in entries)) for slot, entries in found.items()}
    return replace(
        facts,
        kinds={slot: each for slot, each in kinds.items() if each},
        named={slot: each for slot, each in ids.items() if len(each) <= MOST_NAMED},
    )


def _examples(rows: Sequence[Row]) -> list[str]:
    """Of a usual length, and with few names, as the lists may change."""
    by_text = {row["text"]: (max(len(spans_of(row)), 1), abs(len(row["text"].split()) - USUAL_WORDS)) for row in rows}
    return sorted(by_text, key=by_text.__getitem__)[:MOST_EXAMPLES]


def knowledge_of(plan: Plan) -> Knowledge:
    """With the default threshold and weights."""
    by_label, rows, language = defaultdict(list), plan.rows, plan.language
    for row in rows:
        by_label[row.get("label", "")].append(row)
    sample = Random(0).sample(list(rows), min(len(rows), POOL_SIZE))
    deciding = DecidingWords([(row["label"], Utterance.from_row(row)) for row in sample if "label" in row], language)
    negations = (find_negation(_wording(row), language) for row in sample)
    negated = sum(negation is not None and negation.kind == OTHER for negation in negations)
    resolver = Resolver.over(plan.catalogue, language)
    resolvers = {label: resolver.using(plan.lists_of(label or None)) for label in by_label}
    free = _free_slots(by_label, resolvers)
    examples = [Example(row.get("label", ""), Utterance.from_row(row), language) for row in rows]
    usage = Usage(examples, plan.catalogue, language)
    may_quote = plan.recipe.quote_examples or (plan.agent is not None and not plan.recipe.custom_sentences)
    intents, discretion = {}, Discretion(rows, language)
    for label, group in by_label.items():
        facts = _facts(group, deciding.of.get(label, set()), free[label], usage.roles_taken(label), language)
        needs_a_verb = len(by_label) > 1 and not any(_is_bare(row, language) for row in group)
        facts = replace(facts, needs_a_verb=needs_a_verb and len(group) >= LEAST_FOR_SOME_SLOT)
        facts = replace(facts, openings=openings_of(group, discretion), links=links_of(group, discretion))
        facts = replace(facts, frame_words=frame_words_of(group, discretion) if facts.slots else [])
        facts = replace(facts, examples=_examples(group) if may_quote else [])
        sense = plan.classes[label].sense if label else Sense()
        intents[label] = with_kinds(
            replace(facts, sense=sense, label=plan.label_of(label) if label else None), group, resolvers[label]
        )
    return Knowledge(
        language.tag,
        plan.catalogue,
        intents,
        negation_is_common=negated > max(COMMON_NEGATION * len(sample), 2),
        out_of_scope_label=plan.recipe.out_of_scope_label,
        agent=plan.agent,
        slots_with_years=_slots_with_years(sample, resolver),
    )

"""Lessons for a conversation, from rows written for none: bare answers, yeses, and requests that lack a value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from embrace_bert.training.background import Background
from embrace_bert.training.consent import Consent
from embrace_bert.training.counterexamples import as_heard, as_written
from embrace_bert.training.knowledge import answered_slots
from embrace_bert.training.lessons import Lesson
from embrace_bert.training.noising import listed_values
from embrace_bert.training.plan import Plan
from embrace_core.languages import Language
from embrace_core.languages.conversation_words import conversation_words
from embrace_core.rows import Row, spans_of
from embrace_core.typed.edges import is_marker
from embrace_core.typed.examples import radio_letters
from embrace_core.utterance import Slot, Utterance
from perturbation_aug.wrappings.marking import joined, piece

# Of the lessons with a question. In the rest, a whole row or some other sentence follows it.
BARE, WHOLE_ROW = 0.7, 0.2
NEW_VALUE, SPELT, FRAMED = 0.5, 0.15, 0.25  # of the bare answers
MOST_BETWEEN = 12  # characters between two slots of one bare answer, as in "Tuesday at three"
LONGEST_SPELT = 20  # letters
KNOWN_REPLY, TAKEN_BACK = 0.25, 0.15  # of the lessons on a yes. The rest are strays.


def spelt_out(words: str, language: Language, rng: Random) -> str:
    """By letters or in the radio alphabet, and perhaps after the words themselves."""
    radio = radio_letters(language) if rng.random() < 0.25 else {}
    letters = " ".join(radio.get(each, each.lower()) for each in words.upper() if each.isalnum())
    return f"{words} {letters}" if rng.random() < 0.2 else letters


def _bare(utterance: Utterance, rng: Random) -> Utterance:
    """One slot, with those that follow it closely."""
    first = last = rng.randrange(len(slots := utterance.slots))
    while last + 1 < len(slots) and slots[last + 1].start - slots[last].end <= MOST_BETWEEN and rng.random() < 0.6:
        last += 1
    return piece(utterance, slots[first].start, slots[last].end)


def _framed(answer: Utterance, language: Language, rng: Random) -> Utterance:
    words = conversation_words(language.code)
    frames = (words.yes[:3] + words.correcting, words.before, words.after)
    first, before, after = (rng.choice(each) if each and rng.random() < FRAMED else "" for each in frames)
    return joined([Utterance(first), Utterance(before), answer, Utterance(after)])


def answers(plan: Plan, rows: Sequence[Row], background: Background, rng: Random) -> Iterator[Lesson]:
    """They teach only which slot the words are, given the question. The intent is always read without that."""
    marked = [Utterance.from_row(row) for row in rows if spans_of(row)]
    by_slot = defaultdict(list)
    for utterance in marked:
        for slot in utterance.slots:
            by_slot[slot.name].append(utterance)
    names, lists = sorted(by_slot), plan.catalogue.lists
    values = listed_values(names, plan.catalogue, plan.language, rng)
    while True:
        draw, asked = rng.random(), [rng.choice(names)]
        utterance = rng.choice(by_slot[asked[0]])
        if draw < BARE:
            utterance = _bare(utterance, rng)
            asked, new = [slot.name for slot in utterance.slots], {}
            for number, name in enumerate(asked):
                words = utterance.value(utterance.slots[number])
                words = rng.choice(values[name]) if name in values and rng.random() < NEW_VALUE else words
                is_spelt = name in lists and len(words) <= LONGEST_SPELT and rng.random() < SPELT
                new[number] = spelt_out(words, plan.language, rng) if is_spelt else words
            utterance = _framed(utterance.with_values(new), plan.language, rng)
            asked = asked if rng.random() < 0.5 else asked[:1]
        elif draw < BARE + WHOLE_ROW:
            utterance = rng.choice((utterance, rng.choice(marked)))
        else:
            others = conversation_words(plan.language.code)
            said = [*others.yes, *others.no, *others.never_mind] if rng.random() < 0.3 else []
            utterance = Utterance(rng.choice(said or background.sentences))
        row = as_heard(utterance, plan, rng).into({"text": "", "slots": [], "context": {"asked": asked}})
        yield Lesson(row, in_scope=None, roles=None)


def replies(consent: Consent, language: Language, background: Background, rng: Random) -> Iterator[Lesson]:
    """For data with an intent for "yes": other ways to say it, and what is none, such as "hmm" and "certainly not"."""
    words, known = conversation_words(language.code), list(consent.known.items())
    negations = [word for text in words.no for word in text.split() if language.negates(word)]
    afterthoughts = [each for each in (negations, [*words.hold_on, *words.never_mind, *words.no]) if each]
    by_length = [[text for text in background.strays if (" " in text) == is_pair] for is_pair in (False, True)]
    while True:
        if (draw := rng.random()) < KNOWN_REPLY and known:
            text, label = rng.choice(known)
            yield Lesson({"text": as_written(Utterance(text), rng).text, "label": label})
            continue
        if draw < KNOWN_REPLY + TAKEN_BACK or not (strays := rng.choice(by_length)):
            text = rng.choice(words.yes) + rng.choice((" ", ", ")) + rng.choice(rng.choice(afterthoughts))
        else:
            text = rng.choice(strays)
        said = text.replace(",", "")
        if said not in consent.known and said not in consent.said:  # "stimmt nicht" is a plain no
            yield Lesson({"text": as_written(Utterance(text), rng).text}, in_scope=False, has_unexplained=True)


def _before_its_small_words(utterance: Utterance, slot: Slot, language: Language, is_typed: bool) -> int:
    """Where "the" of "the lamp" begins, or "for" of "for ten minutes"."""
    start = slot.start
    while found := re.search(r"(\w+) $", utterance.text[:start]):
        word = found[1].lower()
        if word not in language.words["determiners"] and not (is_typed and word in language.words["function_words"]):
            break
        if is_typed and is_marker(word, "on", language):
            break  # it may be the verb's own
        start = found.start()
    return start


def _changed(utterance: Utterance, plan: Plan, rng: Random) -> Utterance | None:
    slot, language = rng.choice(utterance.slots), plan.language
    values, pronouns = plan.catalogue.of(slot.name), conversation_words(language.code).pronouns
    is_listed = slot.name in plan.catalogue.lists and not plan.catalogue.is_open(slot.name)
    start = _before_its_small_words(utterance, slot, language, is_typed=not is_listed)
    before, after = piece(utterance, 0, start), piece(utterance, slot.end)
    if values is None or not start or any(start < each.end <= slot.start for each in utterance.slots):
        return None
    if is_listed and rng.random() < 0.1 and len(words := utterance.value(slot)) <= LONGEST_SPELT:
        return utterance.with_values({utterance.slots.index(slot): spelt_out(words, language, rng)})
    if is_listed and pronouns and rng.random() < 0.75:
        pronoun, (*opening, last) = Utterance(rng.choice(pronouns)), before.words
        # English puts a pronoun before the particle: "turn it off".
        if language.code == "en" and opening and last.text.lower() in ("on", "off", "up", "down"):
            return joined([piece(before, 0, last.start), pronoun, Utterance(last.text), after])
        return joined([before, pronoun, after])
    is_last = not any(map(str.isalnum, after.text)) and not (is_listed and before.slots)
    return joined([before, after]) if is_last else None


def open_requests(plan: Plan, rows: Sequence[Row], rng: Random) -> Iterator[Lesson]:
    """ "Turn it off" and "set a timer" are requests, though their values must come from another turn."""
    by_label = defaultdict(list)
    for row in rows:
        by_label[row.get("label")].append(row)
    groups = [
        each for each in by_label.values() if all(map(spans_of, each)) and not answered_slots(each, plan.language)
    ]
    needy = [row for group in groups for row in group]
    while True:
        row = rng.choice(needy or rows)
        utterance = Utterance.from_row(row)
        changed = _changed(utterance, plan, rng) if needy else None
        kept: Row = {"text": "", "slots": []}
        if "label" in row:
            kept["label"] = row["label"]
        yield Lesson(as_heard(changed, plan, rng).into(kept)) if changed else Lesson.of(row)

"""Swap a row's verb, its thing or a name: for one that the data lacks, or for one that means the same."""

from collections.abc import Iterable, Sequence
from random import Random

from rapidfuzz.distance import Levenshtein

from embrace_core.languages.phones import features
from embrace_core.roles import ACTION, THING
from embrace_core.utterance import Utterance, Word
from perturbation_aug.wrappings.amounts import verbs_for_its_amount
from perturbation_aug.wrappings.example import Example, bare
from perturbation_aug.wrappings.marking import joined, marked, piece
from perturbation_aug.wrappings.phrases import Group, phrases_of
from perturbation_aug.wrappings.usage import Usage

# A word names what an intent is about if it is in so many of its rows.
LEAST_ROWS, LEAST_SHARE = 3, 0.1
FOREIGN_NAME = 0.3  # of the other things
RARE = slice(8000, 30_000)  # by their rank
MISHEARD = 0.6  # a verb that sounds so like the true one may be the recogniser's mistake


def _verbs(usage: Usage, labels: Iterable[str]) -> set[str]:
    """Those that the intents use, and any other word of theirs, as a question has no `verb`."""
    return {
        verb
        for label in labels
        for verb in (*usage.counts(label), *(each.whole_verb for each in usage.by_label[label]))
    }


def _unused(groups: Sequence[Group], used: set[str]) -> list[str]:
    """The words of which the data has neither any, nor one that may mean the same."""
    return [word for group in groups if used.isdisjoint(group) for word in group]


def _with_verb(example: Example, verb: str, role: str | None, rng: Random) -> Utterance:
    assert example.verb is not None
    head, _, particle = verb.partition(" ")
    first, last = (marked(each, role) if role else Utterance(each) for each in (head, particle))
    opening, rest = piece(example.utterance, 0, example.verb.start), example.pieces["rest"]
    is_apart = phrases_of(example.language).words.get("particle_last", True) or rng.random() < 0.25
    return joined([opening, first, rest, last] if is_apart else [opening, first, last, rest])


def other_verb(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    if example.verb is None:
        return None
    used = _verbs(usage, usage.related(example.label)) | set(verbs_for_its_amount(usage, example))
    verbs = _unused(phrases_of(example.language).verbs, used)
    verb = usage.draw(verbs, example.label, rng) if verbs else example.whole_verb
    sounds = (features(example.language.pronounce(each)) for each in (verb, example.whole_verb))
    is_clear = Levenshtein.normalized_similarity(*sounds) < MISHEARD
    return _with_verb(example, verb, ACTION, rng) if is_clear else None


def same_verb(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    """From the group that has most of the intent's verbs, and never one that a related intent uses."""
    own = _verbs(usage, [example.label])
    groups = [group for group in phrases_of(example.language).verbs if example.whole_verb in group]
    if not groups:
        return None
    taken = _verbs(usage, set(usage.related(example.label)) - {example.label})
    nearest = max(groups, key=lambda group: len(own.intersection(group)))
    verbs = [verb for verb in nearest if verb not in taken and not usage.refuses(verb)]
    return _with_verb(example, rng.choice(verbs), None, rng) if verbs else None


def _things_in(usage: Usage, example: Example) -> list[Word]:
    counts, things = usage.counts(example.label), phrases_of(example.language).lists.get("thing", ())
    least = max(LEAST_ROWS, LEAST_SHARE * len(usage.by_label[example.label]))
    words, determiners = example.utterance.words, example.language.words["determiners"]
    return [
        word
        for word in example.utterance.context_words
        if counts[bare(word)] >= least and bare(word) not in example.language.words["function_words"]
        if word is not example.verb and bare(word) not in determiners
        if bare(word) in things or (word is words[-1] and word.position and bare(words[-2]) in determiners)
    ]


def _foreign_names(usage: Usage, example: Example) -> list[str]:
    """The user's listed things, where no intent that acts on them has this row's verb."""
    if example.verb is None:
        return []
    listed = [name for name in usage.values if usage.is_listed(name)]
    users = (label for label in usage.by_label if bare(example.verb) in usage.counts(label))
    taken = {name for label in users for name in usage.slot_names[label]}
    return [value for name in listed if name not in taken for value in usage.values[name]]


def other_thing(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    """ "Cancel the timer" becomes "cancel the parcel", or "cancel the kettle"."""
    words, things = _things_in(usage, example), _unused(phrases_of(usage.language).things, usage.words)
    if not words or not things:
        return None
    word, thing, utterance = rng.choice(words), usage.draw(things, example.label, rng), example.utterance
    if (names := _foreign_names(usage, example)) and rng.random() < FOREIGN_NAME:
        thing = rng.choice(names)
    return joined([piece(utterance, 0, word.start), marked(thing, THING), piece(utterance, word.end)])


def added_thing(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    """After a listed value: "open the kitchen" becomes "open the kitchen hatch"."""
    utterance, things = example.utterance, _unused(phrases_of(usage.language).things, usage.words)
    listed = [slot for slot in utterance.slots if usage.is_listed(slot.name)]
    listed = [slot for slot in listed if not usage.catalogue.is_open(slot.name)]
    if not listed or not things:
        return None
    end, thing = rng.choice(listed).end, marked(usage.draw(things, example.label, rng), THING)
    following = [word for word in utterance.words if word.start > end][:1]
    small = example.language.words["function_words"]
    replaced = [word for word in following if word.slot is None and bare(word) not in small]
    return joined([piece(utterance, 0, end), thing, piece(utterance, replaced[0].end if replaced else end)])


def other_name(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    """A name that no list has. It stays a slot, as lists change: the tagger marks all of it, and the list judges."""
    utterance, phrases = example.utterance, phrases_of(example.language)
    listed = [at for at, slot in enumerate(utterance.slots) if usage.is_listed(slot.name)]
    if not listed or "qualifier" not in phrases.lists:
        return None
    number = rng.choice(listed)
    words = [word for word in utterance.words if word.slot == number]
    name, thing, qualifier = (
        utterance.value(utterance.slots[number]),
        phrases.draw("thing", rng),
        phrases.draw("qualifier", rng),
    )
    numeral = rng.choice([str(count := rng.randint(1, 12)), example.language.say(str(count))])
    names = [thing, f"{qualifier} {thing}", f"{qualifier} {name}", f"{qualifier} {words[-1].text}", f"{name} {numeral}"]
    names += [f"{name} {thing}", phrases.filled(phrases.words.get("belonging", "{name}"), rng, {"name": name})]
    if example.language.has_lexicon:
        rare = example.language.common_words(RARE.stop)[RARE]
        names += [rng.choice(rare), rng.choice(rare).capitalize(), f"{rng.choice(rare)} {words[-1].text}"]
    names += [f"{words[0].text} {thing}", f"{words[-1].text} {numeral}"] if len(words) > 1 else []
    return utterance.with_values({number: rng.choice(names)})


def other_text(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    """Free text, such as a title, may hold any words, and one of the user's names too. All of it is the slot."""
    utterance, language = example.utterance, example.language
    free = [at for at, slot in enumerate(utterance.slots) if usage.is_free_text(slot.name)]
    if not free or not language.has_lexicon:
        return None
    number, phrases = rng.choice(free), phrases_of(language)
    own = rng.choice(usage.values[utterance.slots[number].name]).split()
    choices = [rng.choice(language.common_words(RARE.stop)[RARE]), rng.choice(language.common_words(RARE.start))]
    choices += [phrases.draw("thing", rng)] if "thing" in phrases.lists else []
    choices += [rng.choice(names)] * 2 if (names := usage.listed_names) else []
    for at in rng.sample(range(len(own)), min(len(own), 2)):
        if own[at].lower() not in language.words["function_words"]:
            own[at] = " ".join(rng.sample(choices, 1 if own[1:] else 2))
    return utterance.with_values({number: " ".join(own)})


def unknown_request(usage: Usage, rng: Random) -> str | None:
    phrases = phrases_of(usage.language)
    if not (things := _unused(phrases.things, usage.words)) or not phrases.verbs:
        return None
    head, _, particle = rng.choice(rng.choice(phrases.verbs)).partition(" ")
    return f"{head} {rng.choice(usage.language.words['determiners'][:4])} {rng.choice(things)} {particle}".strip()

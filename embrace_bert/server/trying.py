"""What the page offers to try: an example of each intent, and a sentence misheard."""

from collections.abc import Iterator
from itertools import product
from random import Random

from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.inference.predictor import Predictor
from embrace_bert.understanding.conversation.questions import as_words
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.prediction import Prediction, meaning_of
from embrace_core.catalogue import Catalogue
from embrace_core.languages import Language
from embrace_core.rows import Record
from embrace_core.slot_values import Listed
from perturbation_aug.transform import Augment

MISHEARINGS, TRIES = 6, 40
OPENINGS_TRIED, VALUES_TRIED, ENTRIES_LOOKED_AT = 6, 3, 500


def mishearings(model: Predictor, text: str) -> Record:
    """The answers to a few imitated transcripts of a text, each with whether its commands are the text's."""
    first = model.predict(text)
    noise = Augment("modern", language=model.language.code if model.language else "en", copies=TRIES)
    texts = dict.fromkeys(row["text"] for row in noise.rows([{"text": text}], [0]) if row["text"].strip())
    others = sorted((each for each in texts if each != text), key=lambda each: _letters(each) == _letters(text))
    answers = model.predict(others[:MISHEARINGS])
    return {"rows": [{**answer, "holds": _meanings(answer) == _meanings(first)} for answer in answers]}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _meanings(prediction: Prediction) -> list[tuple[object, ...]]:
    return [meaning_of(command) for command in prediction.get("commands", ())]


def _value(slot: str, facts: IntentFacts, catalogue: Catalogue, language: Language, rng: Random) -> str:
    """Where it can, one that the intent's rows name."""
    values = catalogue.using(facts.sense.lists).of(slot)
    if not isinstance(values, Listed):
        examples = [values.example(language, rng) for _ in range(VALUES_TRIED)] if values else [""]
        return min(examples, key=len)
    conditions = facts.conditions_on(slot, values)
    fitting = [each for each in values.entries[:ENTRIES_LOOKED_AT] if all(one.holds(each) for one in conditions)]
    named = [values.by_id[key] for key in facts.named.get(slot, ()) if key in values.by_id]
    return rng.choice(named or fitting).names[0] if named or fitting else ""


def _sentences(label: str | None, facts: IntentFacts, catalogue: Catalogue, language: Language) -> Iterator[str]:
    """The likeliest to be a good sentence first."""
    yield from facts.examples
    small, rng = language.words["determiners"], Random(0)
    own_name = as_words(label or "")
    name_words = set(own_name.split())

    def rank(opening: str) -> tuple[bool, ...]:
        words = opening.lower().split()
        return name_words.isdisjoint(words), words[0] in small, not facts.openings[opening], len(words) < 2

    openings = sorted(facts.openings, key=rank)[:OPENINGS_TRIED]
    tried = [*openings, own_name] if facts.slots else [own_name, *openings]
    for opening, _ in product(tried, range(VALUES_TRIED)):
        first = facts.openings.get(opening) or rng.choice(
            facts.required_slots or facts.lone_slots or [*facts.slots, ""]
        )
        words = [opening]
        for slot in dict.fromkeys(
            [first, *(each for each in [*facts.links, *facts.slots] if each in facts.required_slots)]
        ):
            if value := _value(slot, facts, catalogue, language, rng):
                words += [facts.links.get(slot, "") if words[1:] else "", value]
        yield " ".join(filter(None, words))


def example(model: Predictor, label: str | None) -> str | None:
    """One that the model acts on. Where the checkpoint quotes none, it is made of an opening and names."""
    if not isinstance(model, CheckpointPredictor) or not model.language:
        return None
    knowledge, language = model.interpreter.knowledge, model.language
    senses = [facts for sense, facts in knowledge.intents.items() if knowledge.label_of(sense) == label]
    for text in dict.fromkeys(_sentences(label, senses[0], model.catalogue, language) if senses else ()):
        if [command["label"] for command in model.predict(text)["commands"]] == [label]:
            return text[:1].upper() + text[1:]
    return None

"""Make the rows say what people say, whatever the thing is: the entity then decides the intent."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from dataset_scripts.projects.project import joined
from embrace_bert.home_assistant.actions import (
    ACTIONS,
    CLEAN_AREA,
    FOR_LOCKS,
    ON,
    SET_POSITION,
    SET_TEMPERATURE,
    domains_of,
)
from embrace_bert.home_assistant.lessons.rewriting import fixed_of
from embrace_bert.home_assistant.words import AgentWords, items, words_of
from embrace_core.languages import Language
from embrace_core.rows import Row, is_fixed, spans_of
from embrace_core.utterance import Utterance

STAND_IN_SHARE, OWN_TEXT_SHARE = 0.5, 0.6
FITTING_SHARE = 0.6  # of the types; the others show that the verb decides, as in "turn off the lock"
_STARTED = ("run", "HassVacuumStart", "HassLawnMowerStartMowing", "HassMediaUnpause")
# "Start {name}" stands in the templates of several intents. Such a row goes to the label that has all its words.
_BROADER = {
    "start": _STARTED,
    ON: _STARTED,
    "stop": ("HassLawnMowerDock", "HassMediaPause"),
    "set_level": ("set_brightness", "HassFanSetSpeed", SET_POSITION, "HassSetVolume", SET_TEMPERATURE),
    **{label: (other,) for label, other in FOR_LOCKS.items()},
}
_ONLY_BY_NAME = ("run", "press", "HassGetWeather", "HassListAddItem", "HassListCompleteItem", "HassListRemoveItem")


def with_broadest_labels(rows: Sequence[Row], fillers: set[str]) -> Iterator[Row]:
    def words(row: Row) -> set[str]:
        return {word.text.lower() for word in Utterance.from_row(row).context_words} - fillers

    known: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        known[row["label"]] |= words(row)
    for row in rows:
        has_thing, own = any(slot["name"] in ("name", "type") for slot in spans_of(row)), words(row)
        broader = (label for label, narrow in _BROADER.items() if row["label"] in narrow and own <= known[label])
        label = next((each for each in broader if has_thing and (own or each == "set_level")), row["label"])
        yield row | {"label": label}


def with_own_texts(row: Row, words: AgentWords, rng: Random) -> Row:
    """A wildcard is filled with any words, and mostly holds such as these."""
    texts, utterance = words["invented"]["texts"], Utterance.from_row(row)
    free = [at for at, slot in enumerate(utterance.slots) if slot.name in texts and rng.random() < OWN_TEXT_SHARE]
    return utterance.with_values({at: rng.choice(items(texts[utterance.slots[at].name])) for at in free}).into(row)


def with_stand_in(row: Row, language: Language, rng: Random) -> Row | None:
    """With "the kitchen lights" or "the fan" where the row has a name. None for most rows."""
    words, slots = words_of(language.code), {slot["name"]: slot for slot in spans_of(row)}
    if row["label"] not in ACTIONS or row["label"] in _ONLY_BY_NAME or "name" not in slots or "type" in slots:
        return None
    if "zone" in slots or fixed_of(row).get("response") == "where" or rng.random() >= STAND_IN_SHARE:
        return None
    is_placed = row["label"] == CLEAN_AREA or not slots.keys().isdisjoint(("area", "floor"))
    ways = [each for each in words["stand_ins"] if not is_placed or not re.search("area|floor|here", each)]
    domains = ACTIONS[row["label"]].intents.keys()
    fitting = [name for name in words["types"] if domains & domains_of(name)] if rng.random() < FITTING_SHARE else []
    choices = {
        "name": [row["text"][slots["name"]["start"] : slots["name"]["end"]]],
        "type": words["types"][rng.choice(fitting or list(words["types"]))],
        "area": items(words["invented"]["areas"]),
        "floor": items(words["invented"]["floors"]),
        "here": words["reach"]["here"],
    }
    pieces: list[tuple[str, str | None]] = []
    at = 0
    for slot in spans_of(row):
        pieces.append((row["text"][at : slot["start"]], None))
        at = slot["end"]
        if slot["name"] != "name":
            pieces.append((row["text"][slot["start"] : at], slot["name"]))
            continue
        for number, each in enumerate(re.split(r"\{(\w+)\}", rng.choice(ways))):
            pieces.append((rng.choice(choices[each]), each.replace("here", "reach")) if number % 2 else (each, None))
    made = joined([*pieces, (row["text"][at:], None)])
    spans = [slots.get(slot["name"], {}) | slot for slot in made["slots"]]
    return row | {"text": made["text"], "slots": [*spans, *filter(is_fixed, row["slots"])]}

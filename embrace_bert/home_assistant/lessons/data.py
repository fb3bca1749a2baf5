"""An agent's training rows, its values and its responses. It needs no home."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple, cast

from dataset_scripts.projects.project import Wishes
from dataset_scripts.projects.sampling import sample
from dataset_scripts.projects.template import Template
from embrace_bert.home_assistant.actions import (
    ACTIONS,
    CANCEL_ALL,
    CHANGE_BY,
    CUSTOM,
    FOR_LOCKS,
    GET_STATE,
    OFF,
    ON,
    SET_POSITION,
    START_TIMER,
)
from embrace_bert.home_assistant.agent import Kept
from embrace_bert.home_assistant.home import Entity, Home, Place
from embrace_bert.home_assistant.lessons.generalising import with_broadest_labels, with_own_texts, with_stand_in
from embrace_bert.home_assistant.lessons.rewriting import PLACES, domains_in, fixed_of, rewritten
from embrace_bert.home_assistant.lessons.templates import ORIGIN, agent_templates
from embrace_bert.home_assistant.responses import Response
from embrace_bert.home_assistant.words import AgentWords, items, words_of
from embrace_core.catalogue import Catalogue
from embrace_core.languages import get_language
from embrace_core.rows import Record, Row, spans_of, values_key
from embrace_core.slot_values import Entry, Listed, SlotValues, Typed
from embrace_core.utterance import Utterance

# So many draws of all the templates. What is said most then gets more, and an action as many as its opposite.
DRAWS = 2
_LEAST_ROWS = {ON: 900, OFF: 900, CHANGE_BY: 350, "open": 450, "close": 450, "set_level": 350}
_LEAST_ROWS |= dict.fromkeys(("lock", "unlock", "start", "stop", "set_brightness", "HassSetVolumeRelative"), 250)
_LEAST_ROWS |= dict.fromkeys((SET_POSITION, "HassSetVolume", "HassListAddItem", "HassVacuumReturnToBase"), 200)
_LEAST_ROWS |= dict.fromkeys(("HassMediaNext", "HassMediaPrevious", "HassMediaPause", "HassMediaUnpause"), 250)
_STATES_FIRST = ("open", "closed", "opening", "closing", "locked", "unlocked", "on", "off")


class AgentData(NamedTuple):
    rows: list[Row]
    values: Catalogue
    kept: Kept


def _invented_home(words: AgentWords) -> Home:
    invented = words["invented"]
    named = [(domain, name) for domain, names in invented["entities"].items() for name in items(names)]
    areas, floors = items(invented["areas"]), items(invented["floors"])
    entities = (
        Entity(f"{domain}.{at}", (name,), area=areas[at % len(areas)]) for at, (domain, name) in enumerate(named)
    )
    return Home(
        {each.id: each for each in entities},
        {name: Place((name,), floors[at % len(floors)]) for at, name in enumerate(areas)},
        {name: Place((name,)) for name in floors},
    )


def _merged(lists: Iterable[SlotValues | None], first: Sequence[str] = ()) -> tuple[Entry, ...]:
    """The entries of several lists. A name that they share goes to the entry that is `first`."""
    entries = [entry for each in lists if isinstance(each, Listed) for entry in each.entries]
    entries.sort(key=lambda entry: first.index(entry.id) if entry.id in first else len(first))
    owners: dict[str, Entry] = {}
    for entry in entries:
        owners |= {name: entry for name in entry.names if name not in owners}
    kept = {entry.id: entry for entry in owners.values()}
    return tuple(
        each._replace(names=tuple(name for name in owners if owners[name].id == key)) for key, each in kept.items()
    )


def _listed(names: dict[str, list[str]]) -> Listed:
    return Listed(tuple(Entry(key, tuple(each)) for key, each in names.items()))


def _drawn(
    templates: Sequence[Template], code: str, wishes: Wishes, least_rows: Mapping[str, int]
) -> tuple[list[Row], Catalogue]:
    """With the values of the templates' own lists."""
    seeds = count(wishes.seed)
    projects = [sample(templates, code, wishes._replace(seed=next(seeds))) for _ in range(DRAWS)]
    rows = [cast(Row, row) for project in projects for _, row in project.records]
    for label, least in least_rows.items():
        own = [each for each in templates if each.label == label]
        while (lacking := least - sum(row["label"] == label for row in rows)) > 0:
            more = sample(own, code, wishes._replace(seed=next(seeds))).records
            rows += [cast(Row, row) for _, row in Random(lacking).sample(more, min(lacking, len(more)))]
    return rows, Catalogue.parse(projects[0].values)


def _values(offered: Catalogue, words: AgentWords) -> dict[str, SlotValues]:
    """Those of the slots that the agent has in place of the templates' own."""

    def under(*slots: str) -> list[SlotValues | None]:
        return [values for key, values in offered.slots.items() if key.partition(":")[0] in slots]

    return {
        "type": Listed(_merged([_listed(words["types"]), *under("device_class")])),
        "reach": _listed(words["reach"]),
        "every": _listed({"every": words["every"]}),
        "level": Listed(_merged(under("brightness", "position", "volume_level")), otherwise=Typed("number", 0, 100)),
        "kelvin": Listed(_merged(under("temperature")), otherwise=Typed("number", 1000, 10_000)),
        "state": Listed(_merged(under("state"), _STATES_FIRST)),
        "item": Listed((), is_open=True),
        **dict.fromkeys(("duration", "start"), Typed("duration")),
    }


def _responses(rows: Iterable[Row], templates: Record) -> Iterator[Response]:
    """Each once for every set of domains and slots that it answers."""
    shapes: set[tuple[str, str, tuple[str, ...], tuple[str, ...]]] = {(START_TIMER, "command", (), ())}
    for row in rows:
        names = {slot["name"] for slot in row["slots"]} - {ORIGIN}
        intent, key = fixed_of(row)[ORIGIN]
        shapes.add((intent, key, tuple(domains_in(row)), tuple(sorted(names))))
    for intent, key, domains, slots in sorted(shapes):
        if key in templates.get(intent, ()):
            yield Response(intent, key, domains, slots, templates[intent][key])


def _plain_words(rows: Iterable[Row]) -> list[str]:
    """Those outside the slots of the rows that act on the whole home."""
    words: set[str] = set()
    for row in rows:
        names = {slot["name"] for slot in row["slots"]}
        is_for_all = "every" in names or "reach" in names or row["label"] == CANCEL_ALL
        if is_for_all and names.isdisjoint(PLACES) and row["label"] != GET_STATE:
            words.update(word.text.lower() for word in Utterance.from_row(row).context_words)
    return sorted(words)


def _with_domains(row: Row, words: AgentWords) -> Row:
    if (label := row["label"]) not in ACTIONS:
        return row
    domains = [*ACTIONS[label].intents, *(["lock"] if label in FOR_LOCKS and words["opens_locks"] else [])]
    is_of_people = label == GET_STATE and fixed_of(row).get("response") == "where"
    return row | {"requires_context": {"domain": ["person"] if is_of_people else domains}}


def agent_data(code: str, custom: Path | None, given: Catalogue, seed: int) -> AgentData:
    """`given` are the user's values, for the lists of their own sentences."""
    words, language, rng = words_of(code), get_language(code), Random(seed)
    templates, responses = agent_templates(code, custom)
    home = _invented_home(words).catalogue()
    types = Catalogue({"any_type": _listed(words["types"])})
    custom_ones = [each for each in templates if each.label.startswith(CUSTOM)]
    usual_ones = [each for each in templates if not each.label.startswith(CUSTOM)]
    drawn, offered = _drawn(usual_ones, code, Wishes(given | home | types, seed, keeps_unfit=True), _LEAST_ROWS)
    theirs = Catalogue()
    if custom_ones:  # apart, so that their lists are not joined with others of the same slot
        more, theirs = _drawn(custom_ones, code, Wishes(given | home, seed, keeps_unfit=True), {})
        drawn += more
    skipped = {word for each in templates[0].block.skip_words for word in each.lower().split()}
    rows = list(filter(None, (rewritten(row, language) for row in drawn)))
    rows = list(with_broadest_labels(rows, {*skipped, *language.words["determiners"]}))
    rows += filter(None, [with_stand_in(row, language, rng) for row in rows])
    rows = [_with_domains(with_own_texts(row, words, rng), words) for row in rows]
    # An agent must know every template, so validation holds out single rows, and not all of one template.
    rows = [row | {"template": str(number)} for number, row in enumerate(rows)]
    renamed = {CUSTOM + key: values for key, values in (theirs | given).slots.items()}
    keys = {values_key(slot) for row in rows for slot in spans_of(row)}
    values = Catalogue({**offered.slots, **renamed, **_values(offered, words), **home.slots}).serving(keys)
    return AgentData(rows, values, Kept(list(_responses(drawn, responses)), _plain_words(rows)))

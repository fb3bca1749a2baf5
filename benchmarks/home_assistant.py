"""The Home Assistant agent, without a Home Assistant: on that project's test sentences, and on our own.

    python -m benchmarks.home_assistant FOLDER [en] [de] [dev]

An agent that is missing from `runs/` is trained.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml
from hassil import Intents, TextSlotList, recognize_best
from home_assistant_intents import get_intents

from benchmarks.corpora import SENTENCES
from benchmarks.homes import effects, fixture_home, home_for_test
from benchmarks.store import WORK, Result, Store, markdown
from embrace_bert import load, train
from embrace_bert.home_assistant.actions import LIGHT_SET, SECONDS_IN
from embrace_bert.home_assistant.agent import Agent, Answer
from embrace_bert.home_assistant.home import Home
from embrace_bert.inference.predictor import Predictor
from embrace_core.rows import Json, Record


def lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def agent_for(code: str) -> Path:
    if not (checkpoint := WORK / f"agent-{code}").exists():
        train("home-assistant", checkpoint, language=code)
    return checkpoint


def asking(model: Predictor, home: Home) -> Callable[[str, str | None], Answer]:
    """Each area has a satellite, whose id is the area's."""
    model = model.adjusted(home.catalogue())
    agent = Agent.of(model, model.predict)
    return lambda text, room: agent.answer(text, {"device_id": room}, home)


def _plain(slots: Record, home: Home, room: str) -> Record:
    """With names for ids, a duration in seconds, and without the speaker's room."""
    plain = {name: value for name, value in slots.items() if name != "spoken" and (name, value) != ("area", room)}
    plain |= {name: home.name_of(name, plain[name]) for name in ("name", "area", "floor") if name in plain}
    for prefix in ("", "start_"):
        plain[f"{prefix}time"] = sum(plain.pop(prefix + unit, 0) * size for unit, size in SECONDS_IN.items())
    return {name: value.casefold() if isinstance(value, str) else value for name, value in plain.items()}


def _agrees(found: Json, wanted: Json) -> bool:
    """A test may allow several wordings."""
    return found == wanted or (isinstance(wanted, list) and found in map(str.casefold, wanted))


def _fixed_domain(text: str, templates: Intents, home: Home) -> Record:
    """Some tests leave out the domain that their template fixes, or that is the only one of their intent."""
    places = {"name": {}, "area": home.areas, "floor": home.floors}
    lists = {slot: TextSlotList.from_strings([each.names[0] for each in own.values()]) for slot, own in places.items()}
    found = recognize_best(text, templates, slot_lists=lists, intent_context={"area": "here"})
    if found and "domain" in found.entities:
        return {"domain": found.entities["domain"].value}
    return {"domain": "light"} if found and found.intent.name == LIGHT_SET else {}


def sentences(code: str, folder: Path) -> Iterator[tuple[str, str, Record, Answer]]:
    model, templates = load(agent_for(code)), Intents.from_dict(get_intents(code))
    for file in lines(folder / "home-assistant" / "sentences" / f"{code}.jsonl"):
        for test in file["tests"]:
            home, room = home_for_test(file, test.get("slots") or {})
            ask, stated = asking(model, home), _plain(test.get("slots") or {}, home, home.name_of("area", room))
            for text in test["sentences"]:
                answer = ask(text, room)
                wanted = stated if stated.keys() & {"name", "domain"} else stated | _fixed_domain(text, templates, home)
                found = [(each.name, _plain(each.slots, home, room)) for each in answer.intents]
                is_right = [(name, slots.keys()) for name, slots in found] == [(file["intent"], wanted.keys())]
                is_right = is_right and all(_agrees(found[0][1][name], value) for name, value in wanted.items())
                yield "right" if is_right else "other" if found else "declined", text, {file["intent"]: wanted}, answer


def own_sentences(folder: Path) -> Iterator[tuple[str, str, Json, Answer]]:
    model, fixtures = load(agent_for("en")), folder / "home-assistant" / "benchmark" / "assist"
    for row in lines(SENTENCES / "home-assistant.jsonl"):
        home = fixture_home(yaml.safe_load((fixtures / row["home"] / "_fixtures.yaml").read_text("utf-8")))
        answer = asking(model, home)(row["text"], row["room"])
        done = {effect for intent in answer.intents for effect in effects(intent, home)}
        is_right = done == set(map(tuple, row["does"]))
        outcome = "right" if is_right else "other" if done else "declined"
        yield (
            outcome if row["does"] else f"trap, {outcome}",
            row["text"],
            (row["home"], row["room"], row["does"]),
            answer,
        )


def measure(run: str, folder: Path) -> Result:
    return {
        "counts": Counter(found[0] for found in (own_sentences(folder) if run == "dev" else sentences(run, folder)))
    }


def table() -> str:
    titles = {"en": "Home Assistant's, English", "de": "Home Assistant's, German", "dev": "Our own"}
    rows = []
    for name, run in Store("home_assistant").read().items():
        counts = Counter(run["counts"])
        requests = [counts[each] for each in ("right", "declined", "other")]
        traps = f"{counts['trap, other']} of {counts['trap, other'] + counts['trap, right']}" if name == "dev" else "–"
        shares = (f"{100 * each / sum(requests):.1f}" for each in requests)
        rows.append([titles[name], f"{sum(requests):,}", *shares, traps])
    return markdown(["Sentences", "Requests", "Right", "Declined", "Other", "Acts on traps"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("runs", nargs="*", default=["en", "de", "dev"])
    given = parser.parse_args()
    for run in given.runs:
        Store("home_assistant").once(run, {}, measure, run, given.folder)
    print(table())


if __name__ == "__main__":
    main()

"""One side of `benchmarks.latency`: it reads its job, and then prints the milliseconds for each row that it is sent.

Each side imports only what it needs, as SetFit's runs in the peers' environment.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

Job = dict[str, Any]
Answer = Callable[[dict[str, Any]], object]

WARM_UP = ("Hello there, and good morning.", "Set it to 20.")
BERT_BASE = "google-bert/bert-base-uncased"


def ours(job: Job) -> Answer:
    from embrace_bert import load

    model = load(job["export"], values=job["values"])
    return lambda row: model.predict(row)["commands"]


def setfit(job: Job) -> Answer:
    """Its encoder is not tuned, which changes no time."""
    from setfit import SetFitModel

    model = SetFitModel.from_pretrained(job["encoder"])
    texts, labels = ([row[name] for row in job["train"]] for name in ("text", "label"))
    model.model_head.fit(model.encode(texts), labels)
    return lambda row: model.predict([row["text"]])[0]


def pipeline(job: Job) -> Answer:
    import transformers

    classify = transformers.pipeline("text-classification", BERT_BASE)
    return lambda row: classify(row["text"])


def agent(job: Job) -> Answer:
    from benchmarks.homes import large_home
    from embrace_bert import load
    from embrace_bert.home_assistant.agent import Agent

    home, _ = large_home()
    model = load(job["export"], values=home.catalogue())
    ours = Agent.of(model, model.predict)
    assert "torch" not in sys.modules, "the memory would not be that of a light install"
    return lambda row: ours.answer(row["text"], None, home).intents


def hassil(job: Job) -> Answer:
    from hassil import Intents, TextSlotList, recognize_best
    from home_assistant_intents import get_intents

    from benchmarks.homes import large_home

    (home, _), templates = large_home(), Intents.from_dict(get_intents("en"))
    named = {
        "name": [(each.names[0], key, {"domain": each.domain}) for key, each in home.entities.items()],
        "area": [(each.names[0], key) for key, each in home.areas.items()],
        "floor": [(each.names[0], key) for key, each in home.floors.items()],
    }
    lists = {slot: TextSlotList.from_tuples(names, allow_template=False) for slot, names in named.items()}
    return lambda row: recognize_best(row["text"], templates, slot_lists=lists, best_slot_name="name")


SIDES = {side.__name__: side for side in (ours, setfit, pipeline, agent, hassil)}

if __name__ == "__main__":
    answer = SIDES[sys.argv[1]](json.loads(input()))
    for text in WARM_UP:
        answer({"text": text})
    print("ready", flush=True)
    for line in sys.stdin:
        row, start = json.loads(line), time.perf_counter()
        has_answer = bool(answer(row))
        print(1000 * (time.perf_counter() - start), int(has_answer), flush=True)

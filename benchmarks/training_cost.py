"""What the whole `train` command costs, beside SetFit and earlier releases. Start it on a quiet machine.

    python -m benchmarks.training_cost FOLDER --peers .venv-peers/bin/python [RUN ...]

The two sides of a run go one after the other, on one core.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random

from home_assistant_intents import get_intents

from benchmarks import setfit_peer
from benchmarks.corpora import CORPORA, read
from benchmarks.processes import cost_of_command, on_one_core, warm_up
from benchmarks.splits import arguments_with_peers
from benchmarks.store import ROOT, Result, Store, markdown, released_code
from embrace_bert import Source, load
from embrace_bert.home_assistant.words import items, words_of
from embrace_bert.metrics.scoring import score
from embrace_core.languages import ENGLISH

FIRST_RELEASE, SECOND_RELEASE = "17c77a2", "e80e8b9"
VERSIONS = {FIRST_RELEASE: "0.1", SECOND_RELEASE: "0.2"}
TITLES = {
    "chatbot": "Chatbot",
    "clinc150": "CLINC150",
    "banking77": "BANKING77",
    "barista": "Barista",
    "slurp": "SLURP",
}


def cost(*arguments: object, code: Path = ROOT, threads: int | None = 1) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        return cost_of_command("train", *arguments, "-o", f"{scratch}/model", code=code, threads=threads)._asdict()


def against_setfit(corpus: str, folder: Path, peers: str) -> Result:
    if corpus == "chatbot":
        data, test, pairs = corpus, list(Source("chatbot:sphinx:test")), None
    else:
        data, pairs = folder / CORPORA[corpus].rows, setfit_peer.PAIRS
        test = read(data.with_name("test.jsonl.gz"))
    with tempfile.TemporaryDirectory() as scratch:
        ours = cost_of_command("train", data, "-o", f"{scratch}/model")._asdict()
        ours["accuracy"] = score(test, load(f"{scratch}/model").answer(test))["accuracy"]
    theirs = setfit_peer.train(corpus, list(Source(data)), peers, pairs)
    return {"ours": ours, "setfit": theirs | {"accuracy": setfit_peer.accuracy(corpus, test, peers)}}


def against_first_release(corpus: str, folder: Path) -> Result:
    """That one took no values."""
    rows, values, _ = CORPORA[corpus]
    with released_code(FIRST_RELEASE) as code:
        before = cost(folder / rows, code=code)
    ours = cost(folder / rows, *(("--values", folder / values) if values else ()))
    return {"release": FIRST_RELEASE, "before": before, "ours": ours}


def against_second_release() -> Result:
    """That one gets Home Assistant's English templates as a file, and the names that `train home-assistant` invents."""
    invented = words_of("en")["invented"]
    entities = [name for names in invented["entities"].values() for name in items(names)]
    values = {"name": entities, "area": items(invented["areas"]), "floor": items(invented["floors"])}
    with released_code(SECOND_RELEASE) as code:
        (code / "templates.json").write_text(json.dumps(get_intents("en")))
        (code / "home.json").write_text(json.dumps(values))
        before = cost(code / "templates.json", "--values", code / "home.json", code=code)
    return {"release": SECOND_RELEASE, "before": before, "ours": cost("home-assistant")}


def thorough() -> Result:
    return {"normal": cost("chatbot"), "thorough": cost("chatbot", "--effort", "thorough")}


def beside_busy_programs(cores: set[int]) -> Result:
    """On all cores, with as many threads as torch likes."""
    os.sched_setaffinity(0, cores)
    with ExitStack() as stack:
        stack.callback(on_one_core)
        alone = cost("chatbot", threads=None)
        for _ in cores:
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        return {"alone": alone, "busy": cost("chatbot", threads=None)}


def many_labels() -> Result:
    """10,000 rows of random words, in 1,000 labels. Only its memory means anything."""
    rng, words = Random(0), ENGLISH.common_words(6000)
    rows = [
        {"text": " ".join([words[at % 1000 + 500], *rng.sample(words, 6)]), "label": at % 1000} for at in range(10_000)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "rows.json").write_text(json.dumps(rows))
        return {"ours": cost(Path(scratch, "rows.json"), "--language", "en")}


def _title(run: Result) -> str:
    return TITLES.get(run["run"].partition("/")[2], "`train home-assistant`")


def setfit_table() -> str:
    rows = []
    for run in Store("training_cost").matching("setfit/*"):
        ours, theirs = run["ours"], run["setfit"]
        more = theirs["seconds_in_steps"] * (theirs["default_steps"] / theirs["steps"] - 1)
        times = (theirs["seconds"], theirs["seconds"] + more)
        against = [f"{seconds / 60:,.1f} ({seconds / ours['seconds']:.1f}×)" for seconds in times]
        accuracies = (f"{100 * side['accuracy']:.1f}" for side in (ours, theirs))
        rows.append([_title(run), f"{ours['seconds'] / 60:.1f}", *against, *accuracies])
    return markdown(["Minutes", "Ours", "SetFit", "With all pairs, projected", "Our accuracy", "SetFit's"], rows)


def releases_table() -> str:
    rows = [
        [_title(run), VERSIONS[run["release"]], f"{run['before']['seconds'] / run['ours']['seconds']:.2f}×"]
        for run in Store("training_cost").matching("release/*")
    ]
    return markdown(["Training", "Against version", "Today's speed"], rows)


def table() -> str:
    store = Store("training_cost")
    rows = [
        [_title(run), f"{run['ours']['seconds'] / 60:.1f}", f"{run['ours']['megabytes']:,.0f}"]
        for run in store.matching("release/*")
    ]
    found, notes = store.read(), []
    if run := found.get("thorough"):
        ratio, megabytes = run["thorough"]["seconds"] / run["normal"]["seconds"], run["thorough"]["megabytes"]
        notes.append(f"On Chatbot, `--effort thorough` takes {ratio:.1f} times as long, and {megabytes:,.0f} MB.")
    if run := found.get("busy"):
        ratio = run["busy"]["seconds"] / run["alone"]["seconds"]
        notes.append(f"Beside a busy program for each core, training takes {ratio:.1f} times as long as alone.")
    if run := found.get("labels"):
        notes.append(f"1,000 labels on 10,000 rows need {run['ours']['megabytes']:,.0f} MB.")
    header = ["Training", "Minutes", "Memory (MB)"]
    return f"{markdown(header, rows)}\n\n{' '.join(notes)}".strip()


def main() -> None:
    given = arguments_with_peers(__doc__)
    folder, few_shot = given.folder.resolve(), ("chatbot", "clinc150", "banking77")
    runs: dict[str, Callable[[], Result]] = {
        **{f"setfit/{name}": partial(against_setfit, name, folder, given.peers) for name in few_shot},
        **{f"release/{name}": partial(against_first_release, name, folder) for name in ("barista", "slurp")},
        "release/home-assistant": against_second_release,
        "thorough": thorough,
        "busy": partial(beside_busy_programs, os.sched_getaffinity(0)),
        "labels": many_labels,
    }
    on_one_core()
    warm_up()
    for name in given.runs or runs:
        Store("training_cost").once(name, {}, runs[name])
    print(setfit_table(), table(), releases_table(), sep="\n\n")


if __name__ == "__main__":
    main()

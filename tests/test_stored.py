"""What a release stored opens in every later one, and what a later one stored is refused by name."""

import json
import re
import shutil
from collections import Counter
from unittest.mock import ANY

import pytest
import small_home
from conftest import ROOT

from embrace_bert import Source, UserError, augment, load

OPEN = {
    "checkpoint": ("checkpoint/config.json", "format_version", lambda folder: load(folder / "checkpoint")),
    "export": ("export/config.json", "export_version", lambda folder: load(folder / "export")),
    "noise channel": ("channel.json", "version", lambda folder: augment(["a"], str(folder / "channel.json"))),
    "corpus": ("corpus/README.md", "embrace_bert_format", lambda folder: list(Source(folder / "corpus"))),
}


@pytest.fixture(params=["version-1", "version-2", "version-3", "release-0.3"])
def stored(request, tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "fixtures" / f"{request.param}.zip", tmp_path)
    return tmp_path


def corrected(slots):
    """Version 1 let a slot end in the sentence's punctuation, or be nothing else."""
    for slot in slots:
        if value := slot["value"].rstrip(".?:"):
            yield slot | {"value": value, "end": slot["start"] + len(value)}


def as_today(old):
    """Before version 3, the score of a command or of a listed slot did not weigh how sure the entry is."""
    if "commands" not in old:
        return old | {"slots": list(corrected(old["slots"]))}
    if old["text"] == "New alarm, 5 pm." and old["slots"][0].get("resolved") == "05:00":  # a wrong result, corrected
        return old | {"slots": [old["slots"][0] | {"end": 15, "value": "5 pm", "resolved": "17:00"}], "why": ANY}
    if why := old.get("why"):  # untrue where a value was heard that is on no list
        return old | {"why": why | {"message": why["message"].replace("Nothing was heard", "No value was found")}}
    if "why" in old:
        return old
    commands = [each | {"score": ANY, "slots": rescored(each["slots"])} for each in old["commands"]]
    return old | {"slots": rescored(old["slots"]), "commands": commands}


def rescored(slots):
    return [slot | {"score": ANY} if slot["name"] == "person" else slot for slot in slots]


def test_every_format_opens_whole(stored):
    expected = json.loads(
        (stored / "expected.json").read_text(), parse_float=lambda text: pytest.approx(float(text), abs=1e-3)
    )
    for name in ("checkpoint", "tagger", "export", "int8"):
        found = load(stored / name).predict(expected["rows"])
        assert [{field: row[field] for field in old} for row, old in zip(found, expected[name], strict=True)] == [
            as_today(old) for old in expected[name]
        ]
        first = load(stored / name, values={"time": "time"}).predict("Set an alarm for 20:15.")
        assert "20:15" in [slot.get("resolved") for slot in first["slots"]]
    assert list(Source(stored / "corpus")) == expected["rows"]
    assert (
        Counter(row["text"] for row in augment(["Call Mom"], str(stored / "channel.json"), copies=20))["fall mom"] > 15
    )


@pytest.mark.parametrize("stored", ["agent-0.3"], indirect=True)
def test_an_agent_gives_the_same_intents_and_spoken_answers(stored):
    expected = json.loads((stored / "expected.json").read_text())
    assert small_home.answers(stored / "agent") == expected
    assert [text for text, intents in expected.items() if not intents] == ["Turn off the front door"]


@pytest.mark.parametrize("kind", OPEN)
def test_a_newer_version_is_refused_by_name(stored, kind):
    name, key, open_it = OPEN[kind]
    (stored / name).write_text(re.sub(rf'(\b{key}"?: )\d+', r"\g<1>99", (stored / name).read_text()))
    with pytest.raises(UserError, match=f"the {kind} .* format version 99"):
        open_it(stored)


@pytest.mark.parametrize("stored", ["version-2"], indirect=True)
def test_a_newer_commands_file_is_refused_by_name(stored):
    path = stored / "export" / "commands.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 99}))
    with pytest.raises(UserError, match=r"the commands file .* format version 99"):
        load(stored / "export")

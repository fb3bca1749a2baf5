"""Templates mean what hassil says they mean."""

import json
from collections import Counter

import pytest
import tiny
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.oracle import Oracle, meaning
from embrace_bert import Source, UserError, export, load, train
from embrace_bert.metrics.commands import commands_of
from embrace_bert.training.senses import by_sense
from embrace_bert.workflows.convert import convert
from embrace_core.catalogue import Catalogue
from embrace_core.rows import spans_of

VALUES = {
    "name": {
        "light.a": {"names": ["lamp"], "kind": "light"},
        "lock.a": {"names": ["gate"], "kind": "lock"},
        "cover.a": {"names": ["blind"], "kind": "cover"},
    },
    "area": ["attic", "kitchen"],
}
LISTS = {
    "up": {"range": {"from": 1, "to": 9, "fractions": "halves"}},
    "down": {"range": {"from": 10, "to": 90, "step": 10, "multiplier": -0.5}},
    "word": {"values": [{"in": "(max|top[most])", "out": 9}, {"in": "nil", "out": False}, "(some|plenty)"]},
    "pet": {
        "values": [{"in": "rex", "out": "dog", "context": {"size": "big"}}, {"in": "tib", "context": {"size": "small"}}]
    },
}
PIECES = ["[the]", "(now|<soon>)", "(aa;bb)", "{name}", "{up:n}", "{down:m}", "{word:w}", "{pet}", "{1..5:k}", "{area}"]
BLOCKS = st.fixed_dictionaries(
    {"sentences": st.lists(st.sampled_from(PIECES), max_size=4, unique=True).map(" ".join)},
    optional={
        "slots": st.dictionaries(st.sampled_from(["n", "domain"]), st.sampled_from([1, "1", True, ["a", "b"]])),
        "requires_context": st.sampled_from(
            [
                {"domain": "lock"},
                {"domain": ["light", "cover"]},
                {"size": "big"},
                {"area": {"slot": True}},
                {"mode": {"value": "away", "slot": "how"}},
            ]
        ),
        "excludes_context": st.sampled_from([{"domain": "light"}, {"size": ["small"]}]),
    },
)


def sampled(path, values=VALUES):
    return Source(path).filled_with(Catalogue.parse(values))


def written(path, tree):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(tree))
    return path


def intents(**blocks):
    return {
        label: {"data": [{"sentences": [each]} if isinstance(each, str) else each for each in own]}
        for label, own in blocks.items()
    }


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(BLOCKS, min_size=1, max_size=3))
def test_every_row_has_what_hassil_gives_its_text(tmp_path, blocks):
    data = [block | {"sentences": [f"do{'xyz'[at]} {block['sentences']}"]} for at, block in enumerate(blocks)]
    tree = {
        "language": "en",
        "intents": intents(a=data),
        "lists": LISTS,
        "expansion_rules": {"soon": "(soon|later)"},
        "skip_words": ["please"],
    }
    rows, oracle = list(sampled(written(tmp_path / "t.yaml", tree))), Oracle(tree, VALUES)
    assert len(rows) >= 60 and [meaning(commands_of(row)) for row in rows] == list(map(oracle, rows))


def test_lists_of_one_slot_are_joined_unless_they_disagree(tmp_path):
    lists = LISTS | {"most": {"values": [{"in": "max", "out": 9}]}, "any": {"wildcard": True}}
    tree = {"intents": intents(a=["up {up:n}", "to {most:n}", "down {down:n}", "say {any:n}"]), "lists": lists}
    source = sampled(written(tmp_path / "t.yaml", tree))
    assert source.values(()).written() == {
        "n": {"9": {"names": ["max"], "resolved": 9}, "*": "number 1..9"},
        "n:down": "number 10..90 x -0.5",
    }
    _, classes = by_sense(list(source))
    assert sorted(each.sense.lists.get("n", "n") for each in classes.values()) == ["n", "n:any", "n:down"]


def test_a_pattern_gives_all_its_names_and_a_list_may_be_in_several_files(tmp_path):
    many = {"in": "(a|b|c|d) (e|f|g) [h] (i|j|k)", "out": "x"}
    written(tmp_path / "a.yaml", {"intents": intents(a=["go {l}"]), "lists": {"l": {"values": [many]}}})
    written(tmp_path / "b.yaml", {"lists": {"l": {"values": ["other"]}}})
    assert {key: len(names) for key, names in Source(tmp_path).values(()).written()["l"].items()} == {
        "x": 72,
        "other": 1,
    }


def test_the_layout_of_home_assistants_sources(tmp_path):
    combinations = {"here": {"context_area": True}, "named": {"name_domain_groups": {"default": ["lock"]}}}
    files = {
        "intents.yaml": {"On": {"slot_combinations": combinations}},
        "sentences/en/On/here.yaml": {"data": [{"sentences": ["<go> {n} {c}"], "inferred_domain": "fan"}]},
        "sentences/en/On/named.yaml": {"data": [{"sentences": ["bolt {name}"], "name_domains": "default"}]},
        "rules/en/a.yaml": {"expansion_rules": {"go": "go"}},
        "rules/de/a.yaml": {"language": "de", "expansion_rules": {"go": "los"}},
        "lists/a.yaml": {"lists": {"n": {"range": {"from": 1, "to": 1}}}},
        "lists/en/a.yaml": {"lists": {"c": {"values": ["red"]}}},
    }
    for name, tree in files.items():
        written(tmp_path / name, tree)
    for folder in (tmp_path, tmp_path / "sentences" / "en"):
        found = {row["text"]: {slot["name"] for slot in row["slots"]} for row in sampled(folder)}
        assert found == {"go 1 red": {"n", "c", "domain", "area"}, "bolt gate": {"name"}}
    (tmp_path / "sentences" / "de").mkdir()
    with pytest.raises(UserError, match="several languages"):
        list(sampled(tmp_path))


def test_a_templates_own_list_is_used_and_checked_beside_the_users_type(cli, tmp_path):
    tree = {
        "language": "en",
        "intents": intents(a=["born on {dob}"]),
        "lists": {"dob": {"values": ["3rd of May 1985", "yonks ago"]}},
    }
    rows = list(sampled(written(tmp_path / "t.yaml", tree), {"dob": "date"}))
    said = Counter(row["text"].removeprefix("born on ") for row in rows)
    assert said["3rd of May 1985"] > 10 and len(said) > 10
    found = cli("check", tmp_path / "t.yaml", "--values", written(tmp_path / "v.yaml", {"dob": "date"})).out
    assert 'dob "yonks ago"' in found


def test_a_long_list_adds_rows_only_to_its_own_intent_and_only_so_many(tmp_path):
    tree = {"language": "en", "intents": intents(who=["I am {patient}"], bye=["(bye|ciao)"])}
    rows = sampled(written(tmp_path / "t.yaml", tree), {"patient": [f"person {at}" for at in range(300)]})
    assert Counter(row["label"] for row in rows) == {"who": 250, "bye": 60}


def test_a_wildcard_for_items_is_an_open_list_and_any_other_may_hold_and(tmp_path):
    lists = {"list_item": {"wildcard": True}, "title": {"wildcard": True}}
    tree = {"language": "en", "intents": intents(add=["add {list_item:item}"], play=["play {title}"]), "lists": lists}
    source = sampled(written(tmp_path / "t.yaml", tree))
    joined = {slot["name"] for row in source for slot in spans_of(row) if " and " in row["text"]}
    assert source.values(()).written() == {"item": {"*": []}} and joined == {"title"}


@pytest.fixture(scope="module", params=["templates", "converted rows"])
def agent(request, encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    on = [
        {"sentences": ["play {name}", "play the {name}"], "requires_context": {"domain": "light"}},
        {"sentences": ["call {name}", "call the {name}"], "requires_context": {"domain": "lock"}},
        {"sentences": ["set an alarm", "alarm"], "slots": {"n": 3}, "requires_context": {"area": {"slot": True}}},
    ]
    tree = {"language": "en", "intents": intents(on=on, less=["weather {down:n}"]), "lists": LISTS}
    path, values = written(folder / "t.yaml", tree), written(folder / "values.yaml", VALUES)
    if request.param == "converted rows":
        convert(Source(path), folder / "rows.jsonl", values=values, values_output=folder / "all.yaml")
        path, values = folder / "rows.jsonl", folder / "all.yaml"
    train(
        path,
        folder / "model",
        encoder=encoder,
        values=values,
        steps=tiny.STEPS,
        learning_rate=4e-3,
        seed=tiny.SEED,
        noise="none",
    )
    return folder / "model"


def test_a_model_learns_each_sense_and_keeps_one_label(agent, tmp_path):
    export(agent, tmp_path / "export")
    assert sorted(json.loads((agent / "config.json").read_text())["id2label"].values()) == ["less", "on", "on", "on"]
    near = {"text": "set an alarm", "context": {"near": {"area": "Attic"}}}
    for model in (load(agent), load(tmp_path / "export")):
        found = model.predict(
            ["play the lamp", "call the gate", "play the gate", near, near["text"], "weather 20"], min_score=0
        )
        assert [meaning(each["commands"]) or each["why"]["check"] for each in found] == [
            ("on", {"name": "light.a"}),
            ("on", {"name": "lock.a"}),
            "ruled_out",
            ("on", {"n": 3, "area": "attic"}),
            "speaker",
            ("less", {"n": -10}),
        ]
        assert model.labels == ["less", "on"]

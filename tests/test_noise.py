"""One contract for every noise, and what the presets promise beyond it."""

import os
import random
from dataclasses import replace
from random import Random

import datasets
import pytest
from conftest import python, write_jsonl
from datasets.distributed import split_dataset_by_node
from hypothesis import given, settings
from strategies import utterances
from tiny import ROWS

from embrace_bert import UserError, augment
from embrace_core.alignment import word_error_rate
from embrace_core.languages import ENGLISH, get_language
from embrace_core.utterance import Utterance
from perturbation_aug import Augment
from perturbation_aug.channel.endings import with_another_ending
from perturbation_aug.channel.fitting import fit_channel
from perturbation_aug.noise.deciding import DecidingWords
from perturbation_aug.noise.fitted import Fitted
from perturbation_aug.noise.presets import POOLED, PRESETS, resolve
from perturbation_aug.noise.synonyms import Synonyms
from perturbation_aug.noise.voice import Voice

POOL = [Utterance.from_row(row) for row in ROWS]
CHANNEL = fit_channel([("play the weather", "way whether"), ("play the song", "way song")] * 5)


@pytest.fixture(scope="module", params=[*(name for name in PRESETS if name != "none"), *POOLED, "fitted"])
def noise(request):
    if request.param == "syn-sub":
        try:
            Synonyms(1)(Utterance("music"), Random(0))
        except UserError:
            pytest.skip("WordNet is not installed")
    return Fitted(CHANNEL) if request.param == "fitted" else resolve(request.param, POOL)


@settings(max_examples=40)
@given(utterance=utterances())
def test_no_slot_vanishes_and_the_seed_decides(noise, utterance):
    state = random.getstate()
    noisy = replace(noise, rate=0.9)(utterance, Random(1))
    assert random.getstate() == state
    assert noisy == replace(noise, rate=0.9)(utterance, Random(1))
    assert [slot.name for slot in noisy.slots][: len(utterance.slots)] == [slot.name for slot in utterance.slots]
    assert all(noisy.value(slot).strip() for slot in noisy.slots)
    assert replace(noise, rate=0)(utterance, Random(1)) == utterance


def test_every_noise_maps_a_dataset_whatever_the_batch(noise):
    dataset = datasets.Dataset.from_list(
        [row | {"id": number} for number, row in enumerate(ROWS[:40])]
    ).class_encode_column("label")
    small, large = (
        dataset.map(Augment(noise, copies=2), batched=True, with_indices=True, batch_size=size) for size in (7, 100)
    )
    assert small.to_list() == large.to_list()
    assert list(small["id"]) == list(small["source"]) == [number // 2 for number in range(80)]
    assert small.features["label"] == dataset.features["label"]
    assert set(small["text"]) - set(dataset["text"])


@pytest.mark.parametrize("noise", ["word-del", "syn-sub", "word-insert", "fillers", "irrelevant"], indirect=True)
def test_rewording_neither_loses_nor_adds_a_negation_or_a_number(noise):
    meaningful = {"not", "two", "5", "don't", "never", "havent", "tenth", "seven", "no", "one", "three", "nothing"}
    text = "do not book two 5 don't never havent tenth please at seven or"
    for seed in range(60):
        words = replace(noise, rate=1)(Utterance(text), Random(seed)).text.split()
        assert words != text.split() and meaningful.intersection(words) == meaningful.intersection(text.split())


def test_voice_reads_like_a_transcript_and_varies_in_strength():
    rows = list(
        augment(
            [{"text": "Find a train to Cambridge, after 19:45!", "slots": [{"name": "leave", "start": 33, "end": 38}]}],
            copies=300,
        )
    )
    old_kind = [row["text"] == row["text"].lower() and not set(row["text"]) & set(".,!:0123456789") for row in rows]
    assert 120 < sum(old_kind) < 180
    assert {"nineteen forty five", "quarter to eight"} <= {
        row["text"][slot["start"] : slot["end"]] for row in rows for slot in row["slots"]
    }
    rates = [word_error_rate([("find a train to cambridge after 19:45", row["text"])]) for row in rows]
    assert min(rates) == 0 and max(rates) > 0.8


def test_stronger_voice_makes_more_errors():
    rates = [
        word_error_rate((clean.text, Voice(rate, varied=False)(clean, Random(n)).text) for n, clean in enumerate(POOL))
        for rate in (0.1, 0.3, 0.7)
    ]
    assert rates[0] + 0.1 < rates[1] < rates[2] - 0.1


def test_mishearing_goes_by_sound_and_splits_and_merges():
    hear = replace(resolve("mishear"), rate=1)
    assert "whether" in {hear(Utterance("weather"), Random(seed)).text for seed in range(40)}
    assert {1, 2, 3} <= {len(hear(Utterance("a round"), Random(seed)).text.split()) for seed in range(200)} | {
        len(hear(Utterance("a tomato"), Random(seed)).text.split()) for seed in range(50)
    }


def test_noise_does_not_turn_a_row_into_another_intents_request():
    frames = {
        "lock": "please lock the {}",
        "unlock": "please unlock the {}",
        "on": "turn on the {}",
        "off": "turn off the {}",
    }
    rows = [
        {"text": frame.format(thing), "label": label}
        for label, frame in frames.items()
        for thing in ("door", "shed", "gate", "fan", "car")
    ]
    opposite = {"lock": "unlock", "unlock": "lock", "on": "off", "off": "on"}

    def flipped(made):
        said = [(row["label"], ENGLISH.say(row["text"]).split()) for row in made]
        return sum(opposite[label] in words and label not in words for label, words in said)

    unguarded = Augment("voice", copies=150).rows(rows, range(len(rows)))
    assert flipped(unguarded) > 10 and flipped(augment(rows, "voice", copies=150)) == 0
    deciding = DecidingWords([(row["label"], Utterance(row["text"])) for row in rows], ENGLISH)
    heard = ("turn of the fan", "turn the fan", "turn on the fan")
    assert [deciding.judge("off", Utterance("turn off the fan"), Utterance(text)) for text in heard] == [
        ("off",),
        ("off", "on"),
        (),
    ]


@pytest.mark.parametrize("noise", ["mishear", "irrelevant+typing", "channel.json"])
def test_other_english_noises_warn_on_another_language(noise, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "channel.json").write_text(CHANNEL.to_json())
    for text, warned in (("разбуди меня завтра", True), ("wake me at half past seven", False)):
        result = cli("augment", write_jsonl(tmp_path / "in.jsonl", [{"text": text}]), "-o", "o.jsonl", "--noise", noise)
        assert ("another language" in result.err) == warned


def test_the_language_never_comes_from_a_batch(caplog):
    rows = [{"text": "Weck mich bitte um 19:45"}] * 21
    dataset = datasets.Dataset.from_list(rows)
    for told in ({"language": "de"}, {"pool": rows}, {}):
        caplog.clear()
        whole, short_last = (
            dataset.map(Augment("voice", **told), batched=True, with_indices=True, batch_size=size) for size in (21, 20)
        )
        assert whole.to_list() == short_last.to_list()
        assert any("nineteen" in text for text in whole["text"]) == (not told)
        assert ("Pass language=" in caplog.text) == (not told)


def test_tags_come_back_as_tags_also_as_class_numbers():
    names = ["O", "B-city", "I-city"]
    features = datasets.Features(
        {"tokens": datasets.List(datasets.Value("string")), "ner_tags": datasets.List(datasets.ClassLabel(names=names))}
    )
    dataset = datasets.Dataset.from_list([{"tokens": ["To", "Route", "66", "!"], "ner_tags": [0, 1, 2, 0]}], features)
    row = dataset.map(Augment("spoken", tag_names=names), batched=True, with_indices=True)[0]
    assert row == {"tokens": ["to", "route", "sixty", "six"], "ner_tags": [0, 1, 2, 2], "source": 0, "noise": "spoken"}


def test_a_users_source_column_survives():
    assert next(augment([{"text": "hello", "source": "chat"}], "none")) == {
        "text": "hello",
        "original_source": "chat",
        "source": 0,
        "noise": "none",
    }


def test_a_noisy_row_keeps_its_slots_fields_but_not_its_hypotheses():
    row = {
        "text": "To NYC",
        "nbest": ["To NYC", "to nice"],
        "slots": [{"name": "city", "start": 3, "end": 6, "value": "New York"}],
    }
    noisy = next(augment([row], "spoken"))
    assert (noisy["nbest"], noisy["slots"]) == (["to nyc"], row["slots"])


def test_shards_give_the_rows_of_one_run():
    dataset = datasets.Dataset.from_list([row | {"id": number} for number, row in enumerate(ROWS[:60])])
    transform = Augment("voice", id_column="id")
    stream = dataset.to_iterable_dataset(num_shards=6)
    shards = [
        split_dataset_by_node(stream, rank, 3).map(
            transform, batched=True, with_indices=True, features=transform.features(stream.features)
        )
        for rank in range(3)
    ]
    whole = dataset.map(transform, batched=True, with_indices=True).to_list()
    assert sorted((row for shard in shards for row in shard), key=lambda row: row["id"]) == whole


def test_processes_and_hash_seeds_do_not_change_the_output(tmp_path):
    data = write_jsonl(tmp_path / "in.jsonl", ROWS * 6)
    for count in "12":
        python(
            "-m",
            "embrace_bert",
            "augment",
            data,
            "-o",
            tmp_path / f"{count}.jsonl",
            "--num-proc",
            count,
            env=os.environ | {"PYTHONHASHSEED": count},
        )
    assert (tmp_path / "1.jsonl").read_text() == (tmp_path / "2.jsonl").read_text()


@pytest.mark.parametrize(("code", "word", "other"), [("en", "Lights", "light"), ("de", "spiel", "spielen")])
def test_another_ending_keeps_the_stem(code, word, other):
    heard = {with_another_ending(word, get_language(code), Random(seed)) for seed in range(200)}
    assert other in heard and word.lower() not in heard and {each[:4] for each in heard} == {other[:4]}
    assert with_another_ending("on", get_language(code), Random(0)) is None


def test_modern_errors_come_in_runs():
    words, noise = "bring seven green apples home before dinner tonight".split(), resolve("modern")
    heard = [noise(Utterance(" ".join(words)), Random(seed)).text.lower() for seed in range(1500)]
    pairs = [("apples" in text, "home" in text) for text in heard]
    after_an_error, after_none = ([not second for first, second in pairs if first == kept] for kept in (False, True))
    assert sum(after_an_error) / len(after_an_error) > 2 * sum(after_none) / len(after_none)

"""Fitted channels, and round trips through speech engines."""

import json
from random import Random

import jiwer
import numpy as np
import pytest
import tiny
from conftest import needs_espeak, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

from embrace_bert import Source, UserError, augment, transcribe
from embrace_core.alignment import carry_slots, word_error_rate
from embrace_core.utterance import Slot, Utterance
from perturbation_aug.speech import engines

sentences = st.lists(st.sampled_from(["to", "ely", "train", "the"]), min_size=1, max_size=8).map(" ".join)


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=4))
def test_word_error_rate_agrees_with_jiwer(pairs):
    assert word_error_rate(pairs) == pytest.approx(jiwer.wer(*map(list, zip(*pairs, strict=True))))


def test_no_reading_of_a_time_is_an_error():
    assert (
        word_error_rate(("At 19:45?", heard) for heard in ("at quarter to eight", "at nineteen forty five", "at 19:45"))
        == 0
    )


def test_slots_carry_over_by_sound():
    said = Utterance("Trains to Kings Lynn after 19:45", (Slot("city", 10, 20), Slot("time", 27, 32)))
    heard = carry_slots(said, "uh train two king slim laughter nineteen forty five")
    assert [heard.value(slot) for slot in heard.slots] == ["king slim", "nineteen forty five"]
    assert carry_slots(said, "").slots == ()
    written = carry_slots(heard, 'Trains to "Kings Lynn", after 19:45?')
    assert [written.value(slot) for slot in written.slots] == ["Kings Lynn", "19:45"]


def test_a_fitted_channel_repeats_its_recogniser_and_backs_off_to_sound(cli, tmp_path):
    logs = [
        {"reference": f"Play the {word}", "text": f"way the {heard}"}
        for word, heard in [("song", "song")] * 30 + [("cat", "cap"), ("hat", "had")]
    ]
    cli("fit-noise", write_jsonl(tmp_path / "logs.jsonl", logs), "-o", tmp_path / "channel.json")
    assert json.loads((tmp_path / "channel.json").read_text())["words"]["play"] == {"way": 32}
    texts = [row["text"] for row in augment(["play weather"], str(tmp_path / "channel.json"), copies=100)]
    assert sum(text.startswith("way ") for text in texts) > 90
    assert "way whether" in texts


def test_logs_need_a_reference(cli, tmp_path):
    assert (
        '"reference"'
        in cli(
            "fit-noise", write_jsonl(tmp_path / "logs.jsonl", [{"text": "a"}]), "-o", tmp_path / "c.json", status=2
        ).err
    )


@needs_espeak
def test_a_real_round_trip_in_parallel(cli, tmp_path):
    rows = [
        {
            "text": "I would like 2 tickets for tomorrow.",
            "label": "book",
            "slots": [{"name": "day", "start": 27, "end": 35}],
        }
    ] * 4
    result = cli("transcribe", write_jsonl(tmp_path / "in.jsonl", rows), "-o", tmp_path / "out.jsonl", "--num-proc", 2)
    heard = list(Source(tmp_path / "out.jsonl"))
    assert "word error rate" in result.out
    assert len({row["voice"] for row in heard}) == 4
    assert all(row["reference"] == rows[0]["text"] and row["label"] == "book" for row in heard)
    assert any("tomorrow" in row["text"][slot["start"] : slot["end"]] for row in heard for slot in row["slots"])


def test_transcribe_resumes_with_own_engines(tmp_path):
    spoken = []

    def speaker(text):
        if text == "three" and "three" not in spoken:
            spoken.append(text)
            raise KeyboardInterrupt
        spoken.append(text)
        return np.zeros(len(text))

    def run():
        return transcribe(
            ["one", "to", "three"],
            tmp_path / "out.csv",
            speaker=speaker,
            recogniser=lambda audio: "one" if len(audio) == 3 else "x",
        )

    with pytest.raises(KeyboardInterrupt):
        run()
    assert not (tmp_path / "out.csv").exists()
    assert run() == {"rows": 3, "word_error_rate": 2 / 3, "lost_slots": 0}
    assert spoken == ["one", "to", "three", "three"]
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]


def test_a_transcript_keeps_no_old_hypotheses_and_engines_go_by_name(tmp_path):
    (tmp_path / "engines.py").write_text("def speak(text): return [0.0]\ndef hear(samples): return 'cool dave id'")
    engines = {"speaker": f"{tmp_path}/engines.py:speak", "recogniser": f"{tmp_path}/engines.py:hear"}
    rows = [{"text": "call david", "nbest": ["call david", "call day"]}]
    transcribe(rows, tmp_path / "out.jsonl", **engines)
    assert [row["nbest"] for row in Source(tmp_path / "out.jsonl")] == [["cool dave id"]]
    for wrong, named in (({"num_proc": 0}, "--num-proc"), ({"voices": ["en"]}, "--voice")):
        with pytest.raises(UserError, match=named):
            transcribe(rows, tmp_path / "out.jsonl", **engines, **wrong)


@needs_espeak
def test_espeak_says_the_last_character():
    seventy, seventy_seven = (len(engines.espeak(text, "en-us", Random(0))) for text in ("70", "77"))
    assert seventy_seven > 1.1 * seventy


def test_whisper_takes_long_audio_gives_lists_and_follows_the_language(tmp_path, cli, encoder):
    folder = tiny.save_whisper(tmp_path / "whisper")
    assert len(engines.whisper(np.zeros(16_000 * 31, np.float32), folder, "de", count=3)) == 3
    with pytest.raises(UserError, match='does not know the language "fr"'):
        engines.whisper(np.zeros(100, np.float32), folder, "fr")
    for wrong, words in ((tmp_path, "no config.json"), (encoder, "not a Whisper")):
        with pytest.raises(UserError, match=words):
            transcribe(["hi"], tmp_path / "out.jsonl", speaker=lambda text: np.zeros(9), recogniser=str(wrong))

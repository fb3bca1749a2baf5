"""Sound as a file, as bytes, as samples and in rows."""

import io
import json
from pathlib import Path

import datasets
import numpy as np
import pytest
import tones
import torch
from conftest import write_jsonl
from keywords import keyword_model
from tones import as_file, pitch_of, tone

from dataset_scripts.clips import read_clip
from embrace_bert import Source, UserError, evaluate
from embrace_bert.hearing.sound import samples_of

LAMP = [{"name": "device", "resolved": "lamp"}]


@pytest.fixture(autouse=True)
def recogniser(monkeypatch):
    return tones.install(monkeypatch.setattr)


@pytest.fixture
def clips(tmp_path):
    (tmp_path / "clips").mkdir()
    for pitch in tones.HEARD:
        (tmp_path / "clips" / f"{pitch}.wav").write_bytes(as_file(pitch))
    return tmp_path / "clips"


@pytest.mark.parametrize(
    "settings",
    [
        {"rate": 8000, "codec": "pcm_mulaw"},
        {"rate": 8000, "codec": "pcm_alaw"},
        {"rate": 44_100, "layout": "stereo", "codec": "pcm_s24le"},
        {"rate": 96_000, "codec": "pcm_f32le"},
        {"container": "flac", "rate": 22_050},
        {"container": "mp3", "rate": 44_100, "layout": "stereo"},
        {"container": "ogg", "rate": 48_000},
        {"container": "webm", "rate": 48_000},
        {"container": "ipod", "rate": 44_100},
    ],
    ids=str,
)
def test_every_format_and_rate_gives_the_same_sound(settings):
    samples = samples_of(read_clip(as_file(500, **settings)))
    assert pitch_of(samples) == 500 and len(samples) == pytest.approx(16_000, rel=0.06) and 0.2 < samples.std() < 0.5


@pytest.mark.parametrize(
    "given",
    [
        tone(500),
        (tone(500) * 32767).astype(np.int16),
        {"array": tone(500, 8000).tolist(), "sampling_rate": 8000},
        {"array": np.stack([tone(500, 44_100)] * 2), "sampling_rate": 44_100},
        {"array": np.stack([tone(500, 44_100)] * 2, 1), "sampling_rate": 44_100},
        {"bytes": as_file(500), "path": "not here.wav"},
    ],
    ids=range(6),
)
def test_samples_in_each_usual_shape(given):
    samples = samples_of(read_clip(given))
    assert (pitch_of(samples), len(samples)) == (500, 16_000) and samples.std() == pytest.approx(0.35, abs=0.01)


@pytest.mark.parametrize(
    ("audio", "words"),
    [
        (b"turn on the lamp", "not a sound file"),
        (b"", "not a sound file"),
        (as_file(300)[:30], "not a sound file"),
        (as_file(300, "flac", 8000, seconds=31), "longer than 30 seconds"),
        (tone(300, seconds=31), "longer than 30 seconds"),
        ("no such file.wav", "cannot read no such file.wav"),
        (tone(300) * 30_000, "floats from -1 to 1"),
        ({"array": [0.1], "sampling_rate": 16}, "sampling_rate"),
        (7, "Give the path"),
        (np.stack([tone(300)] * 3), "several clips as a list"),
    ],
    ids=range(10),
)
def test_what_is_no_sound_is_named_with_its_place(audio, words):
    with pytest.raises(UserError, match=f"(?s)^input 2: .*{words}"):
        keyword_model().predict(["hello", {"audio": audio}])


@pytest.mark.parametrize(
    "file", [as_file(500, "flac")[:-300], as_file(500, "mp3") + bytes(2000), as_file(500)[:20_001]], ids=range(3)
)
def test_a_damaged_end_loses_only_that(file):
    assert pitch_of(samples_of(read_clip(file))) == 500


def test_a_title_in_an_old_encoding_is_no_damage():
    file = as_file(500, title="Kitchen").replace(b"Kitchen", "Küche 2".encode("cp1252"))
    assert b"K\xfcche" in file and pitch_of(samples_of(read_clip(file))) == 500


def test_a_playlist_opens_no_other_file(clips, monkeypatch):
    monkeypatch.chdir(clips)
    with pytest.raises(UserError, match="not a sound file"):
        samples_of(read_clip(b"ffconcat version 1.0\nfile 300.wav\n"))


def test_a_prediction_has_the_transcript_and_uses_every_hypothesis(clips):
    model = keyword_model()
    at_48 = ({key: tone(400, 48_000), "sampling_rate": 48_000} for key in ("array", "audio"))
    files = (clips / "400.wav", as_file(400), io.BytesIO(as_file(400)), {"audio": str(clips / "400.wav")})
    for sound in (*files, tone(400), torch.tensor(tone(400)), *at_48):
        found = model.predict(sound)
        assert (found["text"], found["nbest"]) == ("turn on the gizmo", tones.HEARD[400])
        assert found["commands"] == model.predict({"text": found["text"], "nbest": tones.HEARD[400]})["commands"] != []
        assert json.loads(json.dumps(found)).get("audio") in (None, str(clips / "400.wav"))
    silent, written = model.predict([tone(1000), "turn on the fan"])
    assert (silent["text"], silent["commands"], written["text"]) == ("", [], "turn on the fan")


def test_with_a_recogniser_named_a_text_is_what_was_really_said(clips):
    slots = [{"name": "device", "start": 12, "end": 15}]
    rows = write_jsonl(clips / "rows.jsonl", [{"audio": "300.wav", "sentence": "turn on the fan", "slots": slots}])
    read, heard = (evaluate(keyword_model(), rows, noise=["none"], recogniser=name) for name in (None, "some/whisper"))
    assert [each["conditions"]["as_given"]["word_error_rate"] for each in (read, heard)] == [0, 0.25]
    assert [heard["conditions"][name]["right_actions"] for name in ("reference", "as_given")] == [1, 0]


def test_beside_a_text_audio_is_a_column_of_the_users_own(recogniser, caplog):
    for text in ("turn on the fan", ""):
        found = keyword_model().predict({"text": text, "audio": "gone.wav"})
        assert (found["text"], found["audio"], recogniser.prompts) == (text, "gone.wav", [])
        assert ("beside an empty text" in caplog.text) == (not text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.jsonl", '{"audio": "clips/300.wav", "label": "on"}'),
        ("rows.jsonl", '{"audio": "clips/300.wav", "text": null}'),
        ("rows.json", '{"data": [{"audio": "clips/300.wav"}]}'),
        ("rows.csv", "Calls of Monday\nAudio;Intent\nclips/300.wav;on\n"),
        ("rows.csv", "audio\nclips/300.wav\n"),
    ],
)
def test_a_path_counts_from_the_file_that_names_it(name, content, clips):
    (path := clips.with_name(name)).write_text(content)
    (found,) = keyword_model().predict(Source(path))
    assert (found["text"], found["audio"]) == ("turn on the lamp", "clips/300.wav")
    with pytest.raises(UserError, match=f"{name}, line .*sound is not taken here"):
        list(Source(path))


def test_a_dataset_with_an_audio_column():
    rows = datasets.Dataset.from_list([{"audio": {"bytes": as_file(300), "path": None}, "label": "on"}])
    rows = rows.cast_column("audio", datasets.Audio())
    assert keyword_model().predict(rows)[0]["text"] == "turn on the lamp"
    assert evaluate(keyword_model(), rows, noise=["none"])["conditions"]["as_given"]["accuracy"] == 1


def test_evaluate_hears_each_row_once_and_follows_a_conversation(clips, recogniser):
    left = [{"label": "on", "slots": [{"name": "device", "resolved": "left"}]}]
    placed = {"reference": "turn on the lamp", "slots": [{"name": "device", "start": 12, "end": 16}]}
    rows = [
        {"audio": "300.wav", "label": "on", "slots": LAMP},
        {"audio": "300.wav", "label": "on", **placed},
        {"audio": "300.wav", "label": "on", "slots": [{"name": "device", "value": "fan"}]},
        {"turns": [{"audio": "500.wav", "commands": []}, {"audio": "600.wav", "commands": left}]},
    ]
    mistakes = clips / "mistakes.jsonl"
    report = evaluate(keyword_model(), write_jsonl(clips / "rows.jsonl", rows), noise=["fillers"], mistakes=mistakes)
    given = report["conditions"]["as_given"]
    assert (given["noise"], given["right_actions"], given["wrong_actions"]) == ("real", 0.75, 0.2)
    assert len(recogniser.prompts) == 5 and recogniser.prompts[-1].endswith("left blind.")
    (wrong,) = Source(mistakes)
    assert (wrong["text"], wrong["audio"]) == ("turn on the lamp", "300.wav")


def test_what_evaluate_cannot_hear_or_place_is_refused(clips):
    with pytest.raises(UserError, match="nothing to hear"):
        evaluate(keyword_model(), [{"text": "hello", "label": "on"}], recogniser="some/whisper")
    with pytest.raises(UserError, match='Add what was said as "reference"'):
        evaluate(keyword_model(), [{"audio": clips / "300.wav", "slots": [{"name": "device", "start": 1, "end": 4}]}])


def test_the_command_line(cli, joint, clips):
    out = cli("predict", joint, "--audio", clips / "700.wav", clips / "300.wav", "--json").out
    assert [(row["text"], Path(row["audio"]).name) for row in map(json.loads, out.splitlines())] == [
        ("Call mom.", "700.wav"),
        ("turn on the lamp", "300.wav"),
    ]
    rows = write_jsonl(clips / "rows.jsonl", [{"audio": "700.wav", "label": "make_call"}])
    assert cli("predict", joint, "--input", rows).out.startswith("Call mom. -> make_call")
    assert json.loads(cli("evaluate", joint, rows, "--json").out)["conditions"]["as_given"]["accuracy"] == 1
    assert "both --audio and texts" in cli("predict", joint, "hello", "--audio", "x.wav", status=2).err
    assert f"{rows} is not a sound file" in cli("predict", joint, "--audio", rows, status=2).err
    assert "predict --audio" in cli("predict", joint, "--input", clips / "700.wav", status=2).err
    assert "with --audio" in cli("predict", joint, clips / "700.wav").err
    assert "sound is not taken here" in cli("train", rows, "-o", clips / "model", status=2).err

"""The recogniser, on a tiny Whisper, and its prompt."""

import json
import shutil
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import tiny
import tones
from conftest import needs_espeak
from keywords import INTENTS, VALUES, keyword_model

from dataset_scripts.clips import read_clip
from embrace_bert import UserError, load
from embrace_bert.hearing import converting, prompts
from embrace_bert.hearing.recogniser import Recogniser
from embrace_bert.training.phrases import words_of
from perturbation_aug.speech.engines import espeak

SPOKEN = INTENTS | {"on": replace(INTENTS["on"], openings={"turn on the": "device"}, links={"room": "in the"})}


@pytest.fixture(scope="module")
def whisper(tmp_path_factory):
    return tiny.save_whisper(tmp_path_factory.mktemp("whisper"), positions=448)


@pytest.fixture(scope="module")
def speech():
    return espeak("Please turn on the lamp in the kitchen.", "en-us", Random(0))


def prompt(values=VALUES, count=lambda text: len(text.split()), **row):
    return keyword_model(SPOKEN, values).prompt({"text": "", **row}, count).text


def test_the_prompt_has_every_word_of_the_current_lists_in_the_rows_phrases():
    assert prompt({"device": ["lamp"], "room": ["attic"]}) == "Turn on the lamp in the attic."
    names = [name for entry in VALUES["device"].values() for name in entry]
    assert set(words_of(" ".join([*names, *VALUES["room"]]))) <= set(words_of(prompt()))
    changed = keyword_model(SPOKEN).adjusted({"device": ["kettle"]}).prompt({"text": ""}, len).text
    assert "kettle" in changed and "lamp" not in changed


def test_a_list_is_in_the_prompt_whole_or_not_at_all_and_what_is_asked_goes_first():
    values = {"device": [f"d{number}" for number in range(60)], "room": [f"r{number}" for number in range(61)]}
    count = lambda text: len(text.split())  # noqa: E731

    def named(**row):
        words = words_of(prompt(values, count, **row))
        return [sum(name in words for name in names) for names in values.values()]

    assert named() == [60, 0]
    assert named(context={"asked": "room"}) == [0, 61]


def test_of_a_long_list_the_rare_words_may_fit():
    values = {"device": [*(f"plain{number} lamp" for number in range(200)), "Anglepoise lamp"]}
    assert prompt(values, lambda text: len(text.split()) + text.lower().count("poise")) == "Turn on the Anglepoise."


def test_the_options_of_a_question_come_last_however_long_their_list():
    values = {"device": ["left blind", "right blind", *(f"d{number}" for number in range(prompts.FOR_NAMES))]}
    context = keyword_model(SPOKEN, values).predict("turn on the blind")["context"]
    assert "blind" not in prompt(values)
    assert set(prompt(values, context=context).removesuffix(".").split(". ")[-2:]) == {"left blind", "right blind"}


def test_a_list_that_is_too_long_gets_a_second_hearing_with_its_nearest_names(monkeypatch):
    recogniser = tones.install(monkeypatch.setattr)
    long = {"device": ["lamp", "gismo", "toaster", *(f"d{number}" for number in range(prompts.FOR_NAMES))]}
    monkeypatch.setattr(recogniser, "count", lambda text: 2 * len(text.split()))  # so that every word is rare
    assert keyword_model(SPOKEN, long).predict(tones.tone(400))["nbest"] == tones.HEARD[400][:1]
    first, second = recogniser.prompts
    assert "gismo" not in first and second.endswith("Turn on the gismo.") and "toaster" not in second
    keyword_model(SPOKEN).predict(tones.tone(400))
    keyword_model(SPOKEN, long).predict([tones.tone(300), tones.tone(700)])
    assert len(recogniser.prompts) == 5


def test_no_name_becomes_a_special_token():
    assert prompt({"device": ["lamp", "<|endoftext|>"]}) == "Turn on the lamp."


def test_a_checkpoint_has_openings_and_quotes_no_row(joint):
    intents = json.loads((joint / "commands.json").read_text())["intents"].values()
    phrases = {tuple(words_of(each)) for facts in intents for each in (*facts["openings"], *facts["links"].values())}
    assert phrases and phrases.isdisjoint(tuple(words_of(text)) for text in tiny.TEXTS)


def test_a_checkpoint_is_converted_once_and_again_when_it_changes(whisper, tmp_path, monkeypatch):
    source = shutil.copytree(whisper, tmp_path / "own")
    first = converting.converted(source)
    with monkeypatch.context() as patch:
        patch.delattr(converting, "_convert")
        assert converting.converted(source) == converting.converted(first) == first
    (source / "config.json").write_text((source / "config.json").read_text() + "\n")
    assert converting.converted(source) != first


def test_a_recogniser_that_will_not_do_is_named(whisper, encoder):
    for name, language, words in (
        (encoder, "en", "not a Whisper model"),
        ("whisper-huge", "en", "there is no recogniser"),
        (whisper, "de", 'does not know the model\'s language, "de"'),
    ):
        with pytest.raises(UserError, match=words):
            Recogniser(name, language)


def test_a_hum_that_might_be_a_voice_is_none(whisper):
    recogniser = Recogniser(whisper, "en")
    for pitch in range(60, 260, 10):
        hum = sum(tones.tone(overtone * pitch, seconds=3) / overtone for overtone in range(1, 9))
        assert recogniser.speech_in(read_clip(hum)) is None, pitch


@needs_espeak
def test_only_a_voice_is_transcribed(whisper, joint, speech):
    model, rng = load(joint, recogniser=whisper), np.random.default_rng(0)
    hum = 0.3 * np.sin(np.arange(48_000) / 40)
    for found in model.predict([np.zeros(48_000), rng.normal(0, 0.1, 48_000), hum, np.zeros(3)]):
        assert (found["text"], found["commands"], found["why"]["check"]) == ("", [], "silence")
    for found in model.predict([speech, speech * 0.002, speech * 0.1 + 0.3]):
        assert found["nbest"] == [""]  # a voice was found, and random weights then never stop


@needs_espeak
@pytest.mark.parametrize(
    ("first", "windows"), [("Turn on the lamp.", 1), ("Turn on the lamp. Turn on the", 2), ("Off. Off.", 2)]
)
def test_only_the_voice_is_encoded_unless_whisper_repeats_itself(first, windows, whisper, speech, monkeypatch):
    recogniser, seconds, answers = Recogniser(whisper, "en"), [], iter([[first], ["Turn on the lamp."]])

    def decoded(encoded, prompt, most):
        seconds.append(encoded.shape[1] / 50)
        return next(answers)

    monkeypatch.setattr(recogniser, "_decoded", decoded)
    assert recogniser.hypotheses(recogniser.speech_in(read_clip(np.pad(speech, 160_000))), "") == ["Turn on the lamp."]
    assert len(seconds) == windows and 6 < seconds[0] < 11 and seconds[1:] in ([], [30])

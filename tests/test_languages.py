"""One contract for every language's folder, and what happens for a language that has none."""

import json
import sys
from datetime import date
from random import Random

import pytest
from conftest import write_jsonl

from embrace_bert import UserError, augment, load, train
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_core.alignment import word_error_rate
from embrace_core.catalogue import Catalogue
from embrace_core.languages import CODES, detect_language, get_language
from embrace_core.languages.en import lexicon
from embrace_core.languages.words import Words
from embrace_core.typed import read_typed
from embrace_core.utterance import Utterance
from perturbation_aug.noise.modern import Modern

TODAY = date(2026, 12, 26)
# Two requests, an hour and a half, and a name with a way to mishear it.
SAMPLES = {
    "en": (
        "turn on the light in the kitchen",
        "what is the weather for my trip",
        "an hour and a half",
        "Philip",
        "fill up",
    ),
    "de": ("schalte das licht in der küche an", "wie ist das wetter heute", "anderthalb Stunden", "Meier", "Mayer"),
    "fr": (
        "allume la lumière dans la cuisine",
        "quel est le temps pour demain",
        "une heure et demie",
        "Renaud",
        "reno",
    ),
    "es": ("enciende la luz de la cocina", "qué tiempo hace hoy por favor", "una hora y media", "Valeria", "baleria"),
    "it": ("accendi la luce della cucina", "che tempo fa oggi per favore", "un'ora e mezza", "Chiara", "kiara"),
    "nl": ("doe het licht in de keuken aan", "wat is het weer vandaag", "anderhalf uur", "Thijs", "teis"),
    "pt": ("acende a luz da cozinha", "como está o tempo hoje em casa", "uma hora e meia", "Thiago", "tiagu"),
}


@pytest.fixture(params=CODES)
def language(request):
    return get_language(request.param)


def test_its_file_is_whole_and_its_text_is_recognised(language):
    assert language.words.keys() == Words.__annotations__.keys()
    assert all(language.words[key] for key in ("fillers", "negations", "function_words", "silence", "piper_voices"))
    assert detect_language(SAMPLES[language.code][:2]) is language


def test_numbers_are_said_read_and_written(language):
    for number in (*range(120), 1984, 21_345, 2_000_000, -5):
        said = language.say(str(number))
        assert not any(map(str.isdigit, said)) and read_typed(said, "number", language, TODAY) == number
    said = language.say("45%").split()
    assert "45%" in {text for seed in range(20) for _, _, text in language.write_numbers(said, Random(seed))}
    assert read_typed(SAMPLES[language.code][2], "duration", language, TODAY) == 5400


def test_lists_resolve_by_its_sounds(language):
    *_, name, heard = SAMPLES[language.code]
    assert (
        Resolver.over(Catalogue.parse({"who": [name, "Tom", "Susanna"]}), language).resolve("who", heard, TODAY).value
        == name
    )


def test_mishearing_writes_its_own_words(language):
    text = SAMPLES[language.code][0]
    heard = {
        word for row in augment([text], "mishear", copies=60, language=language.code) for word in row["text"].split()
    }
    assert len(heard - set(text.split())) > 20 and heard <= {*language.common_words(16_000), *text.split()}


def test_a_missing_type_is_refused_when_the_values_load():
    with pytest.raises(UserError, match=r'"when" has the type time.*"sv"'):
        Resolver.over(Catalogue.parse({"when": "time"}), get_language("sv"))


@pytest.mark.parametrize(
    "text", ["Когда следующий поезд в 19:45?", "sätt på lampan i köket klockan 19:45 och släck sedan"]
)
def test_any_other_language_is_told_so_and_gets_no_english(text, cli, tmp_path):
    result = cli(
        "augment", write_jsonl(tmp_path / "in.jsonl", [{"text": text}]), "-o", tmp_path / "out.jsonl", "--copies", 30
    )
    texts = [json.loads(line)["text"] for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert "--language" in result.err and "lexicon" in result.err
    assert len(set(texts)) > 8 and all("19" in each and "nineteen" not in each for each in texts)


def test_a_script_without_spaces_trains_and_predicts(tmp_path):
    import tiny

    rooms, verbs = ["厨房", "卧室", "客厅"], {"on": "打开", "off": "关闭"}
    rows = [
        {"text": f"{verb}{room}的灯", "label": label, "slots": [{"name": "room", "value": room}]}
        for label, verb in verbs.items()
        for room in rooms
    ]
    encoder = tiny.save_encoder(tmp_path / "encoder", letters="".join(row["text"] for row in rows))
    train(
        rows, tmp_path / "model", encoder=encoder, language="zh", values={"room": rooms}, steps=80, learning_rate=4e-3
    )
    found = load(tmp_path / "model").predict("关闭卧室的灯")
    assert (found["label"], [slot["resolved"] for slot in found["slots"]]) == ("off", ["卧室"])
    assert json.loads((tmp_path / "model" / "commands.json").read_text())["language"] == "zh"


def test_modern_noise_writes_and_spares_common_words():
    clean = Utterance("please get me a twelve ounce macchiato at seven thirty")
    texts = [Modern(0.2)(clean, Random(seed)).text for seed in range(300)]
    assert sum(text[0].isupper() and text[-1] in ".?!" for text in texts) > 180
    assert all(any(sign in text for text in texts) for sign in ("12-ounce", "7.30", "7:30", ",", "Thank you."))
    assert sum(" me " in text for text in texts) > 1.5 * sum("macchiato" in text for text in texts)
    assert 0.1 < word_error_rate((clean.text, text) for text in texts) < 0.35


def test_the_word_error_rate_treats_both_sides_alike():
    assert word_error_rate([("7:45", "quarter to eight")]) == word_error_rate([("quarter to eight", "7:45")]) == 0


@pytest.mark.parametrize(
    ("word", "phones"),
    [("cat", ["K AE T"]), ("read", ["R EH D", "R IY D"]), ("cat's", ["K AE T S"]), ("catt x", []), ("", []), ("é", [])],
)
def test_the_english_dictionary_gives_a_whole_words_pronunciations(word, phones):
    assert lexicon.phones_of(word) == phones


def test_english_is_misheard_without_word_frequencies(monkeypatch):
    """As in the light install, on a Python that pocketsphinx has no wheels for."""
    assert lexicon.phones_of("dentist")  # reads the dictionary, while it is known where that is
    monkeypatch.setattr(lexicon, "HAS_SPHINX", False)
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    heard = {row["text"] for row in augment(["please call the dentist"], "modern", language="en", copies=20)}
    assert len(heard) > 3

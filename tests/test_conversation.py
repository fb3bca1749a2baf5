"""Questions, their answers and follow-ups, behind a model that goes by keywords."""

import json
from dataclasses import replace

import pytest
from conftest import ROOT, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from keywords import INTENTS, VALUES, keyword_model

from dataset_scripts.sources import Source
from embrace_bert import evaluate
from embrace_bert.training.plan import make_plan
from embrace_bert.training.recipe import Recipe
from embrace_bert.understanding.checks.negation import OTHER
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.prediction import described
from embrace_core.languages.conversation_words import conversation_words

NAMES = ["Karen Lewis", "Karen Patel", "Sharon Brown", "Ann Bell", "Abe Webb", "Geoff Hughes", "Nia Wood"]
PEOPLE = VALUES | {"device": NAMES}
CODES = VALUES | {"device": ["W2 0AB", "W2 9XY", "KR4 7NN", "BE1 3JS"]}
TIE = "turn on the blind"


def talk(*texts, context=None, values=VALUES, intents=INTENTS, **knowledge):
    """The last prediction. The context goes through JSON, as it does in an application."""
    model, context = keyword_model(intents, values, **knowledge), context or {}
    for text in texts:
        answer = model.predict({"text": text, "context": context})
        context = json.loads(json.dumps(answer["context"]))
    return answer


def done(*texts, **settings):
    return "; ".join(map(described, talk(*texts, **settings)["commands"]))


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (TIE, {"slot": "device", "options": ["left blind", "right blind"], "text": "left blind or right blind?"}),
        ("timer", {"slot": "wait", "text": "For how long?"}),
        ("turn it off", {"slot": "device", "text": "Which device?"}),
        ("maybe turn on the lamp", {"text": "Did you mean on, lamp?"}),
        ("don't turn on the blind", None),
        ("turn on the blind tomorrow", None),
        ("lovely weather", None),
    ],
)
def test_it_asks_only_where_an_answer_could_complete_the_command(text, question):
    answer = talk(text)
    assert answer["commands"] == [] and answer.get("question") == question


def test_a_near_name_is_offered_and_taken_only_on_a_yes():
    model = keyword_model(values=VALUES | {"device": ["limb", "fan"]}, threshold=0.98)
    asked = model.predict("turn on the lamp")
    assert asked["question"] == {"text": "Did you mean limb?"}
    yes, no = (model.predict({"text": text, "context": asked["context"]}) for text in ("Yes, please.", "No."))
    assert list(map(described, yes["commands"])) == ["on device=limb"]
    assert no["commands"] == [] and no["question"]["slot"] == "device"


@pytest.mark.parametrize(
    ("turns", "commands"),
    [
        ((TIE, "the left one"), "on device=left"),
        ((TIE, "Right."), "on device=right"),
        ((TIE, "the second one"), "on device=right"),
        ((TIE, "the last"), "on device=right"),
        ((TIE, "left, no, right"), "on device=right"),
        ((TIE, "the fan"), "on device=fan"),
        ((TIE, "turn off the lamp"), "off device=lamp"),
        ((TIE, "lovely weather", "left"), "on device=left"),
        ((TIE, "just a second", "hang on", "left"), "on device=left"),
        ((TIE, "no, off", "the left one"), "off device=left"),
        ((TIE, "maybe the left one", "yes"), "on device=left"),
        (("turn on the lamp", "and the fan", "turn them off"), "off device=lamp; off device=fan"),
        (("turn on the lamp", "and the fan", "turn it off"), "off device=fan"),
        (("timer", "um, twelve minutes please"), "timer wait=720"),
        (("timer", "ten minutes, no, five minutes"), "timer wait=300"),
        (("turn it off", "the lamp"), "off device=lamp"),
        (("maybe turn on the lamp", "yes"), "on device=lamp"),
        (("turn on the lamp and turn off the blind", "left"), "on device=lamp; off device=left"),
        (("turn on the lamp", "turn it off"), "off device=lamp"),
        (("turn on the lamp", "thanks", "turn it off"), "off device=lamp"),
        (("turn on the lamp", "and the fan"), "on device=fan"),
        (("turn on the lamp", "what about the fan", "yes"), "on device=fan"),
        (("turn on the lamp and turn on the fan", "turn them off"), "off device=lamp; off device=fan"),
        (("turn on the lamp and turn on the fan", "turn it off", "the first"), "off device=lamp"),
        (("timer for ten minutes", "make it twelve minutes"), "timer wait=720"),
    ],
)
def test_a_later_turn_completes_the_command(turns, commands):
    assert done(*turns) == commands
    assert not done(turns[-1]) or turns[-1] == "turn off the lamp"


@pytest.mark.parametrize(
    "turns",
    [
        (TIE, "the third one"),
        (TIE, "not the left one"),
        (TIE, "the left one tomorrow"),
        (TIE, "yes"),
        (TIE, "never mind"),
        (TIE, "never mind", "the left one"),
        (TIE, "turn off the lamp", "the left one"),
        (TIE, "lovely weather", "lovely weather", "left"),
        (TIE, "just a second"),
        (TIE, "I'm left"),
        (TIE, "no, the left one is fine"),
        (TIE, "no, the other thing", "the left one"),
        ("timer", "bananas"),
        ("timer", "wait a minute"),
        ("maybe turn on the lamp", "okay, wait"),
        ("turn on the lamp", "my phone is ringing", "turn it off"),
        ("turn on the lamp", "now the fan is fine"),
        ("maybe turn on the lamp", "no"),
        ("maybe turn on the lamp", "lovely weather", "yes"),
        ("turn on the lamp", "thanks"),
        ("turn on the lamp", "I like it"),
        ("turn on the lamp", "yes"),
        ("turn on the lamp", "don't turn it off"),
        ("turn on the lamp", "what about the fan"),
        ("turn on the lamp", "turn on the gizmo", "turn it off"),
        ("turn on the lamp and turn on the fan", "turn it off"),
        ("timer for ten minutes", "turn it off"),
    ],
)
def test_what_does_not_answer_does_nothing(turns):
    assert done(*turns) == ""


def test_what_may_be_a_wordy_answer_does_not_change_the_intent_unasked():
    intents = INTENTS | {"on": replace(INTENTS["on"], deciding_words=[])}
    turns = ("turn it off", "turn to the lamp then")  # which the model takes for "on"
    assert talk(*turns, intents=intents)["question"] == {"text": "Did you mean on, lamp?"}
    assert done(*turns, "yes", intents=intents) == "on device=lamp"


def test_a_pronoun_takes_only_a_kind_that_the_intent_accepts():
    things = {"lamp": {"names": ["lamp"], "kind": "light"}, "fan": {"names": ["fan"], "kind": "fan"}}
    intents = INTENTS | {"off": replace(INTENTS["off"], kinds={"device": ["light"]})}
    settings = {"values": VALUES | {"device": things}, "intents": intents}
    assert done("turn on the lamp", "turn it off", **settings) == "off device=lamp"
    assert talk("turn on the fan", "turn it off", **settings)["question"]["slot"] == "device"


def test_an_option_is_chosen_by_its_attribute():
    lamps = {room: {"names": ["lamp"], "room": room} for room in ("kitchen", "attic")}
    asked = talk("turn on the lamp", values=VALUES | {"device": lamps})
    assert asked["question"]["options"] == ["lamp (attic)", "lamp (kitchen)"]
    assert done("turn on the lamp", "the attic one", values=VALUES | {"device": lamps}) == "on device=attic"


def test_options_that_were_not_read_out_have_no_second():
    values = VALUES | {"device": [f"{each} blind" for each in ("red", "green", "blue", "pink", "grey", "gold")]}
    again = talk(TIE, "the second one", values=values)
    assert again["commands"] == [] and again["question"]["text"] == "Which blind do you mean?"


@pytest.mark.parametrize(
    ("words", "values", "value"),
    [
        ("it's Sharon Brown", PEOPLE, "Sharon Brown"),
        ("G E O F F H U G H E S", PEOPLE, "Geoff Hughes"),
        ("a double n b e double l", PEOPLE, "Ann Bell"),
        ("november india alpha whiskey oscar oscar delta", PEOPLE, "Nia Wood"),
        ("a for apple b for boy e for egg w e b b", PEOPLE, "Abe Webb"),
        ("a bee e w e bee bee", PEOPLE, "Abe Webb"),
        ("Karen Patel p a t e l", PEOPLE, "Karen Patel"),
        ("whiskey to 0 a bee", CODES, "W2 0AB"),
        ("k r four seven double n", CODES, "KR4 7NN"),
        ("z a c k q u i x o t e", PEOPLE, None),
        ("Oliver Twist", PEOPLE, None),
        ("x y 5 5 q q", CODES, None),
    ],
)
def test_an_answer_may_be_spelt(words, values, value):
    found = done(words, context={"label": "on", "asked": "device"}, values=values)
    assert found == (f"on device={value}" if value else "")


def test_an_answer_is_read_over_all_the_hypotheses():
    row = {"text": "the hour", "context": {"label": "on", "asked": "device"}}
    model = keyword_model(values=PEOPLE)
    assert model.predict(row)["commands"] == []
    heard = model.predict(row | {"nbest": ["the hour", "Nia Wood", "near wood"]})
    assert list(map(described, heard["commands"])) == ["on device=Nia Wood"]


def test_a_date_of_birth_needs_its_year():
    settings = {"values": VALUES | {"wait": "past_date"}, "slots_with_years": ["wait"]}
    assert talk("timer", "the ninth of May", **settings)["question"]["text"] == "What is the date, with its year?"
    for answer in ("ninth of May 78", "nineteen seventy eight"):
        assert done("timer", "the ninth of May", answer, **settings) == "timer wait=1978-05-09"


def test_an_intent_for_answers_passes_its_slots_on_unless_they_are_ruled_out():
    answers = IntentFacts({"wait": 1}, answered_slots=["wait"], negations=[OTHER])
    settings = {"intents": INTENTS | {"play": answers}, "context": {"label": "timer", "asked": "wait"}}
    assert done("ten minutes play", **settings) == "timer wait=600"
    assert talk("ten minutes is not play", **settings)["why"]["message"] == '"not" may rule it out.'


def test_a_mistyped_label_is_no_command(caplog):
    assert done("ten minutes", context={"label": "tmer", "asked": ["wait", "wiat"]}) == "timer wait=600"
    assert '"tmer"' in caplog.text and '"wiat"' in caplog.text


def test_the_application_has_the_last_word_and_keeps_its_own_keys():
    context = talk(TIE, context={"near": {"room": "attic"}, "caller": 7})["context"]
    assert (context["near"], context["caller"]) == ({"room": "attic"}, 7)
    assert (context["label"], context["asked"]) == ("on", "device")
    assert done("ten minutes", context=context | {"label": "timer", "asked": "wait"}) == "timer wait=600"


def test_a_users_own_columns_of_those_names_pass_through():
    own = {"question": "Q17", "context": "in the car"}
    assert keyword_model().predict({"text": TIE, **own}).items() >= own.items()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["on", "device", "left", ""]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["text", "slot"]), inner),
    max_leaves=8,
)


@given(
    st.integers(0, 10), st.integers(0, 3), JSON, st.sampled_from(["left", "yes", "no", "turn it off", "and the fan"])
)
def test_a_damaged_context_never_raises(field, part, damage, text):
    waiting, last = (talk(each)["context"] for each in (TIE, "turn on the lamp"))
    waiting["embrace_bert"]["waiting"][field] = last["embrace_bert"]["last"][0][part] = damage
    for context in (waiting, last, {"embrace_bert": damage, "asked": damage, "label": damage}):
        assert json.dumps(talk(text, context=context))


def turn(text, *commands):
    made = [{"label": label, "slots": [{"name": "device", "resolved": thing}]} for label, thing in commands]
    return {"text": text, "commands": made}


CONVERSATIONS = [
    {"turns": [turn(TIE), turn("the first one", ("on", "left")), turn("turn it off", ("off", "left"))]},
    {"turns": [turn("turn on the fan", ("on", "fan")), turn("turn it off", ("off", "fan"))]},
    {"turns": [turn("turn it off"), turn("the lamp", ("off", "fan"))]},
]


def test_evaluate_gives_each_turn_the_models_own_context(tmp_path):
    data, mistakes = write_jsonl(tmp_path / "calls.jsonl", CONVERSATIONS), tmp_path / "mistakes.jsonl"
    report = evaluate(keyword_model(), data, noise=["none"], mistakes=mistakes)
    assert report["conditions"]["as_given"]["rows"] == 7
    (failed,) = map(json.loads, mistakes.read_text().splitlines())
    assert failed["text"] == "the lamp" and described(failed["predicted_commands"][0]) == "off device=lamp"
    assert keyword_model().predict(failed)["commands"] == failed["predicted_commands"]


def test_training_leaves_later_turns_out(caplog):
    rows = [{"text": "play jazz", "label": "play"}, {"text": "stop it", "label": "stop"}]
    plan = make_plan(Source([*rows, {"turns": [rows[0], {"text": "the second", "label": "play"}]}]), Recipe())
    assert {row["text"] for row in plan.rows} == {"play jazz", "stop it"} and "later turns" in caplog.text


def test_the_lines_are_one_conversation(cli, monkeypatch):
    monkeypatch.setattr("embrace_bert.inference.loading.load", lambda *given, **settings: keyword_model())
    asked, answered = cli("predict", "m", TIE, "the second one", "--conversation").out.splitlines()
    assert asked.endswith("=> ask: left blind or right blind?") and "[right]" in answered
    assert "no action" in cli("predict", "m", TIE, "the second one").out.splitlines()[1]
    first = '{"label": "timer", "asked": "wait"}'
    shown = cli("predict", "m", "twelve minutes", "--conversation", "--context", first, "--explain").out
    assert 'read as wait "twelve minutes": 720' in shown
    assert '"asked"' in cli("predict", "m", "hi", "--context", '{"asked": 3}', status=2).err


def test_a_time_out_of_bounds_is_not_nearly_a_name():
    values = {"device": ["Karen Patel", "Sharon Brown", "Evan Pym"], "wait": "time 08:00..18:00"}
    intents = INTENTS | {"on": IntentFacts({"device": 1, "wait": 1})}
    settings = {"context": {"label": "on", "asked": ["device", "wait"]}, "values": values, "intents": intents}
    assert [done(text, **settings) for text in ("No, seven pm", "No, Evan Pim")] == ["", "on device=Evan Pym"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("embrace_core/languages/*/typed.toml")), ids=lambda p: p.parent.name)
def test_every_language_has_its_own_questions_and_answers(path):
    code = path.parent.name
    words, english = conversation_words(code), conversation_words("en")
    assert words.questions.keys() == english.questions.keys() and len(words.letters) == 26
    assert code == "en" or words.questions["did_you_mean"] != english.questions["did_you_mean"]
    model = keyword_model(language=code)
    context = model.predict("maybe on lamp")["context"]
    for answers, acts in ((words.yes, True), (words.no, False), (words.never_mind, False)):
        found = model.predict([{"text": text, "context": context} for text in answers])
        assert [each["text"] for each in found if bool(each["commands"]) != acts] == []

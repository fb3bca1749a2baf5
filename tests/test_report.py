import json
import re
import shutil

import pytest
import tiny
import transformers
from conftest import HOSTILE, write_jsonl
from keywords import keyword_model
from playwright.sync_api import sync_playwright

from embrace_bert import UserError, evaluate, load
from embrace_bert.demo import SAMPLE
from embrace_bert.evaluation.verdict import points
from embrace_bert.inference.predictor import Predictor

HEARD = [
    {"text": "whether today", "reference": "Weather today?", "label": "weather"},
    {"text": "the whether", "reference": "the weather", "label": "weather"},
    {"text": "weather now", "reference": "weather now", "label": "weather"},
    {"text": "play jess", "reference": "play jazz", "label": "music"},
]


def keyword(text):
    return "weather" if "weather" in text.lower() else "music"


def by_sound(text):
    return {"intent": {"name": "weather" if "ther" in text else "music", "confidence": 0.9}, "entities": []}


def test_a_worked_example():
    report = evaluate(by_sound, HEARD, baseline=keyword, noise=[])
    given = report["conditions"]["as_given"]
    assert list(report["conditions"]) == ["reference", "as_given"]
    assert (given["noise"], given["word_error_rate"], given["accuracy"], given["baseline"]["accuracy"]) == (
        "real",
        3 / 8,
        1,
        0.5,
    )
    assert (given["baseline"]["difference"]["accuracy"], given["baseline"]["recovery_rate"]["accuracy"]) == (0.5, 1)
    assert report["conditions"]["reference"]["baseline"]["recovery_rate"]["accuracy"] is None
    assert given["baseline"]["actions"] == {"right_actions": 0.5, "wrong_actions": 0.5, "declines": 0}
    found = evaluate(keyword, HEARD, noise=[])["conditions"]["as_given"]["explanation"]
    assert found["mishearings"] == [{"said": "weather", "heard": "whether", "flips": 2, "count": 2}]
    assert found["confusions"] == [{"label": "weather", "predicted": "music", "count": 2}]
    assert found["intents"] == [{"name": "weather", "count": 3, "clean": 1, "score": 1 / 3}]


def test_the_table_the_json_and_the_page_agree_with_a_count_over_predict(cli, joint, tmp_path):
    data = SAMPLE / "test.jsonl"
    rows = [json.loads(line) for line in data.read_text().splitlines()]
    predictions = [json.loads(line) for line in cli("predict", joint, "--input", data, "--json").out.splitlines()]
    accuracy = sum(row["label"] == found["label"] for row, found in zip(rows, predictions, strict=True)) / len(rows)
    gold, found = (
        {(at, slot["name"], slot["start"], slot["end"]) for at, row in enumerate(side) for slot in row["slots"]}
        for side in (rows, predictions)
    )
    slot_f1 = 2 * len(gold & found) / (len(gold) + len(found))
    arguments = (
        "evaluate",
        joint,
        data,
        "--noise",
        "typing",
        "--baseline",
        "linear",
        "--train",
        SAMPLE / "train.jsonl",
    )
    conditions = json.loads(cli(*arguments, "--json", "--html", tmp_path / "r.html").out)["conditions"]
    assert (conditions["as_given"]["accuracy"], conditions["as_given"]["slot_f1"]) == pytest.approx((accuracy, slot_f1))
    assert [(result["noise"], result["seen_in_training"]) for result in conditions.values()] == [
        ("none", False),
        ("real", False),
        ("simulated", True),
    ]
    assert "actions" not in conditions["as_given"]["baseline"], "a command means less to one that finds no slots"
    figures = f"{100 * accuracy:.1f}.*{100 * slot_f1:.1f}"
    assert re.search(f"as_given.*{figures}", cli(*arguments).out)
    assert re.search(figures, re.search(r"<th>as_given.*?</tr>", (tmp_path / "r.html").read_text(), re.S)[0], re.S)


def test_unknown_labels_are_errors_and_are_named(cli, joint, tmp_path):
    result = cli(
        "evaluate",
        joint,
        write_jsonl(tmp_path / "a.jsonl", [tiny.ROWS[0], {"text": "hi", "label": "greet"}]),
        "--json",
        "--noise",
        "none",
    )
    report = json.loads(result.out)
    assert report["unknown_labels"] == {"greet": 1} and "greet" in result.err
    assert report["conditions"]["as_given"]["accuracy"] == 0.5


def test_the_gate_further_transcripts_and_a_function_by_name(cli, tmp_path):
    clean = write_jsonl(tmp_path / "clean.jsonl", [{"text": row["reference"], "label": row["label"]} for row in HEARD])
    arguments = (
        "evaluate",
        "test_report:keyword",
        clean,
        "--transcripts",
        write_jsonl(tmp_path / "calls.jsonl", HEARD),
        "--fail-under",
    )
    assert "voice-70" in cli(*arguments, "1").out
    assert "calls.accuracy is 0.5" in cli(*arguments, "calls.accuracy=0.6", status=1).err
    assert "fraction" in cli(*arguments, "90", status=2).err


def test_the_verdict_and_the_table_lead_with_what_the_application_gets(cli, tmp_path):
    on = [{"label": "on", "slots": [{"name": "device", "resolved": "lamp"}]}]
    rows = [
        {"text": f"turn on the {thing}", "commands": on} for thing in ("lamp", "lamp", "lamp", "gizmo", "gizmo", "fan")
    ]
    rows += [{"text": text, "commands": []} for text in ("turn off the fan", "hello")]
    report = evaluate(keyword_model(), rows, noise=["none"], html=tmp_path / "r.html")
    assert report["verdict"].startswith(
        "On the data as given, it gets 3 of 6 requests right, declines 2 and gets 1 wrong. "
        "It acts on 1 of 2 rows that ask for nothing. Over all 8 rows"
    )
    page = (tmp_path / "r.html").read_text()
    assert '"wrong_actions"><span>25.0' in page and "out of 6 requests, and wrong is out of 8 rows" in page


def test_the_verdict_compares_transcripts_with_their_own_references():
    report = evaluate(keyword, [{"text": "weather", "label": "music"}], transcripts=[HEARD], noise=[])
    assert "accuracy is 50.0%, against 100.0% on clean text" in report["verdict"]


def test_logs_with_gaps_and_columns_named_like_ours():
    rows = [row | {"source": "app", "noise": "street"} for row in [*HEARD, {"text": "play", "label": "music"}]]
    scores = [{"label": "music", "score": 0.1}, {"label": "weather", "score": 0.9}]
    given = evaluate(lambda text: scores, rows, noise=[])["conditions"]["as_given"]
    assert (given["noise"], given["word_error_rate"], given["accuracy"]) == ("real", None, 0.6)


def test_a_failing_function_is_reported_with_its_text():
    with pytest.raises(UserError, match=r"Weather today.*ZeroDivisionError"):
        evaluate(lambda text: 1 / 0, HEARD)


@pytest.mark.parametrize(
    ("task", "labels"), [("text-classification", ["a", "b", "c"]), ("token-classification", ["O", "B-a", "I-a"])]
)
def test_stock_classifiers_answer_as_their_pipeline_does(task, labels, encoder, tmp_path):
    auto = (
        transformers.AutoModelForSequenceClassification
        if "text" in task
        else transformers.AutoModelForTokenClassification
    )
    transformers.set_seed(0)
    auto.from_pretrained(encoder, id2label=dict(enumerate(labels))).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(tmp_path)
    pipeline = transformers.pipeline(
        task, str(tmp_path), **({} if "text" in task else {"aggregation_strategy": "first"})
    )
    assert (
        evaluate(pipeline, load(tmp_path).predict(tiny.TEXTS[:20]), noise=[])["conditions"]["as_given"][
            "utterance_accuracy"
        ]
        == 1
    )


def test_the_page_stays_small_for_many_rows(tmp_path):
    rows = [{"text": f"{number} " + "weather " * 8, "label": str(number % 150)} for number in range(20_000)]
    evaluate(keyword, rows, noise=[], html=tmp_path / "r.html")
    conditions = 12  # as many as the default has; each adds a section of the same size
    assert (tmp_path / "r.html").stat().st_size * conditions < 5_000_000


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_page_in_a_browser(tmp_path):
    data = write_jsonl(
        tmp_path / "<b>{{ 7*7 }}.jsonl", [*HEARD, {"text": HOSTILE, "reference": "weather", "label": HOSTILE}]
    )
    evaluate(keyword, data, baseline=by_sound, html=tmp_path / "r.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, problems, requests = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme="dark"), [], []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "r.html").as_uri())
        shown = page.locator(".failure:visible")
        assert "<b>{{ 7*7 }}.jsonl" in page.inner_text("h1") and "real transcripts" in page.inner_text("#verdict")
        assert shown.count() == 3 and page.locator("#plot").is_visible()
        page.fill("#search", "ONERROR")
        assert shown.count() == 1 and HOSTILE in shown.inner_text() and page.locator("img").count() == 0
        page.fill("#search", "whether")
        assert shown.count() == 2 and shown.first.locator("mark").last.inner_text() == "whether"
        page.select_option("#condition", label="reference")
        assert shown.count() == 0 and page.locator(".no-match:visible").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.goto("about:blank")
        page.go_back()
        page.wait_for_timeout(300)
        assert page.locator("section:visible").get_attribute("data-condition") == page.input_value("#condition")
        browser.close()
    assert problems == [] and set(requests) == {(tmp_path / "r.html").as_uri()}


def test_column_flags_may_be_meant_for_the_training_file_alone(cli, joint, tmp_path):
    renamed = write_jsonl(tmp_path / "a.jsonl", [{"said": row["text"], "label": row["label"]} for row in tiny.ROWS])
    plain = write_jsonl(tmp_path / "b.jsonl", tiny.ROWS)
    command = ("evaluate", joint, plain, "--noise", "none", "--text-column", "said")
    assert "Against baseline" in cli(*command, "--baseline", "linear", "--train", renamed).out
    assert 'no column "said"' in cli(*command, status=2).err


def test_a_difference_that_rounds_to_nothing_has_no_minus_sign():
    assert [points(value) for value in (-1e-17, -0.0004, -0.004)] == ["+0.0", "+0.0", "-0.4"]


def test_control_characters_do_not_reach_the_page(tmp_path):
    evaluate(keyword, [*HEARD, {"text": "a\x1b[2J\x07", "label": "b\x00\x9b"}], noise=[], html=tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "\\x1b[2J" in page and not set(page) & set("\x00\x07\x1b\x9b")


@pytest.mark.parametrize(("is_callable", "times"), [(True, 1), (False, 2)])
def test_only_a_callables_answers_outlast_their_noise(is_callable, times):
    asked = []

    def counting(text):
        asked.append(text)
        return keyword(text)

    class Model(Predictor):
        def answer(self, rows):
            return [{"text": row["text"], "label": counting(row["text"])} for row in rows]

    rows = [{"text": "Weather at 5?", "label": "weather"}, {"text": "play jazz", "label": "music"}]
    evaluate(counting if is_callable else Model(), rows, noise=["spoken", "spoken"])
    assert asked == ["Weather at 5?", "play jazz", *["weather at five"] * times]

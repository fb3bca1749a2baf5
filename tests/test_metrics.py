import evaluate
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score
from sklearn import metrics as oracle

from embrace_bert import metric_path
from embrace_bert.evaluation.explaining import slot_errors
from embrace_bert.metrics.scoring import Tally, calibration_error, interval, score
from embrace_core.bio import from_tags

TAGS = st.sampled_from(["O", "B-a", "I-a", "B-b", "I-b"])


def tagged(tags):
    return from_tags(["x"] * len(tags), tags).into({"slots": []})


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=6), min_size=1, max_size=5))
def test_slot_f1_agrees_with_seqeval(rows):
    gold, found = ([[pair[side] for pair in row] for row in rows] for side in (0, 1))
    assert score(list(map(tagged, gold)), list(map(tagged, found))).get("slot_f1", 0) == pytest.approx(
        f1_score(gold, found, zero_division=0)
    )


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("bcd")), min_size=1))
def test_intent_scores_agree_with_scikit_learn(pairs):
    gold, found = zip(*pairs, strict=True)
    scores = score([{"label": label} for label in gold], [{"label": label} for label in found])
    assert (scores["accuracy"], scores["macro_f1"]) == pytest.approx(
        (oracle.accuracy_score(gold, found), oracle.f1_score(gold, found, average="macro"))
    )


def test_the_interval_is_about_the_binomial_one():
    samples = Tally.of([{"label": "a"}] * 400, [{"label": label} for label in "ab" * 200]).resampled()
    assert interval(samples["accuracy"]) == pytest.approx([0.451, 0.549], abs=0.007)


def test_the_macro_f1_interval_holds_the_score_with_rare_labels():
    tally = Tally.of(
        [{"label": number // 2} for number in range(300)],
        [{"label": number // 2 + (number % 3 == 0)} for number in range(300)],
    )
    low, high = interval(tally.resampled()["macro_f1"])
    assert low + 0.02 < tally.metrics()["macro_f1"] < high - 0.02


def test_calibration_error():
    predictions = [
        {"label": label, "score": chance} for label, chance in (("a", 0.95), ("b", 0.95), ("a", 0.6), ("a", 0.6))
    ]
    assert calibration_error([{"label": "a"}] * 4, predictions) == pytest.approx((0.9 + 0.8) / 4)


def test_slot_errors_by_kind():
    gold, found = "B-a O B-a I-a O B-a O O B-b", "O O B-a O O B-b O B-a B-b"
    assert list(slot_errors(tagged(gold.split()), tagged(found.split()))) == [
        "missed",
        "wrong boundary",
        "wrong name",
        "invented",
    ]


@pytest.mark.parametrize(
    ("name", "inputs", "wanted"),
    [
        ("intent_scores", {"predictions": ["a", "a"], "references": ["a", "b"]}, {"accuracy": 0.5, "macro_f1": 1 / 3}),
        ("intent_scores", {"predictions": [0, 0], "references": [0, 1]}, {"accuracy": 0.5}),
        ("slot_f1", {"predictions": [["B-a", "O"]], "references": [["B-a", "B-b"]]}, {"slot_f1": 2 / 3}),
        (
            "utterance_accuracy",
            {
                "predictions": [{"label": "a", "tags": ["O"]}] * 2,
                "references": [{"label": "a", "tags": [tag]} for tag in ("O", "B-a")],
            },
            {"utterance_accuracy": 0.5},
        ),
        # PSSAT's own row of its Table 1
        (
            "recovery_rate",
            {"predictions": [84.6, 90.1, 84.0, 89.3], "references": [81.5, 87.5, 81.6, 85.3], "baseline_clean": 95.8},
            {"recovery_rate": 0.270},
        ),
        ("recovery_rate", {"predictions": [0.9], "references": [0.8], "baseline_clean": 0.8}, {"recovery_rate": None}),
    ],
)
def test_evaluate_modules_load_offline(name, inputs, wanted):
    result = evaluate.load(metric_path(name)).compute(**inputs)
    assert {key: result[key] for key in wanted} == pytest.approx(wanted, abs=1e-3)

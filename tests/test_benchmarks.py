"""The arithmetic behind the recorded comparisons."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.acting_peers import counted, threshold_for
from benchmarks.error_kinds import profile
from benchmarks.pairs import Scores, margin_of, share_of
from embrace_core.languages import ENGLISH


def test_where_only_seeds_differ_the_interval_is_students():
    gains = [1.0, 2.5, -0.5, 3.0, 1.5]
    low, high = stats.ttest_1samp(gains, 0).confidence_interval()
    assert margin_of(np.repeat(gains, 101).reshape(5, 101)) == pytest.approx((high - low) / 2)


@pytest.mark.parametrize("recordings", [1, 4])
def test_an_interval_is_paired_and_counts_a_sentence_once(recordings):
    rows = [{"text": "", "id": str(number)} for number in range(400) for _ in range(recordings)]
    worse, better = (100 * np.array(share_of(rows, [int(row["id"]) < right for row in rows])) for right in (200, 220))
    assert margin_of(np.array([better - worse])) == pytest.approx(196 * (0.05 * 0.95 / 400) ** 0.5, rel=0.2)
    assert Scores({"0": better, "1": worse}).gain_over(Scores({"0": worse})).startswith("+5.0 (+")


def test_each_kind_of_error_is_counted():
    heard = [
        "play jazz now",
        "play some jess now",
        "play some jazz right now",
        "place um jazz now",
        "play some jazz now",
    ]
    found = profile([("play some jazz now", each) for each in heard], ENGLISH)
    assert (found["word_errors"], found["spoilt_rows"]) == (5 / 20, 4 / 5)
    assert [found[kind] for kind in ("lost", "one", "added", "longer", "split", "merged")] == [0.25] * 4 + [0, 0]


def test_a_peer_declines_as_many_requests_by_the_confidence_that_serves_it_better():
    rows = [{"text": "", "commands": [{"label": label, "slots": []}]} for label in "aaab"]
    labels, ranked = np.array(list("aaaa")), np.array([[0.0, 0.4], [0.1, 0.6], [0.1, 0.7], [0.8, 0.9]])
    confidence, threshold = threshold_for(rows, labels, ranked, declines=0.25)
    assert confidence == "lead" and 0.1 < threshold < 0.4
    counts = counted([*rows, {"text": "", "commands": []}], np.array(list("aaaaa")), np.array([0, 1, 1, 1, 1]))
    assert counts == {"requests": {"declined": 1, "right": 2, "wrong": 1}, "others": {"wrong": 1}}

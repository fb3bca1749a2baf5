"""Where a model loses under one condition, and on which utterances."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np
from rapidfuzz.distance import Levenshtein

from embrace_bert.evaluation.results import (
    Annotation,
    Confusion,
    Explanation,
    Loss,
    Mishearing,
)
from embrace_bert.metrics.commands import commands_of
from embrace_bert.metrics.scoring import Tally, f1, spans
from embrace_bert.understanding.prediction import Prediction, why_of
from embrace_core.languages import Language
from embrace_core.rows import Row, placed
from embrace_core.utterance import Utterance

TOP = 10
MOST_FAILURES = 50
SLOT_ERRORS = ("missed", "invented", "wrong boundary", "wrong name")


def slot_errors(row: Row, prediction: Prediction) -> Iterator[str]:
    """A predicted slot answers for one gold slot that it overlaps, one of its own name if there is one."""
    gold, found = sorted(spans(row) - spans(prediction)), sorted(spans(prediction) - spans(row))
    for slot in gold:
        touching = [other for other in found if other.start < slot.end and slot.start < other.end]
        if not touching:
            yield "missed"
            continue
        other = min(touching, key=lambda other: other.name != slot.name)
        found.remove(other)
        yield "wrong boundary" if other.name == slot.name else "wrong name"
    yield from ("invented" for _ in found)


def changes(said: str, heard: str, language: Language) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The stretches of characters that differ, in each text.

    Case, punctuation and how a number is written do not count.
    """
    sides = [
        [(word, match.span()) for match in re.finditer(r"\S+", text) for word in language.say(match[0]).split()]
        for text in (said, heard)
    ]
    runs: list[list[int]] = []
    for block in Levenshtein.opcodes(*([word for word, _ in side] for side in sides)):
        if block.tag != "equal":
            if runs and runs[-1][1] == block.src_start and runs[-1][3] == block.dest_start:
                runs[-1][1], runs[-1][3] = block.src_end, block.dest_end
            else:
                runs.append([block.src_start, block.src_end, block.dest_start, block.dest_end])

    def span(words: list[tuple[str, tuple[int, int]]]) -> tuple[int, int]:
        return (words[0][1][0], words[-1][1][1]) if words else (0, 0)

    return [(span(sides[0][a:b]), span(sides[1][c:d])) for a, b, c, d in runs]


def _scores_by_name(rows: Sequence[Row], predictions: Sequence[Prediction]) -> tuple[dict[str, tuple[int, float]], ...]:
    """For each intent its rows and accuracy, and for each slot its number and F1."""
    intents: dict[str, list[bool]] = defaultdict(list)
    matched, gold, found = Counter[str](), Counter[str](), Counter[str]()
    for row, prediction in zip(rows, predictions, strict=True):
        if "label" in row and "label" in prediction:
            intents[row["label"]].append(row["label"] == prediction["label"])
        if placed(row) and "slots" in prediction:
            matched.update(slot.name for slot in spans(row) & spans(prediction))
            gold.update(slot.name for slot in spans(row))
            found.update(slot.name for slot in spans(prediction))
    return (
        {name: (len(right), sum(right) / len(right)) for name, right in intents.items()},
        {name: (count, f1(matched[name], count, found[name])) for name, count in gold.items()},
    )


def _losers(noisy: dict[str, tuple[int, float]], clean: dict[str, tuple[int, float]]) -> list[Loss]:
    """Ranked by the cases lost, so that one miss in a rare label does not lead. With no clean scores, by all errors."""
    lost = {name: count * (clean.get(name, (0, 1.0))[1] - score) for name, (count, score) in noisy.items()}
    return [
        {
            "name": name,
            "count": noisy[name][0],
            "clean": clean[name][1] if name in clean else None,
            "score": noisy[name][1],
        }
        for name in sorted(lost, key=lambda name: (-lost[name], name))[:TOP]
        if lost[name] > 1e-9
    ]


def _mishearings(
    meant: Sequence[Row], rows: Sequence[Row], flipped: np.ndarray, language: Language
) -> list[Mishearing]:
    """The changes of words that most often come with an answer that was right on the clean row and is wrong now."""
    occurrences: Counter[tuple[str, str]] = Counter()
    flips: Counter[tuple[str, str]] = Counter()
    for clean, row, flip in zip(meant, rows, flipped, strict=True):
        said, heard = clean["text"], row["text"]
        pairs = sorted({(_plain(said, left), _plain(heard, right)) for left, right in changes(said, heard, language)})
        occurrences.update(pairs)
        if flip:
            flips.update(pairs)
    worst = sorted(flips, key=lambda pair: (-flips[pair], occurrences[pair], len("".join(pair))))[:TOP]
    return [
        {"said": said, "heard": heard, "flips": flips[said, heard], "count": occurrences[said, heard]}
        for said, heard in worst
    ]


def _plain(text: str, stretch: tuple[int, int]) -> str:
    return text[slice(*stretch)].lower().strip(".,?!")


def _confusions(rows: Sequence[Row], predictions: Sequence[Prediction]) -> list[Confusion]:
    counts = Counter(
        (row["label"], found["label"])
        for row, found in zip(rows, predictions, strict=True)
        if "label" in row and "label" in found and found["label"] != row["label"]
    )
    return [{"label": label, "predicted": other, "count": count} for (label, other), count in counts.most_common(TOP)]


def _scattered(number: int) -> int:
    """A fixed shuffle (Knuth's multiplicative hash), so that the failures shown come from all over the file."""
    return number * 2654435761 % 2**32


def explain(
    rows: Sequence[Row],
    predictions: Sequence[Prediction],
    clean: tuple[Sequence[Row], Sequence[Prediction]] | None,
    language: Language,
) -> Explanation:
    """`clean` holds the rows as they were meant and the predictions for those, where the rows are noisy."""
    tally = Tally.of(rows, predictions)
    wrong = tally.faulty
    flipped = wrong & (~Tally.of(*clean).faulty if clean else False)
    kinds = Counter(
        kind
        for row, found in zip(rows, predictions, strict=True)
        if placed(row) and "slots" in found
        for kind in slot_errors(row, found)
    )
    intents, slots = _scores_by_name(rows, predictions)
    clean_intents, clean_slots = _scores_by_name(*clean) if clean else ({}, {})
    shown = sorted(wrong.nonzero()[0].tolist(), key=lambda at: (not flipped[at], _scattered(at)))[:MOST_FAILURES]
    by_commands = tally.with_commands | ~tally.failed  # then only the commands show what went wrong
    return {
        "intents": _losers(intents, clean_intents),
        "slots": _losers(slots, clean_slots),
        "confusions": _confusions(rows, predictions),
        "mishearings": _mishearings(clean[0], rows, flipped, language) if clean else [],
        "slot_errors": {kind: kinds[kind] for kind in SLOT_ERRORS} if tally.slot_counts.any() else {},
        "failed": int(wrong.sum()),
        "failures": [
            {
                "row": at + 1,
                "clean": _annotation(clean[0][at]) if clean else None,
                "given": _annotation(rows[at], by_commands[at]),
                "predicted": _annotation(predictions[at], by_commands[at]),
                "right_when_clean": bool(flipped[at]),
            }
            for at in shown
        ],
    }


def _annotation(row: Row | Prediction, with_commands: bool = False) -> Annotation:
    slots = tuple(sorted(spans(row), key=lambda slot: slot.start))
    shown: Annotation = {"text": row["text"], "label": row.get("label"), "slots": Utterance(row["text"], slots).spans}
    if with_commands:
        shown["commands"], shown["declined"] = commands_of(row) or [], cast(Prediction, row).get("declined")
        shown["why"] = why_of(row)
    return shown

"""Where a model loses under one condition, and on which utterances."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein

from embrace_bert.evaluation.metrics import Tally, f1, spans
from perturbation_aug.spoken import say
from perturbation_aug.utterance import Row, Slot

TOP = 10
MOST_FAILURES = 50
SLOT_ERRORS = ("missed", "invented", "wrong boundary", "wrong name")


def slot_errors(row: Row, prediction: Row) -> Iterator[str]:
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


def changes(said: str, heard: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The stretches of characters that differ, in each text.

    Case, punctuation and how a number is written do not count.
    """
    sides = [
        [(word, match.span()) for match in re.finditer(r"\S+", text) for word in say(match[0]).split()]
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


def _scores_by_name(rows: Sequence[Row], predictions: Sequence[Row]) -> tuple[dict[str, tuple[int, float]], ...]:
    """For each intent its rows and accuracy, and for each slot its number and F1."""
    intents, slots = defaultdict(list), defaultdict(Counter)  # type: ignore[var-annotated]
    for row, prediction in zip(rows, predictions, strict=True):
        if "label" in row and "label" in prediction:
            intents[row["label"]].append(row["label"] == prediction["label"])
        if row.get("slots") is not None and "slots" in prediction:
            gold, found = spans(row), spans(prediction)
            for part, members in enumerate((gold & found, gold, found)):
                for slot in members:
                    slots[slot.name][part] += 1
    return (
        {name: (len(right), sum(right) / len(right)) for name, right in intents.items()},
        {name: (counts[1], f1(counts[0], counts[1], counts[2])) for name, counts in slots.items() if counts[1]},
    )


def _losers(noisy: dict[str, tuple[int, float]], clean: dict[str, tuple[int, float]]) -> list[dict[str, Any]]:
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


def explain(
    rows: Sequence[Row], predictions: Sequence[Row], clean: tuple[Sequence[Row], Sequence[Row]] | None
) -> dict[str, Any]:
    """`clean` holds the rows as they were meant and the predictions for those, where the rows are noisy."""
    tally = Tally.of(rows, predictions)
    wrong = tally.scored & ~tally.right
    flipped = wrong & (Tally.of(*clean).right if clean else False)
    occurrences: Counter[tuple[str, str]] = Counter()
    flips: Counter[tuple[str, str]] = Counter()
    for at, meant in enumerate(clean[0] if clean else ()):
        said, heard = meant["text"], rows[at]["text"]
        pairs = sorted(
            {
                (said[slice(*left)].lower().strip(".,?!"), heard[slice(*right)].lower().strip(".,?!"))
                for left, right in changes(said, heard)
            }
        )
        occurrences.update(pairs)
        flips.update(pairs * bool(flipped[at]))
    pairs_of = list(zip(rows, predictions, strict=True))
    confusions = Counter(
        (row["label"], found["label"])
        for row, found in pairs_of
        if "label" in row and found.get("label", row["label"]) != row["label"]
    )
    kinds = Counter(
        kind
        for row, found in pairs_of
        if row.get("slots") is not None and "slots" in found
        for kind in slot_errors(row, found)
    )
    intents, slots = map(_losers, _scores_by_name(rows, predictions), _scores_by_name(*clean) if clean else ({}, {}))
    shown = sorted(wrong.nonzero()[0], key=lambda at: (not flipped[at], at * 2654435761 % 2**32))[
        :MOST_FAILURES
    ]  # spread over the file
    worst = sorted(flips, key=lambda pair: (-flips[pair], occurrences[pair], len("".join(pair))))[:TOP]
    return {
        "intents": intents,
        "slots": slots,
        "confusions": [
            {"label": label, "predicted": other, "count": count}
            for (label, other), count in confusions.most_common(TOP)
        ],
        "mishearings": [
            {"said": said, "heard": heard, "flips": flips[said, heard], "count": occurrences[said, heard]}
            for said, heard in worst
        ],
        "slot_errors": {kind: kinds[kind] for kind in SLOT_ERRORS} if tally.slot_counts.any() else {},
        "failed": int(wrong.sum()),
        "failures": [
            {
                "row": int(at) + 1,
                "clean": _annotation(clean[0][at]) if clean else None,
                "given": _annotation(rows[at]),
                "predicted": _annotation(predictions[at]),
                "right_when_clean": bool(flipped[at]),
            }
            for at in shown
        ],
    }


def _annotation(row: Row) -> Row:
    slots: list[Slot] = sorted(spans(row), key=lambda slot: slot.start)
    return {"text": row["text"], "label": row.get("label"), "slots": [slot._asdict() for slot in slots]}

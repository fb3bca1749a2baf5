"""Where the time for one utterance goes."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from embrace_bert import load
from embrace_bert.understanding import interpreter
from embrace_core.rows import Json, Row

WARM_UP_ROWS = 10
PARTS = ("Tokenising", "The model", "Decoding", "Candidates", "Checks and score", "The rest")


def milliseconds_in_parts(export: str, values: Json, rows: Sequence[Row]) -> dict[str, float]:
    """The mean for a row. None of the timed functions calls another."""
    seconds: Counter[str] = Counter()

    def timed(part: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = function(*arguments)
            seconds[part] += time.perf_counter() - start
            return result

        return call

    model = load(export, values=values)
    model.predict(rows[:WARM_UP_ROWS])
    rows = rows[WARM_UP_ROWS:]
    reader = model.reader
    places = [
        ("The model", reader, "backend"),
        ("Decoding", reader, "_reading"),
        ("Candidates", interpreter, "find_slots"),
        ("Checks and score", interpreter, "run_checks"),
        ("Checks and score", interpreter, "score_of"),
    ]
    with ExitStack() as stack:
        tokenizer = SimpleNamespace(encode=timed("Tokenising", reader._tokenizer.encode))
        stack.enter_context(patch.object(reader, "_tokenizer", tokenizer))
        for part, owner, name in places:
            stack.enter_context(patch.object(owner, name, timed(part, getattr(owner, name))))
        start = time.perf_counter()
        for row in rows:
            model.predict(row)
        seconds["The rest"] = time.perf_counter() - start - seconds.total()
    return {part: 1000 * seconds[part] / len(rows) for part in PARTS}

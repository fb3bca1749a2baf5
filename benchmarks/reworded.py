"""Validation rows for slots in unfamiliar wordings, which RADDLE has only as test sets.

A language model wrote and labelled the requests in `reworded.txt`. Each is filled with values four times.
"""

import re
from pathlib import Path
from random import Random

from perturbation_aug.rows import Row

STYLES = ("paraphrase", "verbose", "simplify")
_STATIONS = (
    "cambridge|cambridge|cambridge|ely|norwich|leicester|london kings cross|stevenage|peterborough|broxbourne|"
    "kings lynn|stansted airport|bishops stortford"
).split("|")
_TIMES = [f"{hour:02}:{minute:02}" for hour in range(8, 22) for minute in range(0, 60, 15)]
_VALUES = {
    "depart": _STATIONS,
    "dest": _STATIONS,
    "day": "monday tuesday wednesday thursday friday saturday sunday".split(),
    "people": list("2345678"),
    "leave": _TIMES,
    "arrive": _TIMES,
}


def _filled(template: str, rng: Random) -> Row:
    text, *parts = re.split(r"\{(\w+)\}", template)
    slots = []
    for name, after in zip(parts[::2], parts[1::2], strict=True):
        value = rng.choice(_VALUES[name])
        slots.append({"name": name, "start": len(text), "end": len(text) + len(value)})
        text += value + after
    return {"text": text, "slots": slots}


def reworded(style: str) -> list[Row]:
    section = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split(f"# {style}\n")[1].partition("#")[0]
    rng = Random(0)
    return [_filled(template, rng) for template in section.splitlines() for _ in range(4)]

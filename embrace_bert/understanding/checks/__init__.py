"""Step 4: the reasons not to act. Each is a file here, whose `check` is a pure function that knows no other check."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection


class Check(NamedTuple):
    """One that `overrules` goes before a low score, and declines an utterance however it may be cut.

    What one that `is_answerable` objects to, the answer to a question can mend.
    """

    name: str
    run: Callable[[Candidates], Objection | None]
    overrules: bool
    is_answerable: bool


def _named(name: str, overrules: bool = False, is_answerable: bool = False) -> Check:
    return Check(name, import_module(f"{__name__}.{name}").check, overrules, is_answerable)


# In order: the first objection counts.
CHECKS = (
    _named("silence", overrules=True),
    _named("too_long", overrules=True),
    _named("negation", overrules=True),
    _named("mood"),
    _named("slip"),
    _named("no_verb"),
    _named("tie", is_answerable=True),
    _named("ruled_out"),
    _named("unknown_value", is_answerable=True),
    _named("no_year", is_answerable=True),
    _named("missing_slot", is_answerable=True),
    _named("foreign_slot"),
    _named("repeated_slot"),
    _named("several"),
    _named("speaker"),
)


@dataclass(frozen=True)
class Checked:
    """`failed` is the first check that objected, with what it said."""

    candidates: Candidates
    failed: tuple[Check, Objection] | None


def run_checks(candidates: Candidates, checks: Sequence[Check]) -> Checked:
    for check in checks:
        if objection := check.run(candidates):
            return Checked(candidates, (check, objection))
    return Checked(candidates, None)

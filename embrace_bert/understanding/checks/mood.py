"""A question about a lamp is much like a request to switch it, and sentence vectors hardly tell them apart."""

from collections.abc import Sequence

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.wording import Wording
from embrace_core.languages import Language

_AS_WORDS = {"question": "a question", "past": "talk of the past", "undoing": "a request to undo something"}


def absent_moods(rows: Sequence[Wording], language: Language) -> list[str]:
    return [
        name for name, mood in language.words["moods"].items() if not any(row.find([mood["shown"]]) for row in rows)
    ]


def check(request: Candidates) -> Objection | None:
    absent = request.facts.absent_moods if request.facts else ()
    for name, mood in request.language.words["moods"].items():
        if name in absent and (place := request.wording.find([mood["said"]])):
            words, intent = quote(request.text, place), request.reading.label or "this model"
            return Objection(
                "out_of_scope", place, f"{words} makes it {_AS_WORDS[name]}, unlike any example of {intent}."
            )
    return None

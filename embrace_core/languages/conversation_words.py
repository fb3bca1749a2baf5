"""What a language's `conversation.toml` holds. Lists are written with "|" between their phrases."""

import tomllib
from functools import cache
from typing import NamedTuple

from embrace_core.languages.language import FOLDER


class ConversationWords(NamedTuple):
    # Whole answers.
    yes: list[str]
    no: list[str]
    never_mind: list[str]
    hold_on: list[str]
    last: list[str]  # of some options
    # What may stand before and after an answer, and before one that replaces what was said.
    before: list[str]
    after: list[str]
    correcting: list[str]
    sorry: list[str]
    hedging: list[str]  # those of the above with which a name may be no answer
    # Before a value that repeats the last command with it, one that may take another intent, and one that only may.
    continuing: list[str]
    changing: list[str]
    wondering: list[str]
    # Patterns for a pronoun that stands for one thing, and one that may stand for several; and some for training.
    it: list[str]
    them: list[str]
    pronouns: list[str]
    # The names of the letters from A to Z, and what may stand between spelt words.
    letters: list[str]
    gaps: list[str]
    # The wording of each kind of question, and of that for a slot of each type.
    questions: dict[str, str]


@cache
def conversation_words(code: str) -> ConversationWords:
    """A language with no folder knows no answers but values, and asks in English."""
    path = FOLDER / code / "conversation.toml"
    stored = tomllib.loads((path if path.is_file() else FOLDER / "en" / path.name).read_text("utf-8"))
    questions = stored.pop("questions")
    lists = {
        name: each if isinstance(each, list) else each.replace("\n", "").split("|") for name, each in stored.items()
    }
    known = {name: each if path.is_file() or name == "letters" else [] for name, each in lists.items()}
    return ConversationWords(**known, questions=questions)

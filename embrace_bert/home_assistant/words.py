"""What an agent needs of a language beside the templates. `languages/` has a file of this shape for each."""

import tomllib
from functools import cache
from pathlib import Path
from typing import TypedDict, cast

from embrace_core.errors import UserError, quoted

FOLDER = Path(__file__).with_name("languages")


class Invented(TypedDict):
    """A home to train in. Each text is a list with commas."""

    entities: dict[str, str]  # by domain
    areas: str  # serving knows them too, as words for rooms
    floors: str
    texts: dict[str, str]  # for each slot of free text


class AgentWords(TypedDict):
    types: dict[str, list[str]]  # what people call each of `actions.TYPES`
    clues: dict[str, list[str]]  # further words that show an entity's type in its name
    not_a_type: str  # a pattern for sentences in which such a word is the verb
    reach: dict[str, list[str]]  # "here" and "everywhere"
    stand_ins: list[str]  # the ways to say which thing is meant without its name
    opens_locks: bool  # whether "open" and "close" are said of locks
    percent: list[str]
    pronouns: list[str]  # none is an item for a list
    every: list[str]
    both: list[str]
    closing: list[str]  # after these, an amount may be how far to close
    relative: list[str]  # before a number, these make it a change
    later: list[str]  # as in "in ten minutes"
    in_area: str  # tells two things of one name apart
    refusals: dict[str, str]
    questions: dict[str, str]  # for each slot that may be asked for
    invented: Invented


def items(listed: str) -> list[str]:
    return [" ".join(each.split()) for each in listed.split(",")]


@cache
def words_of(code: str) -> AgentWords:
    known = sorted(path.stem for path in FOLDER.glob("*.toml"))
    if code not in known:
        raise UserError(f'there is no Home Assistant agent for the language "{code}".\n  Choose from {quoted(known)}.')
    return cast(AgentWords, tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8")))

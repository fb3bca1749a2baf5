"""What a model answers. Users see plain dicts."""

import json
from collections.abc import Mapping
from typing import NotRequired, TypedDict, cast

from embrace_bert.models.decoding import Ranked
from embrace_core.rows import Command, Json, Span, TypedValue


class Why(TypedDict):
    """The check that declined, the words that it objects to, and a sentence for a person."""

    check: str
    start: int
    end: int
    message: str


class Question(TypedDict):
    """With no `slot`, it asks for a yes or a no."""

    slot: NotRequired[str]
    options: NotRequired[list[str]]
    text: str


class Prediction(TypedDict):
    """A part that the model does not predict is absent."""

    text: str
    label: NotRequired[str | None]
    score: NotRequired[float]
    ranking: NotRequired[list[Ranked]]
    slots: NotRequired[list[Span]]
    truncated: NotRequired[bool]
    commands: NotRequired[list[Command]]
    declined: NotRequired[str | None]
    why: NotRequired[Why | None]
    question: NotRequired[Question]
    context: NotRequired[Json]
    explanation: NotRequired[list[str]]


def why_of(row: Mapping[str, Json]) -> Why | None:
    """None also where `why` is a column of the user's own, or comes from another tool."""
    why = row.get("why")
    return cast(Why, why) if isinstance(why, Mapping) and why.keys() >= Why.__annotations__.keys() else None


def question_of(row: Mapping[str, Json]) -> Question | None:
    """None also where `question` is a column of the user's own."""
    question = row.get("question")
    return (
        cast(Question, question)
        if row.get("declined") and isinstance(question, Mapping) and "text" in question
        else None
    )


def as_text(value: TypedValue) -> str:
    return json.dumps(value) if isinstance(value, dict) else str(value)


def described(command: Command) -> str:
    """On one line, as in `turn_off device=light.bedside`. Words that did not resolve are in quotes."""
    parts = [command["label"]] if command["label"] is not None else []
    for slot in command["slots"]:
        resolved = slot.get("resolved")
        value = f'"{slot.get("value", "")}"' if resolved is None else as_text(resolved)
        parts.append(f"{slot['name']}={value}")
    return " ".join(parts) or "(no slots)"


def meaning_of(command: Command) -> tuple[object, ...]:
    """Equal for two commands that do the same."""
    return command["label"], *((slot["name"], slot.get("resolved", slot["value"].lower())) for slot in command["slots"])

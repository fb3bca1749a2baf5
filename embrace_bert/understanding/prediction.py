"""What a model answers. Users see plain dicts."""

from typing import NotRequired, TypedDict

from embrace_bert.models.decoding import Ranked
from perturbation_aug.rows import Command, Span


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


def described(command: Command) -> str:
    """On one line, as in `turn_off device=light.bedside`. Words that did not resolve are in quotes."""
    parts = [command["label"]] if command["label"] is not None else []
    for slot in command["slots"]:
        resolved = slot.get("resolved")
        parts.append(
            f"{slot['name']}={resolved}" if resolved is not None else f'{slot["name"]}="{slot.get("value", "")}"'
        )
    return " ".join(parts) or "(no slots)"


def meaning_of(command: Command) -> tuple[object, ...]:
    """Equal for two commands that do the same."""
    return command["label"], *((slot["name"], slot.get("resolved", slot["value"].lower())) for slot in command["slots"])

"""What a model answers. Users see plain dicts."""

from typing import NotRequired, TypedDict

from perturbation_aug.rows import Span


class Prediction(TypedDict):
    """A part that the model does not predict is absent."""

    text: str
    label: NotRequired[str | None]
    score: NotRequired[float]
    slots: NotRequired[list[Span]]
    truncated: NotRequired[bool]

"""What the routes take."""

from base64 import b64decode
from collections.abc import Mapping
from typing import Any, Self

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from dataset_scripts.clips import Clip
from dataset_scripts.contexts import check_context
from dataset_scripts.formats.json_rows import parse
from embrace_bert.server import limits
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Record

_SETTINGS = {"values": dict, "min_score": int | float | str, "now": str}


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | None = Field(None, description="One transcript.")
    nbest: list[str] | None = Field(None, description="The recogniser's hypotheses for it, best first.")
    audio: str | None = Field(None, description="A sound file in base64, in place of `text`.")
    context: dict[str, Any] | None = Field(
        None, description='The last answer\'s, or your own, as in `{"near": {"area": "kitchen"}, "asked": "time"}`.'
    )
    rows: list[Any] | None = Field(
        None, description="Many texts, or objects with `text` and perhaps `nbest` and `context`."
    )
    min_score: float | None = Field(None, ge=0, le=1, description="Below this, decline and give no label.")
    now: str | None = Field(None, description="When it is said, as 2025-03-31 or 2025-03-31T08:30.")
    values: dict[str, Any] | None = Field(None, description="Lists that replace the server's, for this request.")

    @classmethod
    def in_the_query(cls, query: Mapping[str, str]) -> "Question":
        """What goes with a body of sound."""
        if unknown := query.keys() - {"token", "context", "min_score", "now"}:
            raise UserError(f"the query has {quoted(sorted(unknown))}. Sound takes context, min_score and now there.")
        fields = {name: parse(query[name], f'"{name}"') for name in ("context", "min_score") if name in query}
        try:
            return cls(audio="", now=query.get("now"), **fields)
        except ValidationError as fault:
            faults = [{**each, "loc": ("query", *each["loc"])} for each in fault.errors()]
            raise RequestValidationError(faults) from None

    @property
    def settings(self) -> Record:
        return {name: getattr(self, name) for name in _SETTINGS}

    @property
    def clip(self) -> Clip:
        try:
            return Clip(b64decode("".join((self.audio or "").split()), validate=True))
        except ValueError:
            raise UserError('"audio" is not base64. Give the bytes of the file, and not its name.') from None

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        has_text = self.text is not None or self.nbest is not None
        if [has_text, self.audio is not None, self.rows is not None].count(True) != 1:
            raise ValueError('give either "text", with "nbest" if you have one, or "audio", or "rows"')
        if self.context is not None:
            if self.rows is not None:
                raise ValueError('with "rows", give each row its own "context"')
            check_context(self.context)
        for number, row in enumerate((self.rows or ())[: limits.MOST_ROWS], 1):
            if isinstance(row, str):
                continue
            if not (isinstance(row, dict) and row.keys() & {"text", "nbest"}):
                raise ValueError(f'row {number} of "rows" must be a text, or an object with "text"')
            for name in (name for name, shape in _SETTINGS.items() if isinstance(row.get(name), shape)):
                raise ValueError(f'row {number} has "{name}", which holds for a whole request. Put it beside "rows"')
        return self


class Changes(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    add: dict[str, Any] = Field({}, description="As a values file. An entry takes the place of one with its id.")
    remove: dict[str, list[str]] = Field({}, description="For each slot, the ids of the entries to remove.")


class RasaMessage(BaseModel):
    text: str
    message_id: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_none_of_our_settings(cls, given: Any) -> Any:
        """Like Rasa, it passes over other keys."""
        if isinstance(given, dict) and (ours := sorted(_SETTINGS.keys() & given.keys())):
            raise ValueError(f"{quoted(ours)} works only on /predict")
        return given


class Sentence(BaseModel):
    text: str

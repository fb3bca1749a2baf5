"""What one turn hands to the next. It goes through the application as JSON, so nothing in it is taken on trust."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from embrace_bert.understanding.prediction import Question
from embrace_core.rows import CONTEXT_KEYS, OUR_KEY, Command, Json, Record, Row, Value, asked_of, near_of

MOST_KEPT = 100  # commands, slots or options


class Draft(NamedTuple):
    """A command, or what there is of one. `slots` are names with their values."""

    label: str | None
    sense: str
    score: float
    slots: tuple[tuple[str, Json], ...] = ()

    @classmethod
    def of(cls, command: Command, sense: str) -> "Draft":
        slots = tuple((slot["name"], slot.get("resolved", slot.get("value"))) for slot in command["slots"])
        return cls(command["label"], sense, command.get("score", 1.0), slots)

    def without(self, *names: str) -> "Draft":
        return self._replace(slots=tuple(slot for slot in self.slots if slot[0] not in names))


class Waiting(NamedTuple):
    """A question of ours. With no slots in `asked`, it wants a yes or a no: to the slot `doubted`, or else to it all.

    `among` are the ids to choose from, and `later` the slots to ask for next. `before` and `after` are the other
    commands of the utterance, which wait with it. `needs_all` is as for an attempt, and `yearless` has the words of a
    date that lacks its year.
    """

    draft: Draft
    question: Question
    asked: tuple[str, ...] = ()
    among: tuple[str, ...] = ()
    doubted: str = ""
    later: tuple[str, ...] = ()
    before: tuple[Draft, ...] = ()
    after: tuple[Draft, ...] = ()
    repeats: int = 0
    needs_all: bool = True
    yearless: str = ""

    @property
    def is_read_out(self) -> bool:
        """Whether the speaker has heard the options, and so their order."""
        options = self.question.get("options")
        return isinstance(options, list) and all(str(each) in self.question["text"] for each in options)


class Context(NamedTuple):
    """`last` has the turn before's commands, `earlier` those that it added to, and `own` the application's keys."""

    near: Mapping[str, Value] = {}
    asked: tuple[str, ...] = ()
    label: str | None = None
    waiting: Waiting | None = None
    last: tuple[Draft, ...] = ()
    own: Record = {}
    earlier: tuple[Draft, ...] = ()

    @classmethod
    def of(cls, row: Row) -> "Context":
        """The application has the last word on `asked` and `label`."""
        given = row.get("context")
        if not isinstance(given, Mapping) or not given:
            return cls()
        asked, label = tuple(asked_of(row)), given.get("label") if isinstance(given.get("label"), str) else None
        ours = given[OUR_KEY] if isinstance(given.get(OUR_KEY), Mapping) else {}
        waiting = _waiting(ours.get("waiting"))
        if waiting and (waiting.draft.label != label or (waiting.asked and not asked)):
            waiting = None
        if waiting and set(waiting.asked) != set(asked):
            waiting = Waiting(
                waiting.draft, {"text": ""}, asked, before=waiting.before, after=waiting.after, needs_all=False
            )
        own = {key: each for key, each in given.items() if key == "near" or key not in CONTEXT_KEYS}
        return cls(near_of(row), asked, label, waiting, _drafts(ours.get("last")), own, _drafts(ours.get("earlier")))

    @classmethod
    def written(cls, context: Json) -> "Context":
        return cls.of({"text": "", "context": context})

    def next(
        self, waiting: Waiting | None = None, last: tuple[Draft, ...] = (), earlier: tuple[Draft, ...] = ()
    ) -> Record:
        """As it is written for the turn after this one."""
        written, ours = dict(self.own), dict[str, Json]()
        if waiting:
            written |= {} if waiting.draft.label is None else {"label": waiting.draft.label}
            written |= (
                {"asked": list(waiting.asked) if waiting.asked[1:] else waiting.asked[0]} if waiting.asked else {}
            )
            ours["waiting"] = _as_json(waiting)
        if last:
            ours["last"] = _as_json(last[:MOST_KEPT])
        if last and earlier:
            ours["earlier"] = _as_json(earlier[-MOST_KEPT:])
        return written | ({OUR_KEY: ours} if ours else {})


def _as_json(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    return list(map(_as_json, value)) if isinstance(value, tuple | list) else value


def _texts(written: Json) -> tuple[str, ...]:
    return tuple(each for each in written[:MOST_KEPT] if isinstance(each, str))


def _draft(written: Json) -> Draft | None:
    match written:
        case [str() | None as label, str(sense), float() | int() as score, list(slots)] if 0 <= score <= 1:
            if all(isinstance(each, list) and len(each) == 2 and isinstance(each[0], str) for each in slots):
                return Draft(label, sense, score, tuple(map(tuple, slots[:MOST_KEPT])))
    return None


def _drafts(written: Json) -> tuple[Draft, ...]:
    """All, or none."""
    drafts = list(map(_draft, written[:MOST_KEPT])) if isinstance(written, list) else []
    return tuple(filter(None, drafts)) if all(drafts) else ()


def _waiting(written: Json) -> Waiting | None:
    if not isinstance(written, list) or len(written) != len(Waiting._fields):
        return None
    given = Waiting(*written)
    texts, others = (given.asked, given.among, given.later), (given.before, given.after)
    plain = (given.doubted, given.repeats, given.needs_all, given.yearless)
    has_a_text = isinstance(given.question, dict) and isinstance(given.question.get("text"), str)
    is_whole = all(isinstance(each, list) for each in texts) and list(map(type, plain)) == [str, int, bool, str]
    if not (has_a_text and is_whole and (draft := _draft(given.draft))):
        return None
    (asked, among, later), (before, after) = map(_texts, texts), map(_drafts, others)
    question = cast(Question, _as_json(given.question))
    return given._replace(
        draft=draft, question=question, asked=asked, among=among, later=later, before=before, after=after
    )

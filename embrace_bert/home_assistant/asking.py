"""What the agent asks back: the model's questions in its own words, and those that only the home gives rise to."""

from collections.abc import Sequence

from embrace_bert.home_assistant.guards import Guard
from embrace_bert.home_assistant.home import Entity, Home
from embrace_bert.home_assistant.request import Refusal, Request
from embrace_bert.home_assistant.words import words_of
from embrace_bert.understanding.candidates.resolution import MOST_ALTERNATIVES
from embrace_bert.understanding.conversation.context import MOST_KEPT, Context, Waiting
from embrace_bert.understanding.conversation.questions import for_choice
from embrace_bert.understanding.prediction import Prediction, Question, why_of
from embrace_core.languages import Language

_PLACES = ("area", "floor")


def question_for(prediction: Prediction, refusal: Refusal, request: Request, guard: Guard) -> Waiting | None:
    """Only about a sentence of one request, whose wording would pass once the answer is there."""
    home, language = guard.finder.home, guard.finder.language
    context = Context.written(prediction.get("context"))
    waiting = context.waiting if not prediction["commands"] else _about_the_home(context, refusal)
    if waiting is None or waiting.before or waiting.after or (question := _worded(waiting, home, language)) is None:
        return None
    is_about_a_gap = (why := why_of(prediction)) is None or why["check"] in ("tie", "missing_slot")
    if not (is_about_a_gap or waiting.doubted or waiting.repeats):
        return None  # to say that there is no such thing helps more than "Which one?"
    try:
        guard.wording(request)
    except Refusal:
        return None
    return waiting._replace(question=question)


def _about_the_home(context: Context, refusal: Refusal) -> Waiting | None:
    """The command was whole, but several things fit it, or the speaker's room is not known."""
    if len(context.last) != 1 or not (refusal.options or refusal.lacking):
        return None
    draft, said = context.last[0], dict(context.last[0].slots)
    if refusal.lacking:
        return Waiting(draft, {"text": "?"}, (refusal.lacking,))
    places = () if said.keys() & set(_PLACES) else _PLACES
    return Waiting(draft, {"text": "?"}, ("name", *places), tuple(each.id for each in refusal.options[:MOST_KEPT]))


def _worded(waiting: Waiting, home: Home, language: Language) -> Question | None:
    """None for a question about the intent, whose label is no word."""
    if not waiting.asked:
        return waiting.question if waiting.doubted in ("name", *_PLACES, "room") else None
    slot, among = waiting.asked[0], waiting.among
    if slot in ("name", *_PLACES, "room") and 1 < len(among) < MOST_ALTERNATIVES:
        entities = [home.entities[key] for key in among if key in home.entities]
        names = _told_apart(entities, home, language) if slot == "name" else [home.name_of(slot, key) for key in among]
        is_clear = len(set(names)) == len(among)
        return for_choice(slot, names, "", language) if is_clear else None
    wording = words_of(language.code)["questions"]
    return {"slot": slot, "text": wording[slot]} if slot in wording else None


def _told_apart(entities: Sequence[Entity], home: Home, language: Language) -> list[str]:
    names, in_area = [each.names[0] for each in entities], words_of(language.code)["in_area"]
    return [
        in_area.format(name=name, area=home.name_of("area", each.area)) if each.area and names.count(name) > 1 else name
        for name, each in zip(names, entities, strict=True)
    ]

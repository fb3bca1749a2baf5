"""What Home Assistant says once it has handled an intent. It renders that text as a template.

So the text is always one of its own response templates. Names and the user's words reach it as data, in one slot.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from embrace_bert.home_assistant.actions import SECONDS_IN
from embrace_bert.home_assistant.home import Home
from embrace_bert.home_assistant.intents import Intent
from embrace_bert.home_assistant.request import Request
from embrace_core.rows import Record

SPOKEN = "spoken"
_WITH_SPOKEN = f"{{% set slots = dict(slots, **slots.{SPOKEN}) %}}"


class Response(NamedTuple):
    """A template, with the domains and the slots of the sentences that it answers."""

    intent: str
    key: str
    domains: Sequence[str]
    slots: Sequence[str]
    template: str


def _template(intent: Intent, responses: Sequence[Response]) -> str:
    def fit(each: Response) -> tuple[bool, bool, bool, int]:
        has_domain, differing = intent.domain in each.domains, set(each.slots).symmetric_difference(intent.slots)
        return each.key == intent.response, has_domain, not has_domain and each.key == "default", -len(differing)

    best = max((each for each in responses if each.intent == intent.name), key=fit, default=None)
    return best.template if best else ""


def with_response(intent: Intent, request: Request, home: Home, responses: Sequence[Response]) -> tuple[Record, str]:
    """Its slots and its text. The templates expect slots as people say them, and not as ids or numbers."""
    template, slots = _template(intent, responses), intent.slots
    spoken: dict[str, str] = {
        slot: home.name_of(slot, slots[slot]) for slot in ("name", "area", "floor") if slot in slots
    }
    spoken |= {unit: str(slots[unit]) for unit in SECONDS_IN if unit in slots}
    spoken |= {"device_class": request.words("type"), "state": request.words("state", "zone")}
    used = {slot: words for slot, words in spoken.items() if words and re.search(rf"\bslots\W+{slot}\b", template)}
    return (slots | {SPOKEN: used}, _WITH_SPOKEN + template) if used else (slots, template)

"""A Wyoming client sends no context back, so the server keeps one for each `conversation_id`."""

import json

from cachetools import TTLCache

from embrace_bert.server import limits
from embrace_core.rows import Json


def id_in(context: Json) -> str | None:
    """Of an event's context."""
    given = context.get("conversation_id") if isinstance(context, dict) else None
    return given if isinstance(given, str) and 0 < len(given) <= limits.LONGEST_CONVERSATION_ID else None


class Conversations:
    """For the event loop's thread alone."""

    def __init__(self) -> None:
        self._kept: TTLCache[str, Json] = TTLCache(limits.MOST_CONVERSATIONS, limits.SECONDS_BETWEEN_TURNS)
        self._latest = ""

    def glance(self, key: str | None) -> Json:
        """For a recogniser's prompt. Home Assistant sends no id with sound, which mostly answers the latest turn."""
        return self._kept.get(key or self._latest)

    def take(self, key: str | None) -> Json:
        """It is given out once, so that a turn that fails leaves no question open."""
        return None if key is None else self._kept.pop(key, None)

    def keep(self, key: str | None, memory: Json) -> bool:
        """False where there is nothing to keep, no id, or too much."""
        if key is None or not memory or len(json.dumps(memory)) > limits.LARGEST_CONVERSATION:
            return False
        self._kept[key], self._latest = memory, key
        return True

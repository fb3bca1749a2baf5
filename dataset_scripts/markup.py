"""Slots that are marked inside the text, as Rasa and MASSIVE write them."""

import json
import re

from embrace_core.errors import UserError
from embrace_core.rows import Record

ENTITY = re.compile(r"\[(?P<text>[^\[\]]+)\](?:\((?P<short>[^()]+)\)|(?P<long>\{[^{}]*\}|\[\s*\{[^\[\]]*\}\s*\]))")
_NAME_FIRST = re.compile(r"\[([\w.-]+) : ([^\[\]]+)\]")


def has_markup(text: str) -> bool:
    return "[" in text and bool(ENTITY.search(text) or _NAME_FIRST.search(text))


def _entities(match: re.Match[str]) -> list[Record]:
    if match["short"]:
        name, _, value = match["short"].partition(":")
        return [{"entity": name.strip().strip("\"'"), "value": value.strip().strip("\"'")}]
    try:
        entities = json.loads(match["long"] if match["long"][0] == "[" else f"[{match['long']}]")
    except (ValueError, RecursionError):
        entities = [None]
    if not all(isinstance(entity, dict) for entity in entities):
        raise UserError(
            f'the entity after [{match["text"]}] is not a JSON object.\n  Write it as {{"entity": "city"}}.'
        )
    return entities


def read_markup(marked: str) -> Record:
    """From `[Paris](city)`, `[Paris]{"entity": "city"}` or `[city : Paris]`. A slot has a `value` if one is given."""
    marked = _NAME_FIRST.sub(lambda match: f"[{match[2].strip()}]({match[1]})", marked)
    if re.search(r"\][({]|\]\[\s*\{", ENTITY.sub(" ", marked)):
        raise UserError("an entity's brackets do not match.\n  Write it as [Paris](city).")
    text, slots, at = "", [], 0
    for match in ENTITY.finditer(marked):
        text += marked[at : match.start()]
        for entity in _entities(match):
            slot = {"name": entity.get("entity"), "role": entity.get("role"), "value": entity.get("value") or None}
            slot |= {"group": entity["group"]} if entity.get("group") else {}
            slots.append(slot | {"start": len(text), "end": len(text) + len(match["text"])})
        text, at = text + match["text"], match.end()
    return {"text": text + marked[at:], "slots": slots}

"""A LUIS application in JSON."""

import logging
import re
from collections.abc import Collection, Iterator

from dataset_scripts.offered_values import Entries
from dataset_scripts.projects.built_ins import mark, types_by_name, with_settled_types
from dataset_scripts.projects.project import Project, with_synonyms
from embrace_core.errors import quoted
from embrace_core.rows import Json, Record

_TYPES = types_by_name(
    number="number percentage temperature",
    ordinal="ordinal ordinalV2",
    digits="phonenumber",
    any_time="datetimeV2 datetime",
    money="money",
)
_WITH_UNITS = ("percentage", "temperature")  # which we read as any number, so they count only where they are marked

logger = logging.getLogger(__name__)


def _declared(entities: Json) -> Iterator[Record]:
    """With their parts. Those of a hierarchical entity are only names."""
    for entity in entities or ():
        if isinstance(entity, dict):
            yield entity
            yield from _declared(entity.get("children"))


def _is_made_of(entity: Record) -> str | None:
    """The prebuilt entity or the list that a part must be."""
    required = (each.get("modelName") for each in entity.get("features") or () if each.get("isRequired"))
    return entity.get("instanceOf") or next(required, None)


def _innermost(entities: Json, wholes: Collection[str]) -> Iterator[Record]:
    """Slots are flat, so an entity with parts gives way to its parts. LUIS counts the last character as the end.

    The parts of `wholes` may span all of one, or be found only later, by a list or a rule.
    """
    entities = [each for each in entities or () if each.get("children") or each["entity"] not in wholes]
    for entity in entities:
        start, end = entity["startPos"], entity["endPos"] + 1
        holds_another = any(
            start <= other["startPos"]
            and other["endPos"] < end
            and other["endPos"] - other["startPos"] + 1 < end - start
            for other in entities
        )
        if entity.get("children"):
            yield from _innermost(entity["children"], wholes)
        elif not holds_another:
            yield {"name": entity["entity"], "role": entity.get("role") or None, "start": start, "end": end}


def _pattern(entries: Entries) -> re.Pattern[str]:
    names = sorted({name for names in entries.values() for name in names}, key=lambda name: (-len(name), name))
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)


def read(tree: Json, place: str) -> Project:
    project = Project(language=tree.get("culture"))
    for closed in tree.get("closedLists") or ():
        project.offer(
            closed["name"], with_synonyms((entry["canonicalForm"], entry.get("list")) for entry in closed["subLists"])
        )
    patterns = {name: _pattern(entries) for name, entries in project.values.items() if isinstance(entries, dict)}
    if by_pattern := [each["name"] for each in tree.get("regex_entities") or ()]:
        logger.warning("%s: the regular expressions of %s are not run. Mark those words.", place, quoted(by_pattern))
    learnt = list(_declared(tree.get("entities")))
    wholes = {each["name"] for each in tree.get("composites") or ()}
    wholes |= {each["name"] for each in learnt if any(isinstance(part, dict) for part in each.get("children") or ())}
    made_of = {each["name"]: _is_made_of(each) for each in learnt}
    for number, utterance in enumerate(tree["utterances"], 1):
        slots = list(_innermost(utterance.get("entities"), wholes))
        for slot in slots:
            kind = made_of.get(slot["name"]) or slot["name"]
            project.offer(
                slot["name"], _TYPES.get(kind) or (project.values.get(kind) if kind != slot["name"] else None)
            )
        for name, pattern in patterns.items():  # LUIS finds a list's names by matching, so its exports do not mark them
            for match in pattern.finditer(utterance["text"]):
                if all(match.end() <= slot["start"] or slot["end"] <= match.start() for slot in slots):
                    slots.append({"name": name, "start": match.start(), "end": match.end()})
        row = {"text": utterance["text"], "label": utterance["intent"], "slots": slots}
        project.records.append((f"{place}, utterance {number}", row))
        if utterance["intent"] == "None":
            project.out_of_scope_label = "None"
    if tree.get("patterns"):
        logger.warning(
            "%s: its %d patterns are left out, and only its utterances are read.", place, len(tree["patterns"])
        )
    prebuilt = [each["name"] for each in tree.get("prebuiltEntities") or ()]
    types = {name: _TYPES[name] for name in prebuilt if name in _TYPES and name not in _WITH_UNITS}
    mark(project, types | ({"datetimeV2.duration": "duration"} if "datetimeV2" in types else {}))
    return with_settled_types(project)

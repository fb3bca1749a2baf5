"""A Dialogflow ES agent, in its default language."""

import logging
import re

from dataset_scripts.offered_values import Entries
from dataset_scripts.projects.archives import Archive
from dataset_scripts.projects.built_ins import types_by_name, with_settled_types
from dataset_scripts.projects.project import Project, joined, laid_out_as, with_synonyms

_WHAT = "a Dialogflow agent"
_TYPES = types_by_name(
    number="number number-integer cardinal percentage temperature",
    digits="phone-number number-sequence zip-code",
    ordinal="ordinal",
    duration="duration",
    time="time",
    date="date",
    any_time="date-time",
    period="date-period time-period",
    money="unit-currency",
    code="flight-number",
)

logger = logging.getLogger(__name__)


def root_of(archive: Archive) -> str | None:
    roots = [name.removesuffix("agent.json") for name in archive if name.rpartition("/")[2] == "agent.json"]
    return min(roots, key=len) if roots and any("_usersays_" in name for name in archive) else None


def _lists(archive: Archive, root: str, language: str) -> dict[str, str | Entries]:
    lists: dict[str, str | Entries] = {f"sys.{name}": kind for name, kind in _TYPES.items()}
    for name in archive:
        if match := re.fullmatch(rf"({re.escape(root)}entities/.+)_entries_{re.escape(language)}\.json", name):
            with laid_out_as(archive.place(name), _WHAT):
                entity, entries = archive[f"{match[1]}.json"], archive[name]
                # An entry with "@" is made of other entities, and names nothing itself.
                if not entity.get("isRegexp") and not any(re.search(r"(^|\s)@\w", entry["value"]) for entry in entries):
                    pairs = ((entry["value"], entry.get("synonyms")) for entry in entries)
                    lists[entity["name"]] = with_synonyms(pairs, is_open=bool(entity.get("automatedExpansion")))
    return lists


def read(archive: Archive, root: str) -> Project:
    with laid_out_as(archive.place(f"{root}agent.json"), _WHAT):
        language = str(archive[f"{root}agent.json"].get("language", "en")).lower()
    project, lists = Project(language=language), _lists(archive, root, language)
    for name in archive:
        if match := re.fullmatch(rf"({re.escape(root)}intents/.+)_usersays_{re.escape(language)}\.json", name):
            with laid_out_as(archive.place(name), _WHAT):
                intent = archive[f"{match[1]}.json"]
                for number, phrase in enumerate(archive[name], 1):
                    place = f"{archive.place(name)}, phrase {number}"
                    if phrase.get("isTemplate"):
                        logger.warning("%s is in Dialogflow's retired template mode, and is left out.", place)
                        continue
                    pieces = []
                    for piece in phrase["data"]:
                        entity = (piece.get("meta") or "").lstrip("@")
                        slot = (
                            None if entity in ("", "sys.ignore") else piece.get("alias") or entity.removeprefix("sys.")
                        )
                        pieces.append((piece["text"], slot))
                        if slot and slot not in project.values:
                            project.offer(slot, lists.get(entity))
                    project.records.append((place, joined(pieces) | {"label": intent["name"]}))
                    if intent.get("fallbackIntent") and not project.out_of_scope_label:
                        project.out_of_scope_label = intent["name"]
    return with_settled_types(project)

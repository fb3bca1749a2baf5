"""Other tools' built-in entities, as our types."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from dataset_scripts.projects.project import Project
from embrace_core.languages import Language, detect_language, get_language
from embrace_core.rows import Json, Record
from embrace_core.typed import TYPES, read_typed, setting_of, types_of
from embrace_core.typed.edges import has_loose_end, is_greeting, is_marker
from embrace_core.typed.grammar.phrases import phrases_in

# One built-in often stands for moments, days and periods alike. A slot gets the first of these that reads this share
# of its examples, or else the one that reads most.
ANY_TIME, ENOUGH = "datetime|date|period", 0.8
LEAST_DIGITS = 7  # of a telephone number that nobody marked

logger = logging.getLogger(__name__)


def types_by_name(**names: str) -> dict[str, str]:
    """From each of our types, or `any_time`, with the names that it has in another tool."""
    return {name: ANY_TIME if ours == "any_time" else ours for ours, theirs in names.items() for name in theirs.split()}


def _rows(project: Project) -> list[Record]:
    return [row for _, row in project.records if isinstance(row, dict) and isinstance(row.get("text"), str)]


def _slots(row: Record) -> list[Record]:
    """Rows are checked later, so what is no slot is left for that."""
    slots = row.get("slots") or row.get("entities")
    slots = [slot for slot in slots if isinstance(slot, dict)] if isinstance(slots, list) else []
    return [slot for slot in slots if type(slot.get("start")) is type(slot.get("end")) is int]


def _language(project: Project) -> Language:
    stated = project.language
    return get_language(stated) if stated else detect_language(row["text"] for row in _rows(project)[:1000])


def said_for(name: str, project: Project) -> list[str]:
    return [
        row["text"][slot["start"] : slot["end"]]
        for row in _rows(project)
        for slot in _slots(row)
        if name == str(slot.get("name", slot.get("entity"))).partition(".")[0] or name == slot.get("name")
    ]


def _best_type(choices: str, said: Sequence[str], language: Language) -> tuple[str, float]:
    """With the share of the words that it reads."""
    shares = {
        name: sum(read_typed(words, name, language) is not None for words in said) / len(said) if said else 1
        for name in choices.split("|")
    }
    best = next((name for name, share in shares.items() if share >= ENOUGH), max(shares, key=shares.__getitem__))
    return best, shares[best]


def reads_all(name: str, choices: str, project: Project) -> bool:
    """Whether the project marks that slot, and only with values of such a type."""
    said = said_for(name, project)
    return bool(said) and _best_type(choices, said, _language(project))[1] == 1


def with_settled_types(project: Project) -> Project:
    """Each slot of `ANY_TIME` gets one type."""
    for name in [name for name, values in project.values.items() if values == ANY_TIME]:
        project.values[name] = _best_type(ANY_TIME, said_for(name, project), _language(project))[0]
        if project.values[name] == "period":
            logger.info('The slot "%s" has both days and times in its examples, so its type is period.', name)
    return project


def mark(project: Project, types: Mapping[str, str]) -> None:
    """Rasa and LUIS find these entities by rule, so their examples do not mark them. Longer phrases go first."""
    language = _language(project)
    for row in _rows(project) if types else ():
        text, key, slots = row["text"], "entities" if "entities" in row else "slots", _slots(row)
        for start, end, name, type_name in sorted(_phrases(text, types, language), key=lambda each: each[0] - each[1]):
            if all(end <= other["start"] or other["end"] <= start for other in slots):
                slots.append({"name": name, "start": _without_lead(text, start, end, type_name, language), "end": end})
                row[key] = [*(row.get(key) or ()), slots[-1]]
                project.offer(name, types[name])


def _phrases(text: str, types: Mapping[str, str], language: Language) -> Iterator[tuple[int, int, str, str]]:
    """Each with its place, its slot and its type."""
    for name, choices in types.items():
        for type_name in (each for each in choices.split("|") if each in types_of(language)):
            kind = TYPES[type_name]
            for start, end, _, _ in phrases_in(text, kind.category, language, setting_of(kind, language, None)):
                words = text[_without_lead(text, start, end, type_name, language) : end]
                is_loose = " " in words and has_loose_end(text, start, end, language)
                if _is_surely(words, type_name, language) and not is_loose and not is_greeting(text, start, language):
                    yield start, end, name, type_name


def _without_lead(text: str, start: int, end: int, type_name: str, language: Language) -> int:
    """Where the words begin that make the value, as "for" does not."""
    value = read_typed(text[start:end], type_name, language)
    while (space := text.find(" ", start, end)) > 0 and read_typed(text[space:end], type_name, language) == value:
        start = space + 1
    return start


def _is_surely(words: str, type_name: str, language: Language) -> bool:
    """Any number would pass for some types, and short words such as "one", "may" and "sun" have other meanings."""
    value: Json = read_typed(words, type_name, language)
    if value is None or (words.isalpha() and (value == 1 if type_name == "number" else len(words) <= 3)):
        return False
    if type_name == "money":
        return value["currency"] is not None
    if type_name == "digits":
        return len(value) >= LEAST_DIGITS
    if type_name == "number":
        return not any(is_marker(word, "currency_name", language) for word in words.split())
    return type_name != "ordinal" or read_typed(words, "number", language) != value

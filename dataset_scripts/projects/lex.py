"""An Amazon Lex bot: the one JSON file of V1, or the folders of V2. Its utterances are templates, which are sampled."""

import logging
import re
from collections.abc import Mapping, Sequence

from dataset_scripts.projects.archives import Archive
from dataset_scripts.projects.built_ins import types_by_name
from dataset_scripts.projects.project import Project, Wishes, laid_out_as, with_synonyms
from dataset_scripts.projects.sampling import sample
from dataset_scripts.projects.template import Block, Template
from embrace_core.catalogue import Written
from embrace_core.errors import quoted
from embrace_core.languages import get_language
from embrace_core.languages.conversation_words import conversation_words
from embrace_core.rows import Json, Record

# Versions 1 and 2 differ in case and underscores.
_TYPES = types_by_name(
    number="number weight speed",
    ordinal="ordinal",
    digits="fourdigitnumber phonenumber",
    duration="duration",
    time="time",
    date="date",
    money="currency",
    code="alphanumeric ukpostalcode",
) | {"percentage": "number 0..100"}
# Built-ins that are free text here, by how their names end, with what invents their examples.
_INVENTED = {
    "firstname": "first_name",
    "lastname": "last_name",
    "person": "name",
    "city": "city",
    "airport": "city",
    "country": "country",
    "state": "administrative_unit",
    "streetname": "street_name",
    "streetaddress": "street_address",
    "emailaddress": "email",
    "dayofweek": "day_of_week",
    "month": "month_name",
    "color": "safe_color_name",
}

logger = logging.getLogger(__name__)


def _is_open(strategy: str | None) -> bool:
    """The default keeps what the user said."""
    return (strategy or "").replace("_", "").lower() != "topresolution"


def _by_pattern(pattern: str | None) -> str | None:
    """The type of a slot that has a regular expression."""
    if not pattern:
        return None
    logger.warning('The pattern "%s" is not enforced: its slot takes any code. Check the value that you get.', pattern)
    return "code" if re.search(r"[A-Za-z]", pattern.replace("\\d", "")) else "digits"


def _filler(kind: str, lists: Mapping[str, Written], locale: str | None) -> Record:
    built_in = kind.removeprefix("AMAZON.").replace("_", "").lower() if kind.startswith("AMAZON.") else ""
    if built_in == "confirmation":
        words = conversation_words(get_language(locale or "en").code)
        return {"given": {"Yes": list(words.yes), "No": list(words.no)}}
    if given := lists.get(kind) or _TYPES.get(built_in):
        return {"given": given}
    return {"wildcard": True, "invented": next((how for end, how in _INVENTED.items() if built_in.endswith(end)), None)}


def templates_of(
    label: str,
    utterances: Sequence[str],
    types: Mapping[str, str],
    lists: Mapping[str, Written],
    place: str,
    locale: str | None,
) -> list[Template]:
    """`types` names the type of each of the intent's slots."""
    if missing := sorted({kind for kind in types.values() if kind not in lists and not kind.startswith("AMAZON.")}):
        logger.warning("%s lacks the slot types %s, so any words fill those slots.", place, quoted(missing))
    own = {slot: _filler(kind, lists, locale) for slot, kind in types.items()}
    vague = {
        kind for slot, kind in types.items() if kind.startswith("AMAZON.") and own[slot].get("invented", "") is None
    }
    if vague := vague - {"AMAZON.SearchQuery", "AMAZON.FreeFormInput"}:
        logger.warning(
            "%s: any words stand in for %s. For better rows, give the type some values.", place, quoted(sorted(vague))
        )
    return [
        Template(label, re.sub(r"[][()<>|;\\]", " ", text), f"{place}, {label}, utterance {number}", Block(own))
        for number, text in enumerate(utterances, 1)
    ]


def read_v1(tree: Json, place: str, wishes: Wishes) -> Project:
    bot = tree["resource"]
    lists = {
        kind["name"]: _by_pattern(
            (kind.get("slotTypeConfigurations") or [{}])[0].get("regexConfiguration", {}).get("pattern")
        )
        or with_synonyms(
            ((entry["value"], entry.get("synonyms")) for entry in kind.get("enumerationValues") or ()),
            _is_open(kind.get("valueSelectionStrategy")),
        )
        for kind in bot.get("slotTypes", ())
    }
    templates = []
    for intent in bot.get("intents", [bot]):  # an intent can be exported by itself
        types = {slot["name"]: slot["slotType"] for slot in intent.get("slots", ())}
        templates += templates_of(
            intent["name"], intent.get("sampleUtterances", ()), types, lists, place, bot.get("locale")
        )
    return sample(templates, bot.get("locale"), wishes)


def locales(archive: Archive) -> list[str]:
    return [name.removesuffix("BotLocale.json") for name in archive if name.rpartition("/")[2] == "BotLocale.json"]


def read_v2(archive: Archive, wishes: Wishes) -> Project:
    root, *others = sorted(locales(archive), key=lambda folder: "en_US" not in folder)
    if others:
        logger.warning("%s has several locales, and only %s is read. For another, give its folder.", archive.path, root)

    def named(folder: str, file: str) -> list[tuple[str, Json]]:
        return [
            (name.removesuffix(file), archive[name])
            for name in archive
            if name.startswith(folder) and name.endswith(f"/{file}")
        ]

    with laid_out_as(archive.path, "a Lex bot"):
        lists = {
            kind["name"]: _by_pattern(
                ((kind.get("valueSelectionSetting") or {}).get("regexFilter") or {}).get("pattern")
            )
            or with_synonyms(
                (
                    (entry["sampleValue"]["value"], [synonym["value"] for synonym in entry.get("synonyms") or ()])
                    for entry in kind.get("slotTypeValues") or ()
                ),
                _is_open((kind.get("valueSelectionSetting") or {}).get("resolutionStrategy")),
            )
            for _, kind in named(root, "SlotType.json")
        }
        templates, locale = [], archive[f"{root}BotLocale.json"].get("identifier")
        for folder, intent in named(root, "Intent.json"):
            types = {slot["name"]: slot["slotTypeName"] for _, slot in named(folder, "Slot.json")}
            utterances = [entry["utterance"] for entry in intent.get("sampleUtterances") or ()]
            templates += templates_of(intent["name"], utterances, types, lists, str(archive.path), locale)
        return sample(templates, locale, wishes)

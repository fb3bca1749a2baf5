"""Read numbers, times and their like, as people say them and as recognisers write them.

`grammar/` parses the words by a language's rules, into the values of `meanings/`. A type's file makes JSON of those.
"""

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from embrace_core.languages import Language
from embrace_core.rows import Resolved, TypedValue
from embrace_core.typed import regions
from embrace_core.typed.edges import is_marker
from embrace_core.typed.grammar.phrases import whole_phrase
from embrace_core.typed.grammar.rules import Meaning, tables_of
from embrace_core.typed.setting import Now, Setting, moment_of
from embrace_core.typed.value_type import ValueType

# Each is a file of this folder.
_NAMES = (
    "number",
    "ordinal",
    "duration",
    "time",
    "date",
    "past_date",
    "datetime",
    "period",
    "money",
    "digits",
    "code",
)
TYPES: dict[str, ValueType] = {name: import_module(f"{__name__}.{name}").TYPE for name in _NAMES}


def types_of(language: Language) -> list[str]:
    return [name for name, value_type in TYPES.items() if language.has_words or value_type.examples]


def setting_of(value_type: ValueType, language: Language, now: Now | None) -> Setting:
    region, order = language.region, tables_of(language.code)["settings"]["order"]
    if region in regions.MONTH_FIRST:
        order = "month_first" if not order else ""
    elif region and region not in regions.BOTH_ORDERS:
        order = order or ("day_first" if language.has_words else "")
    mark = "." if region in regions.DECIMAL_POINT else language.words["decimal_mark"]
    return Setting(moment_of(now), value_type.looks_back, region, order, mark)


def values_of(meanings: Iterable[Meaning], value_type: ValueType, setting: Setting) -> list[TypedValue]:
    """The plainest first. Where equally plain meanings give different values, there are none."""
    found = []
    for meaning in meanings:
        with suppress(ValueError, OverflowError):  # past the calendar's ends
            found += [list(values)] if (values := value_type.read(meaning, setting)) else []
    return found[0] if found and all(values[0] == found[0][0] for values in found) else []


def readings_of(
    words: str, type_name: str, language: Language, now: Now | None = None, in_slot: bool = False
) -> list[TypedValue]:
    """The values that `words` may stand for, the plainest first. `in_slot`, they must hold all that the words say."""
    value_type = TYPES[type_name]
    setting = setting_of(value_type, language, now)
    phrase = whole_phrase(words, value_type.category, language, setting)
    meanings = phrase.meanings if phrase else ()
    return values_of(
        (each for each in meanings if not (in_slot and value_type.says_more(each, setting))), value_type, setting
    )


def read_typed(words: str, type_name: str, language: Language, now: Now | None = None) -> Resolved:
    return next(iter(readings_of(words, type_name, language, now)), None)


def is_filler(word: str, type_name: str, language: Language) -> bool:
    """Whether a value of this type may have the word beside it, and means the same without it, as with "about"."""
    return is_marker(word, TYPES[type_name].fillers, language)

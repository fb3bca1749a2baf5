from embrace_core.errors import UserError, unknown
from embrace_core.languages import get_language
from embrace_core.rows import Resolved
from embrace_core.typed import TYPES, read_typed, types_of
from embrace_core.typed.setting import Now


def read_value(words: str, type: str, language: str = "en", now: Now | None = None) -> Resolved:
    """The value that all of `words` stand for as one of the built-in types, or None. It needs no model.

    `language` may have a region, as "en-GB". `now` is a date, or a date and a time, and is this moment by default.
    """
    spoken = get_language(language)
    if not isinstance(words, str):
        raise UserError(f"the words must be text, not {words!r:.60}.")
    if type not in TYPES:
        raise unknown("type", type, TYPES)
    if type not in types_of(spoken):
        raise UserError(
            f'the type {type} cannot be read in the language "{spoken.code}".\n'
            f"  The types there: {', '.join(types_of(spoken))}."
        )
    return read_typed(words, type, spoken, now)

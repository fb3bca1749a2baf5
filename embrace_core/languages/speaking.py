"""Cut a written text into pieces, each with the ways in which it may be said."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

from embrace_core.languages.numbers import NumberWords
from embrace_core.languages.words import Words

Patterns = Sequence[tuple[str, Callable[..., list[str]]]]


class Speaker:
    """`patterns` are tried in order where a number or a sign begins. Each function takes its pattern's groups."""

    def __init__(self, patterns: Patterns, signs: Mapping[str, str]) -> None:
        simple: Patterns = [
            (r"(?<![\w.-])-(?=[$€£]?\.?[0-9])", lambda: [signs["-"]]),
            (f"([{re.escape(''.join(signs).replace('-', ''))}])", lambda sign: [signs[sign]]),
        ]
        self._patterns = [(re.compile(pattern), say) for pattern, say in (*patterns, *simple)]
        self._start = re.compile(f"[0-9{re.escape(''.join(signs))}]|[.('](?=[0-9])")

    def __call__(self, text: str) -> list[list[str]]:
        text = text.replace("−", "-")
        if not text.isascii():
            text = re.sub(" ?([¼-¾⅐-⅞])", lambda m: " " + unicodedata.normalize("NFKC", m[1]).replace("⁄", "/"), text)
        pieces, done, at = [], 0, 0
        while start := self._start.search(text, at):
            at = start.end()
            for pattern, say in self._patterns:
                if match := pattern.match(text, start.start()):
                    pieces += [[text[done : start.start()]], say(*match.groups())]
                    done = at = match.end()
                    break
        return [*pieces, [text[done:]]]


def plain_patterns(words: Words, numbers: NumberWords) -> Patterns:
    """For a language that says its numbers as its `words.toml` describes, with no code of its own."""
    mark, signs = words["decimal_mark"], words["signs"]
    separator = "," if mark == "." else "."
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{separator}][0-9]{{3}})+(?![0-9])"
    amount = rf"({grouped}|[0-9]+)(?:[.,]([0-9]+))?"

    def number(whole: str, fraction: str | None = None) -> list[str]:
        plain = whole.replace(separator, "")
        is_code = (
            len(plain) > 15
            or (len(plain) > 1 and plain[0] == "0")
            or (len(whole) > 7 and whole.isdigit() and whole[-3:] != "000")
        )
        said = numbers.digits(plain) if is_code else numbers.cardinal(int(plain))
        return [f"{said} {words['point']} {numbers.digits(fraction)}" if fraction else said]

    def clock(hour: str, minute: str) -> list[str]:
        said = {"hour": numbers.cardinal(int(hour)), "minute": numbers.cardinal(int(minute)) if int(minute) else ""}
        return [way.format(**said) for way in words["clock"]]

    return [
        (rf"([$€£]) ?{amount}", lambda sign, *parts: [f"{number(*parts)[0]} {signs[sign]}"]),
        (words["written_clock"], clock),
        (rf"([1-9][0-9]?)(?:{words['written_ordinal']})", lambda place: [numbers.ordinal(int(place))]),
        (amount, number),
    ]

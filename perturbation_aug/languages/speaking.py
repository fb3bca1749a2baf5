"""Cut a written text into pieces, each with the ways in which it may be said."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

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

"""A text as the language's patterns read it, which still knows where each of its words was said."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from embrace_bert.understanding.slots import Place
from embrace_core.languages import Language

SLOT = "0"
READ = 400  # characters at each end of a text
_WORD_OR_MARK = re.compile(r"(?P<word>[\w'’]+)|[,.;:!?…–—]|(?<=\s)-(?=\s)")


@dataclass(frozen=True)
class Wording:
    """`text` is in lower case, with "0" for each slot and a comma for each mark. So a song's title negates nothing."""

    text: str
    origins: tuple[Place, ...]  # of each character

    @classmethod
    def of(cls, said: str, slots: Iterable[Place]) -> "Wording":
        text, origins = "", list[Place]()
        for word, place in _words_and_marks(said, sorted(slots)):
            if word == "," and (not text or text.endswith(",")):
                continue
            piece = f" {word}" if text and word != "," else word
            text += piece
            origins += [place] * len(piece)
        if len(text) > 2 * READ:
            text, origins = f"{text[:READ]}, {text[-READ:]}", [*origins[: READ + 2], *origins[-READ:]]
        return cls(text.removesuffix(","), tuple(origins))

    def find(self, patterns: Iterable[str]) -> Place | None:
        """Where the words were said that the first matching pattern takes."""
        match = next(filter(None, (re.search(pattern, self.text) for pattern in patterns)), None)
        return self.place_of(match) if match else None

    def place_of(self, match: re.Match[str]) -> Place:
        start = match.end() - len(match[0].lstrip(", "))
        end = match.start() + len(match[0].rstrip(", "))
        return Place(self.origins[start].start, self.origins[end - 1].end)

    def hiding(self, patterns: Iterable[str]) -> "Wording":
        """With what the patterns match standing as a slot."""
        text, origins = self.text, self.origins
        for pattern in patterns:
            for match in reversed(list(re.finditer(pattern, text))):
                start, end = match.span()
                origins = (*origins[:start], Place(origins[start].start, origins[end - 1].end), *origins[end:])
                text = text[:start] + SLOT + text[end:]
        return Wording(text, origins)

    def content_words(self, language: Language) -> list[str]:
        words = re.findall(r"[^\W\d]+(?:'\w+)?", self.text)
        return [word for word in words if word not in language.words["function_words"]]


def _words_and_marks(said: str, slots: list[Place]) -> Iterator[tuple[str, Place]]:
    at = 0
    for slot in [*slots, None]:
        for match in _WORD_OR_MARK.finditer(said, at, slot.start if slot else len(said)):
            yield match["word"].lower().replace("’", "'") if match["word"] else ",", Place(*match.span())
        if slot:
            yield SLOT, slot
            at = slot.end

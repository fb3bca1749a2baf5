"""Which letters and digits the words of a transcript may be, where somebody spelt.

A recogniser joins letters ("ke"), takes them for words ("seek" for C K) and confuses those that rhyme. Every cost is
in nats, and follows from the sounds of the letters' names. Their scales were chosen on the dev rows of EVI.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from string import ascii_uppercase, digits

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from embrace_core.languages import Language
from embrace_core.languages.conversation_words import conversation_words
from embrace_core.languages.phones import features
from embrace_core.typed.edges import is_marker, meaning_of
from embrace_core.typed.grammar.tokens import folded

SYMBOLS = ascii_uppercase + digits
CONFUSED, CONFUSED_PER_SHARE = 2.0, 4.0  # of a letter for another: at least, and more by how unlike they sound
BY_SOUND, PER_FEATURE = 0.5, 0.8  # of a word that stands for the letters that it sounds like
AS_ITS_LETTERS, AS_ITS_INITIAL = 1.0, 2.5
PASSED_OVER, PASSED_OVER_IF_SMALL = 5.0, 1.0
MOST_SOUNDED, LONGEST_SOUNDED, MOST_WORDS = 5, 8, 60
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|\d+|[&+]")

# The strings that some words may stand for, each with its cost. "" passes over them.
Choices = dict[str, float]


def symbols_of(text: str) -> str:
    return "".join(each for each in folded(f"a{text}")[1:].upper() if each in SYMBOLS)


@cache
def _sounds(language: Language) -> list[str]:
    """The features of each symbol's name."""
    numbers = map(language.numbers.cardinal, range(10)) if language.has_words else digits
    return [features(language.pronounce(name)) for name in (*conversation_words(language.code).letters, *numbers)]


@cache
def confusions(language: Language) -> np.ndarray:
    """[heard, meant]"""
    sounds = _sounds(language)
    costs = CONFUSED + CONFUSED_PER_SHARE * cdist(sounds, sounds, scorer=Levenshtein.normalized_distance)
    letter, zero = SYMBOLS.index("O"), SYMBOLS.index("0")
    costs[letter, zero] = costs[zero, letter] = BY_SOUND
    np.fill_diagonal(costs, 0)
    return costs


def _by_sound(word: str, language: Language) -> Choices:
    """The rows of letters whose names sound most like it."""
    phones = language.pronounce(word)
    if not 0 < len(phones) <= LONGEST_SOUNDED:
        return {}
    best: list[Choices] = [{"": BY_SOUND}]
    for end in range(1, len(phones) + 1):
        distances = cdist(
            [features(phones[start:end]) for start in range(end)], _sounds(language), scorer=Levenshtein.distance
        )
        found: Choices = {}
        for start, row in enumerate(distances):
            for at in row.argsort(kind="stable")[:3].tolist():
                for before, cost in best[start].items():
                    new = cost + PER_FEATURE * float(row[at])
                    found[before + SYMBOLS[at]] = min(new, found.get(before + SYMBOLS[at], new))
        best.append(dict(sorted(found.items(), key=lambda each: each[1])[:MOST_SOUNDED]))
    return best[-1]


@lru_cache(maxsize=20_000)
def _plain_symbol(word: str, language: Language) -> str:
    """What a word can only be: a letter, a word of the radio alphabet, or a number. Otherwise ""."""
    if word.isdecimal() or (len(word) == 1 and word.isalpha()):
        return symbols_of(word)
    number = language.numbers.value(word)
    return str(number) if number is not None else meaning_of(word, "radio_letter", language) or ""


@lru_cache(maxsize=20_000)
def _choices(word: str, language: Language) -> Choices:
    if plain := _plain_symbol(word, language):
        is_sounded = len(plain) > 1 or len(word) > 1  # "eighty" may be A T
        return {**(_by_sound(word, language) if is_sounded else {}), "": PASSED_OVER, plain: 0.0}
    letters, small = symbols_of(word), (*language.words["function_words"], *language.words["fillers"])
    is_small = word in small or any(word in each.split() for each in _framing(language))
    options = [
        *_by_sound(word, language).items(),
        (letters, 0.0 if language.is_made_up(word) else AS_ITS_LETTERS),
        (letters[:1], AS_ITS_INITIAL),
        (meaning_of(word, "letter_name", language) or "", BY_SOUND),
        ("", PASSED_OVER_IF_SMALL if is_small else PASSED_OVER),
    ]
    return dict(sorted((each for each in options if each[0] or each is options[-1]), key=lambda each: -each[1]))


@cache
def _framing(language: Language) -> list[str]:
    words = conversation_words(language.code)
    return [*words.gaps, *words.before, *words.after, *words.yes]


def _is_letter(word: str, language: Language) -> bool:
    return _plain_symbol(word, language).isalpha()


def looks_spelt(text: str, language: Language) -> bool:
    words = _WORD.findall(text.lower())[:MOST_WORDS]
    letters = [word for word in words if _is_letter(word, language)]
    return len(letters) > 2 or sum(word not in language.words["function_words"] for word in letters) == 2


def _together(words: Sequence[str], language: Language) -> Iterator[tuple[Choices, int]]:
    """What the first few words are as one, with their number: "double n", "a for apple", "x ray"."""
    first, *rest = words
    if rest and (times := 2 * is_marker(first, "double", language) or 3 * is_marker(first, "triple", language)):
        repeated = {each * times: cost for each, cost in _choices(rest[0], language).items() if len(each) == 1}
        letter = meaning_of(f"{first} {rest[0]}", "radio_letter", language)  # "double u"
        yield repeated | ({letter: 0.0} if letter else {"": PASSED_OVER}), 2
    for size in (1, 2):
        if rest[size:] and len(word := rest[size]) > 2 and is_marker(" ".join(rest[:size]), "as_in", language):
            costs = _choices(first, language)
            if len(first) <= 3 or symbols_of(word)[:1] in costs:
                yield {**{each: cost + CONFUSED for each, cost in costs.items()}, symbols_of(word)[:1]: 0.0}, size + 2
    if rest and (letter := meaning_of(f"{first} {rest[0]}", "radio_letter", language)):
        yield {letter: 0.0}, 2


def choices_in(text: str, language: Language) -> list[Choices]:
    """One after the other. A word that is spelt next may be passed over: "Lewis, L E W I S"."""
    words, found, at = _WORD.findall(text.lower())[:MOST_WORDS], [], 0
    while at < len(words):
        choices, size = next(_together(words[at : at + 4], language), (_choices(words[at], language), 1))
        ahead = (words[start : start + 3] for start in (at + 1, at + 2))
        if size == 1 and len(words[at]) > 3 and not _plain_symbol(words[at], language):
            is_spelt_next = any(len(run) == 3 and all(_is_letter(each, language) for each in run) for run in ahead)
            choices = choices | {"": PASSED_OVER_IF_SMALL} if is_spelt_next else choices
        found.append(choices)
        at += size
    return found

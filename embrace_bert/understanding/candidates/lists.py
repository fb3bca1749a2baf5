"""Find the entry of a list that some words stand for, by sound and by spelling."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise, product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

from embrace_core.catalogue import Listed
from embrace_core.languages import Language
from embrace_core.languages.phones import CLASS_OF, features, without_final_stop

MOST_READINGS = 3
MOST_PRONUNCIATIONS = 4
SHORTLIST = 60  # how many forms of a long list are compared in full
# These were tuned on the barista dev rows.
SOUND_SHARE = 0.8
PART_DISCOUNT = 0.97  # so that a whole name beats the same words as part of another
OTHER_NUMBER_DISCOUNT = 0.85  # "lamp three" is not "lamp two", however alike they sound
# The least similarity that counts. Chance alone gets nearer in a longer list, and with a shorter name.
LEAST_BASE, LEAST_PER_LOG_ENTRY, LEAST_FOR_SHORT = 0.47, 0.033, 0.33
LEAST_FOR_DIFFERING = 0.58
PHONES_PER_JOIN = 5  # what a further word of one name is worth, so that "garage heater" beats "garage" and "heater"
CLOSE, TIE = 0.1, 0.01


class Match(NamedTuple):
    """`evidence` says how much the match speaks for the words being this slot, in nats."""

    key: str
    score: float
    evidence: float


class Form(NamedTuple):
    """One way to say a name, or a part of one."""

    letters: str
    phones: str
    words: tuple[str, ...]  # the phones of each
    numbers: tuple[str, ...]
    is_part: bool


def spoken_forms(text: str, language: Language) -> list[list[str]]:
    """The words of each reading, with short forms written out."""
    short = language.words["abbreviations"]
    return [[short.get(word, word) for word in reading.split()] for reading in language.readings(text, MOST_READINGS)]


@lru_cache(maxsize=10_000)
def letters_of(word: str, language: Language) -> str:
    """As `NameIndex.whole_names` spells it."""
    return "".join(spoken_forms(word, language)[0])


def _forms(words: list[str], language: Language, is_part: bool = False) -> Iterator[Form]:
    """Where a word's sound is not known, its letters stand in."""
    ways = product(*(language.pronunciations(word) or (word,) for word in words))
    numbers = tuple(filter(language.is_number, words))
    return (Form("".join(words), "".join(way), way, numbers, is_part) for way in islice(ways, MOST_PRONUNCIATIONS))


def _parts(words: list[str], language: Language) -> Iterator[tuple[str, ...]]:
    """The runs of up to four words that could stand for the whole. None is cut off at a small word."""
    small = language.words["function_words"]
    for size in range(1, min(len(words), 5)):
        for start in range(len(words) - size + 1):
            part = words[start : start + size]
            if (part[0] not in small or not start) and part[-1] not in small and not all(map(language.is_number, part)):
                yield tuple(part)


def _differing_words_similarity(heard: Form, form: Form) -> float:
    """A shared word must not make "garage door" near "back door", so the other words are compared by themselves."""
    left = "".join(word for word in heard.words if word not in form.words)
    right = "".join(word for word in form.words if word not in heard.words)
    if not left or not (right or form.is_part):
        return 1.0
    return Levenshtein.normalized_similarity(features(left), features(right))


def _sound_pairs(phones: str) -> set[tuple[str, str]]:
    return set(pairwise(f" {phones.translate(CLASS_OF)} "))


class NameIndex:
    """One slot's list. It never changes once built, so threads may share it."""

    def __init__(self, listed: Listed, language: Language) -> None:
        self._language = language
        owners: dict[tuple[tuple[str, ...], bool], dict[str, None]] = defaultdict(dict)
        for key, names in listed.entries:
            for words in (words for name in names for words in spoken_forms(name, language) if words):
                owners[tuple(words), False][key] = None
                for part in _parts(words, language):
                    owners[part, True][key] = None
        self._forms: list[Form] = []
        self._keys: list[list[str]] = []
        for (said, is_part), keys in owners.items():
            forms = list(_forms(list(said), language, is_part))
            clipped = tuple(map(without_final_stop, forms[0].words))
            if clipped != forms[0].words:
                forms.append(forms[0]._replace(phones="".join(clipped), words=clipped))
            self._forms += forms
            self._keys += [list(keys)] * len(forms)
        self.whole_names = {form.letters for form in self._forms if not form.is_part}
        self.most_words = max((len(said) for said, _ in owners), default=0)
        self.is_long = len(self._forms) > 4 * SHORTLIST
        self._featured = [features(form.phones) for form in self._forms]
        self._least = LEAST_BASE + LEAST_PER_LOG_ENTRY * math.log(len(listed.entries) or 1)
        places, sizes = defaultdict(list), []
        for at, form in enumerate(self._forms if self.is_long else ()):
            pairs = _sound_pairs(form.phones)
            sizes.append(len(pairs))
            for pair in pairs:
                places[pair].append(at)
        self._places = {pair: np.array(found, np.int32) for pair, found in places.items()}
        self._sizes = np.array(sizes, np.float32)
        self.matches = lru_cache(maxsize=2000)(self._matches)

    def homophones(self) -> list[list[str]]:
        """Groups of entries that have a whole name with the same sound, or nearly: as "Tim Lee" and "Kim Lee" do."""
        groups: dict[str, dict[str, None]] = defaultdict(dict)
        for form, keys in zip(self._forms, self._keys, strict=True):
            if not form.is_part:
                groups[form.phones.translate(CLASS_OF)].update(dict.fromkeys(keys))
        return [list(keys) for keys in dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1)]

    def _shortlist(self, heard: list[Form]) -> list[int]:
        """The forms that share the most pairs of neighbouring sounds with what was heard."""
        if not self.is_long:
            return list(range(len(self._forms)))
        pairs = set().union(*(_sound_pairs(form.phones) for form in heard))
        found = [self._places[pair] for pair in pairs if pair in self._places]
        if not found:
            return []
        overlap = np.bincount(np.concatenate(found), minlength=len(self._forms)) / (self._sizes + len(pairs))
        return np.argpartition(-overlap, SHORTLIST)[:SHORTLIST].tolist()

    def _matches(self, text: str) -> list[Match]:
        """The nearest entry and those that are close behind it, or none where nothing is near."""
        language = self._language
        heard = [form for words in spoken_forms(text, language) if words for form in _forms(words, language)]
        places = self._shortlist(heard) if heard else []
        if not places:
            return []
        sounds = cdist(
            [features(form.phones) for form in heard],
            [self._featured[at] for at in places],
            scorer=Levenshtein.normalized_similarity,
        )
        best: dict[str, Match] = {}
        top = sounds.max(0)
        for column in np.flatnonzero(top >= max(top.max() - 0.25, LEAST_BASE)).tolist():
            form, said = self._forms[places[column]], heard[int(sounds[:, column].argmax())]
            score, evidence = self._compare(said, form, float(top[column]))
            for key in self._keys[places[column]][:SHORTLIST] if score else ():
                if key not in best or score > best[key].score:
                    best[key] = Match(key, score, evidence)
        ranked = sorted(best.values(), key=lambda match: (-match.score, match.key))
        return [match for match in ranked if match.score >= ranked[0].score - CLOSE]

    def _compare(self, heard: Form, form: Form, by_sound: float) -> tuple[float, float]:
        """The similarity and the evidence, or zeros where the two are not near."""
        by_letters = Indel.normalized_similarity(heard.letters, form.letters)
        score = max(SOUND_SHARE * by_sound + (1 - SOUND_SHARE) * by_letters, 2 * by_letters - 1)
        if heard.numbers and form.numbers and heard.numbers != form.numbers:
            score *= OTHER_NUMBER_DISCOUNT
        least = min(self._least + LEAST_FOR_SHORT / len(form.phones), 0.9)
        if score < least or _differing_words_similarity(heard, form) < LEAST_FOR_DIFFERING:
            return 0.0, 0.0
        evidence = (len(form.phones) + PHONES_PER_JOIN * (len(form.words) - 1)) * (score - least) / (1 - least)
        return (score * PART_DISCOUNT, evidence / 2) if form.is_part else (score, evidence)


def is_tie(matches: list[Match]) -> bool:
    return len(matches) > 1 and matches[0].score - matches[1].score < TIE

"""Find the entry of a list that some words stand for, by sound and by spelling."""

import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from embrace_bert.understanding.candidates.attributes import AttributeTable
from embrace_bert.understanding.candidates.forms import Form, forms_of, parts_of, spellings_of, spoken_forms
from embrace_bert.understanding.candidates.likeness import Likeness, Vocabulary, likeness, log_odds_of
from embrace_bert.understanding.candidates.search import SoundSearch
from embrace_core.languages import Language
from embrace_core.languages.phones import CLASS_OF, features, without_final_stop
from embrace_core.recent import recent_answers
from embrace_core.slot_values import Entry, Listed

# To save time: how many forms of a long list are compared by sound, and how near and how few those that are weighed.
SHORTLIST, LEAST_SIMILARITY, BEHIND_THE_NEAREST, MOST_WEIGHED = 60, 0.4, 0.25, 12


class Match(NamedTuple):
    """`entries` are the numbers of those that have the form. `log_odds` are against a name that the list lacks."""

    entries: Sequence[int]
    log_odds: float
    form: Form
    likeness: Likeness


def _owners(listed: Listed, language: Language) -> dict[tuple[tuple[str, ...], bool], "array[int]"]:
    """For the words of each name, and of each part of one, the entries that have it. An open list has no parts."""
    owners: dict[tuple[tuple[str, ...], bool], array[int]] = defaultdict(lambda: array("i"))
    spoken = lru_cache(maxsize=10_000)(spoken_forms)
    for number, entry in enumerate(listed.entries):
        wholes = [tuple(map(sys.intern, words)) for name in entry.names for words in spoken(name, language) if words]
        parts = [] if listed.is_open else [part for words in wholes for part in parts_of(list(words), language)]
        for key in dict.fromkeys([*((each, False) for each in wholes), *((each, True) for each in parts)]):
            owners[key].append(number)
    return owners


class NameIndex:
    """One slot's list. It never changes once built, so threads may share it."""

    def __init__(self, listed: Listed, language: Language) -> None:
        self.listed, self.attributes, self._language = listed, AttributeTable(listed), language
        self._forms: list[Form] = []
        self._owners: list[Sequence[int]] = []
        holders: dict[str, array[int]] = defaultdict(lambda: array("i"))
        for (said, is_part), numbers in _owners(listed, language).items():
            forms = list(forms_of(list(said), language, is_part))
            clipped = tuple(map(without_final_stop, forms[0].words))
            if clipped != forms[0].words:
                forms.append(forms[0]._replace(phones="".join(clipped), words=clipped))
            for word in {word for form in forms for word in form.words}:
                holders[word].extend(numbers)
            self._forms += forms
            self._owners += [numbers] * len(forms)
        self.whole_names = {form.letters: at for at, form in enumerate(self._forms) if not form.is_part}
        self.is_long = len(self._forms) > 4 * SHORTLIST
        counts = Counter({word: len(set(numbers)) for word, numbers in holders.items()})
        self.vocabulary = Vocabulary(counts, len(listed.entries) or 1)
        self._search = SoundSearch([form.phones for form in self._forms] if self.is_long else [])
        self._featured = [features(form.phones) for form in self._forms]
        self.matches = recent_answers(self._matches, 2000)

    def __deepcopy__(self, memo: object) -> Self:
        """A copy's caches would ask this one, and not keep it alive."""
        return self

    def homophones(self) -> list[list[Entry]]:
        """Groups of entries that have a whole name with the same sound, or nearly: as "Tim Lee" and "Kim Lee" do."""
        groups: dict[str, dict[int, None]] = defaultdict(dict)
        for form, numbers in zip(self._forms, self._owners, strict=True):
            if not form.is_part:
                groups[form.phones.translate(CLASS_OF)].update(dict.fromkeys(numbers))
        distinct = dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1)
        return [[self.listed.entries[number] for number in numbers] for numbers in distinct]

    def _shortlist(self, heard: list[Form]) -> Sequence[int]:
        if not self.is_long:
            return range(len(self._forms))
        return self._search.nearest([form.phones for form in heard], SHORTLIST)

    def has_name(self, text: str) -> bool:
        return any(letters in self.whole_names for letters in spellings_of(text, self._language))

    def pairs(self, text: str) -> Iterator[tuple[Sequence[int], Form, Likeness]]:
        """The forms that sound nearest to the text, each with the entries that have it."""
        language = self._language
        heard = [form for words in spoken_forms(text, language) if words for form in forms_of(words, language)]
        wholes = [self.whole_names[form.letters] for form in heard if form.letters in self.whole_names]
        heard += [self._forms[at] for at in wholes]  # the same letters sound the same, however they are spaced
        places = list(dict.fromkeys([*wholes, *self._shortlist(heard)])) if heard else []
        if not places:
            return
        sounds = cdist(
            [features(form.phones) for form in heard],
            list(map(self._featured.__getitem__, places)),
            scorer=Levenshtein.normalized_similarity,
        )
        top = sounds.max(0)
        near = (top >= max(top.max() - BEHIND_THE_NEAREST, LEAST_SIMILARITY)).nonzero()[0].tolist()
        similarities, nearest = top.tolist(), sounds.argmax(0).tolist()
        if wholes:  # then only the names that sound the same compete
            near = [at for at in near if similarities[at] == 1 and not self._forms[places[at]].is_part]
        for column in sorted(near, key=similarities.__getitem__, reverse=True)[:MOST_WEIGHED]:
            form = self._forms[places[column]]
            yield self._owners[places[column]], form, likeness(heard[nearest[column]], form, self.vocabulary)

    def _matches(self, text: str) -> list[Match]:
        """The best first."""
        if not (pairs := list(self.pairs(text))):
            return []
        weighed = zip(pairs, log_odds_of([pair[2] for pair in pairs]), strict=True)
        found = (Match(numbers, log_odds, form, likeness) for (numbers, form, likeness), log_odds in weighed)
        return sorted(found, key=lambda match: -match.log_odds)

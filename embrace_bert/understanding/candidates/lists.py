"""Find the entry of a list that some words stand for, by sound and by spelling."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from embrace_bert.understanding.candidates.forms import Form, forms_of, parts_of, spoken_forms
from embrace_bert.understanding.candidates.likeness import Likeness, Vocabulary, likeness, log_odds_of
from embrace_core.catalogue import Listed
from embrace_core.languages import Language
from embrace_core.languages.phones import CLASS_OF, features, without_final_stop

# To save time: how many forms of a long list are compared by sound, and how near and how few those that are weighed.
SHORTLIST, LEAST_SIMILARITY, BEHIND_THE_NEAREST, MOST_WEIGHED = 60, 0.4, 0.25, 12


class Match(NamedTuple):
    """`log_odds` are against the words being a name that the list lacks."""

    key: str
    log_odds: float
    form: Form
    likeness: Likeness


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
                for part in parts_of(words, language):
                    owners[part, True][key] = None
        self._forms: list[Form] = []
        self._keys: list[list[str]] = []
        holders: dict[str, set[str]] = defaultdict(set)
        for (said, is_part), keys in owners.items():
            forms = list(forms_of(list(said), language, is_part))
            clipped = tuple(map(without_final_stop, forms[0].words))
            if clipped != forms[0].words:
                forms.append(forms[0]._replace(phones="".join(clipped), words=clipped))
            for word in {word for form in forms for word in form.words}:
                holders[word].update(keys)
            self._forms += forms
            self._keys += [list(keys)] * len(forms)
        self.whole_names = {form.letters: at for at, form in enumerate(self._forms) if not form.is_part}
        self.is_long = len(self._forms) > 4 * SHORTLIST
        self._featured = [features(form.phones) for form in self._forms]
        counts = Counter({word: len(keys) for word, keys in holders.items()})
        self.vocabulary = Vocabulary(counts, len(listed.entries) or 1)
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

    def has_name(self, text: str) -> bool:
        return any(not match.likeness.other_letters and not match.form.is_part for match in self.matches(text))

    def pairs(self, text: str) -> Iterator[tuple[list[str], Form, Likeness]]:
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
            [self._featured[at] for at in places],
            scorer=Levenshtein.normalized_similarity,
        )
        top, nearest = sounds.max(0), sounds.argmax(0).tolist()
        near = np.flatnonzero(top >= max(top.max() - BEHIND_THE_NEAREST, LEAST_SIMILARITY))
        if wholes:  # then only the names that sound the same compete
            near = near[[top[at] == 1 and not self._forms[places[at]].is_part for at in near]]
        for column in near[np.argsort(-top[near], kind="stable")[:MOST_WEIGHED]].tolist():
            form = self._forms[places[column]]
            yield self._keys[places[column]][:SHORTLIST], form, likeness(heard[nearest[column]], form, self.vocabulary)

    def _matches(self, text: str) -> list[Match]:
        """Each entry's likeliest form, the best first."""
        best: dict[str, Match] = {}
        pairs = list(self.pairs(text))
        for (keys, form, found), log_odds in zip(pairs, log_odds_of([pair[2] for pair in pairs]), strict=True):
            for key in keys:
                if key not in best or log_odds > best[key].log_odds:
                    best[key] = Match(key, log_odds, form, found)
        return sorted(best.values(), key=lambda match: (-match.log_odds, match.key))

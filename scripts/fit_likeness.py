"""Fit the weights by which words are matched to a list's entries, on invented lists and the built-in noise.

    python scripts/fit_likeness.py

Names that are on a list, and names of the same making that are not, are heard by a modern or an old recogniser. The
entries and "none of these" then compete in one softmax. No public corpus is involved.
"""

import json
from collections.abc import Callable, Iterator
from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from embrace_bert.understanding.candidates.likeness import WEIGHTS_FILE, Likeness
from embrace_bert.understanding.candidates.lists import SHORTLIST, NameIndex
from embrace_core.languages import ENGLISH
from embrace_core.slot_values import Entry, Listed
from embrace_core.utterance import Slot, Utterance
from perturbation_aug.noise.homophones import Homophones
from perturbation_aug.noise.mishear import Mishear
from perturbation_aug.noise.modern import Modern
from perturbation_aug.wrappings.phrases import phrases_of

LISTS, NAMES_HEARD, PENALTIES = 600, 100, 3
OLD_RECOGNISER = 0.2
# The share of names that the list lacks. People mostly name what is their own, but anyone may ring a company.
UNLISTED, UNLISTED_AMONG_MANY, MANY = 0.3, 0.4, 500
PARTS, PARTS_AMONG_MANY = 0.3, 0.05  # and how often only one word of a name is said
# No difference may speak for an entry.
FREE_OF_SIGN = ("bias", "length", "shared_surprise", "log_entries")
LONGER, SIBLING = 0.15, 0.5  # of the strangers: a listed name with one more word, and with one word exchanged
OTHER_SPELLING = 0.15  # a list spells a name as its owner does, and a recogniser as most do
RARE_WORDS = ENGLISH.common_words(40_000)[4000:]
NAME_LIKE = [word for word in RARE_WORDS if 3 <= len(ENGLISH.pronounce(word)) <= 7]
PHRASES = phrases_of(ENGLISH)

Making = Callable[[], str]


def _names(rng: Random, count: int) -> list[str]:
    """Real names come in families that sound alike, such as Tony, Toby and Tommy."""
    names = rng.sample(NAME_LIKE, count)
    return names + [Mishear(0.3)(Utterance(name), rng).text.replace(" ", "") for name in names[: count // 2]]


def people(rng: Random, size: int) -> Making:
    first, last = (_names(rng, max(round(size ** rng.uniform(0.55, 1)), 8) + 4) for _ in range(2))
    first, last = (rng.sample(names, len(names)) for names in (first, last))
    usual = [1 / (rank + 10) for rank in range(len(first) + len(last))]  # some names are far more common than others
    return lambda: " ".join(rng.choices(names, usual[: len(names)])[0] for names in (first, last))


def things(rng: Random, size: int) -> Making:
    kinds = rng.sample(PHRASES.lists["thing"], min(size // 2 + 4, 120))
    shapes = ["{kind}", "{qualifier} {kind}", "{qualifier} {kind}", "{thing} {kind}", "{kind} {count}", "{kind} {hour}"]
    return lambda: PHRASES.filled(rng.choice(shapes), rng, {"kind": rng.choice(kinds)})


def titles(rng: Random, size: int) -> Making:
    return lambda: " ".join(rng.sample(RARE_WORDS, rng.choice([1, 1, 1, 2, 2, 3])))


def stranger(listed: str, make: Making, rng: Random) -> str:
    """What a list lacks is often of a family that it has: another door, or the next gate."""
    words, other, draw = listed.split(), make().split(), rng.random()
    if draw < LONGER:
        return f"{listed} {rng.choice(other)}"
    if draw > LONGER + SIBLING or len(words) < 2:
        return " ".join(other)
    if ENGLISH.is_number(words[-1]):
        return " ".join([*words[:-1], str(rng.randint(1, 20))])
    return " ".join([other[0], *words[1:]] if rng.random() < 0.6 else [*words[:-1], other[-1]])


def heard(words: str, rng: Random) -> str:
    said = Utterance(f"it is {words}", (Slot("name", 6, 6 + len(words)),))
    noise = Mishear(rng.uniform(0.05, 0.4)) if rng.random() < OLD_RECOGNISER else Modern(rng.uniform(0.02, 0.3))
    noisy = noise(Homophones(OTHER_SPELLING, in_slots=True)(said, rng), rng)
    return noisy.value(noisy.slots[0])


def cases(rng: Random) -> Iterator[tuple[list[Likeness], list[bool]]]:
    """For each text, the features of the forms that are weighed, and which of them are the true entry's."""
    for _ in range(LISTS):
        making = rng.choice([people, people, people, things, things, titles])
        size = round(3 * (100 if making is things else 1500) ** rng.random() ** 1.5)
        make = making(rng, size)
        names = sorted({make() for _ in range(size)})
        index = NameIndex(Listed(tuple(Entry(name, (name,)) for name in names)), ENGLISH)
        for _ in range(NAMES_HEARD):
            name = rng.choice(names)
            if rng.random() < (UNLISTED_AMONG_MANY if size > MANY else UNLISTED):
                name = stranger(name, make, rng)
            meant = {name}
            if rng.random() < (PARTS_AMONG_MANY if size > MANY else PARTS):
                name = rng.choice(name.split())
                meant = meant if size > MANY else {each for each in names if name in each.split()}
            best: dict[str, tuple[tuple[float, ...], Likeness]] = {}
            for numbers, _, found in index.pairs(heard(name, rng)):
                keys = [names[number] for number in numbers[:SHORTLIST]]
                rank = (found.sound_share, found.letter_share, found.is_part)
                best |= {key: min((rank, found), best.get(key, (rank, found))) for key in keys}
            true = rng.choice(sorted(meant & best.keys()) or [None])
            if best:
                yield [found for _, found in best.values()], [key == true for key in best]


def fitted(found: list[tuple[list[Likeness], list[bool]]]) -> np.ndarray:
    features = np.array([each for case, _ in found for each in case])
    is_true = np.array([each for _, case in found for each in case])
    case = np.repeat(np.arange(len(found)), [len(each) for each, _ in found])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        sums = features @ flat.reshape(start.shape)
        log_odds = sums[:, 0] - np.logaddexp(0, -sums[:, 1:]).sum(1)
        totals = 1 + np.bincount(case, np.exp(log_odds))
        value = np.log(totals).sum() - log_odds[is_true].sum() + flat @ flat / 50
        slopes = np.column_stack([np.ones(len(sums)), expit(-sums[:, 1:])])
        gradient = features.T @ ((np.exp(log_odds) / totals[case] - is_true)[:, None] * slopes)
        return value / len(found), (gradient.ravel() + flat / 25) / len(found)

    start = -np.random.default_rng(0).random((len(Likeness._fields), 1 + PENALTIES)) / 5
    bounds = [(None, None if name in FREE_OF_SIGN else 0) for name in Likeness._fields for _ in range(1 + PENALTIES)]
    return minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", bounds=bounds).x.reshape(start.shape)


def main() -> None:
    weights = fitted(list(cases(Random(0)))).round(2).tolist()
    lines = [f" {json.dumps(name)}: {each}" for name, each in zip(Likeness._fields, weights, strict=True)]
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(WEIGHTS_FILE.read_text())


if __name__ == "__main__":
    main()

"""Draw the words for one slot of a template, with what they stand for."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple, TypeVar

from dataset_scripts.projects.fillers import Filler
from embrace_core.catalogue import Catalogue
from embrace_core.languages import Language
from embrace_core.rows import Record, Resolved
from embrace_core.senses import Condition
from embrace_core.slot_values import Entry, Listed, SlotValues, Typed
from embrace_core.typed import types_of
from perturbation_aug.wrappings.phrases import phrases_of

FRACTIONS = {"halves": "5", "tenths": "123456789"}
# What a wildcard may ask to be filled with, as Faker calls it.
INVENTED = (
    *("first_name", "last_name", "name", "email", "safe_color_name", "day_of_week", "month_name"),
    *("city", "country", "administrative_unit", "street_name", "street_address"),
)

Item = TypeVar("Item")


class Drawn(NamedTuple):
    """With `is_unfit`, no entry meets the template's conditions, and the words are any name."""

    words: str
    resolved: Resolved = None
    is_unfit: bool = False


class Drawer:
    """`texts` are the sentences so far, of which a wildcard may hold one."""

    def __init__(self, language: Language, given: Catalogue, rng: Random) -> None:
        self.language, self.rng, self.texts = language, rng, list[str]()
        self._names = [listed.names for listed in given.lists.values() if listed.entries]
        self._decks: dict[object, list[int]] = {}
        self._fitting: dict[object, list[tuple[str, Entry]]] = {}
        self.unfinished: set[object] = set()

    def draw(self, key: object, items: Sequence[Item], must_finish: bool = False) -> Item:
        """At random, but each item once before any comes twice."""
        if not self._decks.get(key):
            if must_finish and key not in self._decks:
                self.unfinished.add(key)
            self._decks[key] = self.rng.sample(range(len(items)), len(items))
        item = items[self._decks[key].pop()]
        if not self._decks[key]:
            self.unfinished.discard(key)
        return item

    def value(self, filler: Filler, conditions: Sequence[Condition]) -> Drawn:
        """Where the user gave a type, the template's own list still shows how people say it."""
        if isinstance(filler.given, Typed) and filler.own and self.draw(id(filler), (True, False)):
            return Drawn(self._of(filler.own, filler.stated, conditions).words)
        return self._of(filler.values, {} if filler.given else filler.stated, conditions)

    def _of(self, values: SlotValues | None, stated: Record, conditions: Sequence[Condition]) -> Drawn:
        if isinstance(values, Listed) and values.otherwise and self.rng.random() < 0.7:
            values = values.otherwise
        if isinstance(values, Typed):
            if "range" in stated:
                return self._in_range(values, stated["range"])
            return Drawn(
                values.example(self.language, self.rng)
                if values.type_name in types_of(self.language)
                else self._words()
            )
        if values is None and stated.get("invented") in INVENTED:
            return Drawn(getattr(self._faker, stated["invented"], self._words)())
        if values is None or not values.entries:
            return Drawn(self._thing() if values and values.is_open else self._free_text())
        key = (id(values), *conditions)
        if key not in self._fitting:
            fitting = (entry for entry in values.entries if all(each.holds(entry) for each in conditions))
            self._fitting[key] = [(name, entry) for entry in fitting for name in entry.names]
        if not self._fitting[key]:
            return Drawn(self.rng.choice(self.rng.choice(values.entries).names), is_unfit=True)
        name, entry = self.draw(key, self._fitting[key], must_finish=True)
        return Drawn(name, entry.value)

    @cached_property
    def _faker(self) -> object:
        """For the language's region, or else for any of its regions."""
        from faker import Faker
        from faker.config import AVAILABLE_LOCALES

        code = self.language.code
        wanted = [self.language.tag.replace("-", "_"), f"{code}_{code.upper()}", "en_US" if code == "en" else ""]
        locales = [*wanted, *(each for each in AVAILABLE_LOCALES if each.startswith(f"{code}_")), "en_US"]
        faker = Faker(next(each for each in locales if each in AVAILABLE_LOCALES))
        faker.seed_instance(self.rng.random())
        return faker

    def _in_range(self, typed: Typed, stated: Record) -> Drawn:
        high = int(stated["to"])
        whole = self.rng.randrange(int(stated["from"]), high + 1, int(stated.get("step", 1)))
        if stated.get("fractions") in FRACTIONS and 0 <= whole < high and self.rng.random() < 0.15:
            digit = self.rng.choice(FRACTIONS[stated["fractions"]])
            return Drawn(
                f"{whole}{self.language.words['decimal_mark']}{digit}",
                round(float(f"{whole}.{digit}") * typed.times, 9),
            )
        return Drawn(
            self.language.say(str(whole)) if stated.get("digits") is False else str(whole),
            round(whole * typed.times, 9),
        )

    def _free_text(self) -> str:
        """Mostly a few words. Sometimes it is a sentence or another request, or has "and" or a listed name in it."""
        rng, draw = self.rng, self.rng.random()
        if draw < 0.1 and self.texts:
            return " ".join(rng.choice(self.texts).split()[:7])
        if draw < 0.2:
            return self._talk()
        if draw < 0.35 and (conjunctions := self.language.words["conjunctions"]):
            return f"{self._words()} {min(conjunctions, key=len)} {self._words()}"
        if draw < 0.45 and self._names:
            return " ".join(rng.sample([self._words(), rng.choice(rng.choice(self._names))], 2))
        return self._words()

    def _thing(self) -> str:
        things = phrases_of(self.language).lists.get("thing")
        return self.rng.choice(things) if things and self.rng.random() < 0.5 else self._words()

    def _talk(self) -> str:
        said = self.language.say(self.rng.choice(self.language.background["talk"]))
        return " ".join(said.split()[: self.rng.randint(1, 6)])

    def _words(self) -> str:
        if not self.language.has_lexicon:
            return self._talk()
        return " ".join(self.rng.choices(self.language.common_words(6000)[400:], k=self.rng.choice((1, 1, 2, 2, 3))))

"""What the user's rows already say. No wrapping may contradict that."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from random import Random

from embrace_core.catalogue import Catalogue
from embrace_core.languages import Language
from embrace_core.languages.wrapping_words import Frames
from embrace_core.roles import AMOUNT
from perturbation_aug.wrappings.example import Example, bare
from perturbation_aug.wrappings.phrases import alternatives, phrases_of

# An intent's rows may lack a kind of words only by chance. The intents that show it just once tell how often a new row
# would be the first to (Good-Turing). Above this share, the kind is taken to be at home in that intent too.
# A few such intents are no evidence: one "today" in a question about buses must not let a door unlock today.
CHANCE, FEW_INTENTS = 0.012, 3
MOSTLY_NEW = 0.7  # the share of a slot's values that stand in just one row
TAKEN_AS_A_WHOLE = ("time", "condition", "question", "exception", "amount")

# For each intent, how often a verb or a thing is to be drawn in place of its own.
WordWeights = Mapping[str, Mapping[str, float]]


class Usage:
    def __init__(
        self,
        examples: Sequence[Example],
        catalogue: Catalogue,
        language: Language,
        refused: Sequence[str] = (),
        word_weights: WordWeights | None = None,
    ) -> None:
        self._word_weights = word_weights or {}
        self.examples, self.catalogue, self.language = examples, catalogue, language
        self._refused = [set(language.say(text).split()) for text in refused]
        self.by_label: dict[str, list[Example]] = defaultdict(list)
        self.values: dict[str, list[str]] = defaultdict(list)
        for example in examples:
            self.by_label[example.label].append(example)
            for slot in example.utterance.slots:
                self.values[slot.name].append(example.utterance.value(slot))
        self.showing, self.related, self.counts = cache(self._showing), cache(self._related), cache(self._counts)
        self.is_free_text = cache(self._is_free_text)

    @cached_property
    def slot_names(self) -> Mapping[str, set[str]]:
        return {
            label: {slot.name for each in group for slot in each.utterance.slots}
            for label, group in self.by_label.items()
        }

    @cached_property
    def _telling(self) -> set[str]:
        """The intents whose rows mostly state something. A time in such a row delays nothing."""
        groups = self.by_label.items()
        return {label for label, rows in groups if 2 * sum("statement" in each.pieces for each in rows) > len(rows)}

    @cached_property
    def words(self) -> set[str]:
        """Of the rows and of the lists."""
        names = map(str.lower, self.catalogue.entry_names)
        return {word for text in (*(each.said for each in self.examples), *names) for word in text.split()}

    @cached_property
    def asides(self) -> list[str]:
        """The language's sentences that state something, and ask for nothing."""
        openings = (*self.language.wrapping_words.get("subjects", ()), *self.language.words["determiners"])
        talk = (sentence.lower() for sentence in self.language.background["talk"])
        stated = [each for each in talk if each.startswith(tuple(f"{word} " for word in openings))]
        return stated + self.language.words["chatter"]["asides"]

    def _counts(self, label: str) -> Counter[str]:
        """In how many of the intent's rows each word stands outside the slots."""
        rows = (dict.fromkeys(map(bare, each.utterance.context_words)) for each in self.by_label[label])
        return Counter(word for words in rows for word in words)

    def _related(self, label: str) -> list[str]:
        """The intents that act on the same things, by a slot or by a usual word. It is among them."""
        small = self.language.words["function_words"]
        usual = {word for word, count in self.counts(label).most_common(8) if count > 1 and word not in small}
        return [
            other
            for other in self.by_label
            if other == label or self.slot_names[other] & self.slot_names[label] or usual & self.counts(other).keys()
        ]

    def _showing(self, pattern: str) -> list[Example]:
        """A slot's words count only if most of its values fit, as one contact called April does not make a date."""
        search = re.compile(pattern).search
        fitting = {
            name
            for name, values in self.values.items()
            if 2 * sum(bool(search(self.language.say(value))) for value in values[:50]) > len(values[:50])
        }
        return [
            each
            for each in self.examples
            if any(slot.name in fitting for slot in each.utterance.slots)
            or search(" ".join(bare(word) if word.slot is None else "0" for word in each.utterance.words))
        ]

    def is_listed(self, slot: str) -> bool:
        return self.catalogue.of(slot) is not None and self.catalogue.type_of(slot) is None

    def _is_free_text(self, slot: str) -> bool:
        """Whether it has no values, and a new row would most likely hold words that no other has."""
        counts = Counter(map(str.lower, self.values[slot]))
        return self.catalogue.of(slot) is None and list(counts.values()).count(1) >= MOSTLY_NEW * counts.total()

    @cached_property
    def listed_names(self) -> list[str]:
        """Those that the rows have."""
        return [value for slot, values in self.values.items() if self.is_listed(slot) for value in values]

    def draw(self, words: Sequence[str], label: str, rng: Random) -> str:
        weights = self._word_weights.get(label, {})
        return rng.choices(words, [weights.get(word, 1) for word in words])[0]

    def refuses(self, words: str) -> bool:
        return any(text.issuperset(words.split()) for text in self._refused)

    def shows(self, label: str, pattern: str) -> bool:
        """Whether such words may be a way to ask for the intent."""
        counts = Counter(each.label for each in self.showing(pattern))
        once = (sum(count == 1 for count in counts.values()) - FEW_INTENTS) / len(self.by_label)
        return counts[label] > 0 or once > CHANCE * len(self.by_label[label])

    def takes(self, label: str, frames: Frames) -> bool:
        """Whether these frames would contradict the data, round a row of this intent."""
        values = map(self.catalogue.type_of, self.slot_names[label])
        if any(each and each.type_name in frames.get("types", ()) for each in values):
            return True
        if frames["role"] == "time" and label in self._telling:
            return True
        if "shown_by" not in frames:
            return False
        return (
            bool(self.showing(frames["shown_by"])) if frames.get("anywhere") else self.shows(label, frames["shown_by"])
        )

    def shares_verb(self, example: Example, pattern: str | None) -> bool:
        """As "don't cancel it" does, which is an intent of its own in some data."""
        if pattern is None or example.verb is None:
            return False
        return any(each.verb is None and bare(example.verb) in each.said.split() for each in self.showing(pattern))

    def roles_taken(self, label: str) -> list[str]:
        """The roles of which the intent takes the first frames, so that such words are no cause for doubt in it."""
        first = {each["role"]: each for each in reversed(self.language.wrapping_words.get("frames", []))}
        taken = [role for role in TAKEN_AS_A_WHOLE if role in first and self.takes(label, first[role])]
        return taken if AMOUNT in taken or not self._changes_by_a_number(label) else [*taken, AMOUNT]

    def is_amount(self, slot: str) -> bool:
        typed = self.catalogue.type_of(slot)
        return typed is not None and typed.type_name in ("number", "duration")

    def _changes_by_a_number(self, label: str) -> bool:
        """As in "extend it by {duration}". The slot needs a type, since "by 7" may be a time."""
        amounts = phrases_of(self.language).words.get("amounts")
        if not amounts:
            return False
        rows = (each for each in self.showing(amounts["shown_by"]) if each.label == label)
        before = (each.word_before(slot) for each in rows for slot in each.utterance.slots if self.is_amount(slot.name))
        return any(word and bare(word) == alternatives(amounts["before"])[0] for word in before)

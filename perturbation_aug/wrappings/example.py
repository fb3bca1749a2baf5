"""One of the user's rows, taken apart as far as a wrapping needs."""

from dataclasses import dataclass
from functools import cached_property

from embrace_core.languages import Language
from embrace_core.utterance import Slot, Utterance, Word
from perturbation_aug.wrappings.marking import joined, piece
from perturbation_aug.wrappings.phrases import phrases_of


def bare(word: Word) -> str:
    return word.text.lower().replace("’", "'").strip(",.?!;:")


@dataclass(frozen=True)
class Example:
    label: str
    utterance: Utterance
    language: Language

    @cached_property
    def said(self) -> str:
        return self.language.say(self.utterance.text)

    @cached_property
    def _bare(self) -> list[str]:
        """A word in a slot is empty."""
        return [bare(word) if word.slot is None else "" for word in self.utterance.words]

    def word_before(self, slot: Slot) -> Word | None:
        return next((word for word in reversed(self.utterance.words) if word.end <= slot.start), None)

    def _follows(self, at: int, phrases: list[str]) -> bool:
        before = f" {' '.join(self._bare[:at])}"
        return any(before.endswith(f" {phrase}") for phrase in phrases)

    @cached_property
    def verb(self) -> Word | None:
        """What it asks to be done, at its start or after such as "could you". A question or a denial has none."""
        phrases = phrases_of(self.language)
        for word, text in zip(self.utterance.words[:-1], self._bare, strict=False):
            if text in phrases.words.get("enquiries", ()) or self.language.negates(text):
                break
            is_placed = not word.position or self._follows(word.position, phrases.words.get("leads", []))
            if text in phrases.verb_heads and is_placed:
                return word
        return None

    @cached_property
    def particle(self) -> Word | None:
        """The "on" of "turn on the lamp", and of "turn the lamp on"."""
        if self.verb is None:
            return None
        phrases, later = phrases_of(self.language), self.utterance.words[self.verb.position + 1 :]
        for word in (later[0], *reversed(later[-2:])):
            text = self._bare[word.position]
            is_loose = word is later[0] or word is later[-1] or self._bare[-1] in phrases.words.get("leads", [])
            if text in phrases.words.get("particles", ()) and is_loose:
                return word
        return None

    @property
    def whole_verb(self) -> str:
        return " ".join(bare(word) for word in (self.verb, self.particle) if word)

    @cached_property
    def pieces(self) -> dict[str, Utterance]:
        """Those that `wrapping_words.Frames` names."""
        utterance, words, found = self.utterance, phrases_of(self.language).words, {}
        if verb := self.verb:
            tail, particle = piece(utterance, verb.end), self.particle
            found = {"core": piece(utterance, verb.start), "tail": tail, "rest": tail}
            found |= {"verb": Utterance(bare(verb)), "particle": Utterance(bare(particle) if particle else "")}
            if particle:
                found["rest"] = joined([piece(utterance, verb.end, particle.start), piece(utterance, particle.end)])
        for word in utterance.words[1:5]:
            is_thing = word.slot is not None or bare(word) in self.language.words["determiners"]
            if is_thing and self._follows(word.position, words.get("wishes", [])):
                found["wanted"] = piece(utterance, word.start)
        if len(self._bare) > 2 and self._bare[0] in words.get("copulas", ()) and self._bare[-1]:
            first, last = utterance.words[0], utterance.words[-1]
            found["copula"], found["topic"] = Utterance(bare(first)), piece(utterance, first.end, last.start)
            found["predicate"] = piece(utterance, last.start)
        is_statement = not found and f"{' '.join(self._bare)} ".startswith(
            tuple(f"{each} " for each in words.get("subjects", ()))
        )
        return found | {"statement" if is_statement else "request": utterance}

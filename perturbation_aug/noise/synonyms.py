from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Replace, Utterance
from perturbation_aug.noise.contract import free_words


@dataclass(frozen=True)
class Synonyms:
    """Swap context words for WordNet synonyms: PSSAT's Syn-Sub. Short words stay, or "in" would become "inch"."""

    rate: float = 0.3
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(
            Replace(word, rng.choice(others))
            for word in free_words(utterance, self.language)
            if len(word.text) > 3 and rng.random() < self.rate and (others := self.language.synonyms(word.text.lower()))
        )

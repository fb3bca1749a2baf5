"""English."""

from perturbation_aug.languages.en import lexicon, speaking, wordnet
from perturbation_aug.languages.language import Language


class English(Language):
    has_lexicon = True
    say = staticmethod(speaking.say)
    pronounce = staticmethod(lexicon.pronounce)
    pronounce_ending = staticmethod(lexicon.pronounce_ending)
    log_probability = staticmethod(lexicon.log_probability)
    common_words = staticmethod(lexicon.common_words)

    def synonyms(self, word: str) -> list[str]:
        others = wordnet.synonym_table().get(word, ())
        return [other for other in others if not any(map(self.carries_meaning, other.split()))]

    def carries_meaning(self, word: str) -> bool:
        text = word.lower().replace("’", "'").strip('.,;:!?"()')
        return (
            text in self.words["negations"]
            or text.endswith("n't")
            or any(map(str.isdigit, text))
            or not speaking.NUMBER_WORDS.isdisjoint(text.split("-"))
        )

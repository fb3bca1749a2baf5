from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Delete, Edit, Insert, Replace, Utterance, Word
from perturbation_aug.channel.channel import builtin_channel
from perturbation_aug.channel.habits import band, whisper_habits
from perturbation_aug.channel.sounds import sound_alikes
from perturbation_aug.noise.mishear import can_mishear
from perturbation_aug.noise.speak import Speak
from perturbation_aug.noise.write import Write

# Our round trips have synthetic voices, which start cleanly and leave no silence. These shares are judged instead.
CLIPPED_START = 0.25  # of the errors in a first word
DROPPED = 0.12  # of the errors in a common word
WITH_NEXT_WORD = 0.25
RUN_TOGETHER = 0.3  # of those, how many are written as one word, as compounds are
LEAST_RESPELT = 0.3
SILENCE_HEARD = 0.03
PHONE_LOSS, CUT = 0.5, 0.25  # it is fluent, so it loses few sounds and seldom splits a word


@dataclass(frozen=True)
class Modern:
    """Imitate Whisper and its like: common words survive, rare ones become other words or invented spellings.

    `rate` is about the word error rate.
    """

    rate: float = 0.2
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if not self.rate or not utterance.words:
            return utterance
        spoken = Speak(1, self.language)(utterance, rng)
        written = Write(1, self.language)(spoken.apply(self._edits(spoken.words, rng)), rng)
        if self.language.words["silence"] and rng.random() < SILENCE_HEARD:
            return written.apply([Insert(None, rng.choice(self.language.words["silence"]))])
        return written

    def _edits(self, words: tuple[Word, ...], rng: Random) -> Iterator[Edit]:
        language, habits, at = self.language, whisper_habits(), 0
        while at < len(words):
            word, following = words[at], words[min(at + 1, len(words) - 1)]
            commonness = band(word.text, language) if language.has_lexicon else 2
            rate = max(habits.error_rates[commonness], 0 if at else habits.first_word_error_rate)
            at += 1
            if rng.random() >= rate * self.rate / habits.word_error_rate or not can_mishear(word, language):
                continue
            if word.position == 0 and len(words) > 2 and rng.random() < CLIPPED_START:
                yield Delete(word) if len(word.text) < 5 else Replace(word, word.text[rng.randint(1, 2) :])
            elif commonness > 2 and len(words) > 2 and word.position and rng.random() < DROPPED:
                yield Delete(word)
            elif following is not word and following.slot == word.slot and rng.random() < WITH_NEXT_WORD:
                together = rng.random() < RUN_TOGETHER or not can_mishear(following, language)
                heard = word.text + following.text if together else self._misheard(f"{word.text} {following.text}", rng)
                yield Replace(word, heard, through=following)
                at += 1
            else:
                yield Replace(word, self._misheard(word.text, rng))

    def _misheard(self, said: str, rng: Random) -> str:
        language = self.language
        if not language.has_lexicon or (len(said) > 3 and rng.random() < max(whisper_habits().invented, LEAST_RESPELT)):
            return language.spelling.respell(said, rng)
        return sound_alikes(builtin_channel("whisper"), language).mishear(said, PHONE_LOSS, rng, CUT)

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Delete, Edit, Insert, Replace, Utterance, Word
from perturbation_aug.channel.channel import builtin_channel
from perturbation_aug.channel.endings import with_another_ending
from perturbation_aug.channel.habits import band, whisper_habits
from perturbation_aug.channel.sounds import sound_alikes
from perturbation_aug.noise.mishear import can_mishear
from perturbation_aug.noise.speak import Speak
from perturbation_aug.noise.write import Write

# Our round trips have synthetic voices, which start cleanly and leave no silence. These shares were chosen instead,
# so that the kinds of error are about as frequent as `benchmarks/error_kinds.py` finds them in real `dev` transcripts.
AFTER_AN_ERROR, AFTER_NONE = 2.0, 0.75  # factors on a word's error rate, as errors come in runs
CLIPPED_START = 0.25  # of the errors in a first word
ROWS_THAT_LOSE_WORDS = 0.5  # some recognisers lose many, and others hardly any
DROPPED_COMMON, DROPPED_RARE = 0.6, 0.24  # of the errors in such a row
WITH_NEXT_WORD = 0.35
RUN_TOGETHER = 0.4  # of those, how many are written as one word, as compounds are
OTHER_ENDING = 0.2
FAR_OFF = 0.5  # of the mishearings, those that begin with two wrong sounds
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
        loses_words = rng.random() < ROWS_THAT_LOSE_WORDS and len(words) > 2
        follows_an_error = False
        while at < len(words):
            word, following = words[at], words[min(at + 1, len(words) - 1)]
            commonness = band(word.text, language) if language.has_lexicon else 2
            rate = max(habits.error_rates[commonness], 0 if at else habits.first_word_error_rate)
            rate *= (AFTER_AN_ERROR if follows_an_error else AFTER_NONE) * self.rate / habits.word_error_rate
            at += 1
            follows_an_error = rng.random() < rate and can_mishear(word, language)
            if not follows_an_error:
                continue
            if word.position == 0 and len(words) > 2 and rng.random() < CLIPPED_START:
                yield Delete(word) if len(word.text) < 5 else Replace(word, word.text[rng.randint(1, 2) :])
            elif loses_words and word.position and rng.random() < (DROPPED_COMMON if commonness > 2 else DROPPED_RARE):
                yield Delete(word)
            elif following is not word and following.slot == word.slot and rng.random() < WITH_NEXT_WORD:
                yield Replace(word, self._misheard_pair(word, following, rng), through=following)
                at += 1
            else:
                yield Replace(word, self._misheard_word(word.text, rng))

    def _misheard_pair(self, word: Word, following: Word, rng: Random) -> str:
        if rng.random() < RUN_TOGETHER or not can_mishear(following, self.language):
            return word.text + following.text
        return self._misheard(f"{word.text} {following.text}", rng)

    def _misheard_word(self, said: str, rng: Random) -> str:
        may_inflect = self.language.has_lexicon and not self.language.carries_meaning(said)
        inflected = (
            with_another_ending(said, self.language, rng) if may_inflect and rng.random() < OTHER_ENDING else None
        )
        return inflected or self._misheard(said, rng)

    def _misheard(self, said: str, rng: Random) -> str:
        language = self.language
        if len(said) > 3 and rng.random() < FAR_OFF:
            said = language.spelling.respell(language.spelling.respell(said, rng), rng)
        if not language.has_lexicon or (len(said) > 3 and rng.random() < max(whisper_habits().invented, LEAST_RESPELT)):
            return language.spelling.respell(said, rng)
        return sound_alikes(builtin_channel("whisper"), language).mishear(said, PHONE_LOSS, rng, CUT)

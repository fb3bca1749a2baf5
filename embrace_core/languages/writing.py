"""Numbers as a modern recogniser writes them: "twelve ounce" as "12-ounce", "seven thirty p m" as "7.30pm"."""

from collections.abc import Iterator, Sequence
from random import Random

from embrace_core.languages.numbers import NumberWords
from embrace_core.languages.words import Words

# Whisper writes most numbers in digits, but small ones often in words.
DIGITS_FOR_SMALL, DIGITS_FOR_LARGE, HYPHEN_BEFORE_UNIT = 0.55, 0.95, 0.2


def written_numbers(
    said: Sequence[str], words: Words, numbers: NumberWords, rng: Random
) -> Iterator[tuple[int, int, str]]:
    """For each number that is put in digits: its first word, the word after its last, and what is written."""
    at = 0
    while at < len(said):
        value, size = numbers.leading(said[at:])
        stop, text = at + max(size, 1), str(value)
        second, second_size = numbers.leading(said[stop:]) if size else (0, 0)
        if 0 < value <= 24 and 10 <= second < 60:  # a time, or a year
            stop, text = (
                stop + second_size,
                f"{value}{rng.choice(('.', ':', ':', '') if value <= 12 else (':', ''))}{second}",
            )
        elif not size or value == 1 or rng.random() > (DIGITS_FOR_SMALL if value < 10 else DIGITS_FOR_LARGE):
            at = stop  # the word for 1 is an article or a pronoun as often as not
            continue
        for phrase, ways in words["written_after_numbers"].items():
            if list(said[stop : stop + len(phrase.split())]) == phrase.split():
                stop, text = stop + len(phrase.split()), text + rng.choice(ways)
                break
        else:
            if stop < len(said) and said[stop] not in words["function_words"] and rng.random() < HYPHEN_BEFORE_UNIT:
                stop, text = stop + 1, f"{text}-{said[stop]}"
        yield at, stop, text
        at = stop

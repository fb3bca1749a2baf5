"""Which heard words stand for which said words, judged by sound."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from perturbation_aug.channel.lexicon import CODE, PHONE_CLASSES, VOWELS, pronounce

# Each phone is spelt as (vowel or not, class, itself), so that plain edit distance counts near sounds as nearer.
_GRADED = {
    ord(CODE[phone]): f"{int(CODE[phone] in VOWELS)}{chr(0x100 + number)}{CODE[phone]}"
    for number, phones in enumerate(PHONE_CLASSES)
    for phone in phones.split()
}


def graded(phones: str) -> str:
    return phones.translate(_GRADED)


def align_phones(said: str, heard: str) -> Iterator[tuple[int, int]]:
    """Yield the positions of phones that answer to each other, each phone at most once."""
    votes: Counter[tuple[int, int]] = Counter()
    for block in Levenshtein.opcodes(graded(said), graded(heard)):
        if block.tag in ("equal", "replace"):
            pairs = zip(range(block.src_start, block.src_end), range(block.dest_start, block.dest_end), strict=False)
            votes.update((source // 3, target // 3) for source, target in pairs)
    return (pair for pair, count in votes.items() if count >= 2)


def align_words(said: Sequence[str], heard: Sequence[str]) -> list[list[str]]:
    """Give, for each said word, the heard words that took its place. All heard words appear, in order."""
    if not said:
        return []
    said_phones, said_owner = _phones(said)
    heard_phones, heard_owner = _phones(heard)
    votes: list[Counter[int]] = [Counter() for _ in heard]
    for source, target in align_phones(said_phones, heard_phones):
        votes[heard_owner[target]][said_owner[source]] += 1
    aligned: list[list[str]] = [[] for _ in said]
    owner = 0
    for word, vote in zip(heard, votes, strict=True):
        owner = vote.most_common(1)[0][0] if vote else owner
        aligned[owner].append(word)
    return aligned


def _phones(words: Sequence[str]) -> tuple[str, list[int]]:
    # Letters stand in for the phones of a word in another script.
    sounds = [pronounce(word) or _letters_as_phones(word) for word in words]
    return "".join(sounds), [number for number, sound in enumerate(sounds) for _ in sound]


def _letters_as_phones(word: str) -> str:
    return "".join(chr(ord("A") + ord(letter) % len(CODE)) for letter in word.lower() if letter.isalpha())

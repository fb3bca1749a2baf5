"""What was said against what was heard: word errors, which words stand for which, and where the slots went."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from embrace_core.bio import from_tags
from embrace_core.languages import ENGLISH, Language
from embrace_core.languages.phones import CODE, graded
from embrace_core.utterance import Slot, Utterance

MOST_READINGS = 24
LONG = 2000  # characters, from which only the plainest readings are compared


def word_errors(said: str, heard: str, language: Language) -> tuple[int, int]:
    """Word edits, and words said. Case and punctuation are no errors, and numbers count in their nearest readings."""
    most = MOST_READINGS if said != heard and len(said) + len(heard) < LONG else 1
    meant, written = ([text.split() for text in language.readings(side, most)] for side in (said, heard))
    return min((Levenshtein.distance(left, right), len(left)) for left in meant for right in written)


def word_error_rate(logs: Iterable[tuple[str, str]], language: Language = ENGLISH) -> float:
    counts = [word_errors(said, heard, language) for said, heard in logs]
    return sum(edits for edits, _ in counts) / max(sum(words for _, words in counts), 1)


def align_phones(said: str, heard: str) -> Iterator[tuple[int, int]]:
    """Yield the positions of phones that answer to each other, each phone at most once."""
    votes: Counter[tuple[int, int]] = Counter()
    for block in Levenshtein.opcodes(graded(said), graded(heard)):
        if block.tag in ("equal", "replace"):
            pairs = zip(range(block.src_start, block.src_end), range(block.dest_start, block.dest_end), strict=False)
            votes.update((source // 3, target // 3) for source, target in pairs)
    return (pair for pair, count in votes.items() if count >= 2)


def align_words(said: Sequence[str], heard: Sequence[str], language: Language) -> list[list[str]]:
    """Give, for each said word, the heard words that took its place. All heard words appear, in order."""
    if not said:
        return []
    said_phones, said_owner = _phones(said, language)
    heard_phones, heard_owner = _phones(heard, language)
    votes: list[Counter[int]] = [Counter() for _ in heard]
    for source, target in align_phones(said_phones, heard_phones):
        votes[heard_owner[target]][said_owner[source]] += 1
    aligned: list[list[str]] = [[] for _ in said]
    owner = 0
    for word, vote in zip(heard, votes, strict=True):
        owner = vote.most_common(1)[0][0] if vote else owner
        aligned[owner].append(word)
    return aligned


def _phones(words: Sequence[str], language: Language) -> tuple[str, list[int]]:
    # Letters stand in for the phones of a word in another script.
    sounds = [language.pronounce(word) or _letters_as_phones(word) for word in words]
    return "".join(sounds), [number for number, sound in enumerate(sounds) for _ in sound]


def _letters_as_phones(word: str) -> str:
    return "".join(chr(ord("A") + ord(letter) % len(CODE)) for letter in word.lower() if letter.isalpha())


def carry_slots(said: Utterance, transcript: str, language: Language = ENGLISH) -> Utterance:
    """Mark each slot on the heard words that took its place. A slot of which nothing was heard is left out."""
    tokens: list[str] = []
    tags: list[str] = []
    opened = set()
    aligned = align_words([word.text for word in said.words], transcript.split(), language)
    for word, heard in zip(said.words, aligned, strict=True):
        for token in heard:
            tokens.append(token)
            if word.slot is None:
                tags.append("O")
            else:
                tags.append(("I-" if word.slot in opened else "B-") + said.slots[word.slot].name)
                opened.add(word.slot)
    marked = from_tags(tokens, tags, transcript)
    return Utterance(transcript, tuple(_without_marks(slot, marked.value(slot)) for slot in marked.slots))


def _without_marks(slot: Slot, value: str) -> Slot:
    """The punctuation of the sentence is no part of a slot."""
    bare = value.strip('.,;:!?"()“”¿¡ ') or value
    start = slot.start + value.index(bare)
    return Slot(slot.name, start, start + len(bare))

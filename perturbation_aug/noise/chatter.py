from dataclasses import dataclass
from random import Random

from perturbation_aug.utterance import Insert, Utterance

# Written by a language model. None asks for anything, so none changes a label.
_OPENERS = (
    "by the way,|okay so|hello there,|hi, sorry to bother you, but|let me think,|well, actually,|to be honest,|"
    "hang on a second,|right, so|excuse me,|listen,|before i forget,|if it helps,|as i was saying,|good question,|"
    "alright then,|i was just wondering,|here is the thing,|come to think of it,|you know what,|in any case,"
).split("|")
_WHO = (
    "my sister|my boss|a friend of mine|my husband|my wife|our neighbor|my mother|my old teacher|my cousin|"
    "everyone at work"
).split("|")
_DID = (
    "keeps telling me about it|just got back from a long vacation|is getting married soon|said it was a great idea|"
    "has been feeling sick lately|is coming over for a visit|usually takes care of these things|lives pretty far away|"
    "is really excited about this|used to work around there|will be waiting for me|gave me some advice"
).split("|")
_ASIDES = (
    "it has been such a long week|i am terrible at planning ahead|i hope that makes sense|i have a lot going on "
    "right now|"
    "this is kind of important to me|i really appreciate your help|i have a big meeting coming up|"
    "the kids are driving me crazy|i should have done this ages ago|my car broke down again|i hate being late|"
    "i have been looking forward to it|better safe than sorry|things have been hectic at the office|"
    "it would mean a lot to me|i am new to all of this|i wrote it down somewhere|we talked it over at home|"
    "i finally have some free time|it is for a special occasion|if that is at all possible|i like to be prepared"
).split("|")
_LINKS = ("because", "since", "and", "you see,", "as", "")


def _aside(rng: Random) -> str:
    return rng.choice(_ASIDES) if rng.random() < 0.5 else f"{rng.choice(_WHO)} {rng.choice(_DID)}"


@dataclass(frozen=True)
class Chatter:
    """Put an irrelevant opener before the request, and sometimes an aside after it."""

    rate: float = 1.0

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if rng.random() >= self.rate or not utterance.words:
            return utterance
        opener = rng.choice(_OPENERS) if rng.random() < 0.6 else f"{_aside(rng)}{rng.choice((', so', '.', ' and'))}"
        closer = f"{rng.choice(_LINKS)} {_aside(rng)}" if rng.random() < 0.5 else ""
        return utterance.apply([Insert(utterance.words[0], opener), Insert(None, closer)])

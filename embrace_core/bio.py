"""The tokens-and-tags view of an utterance. No other place converts between it and spans."""

from collections.abc import Sequence

from embrace_core.errors import UserError
from embrace_core.utterance import Slot, Utterance

TAG_COLUMNS = ("tags", "ner_tags", "slot_tags", "bio")


def is_tag(tag: object) -> bool:
    return isinstance(tag, str) and (tag == "O" or (len(tag) > 2 and tag[0] in "BIMESLU" and tag[1] in "-_"))


def with_prefixes(tags: Sequence[object]) -> list[object]:
    """IO tags are bare names between Os, such as "O city city". Tags of any other kind stay as they are."""
    names = {tag for tag in tags if isinstance(tag, str)} - {"O"}
    are_bare = not any(map(is_tag, names)) and ("O" in tags or len(names) == 1)
    return [f"I-{tag}" if are_bare and isinstance(tag, str) and tag != "O" else tag for tag in tags]


def from_tags(tokens: Sequence[str], tags: Sequence[str], text: str | None = None) -> Utterance:
    """Read BIO, BIOES, BMES or BILOU tags. An `I-` with no `B-` before it opens a slot, as in conlleval.

    The tokens are looked up in `text`, or joined with one space where there is none.
    """
    if len(tokens) != len(tags):
        raise UserError(f"there are {len(tokens)} tokens but {len(tags)} tags. Give each token one tag.")
    text = " ".join(tokens) if text is None else text
    slots: list[Slot] = []
    at, open_name = 0, None
    for token, tag in zip(tokens, tags, strict=True):
        if not is_tag(tag):
            raise UserError(f'"{tag}" is not a tag. Write O, or B- or I- and a slot name, as in B-city.')
        start = text.find(token, at)
        if start < 0:
            raise UserError(f'the token "{token}" is not in the text. Make the two agree, or keep only one.')
        at = start + len(token)
        if tag[0] in "IMEL" and tag[2:] == open_name:
            slots[-1] = slots[-1]._replace(end=at)
        elif tag != "O":
            slots.append(Slot(tag[2:], start, at))
        open_name = tag[2:] if tag[0] in "BIM" else None
    return Utterance(text, tuple(slots))


def to_tags(utterance: Utterance) -> tuple[list[str], list[str]]:
    """Give the tokens and their BIO tags. A slot that ends inside a word splits that word."""
    tags, previous = [], None
    for word in utterance.words:
        if word.slot is None:
            tags.append("O")
        else:
            tags.append(("I-" if word.slot == previous else "B-") + utterance.slots[word.slot].name)
        previous = word.slot
    return [word.text for word in utterance.words], tags

"""Hypothesis strategies for rows."""

from hypothesis import strategies as st

from embrace_core.utterance import Slot, Utterance

WORDS = st.sampled_from(
    [*"to the weather Ely not don't 19:45 two $5 Ada's café 東京 🙂 , ? - play tomorrow, quickly".split(), "\u200b"]
)
SENTENCES = st.lists(st.tuples(WORDS, st.sampled_from([" ", " ", " ", "  ", ""])), max_size=10).map(
    lambda pairs: "".join(map("".join, pairs))
)


@st.composite
def utterances(draw, texts=SENTENCES):
    """Slots lie anywhere, also inside words and side by side."""
    text = draw(texts)
    edges = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
    spans = [
        (start, end)
        for start, end in zip(edges[::2], edges[1::2], strict=False)
        if start < end and text[start:end] == text[start:end].strip()
    ]
    return Utterance(text, tuple(Slot(draw(st.sampled_from(["city", "time"])), *span) for span in spans))

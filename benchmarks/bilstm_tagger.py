"""The PSSAT paper's small tagger: word vectors and a character BiLSTM, under a word BiLSTM."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from embrace_bert.inference.predictor import Predictor
from embrace_bert.models.batching import pad
from embrace_bert.models.decoding import Unit, decode_slots, tag_names
from embrace_bert.models.losses import IGNORED, cross_entropy
from embrace_bert.training.noise_aware import noise_aware_loss, noisy_copies
from embrace_core.bio import to_tags
from embrace_core.rows import Row
from embrace_core.utterance import Utterance

BATCH = 32
HIDDEN = 128  # in each direction
UNKNOWN = 1


def read_vectors(path: Path) -> dict[str, Tensor]:
    """GloVe's format: a word and its numbers on each line."""
    lines = (line.rstrip().split(" ") for line in path.read_text(encoding="utf-8").split("\n") if line)
    return {word: torch.tensor(list(map(float, numbers))) for word, *numbers in lines}


class BiLstmTagger(nn.Module, Predictor):
    """Without `vectors`, the word vectors start at random and are learnt."""

    def __init__(self, rows: Sequence[Row], vectors: dict[str, Tensor], seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        counts = Counter(word for row in rows for word in row["text"].lower().split())
        known = dict.fromkeys([*(word for word, count in counts.items() if count > 1), *vectors])
        self.numbers = {word: number for number, word in enumerate(known, UNKNOWN + 1)}
        self.slot_names = sorted({slot["name"] for row in rows for slot in row["slots"]})
        self.tags = {tag: number for number, tag in enumerate(tag_names(self.slot_names))}
        size = len(next(iter(vectors.values()))) if vectors else 64
        self.words = nn.Embedding(len(known) + 2, size).requires_grad_(not vectors)
        if vectors:
            self.words.weight.data[[self.numbers[word] for word in vectors]] = torch.stack(list(vectors.values()))
        self.letters = nn.Embedding(257, 16)
        self.spelling = nn.LSTM(16, 24, batch_first=True, bidirectional=True)
        self.sentence = nn.LSTM(size + 48, HIDDEN, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.2)
        self.classifier = nn.Linear(2 * HIDDEN, len(self.tags))

    def forward(self, sentences: list[list[str]]) -> Tensor:
        sentences = [[word.lower() for word in words] or ["."] for words in sentences]
        distinct = {
            word: number for number, word in enumerate(dict.fromkeys(word for words in sentences for word in words))
        }
        spelt = [[byte + 1 for byte in word.encode()[:12]] for word in distinct]
        _, (ends, _) = self.spelling(
            pack_padded_sequence(self.letters(pad(spelt, 0)), list(map(len, spelt)), True, False)
        )
        spelling = torch.cat(tuple(ends), -1)[pad([[distinct[word] for word in words] for words in sentences], 0)]
        words = self.words(pad([[self.numbers.get(word, UNKNOWN) for word in words] for words in sentences], 0))
        packed = pack_padded_sequence(
            self.dropout(torch.cat([words, spelling], -1)), list(map(len, sentences)), True, False
        )
        return self.classifier(self.dropout(pad_packed_sequence(self.sentence(packed)[0], True)[0]))

    def fit(self, rows: Sequence[Row], steps: int, noise_aware: str | None, seed: int) -> "BiLstmTagger":
        rng, optimizer = Random(seed), torch.optim.Adam(self.parameters(), 8e-3, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
        for step in range(steps):
            batch = rng.choices(rows, k=BATCH)
            batch += noisy_copies(batch, seed * steps + step) if noise_aware else []
            sentences, tags = zip(*(to_tags(Utterance.from_row(row)) for row in batch), strict=True)
            logits, targets = self(list(sentences)), pad([[self.tags[tag] for tag in row] for row in tags], IGNORED)
            (
                noise_aware_loss(logits, targets, noise_aware, 1.0) if noise_aware else cross_entropy(logits, targets)
            ).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        return self.eval()

    @torch.no_grad()
    def answer(self, rows: Sequence[Row]) -> list[Row]:
        words = [Utterance(row["text"]).words for row in rows]
        logits = self([[word.text for word in sentence] for sentence in words]).numpy()
        return [
            {
                "text": row["text"],
                "slots": decode_slots(row["text"], [Unit(*word[:3]) for word in sentence], tags, self.slot_names),
            }
            for row, sentence, tags in zip(rows, words, logits, strict=True)
        ]

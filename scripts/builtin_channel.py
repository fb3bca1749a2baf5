"""Fit the built-in channel on round trips of our own text. No public corpus is involved.

The text is drawn from the recogniser's language model, so that it covers the sounds of English and no one
domain. Piper and espeak-ng speak it into pocketsphinx. Needs the `piper` extra, and resumes.

    python scripts/builtin_channel.py
"""

import json
import math
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random

from perturbation_aug.channel.fitting import fit_channel
from perturbation_aug.languages.en.lexicon import common_words, log_probability
from perturbation_aug.speech.round_trip import RoundTrip

ROWS = 900
LOG = Path("runs/round-trips.jsonl")
OUTPUT = Path(__file__).parents[1] / "perturbation_aug" / "channel" / "builtin.json"


def sentences() -> list[str]:
    rng, words = Random(0), common_words(16_000)
    weights = list(accumulate(math.exp(0.8 * log_probability(word)) for word in words))
    texts = []
    for _ in range(ROWS):
        sentence = ["<s>"]
        for _ in range(rng.randint(5, 10)):
            drawn = rng.choices(words, cum_weights=weights, k=200)
            fit = [math.exp(log_probability(word, sentence[-1]) - log_probability(word)) for word in drawn]
            sentence += rng.choices(drawn, fit)
        texts.append(" ".join(sentence[1:]))
    return texts


def main() -> None:
    trips = [RoundTrip.through("piper", "sphinx"), RoundTrip.through("espeak", "sphinx")]
    LOG.parent.mkdir(exist_ok=True)
    LOG.touch()
    done = len(LOG.read_text().splitlines())
    for index, text in list(enumerate(sentences()))[done:]:
        with LOG.open("a") as log:
            print(json.dumps(trips[index // 4 % 2]({"text": text}, index)), file=log)
    fit()


def fit() -> None:
    rows = map(json.loads, LOG.read_text().splitlines())
    channel = fit_channel((row["reference"], row["text"]) for row in rows)
    # What became of single words says too much about these voices and this text to carry over.
    OUTPUT.write_text(replace(channel, words={}, pairs={}).to_json())


if __name__ == "__main__":
    main()

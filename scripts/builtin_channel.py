"""Fit the built-in noise on round trips of our own text. No public corpus is involved.

For pocketsphinx, the text is drawn from its language model, so that it covers the sounds of English and no one domain.
Whisper would mend such text, so it hears the demo's requests, with words of all frequencies in their slots, in white
noise at 0 to 15 dB. Needs the `piper` extra, and resumes.

    python scripts/builtin_channel.py sphinx|whisper
"""

import json
import math
import sys
from dataclasses import asdict, replace
from itertools import accumulate
from pathlib import Path
from random import Random

from demo_sample import clean_rows, in_noise

from embrace_core.languages import ENGLISH
from embrace_core.languages.en.lexicon import common_words, log_probability
from embrace_core.utterance import Utterance
from perturbation_aug.channel import habits
from perturbation_aug.channel.fitting import fit_channel
from perturbation_aug.noise.chatter import Chatter
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.speech.round_trip import RoundTrip


def sentences() -> list[str]:
    rng, words = Random(0), common_words(16_000)
    weights = list(accumulate(math.exp(0.8 * log_probability(word)) for word in words))
    texts = []
    for _ in range(900):
        sentence = ["<s>"]
        for _ in range(rng.randint(5, 10)):
            drawn = rng.choices(words, cum_weights=weights, k=200)
            fit = [math.exp(log_probability(word, sentence[-1]) - log_probability(word)) for word in drawn]
            sentence += rng.choices(drawn, fit)
        texts.append(" ".join(sentence[1:]))
    return texts


def requests() -> list[str]:
    rng = Random(0)
    rows = clean_rows(False, 6) + clean_rows(True, 6)
    words = common_words(60_000)
    names = [
        " ".join(words[int(len(words) ** rng.uniform(0.6, 1))] for _ in range(rng.randint(1, 2))) for _ in range(2000)
    ]
    swap = SwapValues(dict.fromkeys(("city", "food", "music", "room", "item", "person"), names), 0.7)
    return [Chatter(0.2)(swap(Utterance.from_row(row), rng), rng).text for row in rng.choices(rows, k=600)]


def main(recogniser: str) -> None:
    piper = RoundTrip.through("piper", recogniser)
    if recogniser == "sphinx":
        texts, trips = sentences(), [piper, RoundTrip.through("espeak", recogniser)]
    else:
        texts, trips = requests(), [in_noise(piper)]
    log = Path(f"runs/round-trips-{recogniser}.jsonl")
    log.parent.mkdir(exist_ok=True)
    log.touch()
    for index, text in list(enumerate(texts))[len(log.read_text().splitlines()) :]:
        with log.open("a") as file:
            print(json.dumps(trips[index // 4 % len(trips)]({"text": text}, index)), file=file)
    rows = map(json.loads, log.read_text().splitlines())
    logs = [(row["reference"], row["text"]) for row in rows if len(row["text"]) < 2 * len(row["reference"])]
    # What became of single words says too much about these voices and this text to carry over.
    channel = fit_channel((said, ENGLISH.say(heard)) for said, heard in logs)
    habits.PATH.with_name(f"{recogniser}.json").write_text(replace(channel, words={}, pairs={}).to_json())
    if recogniser == "whisper":
        habits.PATH.write_text(json.dumps(asdict(habits.fit_habits(logs, ENGLISH)), indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])

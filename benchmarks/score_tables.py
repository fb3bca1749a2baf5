"""The scores of the default model as Markdown. A run that is missing shows as a dash."""

from statistics import mean

from benchmarks import published
from benchmarks.store import MISSING, Store, markdown

RADDLE = ("clean", "speech", "paraphrase", "verbose", "simplify")
METHODS = {"default": "embrace-bert", "svm": "Linear SVM"}
# A row's title, its corpus and its test set.
SPOKEN = [
    ("SLURP, its authors' recogniser", "slurp", "transcripts"),
    ("German, Whisper base", "german", "whisper-base"),
    ("German, Whisper small", "german", "whisper-small"),
    ("German, XLS-R 300M", "german", "xls-r-300m"),
]
TYPED = [("German, clean text", "german", "clean"), ("SLURP, clean `dev` text", "slurp", "clean")]
FEW_SHOT = [("CLINC150", "clinc150", "typed"), ("BANKING77", "banking77", "typed")]


def figure(store: str, pattern: str, test: str, metric: str) -> str:
    """The mean over seeds, of the score and of each end of its interval."""
    tests = [run["tests"].get(test, {}) for run in Store(store).matching(f"{pattern}/*")]
    found = [scores[metric] for scores in tests if metric in scores]
    if not found:
        return MISSING
    value, low, high = (100 * mean(column) for column in zip(*found, strict=True))
    return f"{value:.1f} ({low:.0f}–{high:.0f})"


def real(corpus: str, test: str, metric: str, method: str = "default") -> str:
    return figure("real_speech", f"{corpus}/{method}", test, metric)


def barista() -> str:
    metrics = {
        "accepted": "Accepted",
        "accepted_in_commands": "Accepted, from `commands`",
        "command_accuracy": "Command accuracy",
        "wrong_actions": "Wrong actions",
    }
    rows = [[test, *(real("barista", test, metric) for metric in metrics)] for test in ("best guess", "n-best")]
    return markdown(["Given", *metrics.values()], rows)


def real_intents() -> str:
    rows = [
        [
            title,
            *(real(corpus, test, "accuracy", method) for method in METHODS),
            published.REAL.get((corpus, test), MISSING),
        ]
        for title, corpus, test in SPOKEN + TYPED + FEW_SHOT
    ]
    return markdown(["Intent accuracy", *METHODS.values(), "Published"], rows)


def real_slots() -> str:
    rows = [
        [title, real(corpus, test, "slot_f1"), real(corpus, test, "names")] for title, corpus, test in SPOKEN + TYPED
    ]
    return markdown(["Slots", "F1", "Names resolved"], rows)


def synthetic_intents() -> str:
    rows = [
        [
            f"{corpus.title()}, {test}",
            *(figure("robustness", f"{corpus}/{method}", test, "accuracy") for method in ("default", "svm")),
            str(best),
        ]
        for (corpus, test), best in published.BEST_INTENTS.items()
    ]
    return markdown(["Intent accuracy", "embrace-bert", "Linear SVM", "The paper's best"], rows)


def raddle() -> str:
    rows = [
        [test, figure("robustness", "raddle/default", test, "slot_f1"), str(best)]
        for test, best in zip(RADDLE, published.PSSAT_TABLE_5["pssat"], strict=True)
    ]
    return markdown(["RADDLE slot F1", "embrace-bert", "PSSAT on BERT-large"], rows)

"""Default settings on the two papers' test sets, beside the linear SVM.

    python -m benchmarks.robustness [PATTERN ...]

Patterns such as "chatbot/*" pick runs.
"""

import argparse
from fnmatch import fnmatch

from benchmarks.store import WORK, Result, Store, scores
from embrace_bert import Source, load, train
from embrace_bert.evaluation.linear import LinearBaseline

RECOGNISERS = ("clean", "witai", "sphinx")
TESTS = {
    "chatbot": RECOGNISERS,
    "snips": RECOGNISERS,
    "raddle": ("clean", "speech", "paraphrase", "verbose", "simplify"),
}
RUNS = (
    "chatbot/svm/0 chatbot/default/0 chatbot/default/1 chatbot/default/2 snips/svm/0 snips/default/0 raddle/default/0"
)


def measure(corpus: str, method: str, seed: int) -> Result:
    source, folder = Source(list(Source(f"{corpus}:clean:train"))), WORK / f"{corpus}-{method}-{seed}"
    source.name = corpus
    if method != "svm":
        train(source, folder, seed=seed)
    model = LinearBaseline(list(source)) if method == "svm" else load(folder)
    return {"tests": {test: scores(model, list(Source(f"{corpus}:{test}:test"))) for test in TESTS[corpus]}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"])
    patterns = parser.parse_args().patterns
    for run in RUNS.split():
        if any(fnmatch(run, pattern) for pattern in patterns):
            corpus, method, seed = run.split("/")
            Store("robustness").once(run, {"seed": int(seed)}, measure, corpus, method, int(seed))


if __name__ == "__main__":
    main()

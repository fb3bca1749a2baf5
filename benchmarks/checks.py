"""What each check earns: the `dev` rows are decided with all of them, and then with each turned off in turn.

    python -m benchmarks.checks FOLDER [CORPUS ...]

`docs/benchmark-data.md` says what FOLDER holds. The models are those that `benchmarks.real_speech` leaves in `runs/`,
and one that is missing is trained. The threshold and the other aids to the decision are turned off in the same way.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from benchmarks.dev_rows import ONLY_ACTING, DevSet, checkpoint_for, dev_sets
from benchmarks.real_speech import CORPORA
from benchmarks.store import Result, Store, markdown
from embrace_bert import load
from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.inference.outputs import Backend, Outputs
from embrace_bert.metrics.commands import outcome
from embrace_bert.understanding.checks import CHECKS

NOTHING, THRESHOLD = "nothing", "the threshold"
# Each aid with the function of `understanding` that gives it, and what that would be without it.
AIDS: dict[str, tuple[str, Callable[..., object]]] = {
    "cutting into parts": ("interpreter.ways_to_cut", lambda whole: ()),
    "borrowing a verb": ("parts.borrowed_verb", lambda whole, place: ""),
    "listing objects": ("candidates.grouping.listed_objects", lambda *given: ()),
    "other hypotheses": ("candidates.candidates.best_of_hypotheses", lambda taggings, language: taggings[0]),
    "familiar names": ("interpreter.with_familiar_names", lambda part, *rest: part.text),
    "mostly names": ("scoring.is_mostly_names", lambda request: False),
}
SWITCHES = [*(check.name for check in CHECKS), THRESHOLD, *AIDS]
COLUMNS = {
    "Home": ("home", ONLY_ACTING),
    "Barista": ("barista",),
    "SLURP": ("slurp",),
    "German": ("german",),
    "Few-shot": ("clinc150", "banking77"),
}


def _remembering(backend: Backend) -> Backend:
    """So that the model reads each text once, whatever is turned off."""
    known: dict[tuple[int, ...], Outputs] = {}

    def run(sequences: Sequence[Sequence[int]]) -> list[Outputs]:
        new = [ids for ids in dict.fromkeys(map(tuple, sequences)) if ids not in known]
        known.update(zip(new, backend(new), strict=True))
        return [known[tuple(ids)] for ids in sequences]

    return run


def outcomes(model: CheckpointPredictor, rows: DevSet, off: str) -> dict[str, int]:
    model = copy(model)
    model.interpreter = replace(model.interpreter, checks=[check for check in CHECKS if check.name != off])
    with patch(f"embrace_bert.understanding.{AIDS[off][0]}", AIDS[off][1]) if off in AIDS else nullcontext():
        answers = model.predict(rows.rows, values=rows.values, min_score=0 if off == THRESHOLD else None)
    if rows.by_intent:
        answers = [answer | {"commands": [each | {"slots": []} for each in answer["commands"]]} for answer in answers]
    counts = Counter(map(outcome, rows.rows, answers))
    return {name: counts[name] for name in ("right", "wrong", "declined")}


def measure(corpus: str, folder: Path) -> Result:
    model = load(checkpoint_for(corpus, folder))
    model.reader.backend = _remembering(model.reader.backend)
    own = {name: rows for name, rows in dev_sets(folder).items() if rows.corpus == corpus}
    return {
        "sets": {name: {off: outcomes(model, rows, off) for off in (NOTHING, *SWITCHES)} for name, rows in own.items()}
    }


def table() -> str:
    """For each column, how the declines and the wrong actions change when a switch is turned on."""
    stored = Store("checks").read()
    columns = [
        [counts for corpus in corpora if corpus in stored for counts in stored[corpus]["sets"].values()]
        for corpora in COLUMNS.values()
    ]

    def total(sets: list[Result], off: str, name: str) -> int:
        return sum(counts[off][name] for counts in sets if off in counts)

    def earned(sets: list[Result], off: str) -> str:
        wrong, declined = (total(sets, NOTHING, name) - total(sets, off, name) for name in ("wrong", "declined"))
        return f"{wrong:+} / {declined:+}" if wrong or declined else ""

    sizes = [f"{sum(sum(counts[NOTHING].values()) for counts in sets):,}" for sets in columns]
    with_all = [f"{total(sets, NOTHING, 'wrong')} / {total(sets, NOTHING, 'declined')}" for sets in columns]
    titles = [off if " " in off else f"`{off}`" for off in SWITCHES]
    rows = [[title, *(earned(sets, off) for sets in columns)] for title, off in zip(titles, SWITCHES, strict=True)]
    return markdown(["Wrong / declined", *COLUMNS], [["Rows", *sizes], ["With everything on", *with_all], *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", nargs="*", default=[*CORPORA, ONLY_ACTING])
    given = parser.parse_args()
    for corpus in given.corpora:
        Store("checks").once(corpus, {}, measure, corpus, given.folder)
    print(table())


if __name__ == "__main__":
    main()

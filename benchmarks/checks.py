"""What each check earns: the `dev` rows are decided with all of them, and then with each turned off in turn.

    python -m benchmarks.checks FOLDER [CORPUS ...]

`docs/benchmark-data.md` says what FOLDER holds. A model that is missing from `runs/` is trained.
The threshold and the other aids to the decision are turned off in the same way.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from benchmarks.corpora import checkpoint_for
from benchmarks.dev_rows import dev_sets, template_sets
from benchmarks.oracle import templates_checkpoint
from benchmarks.row_sets import RowSet
from benchmarks.store import MISSING, Result, Store, markdown
from embrace_bert import load
from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.inference.outputs import Backend, Outputs
from embrace_bert.metrics.commands import outcome
from embrace_bert.understanding.checks import CHECKS
from embrace_bert.understanding.part import Part

NOTHING, THRESHOLD = "nothing", "the threshold"
# Each aid with the function of `understanding` that gives it, and what that would be without it.
AIDS: dict[str, tuple[str, Callable[..., object] | None]] = {
    "cutting into parts": ("interpreter.ways_to_cut", lambda whole: ()),
    "borrowing a verb": ("parts.borrowed_verb", lambda whole, place: ""),
    "listing objects": ("candidates.grouping.listed_objects", lambda *given: ()),
    "other hypotheses": ("candidates.finding.best_of_hypotheses", lambda taggings, resolver: taggings[0].slots),
    "a familiar wording": ("interpreter.made_familiar", lambda part, whole: part.text),
    "the share of names": ("scoring.share_of_names", lambda request: 0.0),
    "mending corrections": ("parts.as_meant", lambda whole, place, lead="": Part(whole.text, (place,), lead)),
    "the words' roles": ("candidates.candidates.Candidates.doubt", None),
    "a value cut short": ("candidates.candidates.Candidates.left_out", None),
}
SWITCHES = [*(check.name for check in CHECKS), THRESHOLD, *AIDS]
COLUMNS = {
    "Home": ("home", "home-without-questions"),
    "House": ("house", "templates"),
    "Car": ("car-en", "car-de"),
    "Calls": ("clinic", "identify"),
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


def outcomes(model: CheckpointPredictor, rows: RowSet, off: str) -> dict[str, int]:
    model = copy(model)
    model.interpreter = replace(model.interpreter, checks=[check for check in CHECKS if check.name != off])
    with patch(f"embrace_bert.understanding.{AIDS[off][0]}", AIDS[off][1]) if off in AIDS else nullcontext():
        answers = rows.answers(model, min_score=0 if off == THRESHOLD else None)
    counts = Counter(map(outcome, rows.rows, answers))
    return {name: counts[name] for name in ("right", "wrong", "declined")}


def measure(corpus: str, folder: Path) -> Result:
    is_templates = corpus == "templates"
    model = load(templates_checkpoint() if is_templates else checkpoint_for(corpus, folder))
    model.reader.backend = _remembering(model.reader.backend)
    sets = template_sets() if is_templates else dev_sets(folder)
    own = {name: rows for name, rows in sets.items() if rows.corpus == corpus}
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
        return sum(counts[off][name] for counts in sets)

    def earned(sets: list[Result], off: str) -> str:
        if any(off not in counts for counts in sets):
            return MISSING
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
    parser.add_argument("corpora", nargs="*", default=[corpus for corpora in COLUMNS.values() for corpus in corpora])
    given = parser.parse_args()
    for corpus in given.corpora:
        Store("checks").once(corpus, {}, measure, corpus, given.folder)
    print(table())


if __name__ == "__main__":
    main()

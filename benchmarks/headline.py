"""The README's table: the commands that an application gets, from us and from the peers."""

from benchmarks import published
from benchmarks.acting import percent
from benchmarks.acting_peers import TITLES
from benchmarks.store import MISSING, Store, markdown

# The sets of which the intent alone counts, each with its title and the test of its published figure.
BY_INTENT = {
    "slurp": ("SLURP, 60 intents, its authors' recogniser", "transcripts"),
    "german": ("German, 10 intents, Whisper base", "whisper-base"),
    "clinc150": ("CLINC150, typed, ten examples an intent", "typed"),
    "banking77": ("BANKING77, the same", "typed"),
}


def _right_and_wrong(counts: dict[str, int] | None) -> str:
    return f"{percent(counts, 'right')} / {percent(counts, 'wrong')}" if counts else MISSING


def table() -> str:
    acting, peers = Store("acting").read(), Store("acting_peers").read()
    with_values = [
        ("Coffee orders, from the sound", Store("sound").read()["base.en"]["outcomes"], published.BARISTA),
        ("The same, from Whisper's n-best lists", acting["barista, n-best"]["requests"], "The same"),
        ("Callers' names, postcodes and dates", Store("conversation").read()["identify"]["outcomes"]["all"], MISSING),
    ]
    rows = [[title, _right_and_wrong(ours), MISSING, MISSING, others] for title, ours, others in with_values]
    for corpus, (title, test) in BY_INTENT.items():
        runs = [acting[corpus], *(peers.get(f"{peer}/{corpus}", {}) for peer in TITLES)]
        rows.append([title, *(_right_and_wrong(run.get("requests")) for run in runs), published.REAL[corpus, test]])
    return markdown(["Commands right / wrong (%)", "embrace-bert", *TITLES.values(), "Published, right"], rows)

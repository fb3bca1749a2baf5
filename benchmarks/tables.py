"""Rewrite the tables in the docs from the stored results: `python -m benchmarks.tables`.

A table stands between the lines `<!-- table: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable

from benchmarks import (
    acting,
    acting_peers,
    checks,
    conversation,
    effort,
    embracement,
    error_kinds,
    headline,
    home_assistant,
    latency,
    long_lists,
    noise_worth,
    oracle,
    paper_tables,
    pssat_sample,
    pssat_worth,
    published,
    score_tables,
    sharing,
    sound,
    speed_table,
    training_cost,
    typed_values,
)
from benchmarks.paper_tables import embracebert, pssat
from benchmarks.store import RESULTS, ROOT, Store, markdown


def commits() -> str:
    stores = sorted(path.stem for path in RESULTS.glob("*.jsonl"))
    made_at = [sorted({run["commit"] for run in Store(name).read().values()}) for name in stores]
    return markdown(
        ["Benchmark", "Commit"], [[f"`{name}`", ", ".join(each)] for name, each in zip(stores, made_at, strict=True)]
    )


TABLES: dict[str, Callable[[], str]] = {
    "headline": headline.table,
    "barista": score_tables.barista,
    "real-intents": score_tables.real_intents,
    "real-slots": score_tables.real_slots,
    "sound": sound.table,
    "acting": acting.table,
    "acting-peers": acting_peers.table,
    "checks": checks.table,
    "conversation": conversation.table,
    "typed-values": typed_values.table,
    "home-assistant": home_assistant.table,
    "synthetic-intents": score_tables.synthetic_intents,
    "raddle": score_tables.raddle,
    "error-kinds": error_kinds.table,
    "noise-worth": noise_worth.table,
    "effort": effort.table,
    "pssat-worth": pssat_worth.table,
    "pssat-with-intents": pssat_sample.table,
    "embracement": embracement.table,
    "embracebert-base": lambda: embracebert("base"),
    "embracebert-small": lambda: embracebert("small"),
    "pssat-1": lambda: pssat("raddle-lstm", list(score_tables.RADDLE), published.PSSAT_TABLE_1),
    "pssat-5": lambda: pssat("raddle-bert", list(score_tables.RADDLE), published.PSSAT_TABLE_5),
    "pssat-6": lambda: pssat("snips-lstm", ["clean", "hom", "app", "con"], published.PSSAT_TABLE_6),
    "pssat-2": lambda: pssat("snips-lstm", ["hom+app", "hom+con", "con+app", "hom+con+app"], published.PSSAT_TABLE_2),
    "pssat-yield": paper_tables.yields,
    "pssat-sample": paper_tables.generated,
    "speed": speed_table.speed,
    "growth": speed_table.growth,
    "latency": latency.table,
    "latency-parts": latency.parts_table,
    "latency-hassil": latency.hassil_table,
    "long-lists": long_lists.table,
    "sharing": sharing.table,
    "oracle": oracle.table,
    "training-cost": training_cost.table,
    "training-releases": training_cost.releases_table,
    "training-setfit": training_cost.setfit_table,
    "commits": commits,
}


def filled(page: str) -> str:
    return re.sub(
        r"(?s)(<!-- table: (\S+) -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}{TABLES[match[2]]()}\n{match[3]}",
        page,
    )


if __name__ == "__main__":
    for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")

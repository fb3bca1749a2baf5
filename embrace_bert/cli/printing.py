"""Results as text for the terminal. Users' words are never read as markup or control codes."""

import json
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from embrace_bert.evaluation.metrics import shown_metrics
from embrace_bert.evaluation.verdict import PHRASES, percent, points
from embrace_bert.quiet import printable
from perturbation_aug.utterance import Row


def say(text: str = "") -> None:
    print(printable(text))


def as_json(row: Row) -> str:
    return json.dumps(row, default=str)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """The first `left` columns hold words, and the others numbers."""
    grid = [[printable(cell).replace("\n", " ") for cell in cells] for cells in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    for cells in grid:
        print(
            "  ".join(
                cell.ljust(width) if at < left else cell.rjust(width)
                for at, (cell, width) in enumerate(zip(cells, widths, strict=True))
            ).rstrip()
        )


def wrote(rows: int, output: Path) -> None:
    say(f"Wrote {rows:,} {'row' if rows == 1 else 'rows'} to {output}.")


def _meaning(row: Row, score: bool = False) -> str:
    parts = [(row["label"] or "(no label)") + (f" ({row['score']:.2f})" if score else "")] if "label" in row else []
    parts += [f'{slot["name"]}="{row["text"][slot["start"] : slot["end"]]}"' for slot in row.get("slots", ())]
    return " ".join(parts) or "(no slots)"


def _values_heard(row: Row) -> bool:
    """A slot in the right place can still hold misheard words, which makes a confusing example."""
    values = [row["text"][slot["start"] : slot["end"]] for slot in row["slots"]]
    return bool(values) and all(value in row["reference"].lower() for value in values)


def prediction(row: Row) -> str:
    return printable(f"{row['text']} -> {_meaning(row, True)}{' [truncated]' * row['truncated']}").replace("\n", "\\n")


def trained(record: Mapping[str, Any], output: Path) -> None:
    if results := record["validation"]:
        titles, names = shown_metrics(results.values()), {"as_given": "as given", "noisy": "with the training noise"}
        table(
            [f"{record['validation_rows']} validation rows", *titles.values()],
            [[names[name], *(percent(scores.get(key)) for key in titles)] for name, scores in results.items()],
        )
    say(f'Saved {output}. Try: embrace-bert predict {shlex.quote(str(output))} "your text"')


def report(found: Mapping[str, Any]) -> None:
    conditions, metric = found["conditions"], found["metric"]
    titles, rows = shown_metrics(conditions.values()), []
    for name, result in conditions.items():
        cells = [
            name,
            result["noise"] + "*" * result["seen_in_training"],
            percent(result["word_error_rate"]),
            *(percent(result.get(key)) for key in titles),
        ]
        cells.append("–".join(percent(end, 0) for end in result["intervals"].get(metric, ())))
        if found["baseline"]:
            rival = result["baseline"]
            low, high = map(points, rival["difference_intervals"].get(metric, (0, 0)))
            cells += (
                [f"{points(rival['difference'][metric])} ({low}, {high})", percent(rival["recovery_rate"][metric], 0)]
                if metric in rival
                else ["", ""]
            )
        rows.append(cells)
    table(
        [
            "Condition",
            "Noise",
            "WER",
            *titles.values(),
            f"{titles.get(metric, '')}, 95%",
            *["Against baseline", "Won back"] * bool(found["baseline"]),
        ],
        rows,
        left=2,
    )
    say(
        "\n"
        f"In percent, over {conditions['as_given']['rows']:,} rows. From the 95% interval on, the columns are of "
        f"{PHRASES[metric]}."
    )
    if any(result["seen_in_training"] for result in conditions.values()):
        say("* The model was trained on this noise, which flatters it.")
    say(found["verdict"])


def demo(found: Mapping[str, Any], only: Mapping[str, list[list[Row]]], output: Path) -> None:
    real = found["conditions"]["as_given"]
    say(
        "\n"
        f"{real['rows']} new utterances, spoken by synthetic voices and heard by pocketsphinx (word error rate "
        f"{real['word_error_rate']:.0%}):\n"
    )
    table(
        ["", "Without noise", "With noise"],
        [[title, percent(real["baseline"][key]), percent(real[key])] for key, title in shown_metrics([real]).items()],
    )
    for name, shown in (("with-noise", 3), ("without-noise", 1)):
        say(
            "\n"
            f"Only the model {name.replace('-', ' ')} finds the intent and every slot in {len(only[name])}"
            f"{', such as:' if only[name] else '.'}"
        )
        for row, without, noisy in sorted(only[name], key=lambda found: not _values_heard(found[0]))[:shown]:
            say(
                f'  "{row["reference"]}" was heard as "{row["text"]}"\n      without noise: {_meaning(without)}\n'
                f"      with noise:    {_meaning(noisy)}"
            )
    say(f"\nThe report is in {output / 'report.html'}, and the model in {output / 'with-noise'}.")


def inspection(found: Mapping[str, Any]) -> None:
    say(f"{found['rows']:,} rows, {len(found['labels'])} intents, {len(found['slots'])} slots.")
    for title, counts in (("Intent", found["labels"]), ("Slot", found["slots"])):
        if counts:
            say()
            table([title, "Count"], [(name, f"{count:,}") for name, count in counts.items()])
    for finding in found["findings"]:
        say(f"\n{finding['message']}: {finding['count']:,}")
        for example in finding["examples"]:
            say(f"  {example}")
        if more := finding["count"] - len(finding["examples"]):
            say(f"  and {more:,} more")
    if not found["findings"]:
        say("\nNothing looks wrong.")

"""Results as text for the terminal. Users' words are never read as markup or control codes."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from embrace_bert.quiet import printable
from embrace_bert.understanding.prediction import Prediction, as_text, described, question_of, why_of
from embrace_core.rows import is_fixed


def say(text: str = "") -> None:
    print(printable(text))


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


def meaning(row: Prediction) -> str:
    """The best guess, with what each slot resolved to, and the commands where they say something else."""
    parts = [f"{row['label'] or '(no label)'} ({row['score']:.2f})"] if "label" in row else []
    for slot in row.get("slots", ()):
        resolved = (
            "" if "resolved" not in slot else f" [{'?' if slot['resolved'] is None else as_text(slot['resolved'])}]"
        )
        parts.append(f'{slot["name"]}="{slot["value"]}"{resolved}')
    if row.get("declined"):
        parts.append(f"=> no action: {row['declined']}")
        if why := why_of(row):
            parts.append(f"({why['check']}: {why['message']})")
        if question := question_of(row):
            parts.append(f"=> ask: {question['text']}")
    elif len(commands := row.get("commands", [])) > 1 or any(
        is_fixed(slot) for each in commands for slot in each["slots"]
    ):
        parts.append(f"=> {'; '.join(map(described, row['commands']))}")
    return " ".join(parts) or "(no slots)"

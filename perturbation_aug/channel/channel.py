"""What one recogniser does to words, and the file that stores it."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

from embrace_core.errors import UserError, check_version

FORMAT = "embrace-bert noise channel"
FORMAT_VERSION = 1

Counts = dict[str, dict[str, int]]


@dataclass(frozen=True, eq=False)
class Channel:
    """Counts from pairs of what was said and what was heard.

    `words` maps a said word to what it was heard as, and `pairs` does so for two words in a row, with " | "
    between their two outcomes. `phones` serves the words that neither has, of which `unseen_error_rate` go wrong.
    """

    rows: int
    word_error_rate: float
    unseen_error_rate: float
    words: Counts
    pairs: Counts
    phones: Counts

    def heard_words(self) -> Counter[str]:
        """How often the recogniser wrote each word."""
        heard: Counter[str] = Counter()
        for outcomes in self.words.values():
            for outcome, count in outcomes.items():
                for word in outcome.split():
                    heard[word] += count
        return heard

    def to_json(self) -> str:
        """One said word on each line, so that the file can be read and searched."""
        entries = []
        for name, value in ({"format": FORMAT, "version": FORMAT_VERSION} | asdict(self)).items():
            text = json.dumps(value)
            if isinstance(value, dict) and value:
                lines = (json.dumps({said: heard}, ensure_ascii=False)[1:-1] for said, heard in value.items())
                text = "{\n  " + ",\n  ".join(lines) + "\n }"
            entries.append(f' "{name}": {text}')
        return "{\n" + ",\n".join(entries) + "\n}\n"

    @classmethod
    def load(cls, path: Path) -> "Channel":
        fix = "\n  Make one with: embrace-bert fit-noise LOGS -o CHANNEL.json"
        try:
            stored = json.loads(path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError, RecursionError) as error:
            raise UserError(
                f"cannot read the noise channel {path} ({getattr(error, 'strerror', error)}).{fix}"
            ) from None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise UserError(f"{path} is not a noise channel.{fix}")
        check_version(f"the noise channel {path}", stored.get("version"), FORMAT_VERSION)
        for field in fields(cls):
            value = stored.get(field.name)
            if not (
                _are_counts(value, field.name == "pairs") if field.type == Counts else isinstance(value, int | float)
            ):
                raise UserError(f'the noise channel {path} has a missing or damaged "{field.name}".{fix}')
        return cls(**{field.name: stored[field.name] for field in fields(cls)})


def _are_counts(table: object, pairs: bool) -> bool:
    return isinstance(table, dict) and all(
        isinstance(heard, dict)
        and heard
        and all(isinstance(count, int) and count > 0 and (not pairs or " | " in text) for text, count in heard.items())
        for heard in table.values()
    )


@cache
def builtin_channel(recogniser: str) -> Channel:
    """Phone confusions of "sphinx" or "whisper". `scripts/builtin_channel.py` fits them on our own round trips."""
    return Channel.load(Path(__file__).with_name(f"{recogniser}.json"))

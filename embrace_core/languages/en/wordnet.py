"""Synonyms from WordNet."""

import os
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from embrace_core.errors import UserError


def _wordnet_reader() -> Callable[[str], bytes]:
    nltk = [*filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep)), "~/nltk_data", "/usr/share/nltk_data"]
    chosen = os.environ.get("WNSEARCHDIR")
    for place in [chosen] if chosen else ["/usr/share/wordnet", *(f"{root}/corpora/wordnet" for root in nltk)]:
        folder = Path(place).expanduser()
        if (folder / "index.noun").is_file():
            return lambda name: (folder / name).read_bytes()
        if (archive := folder.with_suffix(".zip")).is_file():
            return lambda name: zipfile.Path(archive, f"wordnet/{name}").read_bytes()
    raise UserError(
        "synonyms need WordNet, which was not found.\n  Run `apt install wordnet-base` or "
        "`python -m nltk.downloader wordnet`, or set WNSEARCHDIR to the folder with index.noun."
    )


@cache
def synonym_table() -> dict[str, list[str]]:
    """For each word, the other words of its commonest sense in each part of speech."""
    read = _wordnet_reader()
    synonyms: dict[str, list[str]] = {}
    for part in ("noun", "verb", "adj", "adv"):
        senses = {line[:8]: line for line in read(f"data.{part}").decode().splitlines()}
        for line in read(f"index.{part}").decode().splitlines():
            fields = line.split()
            if not line.startswith(" ") and fields[0].isalpha():
                sense = senses[fields[-int(fields[2])]].split()
                names = (name.partition("(")[0] for name in sense[4 : 4 + 2 * int(sense[3], 16) : 2] if name.islower())
                synonyms.setdefault(fields[0], []).extend(name.replace("_", " ") for name in names if name != fields[0])
    return synonyms

"""A corpus as a folder that the Hub and the stock `load_dataset` understand."""

import hashlib
from pathlib import Path

import yaml

from dataset_scripts.corpora.corpus import Corpus
from dataset_scripts.formats.yaml_files import check_size
from dataset_scripts.outputs import whole_folder
from dataset_scripts.rows import ReadOptions, to_row
from embrace_core.bio import to_tags
from embrace_core.errors import UserError, check_version
from embrace_core.rows import Json, Record, Row
from embrace_core.utterance import Utterance

FORMAT_VERSION = 1


def build(corpus: Corpus, output: Path) -> dict[str, dict[str, int]]:
    """Write Parquet files and a card, and give the number of rows of each config and split."""
    counts: dict[str, dict[str, int]] = {}
    entries = []
    with whole_folder(output, "corpus") as folder:
        for config, readers in corpus.configs.items():
            splits = {name: [to_row(record, ReadOptions()) for record in read()] for name, read in readers.items()}
            labels = sorted({row["label"] for rows in splits.values() for row in rows if "label" in row})
            digest = hashlib.sha256()
            (folder / config).mkdir()
            for name, rows in splits.items():
                _write_split(rows, labels, folder / config / f"{name}.parquet")
                digest.update((folder / config / f"{name}.parquet").read_bytes())
            counts[config] = {name: len(rows) for name, rows in splits.items()}
            entries.append(
                {
                    "config_name": config,
                    # datasets keys its cache on this entry, and not on the files' content.
                    "description": f"sha256 {digest.hexdigest()}",
                    "data_files": [{"split": name, "path": f"{config}/{name}.parquet"} for name in splits],
                }
            )
        entries[0]["default"] = True  # type: ignore[assignment]
        (folder / "README.md").write_text(_card(corpus, entries, counts), encoding="utf-8")
    return counts


def _write_split(rows: list[Row], labels: list[str], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq
    from datasets import ClassLabel, Features, List, Value

    from perturbation_aug.transform import slots_feature

    text = Value("string")
    features: Record = {"text": text}
    records: list[Record] = list(map(dict, rows))
    if labels:
        features["label"] = ClassLabel(names=labels)
        for record in records:
            record["label"] = labels.index(record["label"])
    if "slots" in rows[0]:
        features |= {"slots": slots_feature(), "tokens": List(text), "tags": List(text)}
        for row, record in zip(rows, records, strict=True):
            record["tokens"], record["tags"] = to_tags(Utterance.from_row(row))
    if "reference" in rows[0]:
        features["reference"] = text
    pq.write_table(pa.Table.from_pylist(records, Features(features).arrow_schema), path)


def _card(corpus: Corpus, entries: list[Json], counts: dict[str, dict[str, int]]) -> str:
    header = {
        "pretty_name": corpus.title,
        "language": ["en"],
        "license": corpus.license_id,
        "embrace_bert_format": FORMAT_VERSION,
        "configs": entries,
    }
    table = "\n".join(
        f"| `{config}` | {split} | {count:,} |" for config, splits in counts.items() for split, count in splits.items()
    )
    return f"""---
{yaml.safe_dump(header, sort_keys=False)}---

# {corpus.title}

{corpus.about}

| Config | Split | Rows |
| --- | --- | --- |
{table}

Open it with `datasets.load_dataset(FOLDER_OR_HUB_ID, "{next(iter(counts))}")`. Where a row has `slots`, each is a
span of characters in `text`, and `tokens` and `tags` say the same in BIO form.

## Source

Built by embrace-bert from [{corpus.repository.name}]({corpus.repository.url}).

## Licence

{corpus.license}

## Citation

{corpus.citation}
"""


def _listed_files(folder: Path, given: Json) -> dict[str, list[Path]]:
    """`data_files` is a pattern, a list of patterns, or a list or a mapping of splits with their patterns."""
    if isinstance(given, list) and given and isinstance(given[0], dict):
        given = {item["split"]: item["path"] for item in given}
    splits = given if isinstance(given, dict) else {"train": given}
    found = {}
    for split, patterns in splits.items():
        matches = (
            path for pattern in ([patterns] if isinstance(patterns, str) else patterns) for path in folder.glob(pattern)
        )
        found[split] = sorted(path for path in matches if path.is_file() and ".." not in path.relative_to(folder).parts)
        if not found[split]:
            raise UserError(
                f'{folder / "README.md"}: no file matches {patterns} for the split "{split}".\n  Mend the path.'
            )
    return found


def stored_configs(folder: Path) -> dict[str, dict[str, list[Path]]]:
    """The files of each config and split that a folder's dataset card lists."""
    card = folder / "README.md"
    text = card.read_text(encoding="utf-8-sig", errors="replace") if card.is_file() else ""
    if not text.startswith("---\n") or "\nconfigs:" not in text:
        return {}
    try:
        check_size(front := text.split("\n---")[0], card)
        header = yaml.safe_load(front)
        check_version(f"the corpus {folder}", header.get("embrace_bert_format", 1), FORMAT_VERSION)
        entries = sorted(header["configs"], key=lambda entry: not entry.get("default"))
        return {entry["config_name"]: _listed_files(folder, entry["data_files"]) for entry in entries}
    except (yaml.YAMLError, KeyError, TypeError, AttributeError, NotImplementedError):
        raise UserError(
            f"{card} does not list the data files of each config.\n  Give a data file in place of the folder."
        ) from None

"""The layout that the EmbraceBERT authors gave their two corpora."""

from collections.abc import Iterator, Sequence
from functools import partial

from dataset_scripts.corpora.corpus import Split, pinned, records
from embrace_core.rows import Row

REPOSITORY = pinned("gcunhase/EmbraceBERT")
ABOUT = (
    "The `witai` and `sphinx` configs hold the same rows after the EmbraceBERT authors had macOS speak them into "
    "Wit.ai and CMU Sphinx; `reference` is the clean text. Some transcripts are empty."
)
CITATION = (
    "Sergio, Moirangthem and Lee (2020). Attentively Embracing Noise for Robust Latent Representation in BERT. COLING."
)


def _rows(path: str, labels: Sequence[str]) -> Iterator[Row]:
    for record in records(REPOSITORY, path):
        row: Row = {"text": record["sentence"], "label": labels[int(record["label"])]}
        yield row | {"reference": record["target"]} if "target" in record else row


def configs(clean: str, noisy: str, labels: Sequence[str]) -> dict[str, dict[str, Split]]:
    folders = {"clean": f"intent_processed/{clean}"} | {
        name: f"intent_stterror_data/{noisy}/macsay_{name}" for name in ("witai", "sphinx")
    }
    return {
        config: {split: partial(_rows, f"data/{folder}/{split}.tsv", labels) for split in ("train", "test")}
        for config, folder in folders.items()
    }

from functools import partial

from dataset_scripts.corpora import snips
from dataset_scripts.corpora.corpus import Corpus, pinned, records

_REPOSITORY = pinned("monologg/JointBERT")
_FOLDERS = {"train": "train", "validation": "dev", "test": "test"}

CORPUS = Corpus(
    title="Snips intents and slots",
    about=f"Crowd-sourced requests to a voice assistant, with seven intents and 39 slots. {snips.OVERLAP}",
    repository=_REPOSITORY,
    license_id="cc0-1.0",
    license="CC0. The repository that holds this copy is under the Apache-2.0 licence.",
    citation=snips.CITATION,
    configs={"clean": {split: partial(records, _REPOSITORY, f"data/snips/{name}") for split, name in _FOLDERS.items()}},
)

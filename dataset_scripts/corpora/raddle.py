from functools import partial

from dataset_scripts.corpora.corpus import Corpus, Split, pinned, records

REPOSITORY = pinned("dongguanting/Demo-NSF")
PSSAT = (
    "Dong et al. (2022). PSSAT: A Perturbed Semantic Structure Awareness Transferring Method for "
    "Perturbation-Robust Slot Filling. COLING."
)


def configs(folder: str, tests: dict[str, str]) -> dict[str, dict[str, Split]]:
    """`clean` has every split, and each perturbed config has only its test split."""
    clean = {"train": "train", "validation": "valid", "test": "test/clean_test"}
    layout = {"clean": clean} | {config: {"test": f"test/{name}"} for config, name in tests.items()}
    return {
        config: {split: partial(records, REPOSITORY, f"data/{folder}/{path}") for split, path in splits.items()}
        for config, splits in layout.items()
    }


CORPUS = Corpus(
    title="MultiWOZ slots with the RADDLE test sets",
    about="User turns of MultiWOZ, with test sets that RADDLE's crowd workers reworded or that have speech recognition "
    "errors, as the PSSAT authors prepared them. `speech` is their paper's Homophone set. The test sets are all "
    "about trains and have some wrong labels. Half of `validation` also occurs in `train`.",
    repository=REPOSITORY,
    license_id="unknown",
    license="The source states no licence.",
    citation="Budzianowski et al. (2018). MultiWOZ: A Large-Scale Multi-Domain Wizard-of-Oz Dataset for Task-Oriented "
    "Dialogue Modelling. EMNLP.\n\nPeng et al. (2021). RADDLE: An Evaluation Benchmark and Analysis Platform for "
    f"Robust Task-oriented Dialog Systems. ACL.\n\n{PSSAT}",
    configs=configs("multiWOZ-new", {name: name for name in ("speech", "paraphrase", "verbose", "simplify")}),
)

from dataset_scripts.corpora import raddle, snips
from dataset_scripts.corpora.corpus import Corpus

CORPUS = Corpus(
    title="Snips slots with perturbed test sets",
    about="Snips slots, with test sets that the PSSAT authors perturbed by rule: an irrelevant clause (`irrelevant`), "
    f"synonyms (`synonyms`) and both. `synonyms` is not the homophone set of their paper. {snips.OVERLAP}",
    repository=raddle.REPOSITORY,
    license_id="unknown",
    license="The source states no licence. The clean Snips data is CC0.",
    citation=f"{snips.CITATION}\n\n{raddle.PSSAT}",
    configs=raddle.configs("multi-noise", {"irrelevant": "AppendIrr", "synonyms": "sub", "both": "appendirr+sub"}),
)

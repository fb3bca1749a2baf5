from functools import partial

from dataset_scripts.corpora.corpus import Corpus, pinned, records

_REPOSITORY = pinned("leondz/emerging_entities_17")

CORPUS = Corpus(
    title="WNUT-17",
    about="The training tweets of the shared task on novel and emerging entities.",
    repository=_REPOSITORY,
    license_id="cc-by-4.0",
    license="CC BY 4.0.",
    citation="Derczynski, Nichols, van Erp and Limsopatham (2017). Results of the WNUT2017 Shared Task on Novel and "
    "Emerging Entity Recognition. W-NUT.",
    configs={"default": {"train": partial(records, _REPOSITORY, "wnut17train.conll")}},
)

from collections.abc import Iterator
from functools import partial

from dataset_scripts.corpora.corpus import Corpus, pinned, records
from embrace_core.rows import Row

_REPOSITORY = pinned("jefferyYu/UMT")
_FILES = {"train": "train", "validation": "valid", "test": "test"}


def _rows(years: tuple[int, ...], name: str) -> Iterator[Row]:
    for year in years:
        yield from records(_REPOSITORY, f"data/twitter{year}/{name}.txt")


CORPUS = Corpus(
    title="Twitter-2015 and Twitter-2017",
    about="Tweets with named entities, without their images. PSSAT uses their text as noisy human language.",
    repository=_REPOSITORY,
    license_id="unknown",
    license="The source states no licence.",
    citation="Zhang, Fu, Liu and Huang (2018). Adaptive Co-attention Network for Named Entity Recognition in Tweets. "
    "AAAI.\n\nLu, Neves, Carvalho, Zhang and Ji (2018). Visual Attention Model for Name Tagging in Multimodal Social "
    "Media. ACL.",
    configs={
        config: {split: partial(_rows, years, name) for split, name in _FILES.items()}
        for config, years in {"all": (2015, 2017), "twitter2015": (2015,), "twitter2017": (2017,)}.items()
    },
)

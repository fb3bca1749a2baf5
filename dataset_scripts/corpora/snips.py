from dataset_scripts.corpora import transcribed
from dataset_scripts.corpora.corpus import Corpus

CITATION = (
    "Coucke et al. (2018). Snips Voice Platform: an embedded Spoken Language Understanding system for "
    "private-by-design voice interfaces. arXiv:1805.10190."
)
OVERLAP = (
    "The three Snips corpora are the same utterances, split differently: the `validation` split of `snips-slots` and "
    "`snips-perturbed` is the `test` split of `snips`. Never train or tune on one and score on another."
)
_LABELS = "AddToPlaylist BookRestaurant GetWeather PlayMusic RateBook SearchCreativeWork SearchScreeningEvent".split()

CORPUS = Corpus(
    title="Snips intents, clean and transcribed",
    about=f"Crowd-sourced requests to a voice assistant, in seven intents. {transcribed.ABOUT} {OVERLAP}",
    repository=transcribed.REPOSITORY,
    license_id="cc0-1.0",
    license="CC0. The repository that holds the transcripts is under the MIT licence.",
    citation=f"{CITATION}\n\n{transcribed.CITATION}",
    configs=transcribed.configs("snips", "snips", _LABELS),
)

"""The public corpora, by name."""

from dataset_scripts.corpora import chatbot, raddle, snips, snips_perturbed, snips_slots, twitter, wnut17

CORPORA = {
    "chatbot": chatbot.CORPUS,
    "snips": snips.CORPUS,
    "snips-slots": snips_slots.CORPUS,
    "raddle": raddle.CORPUS,
    "snips-perturbed": snips_perturbed.CORPUS,
    "twitter": twitter.CORPUS,
    "wnut17": wnut17.CORPUS,
}

"""An Alexa skill's interaction model. Its samples are templates with Lex's built-in types, and are sampled."""

import logging
import re
from collections import defaultdict
from pathlib import Path

from dataset_scripts.offered_values import Entries, add_names, opened
from dataset_scripts.projects.lex import templates_of
from dataset_scripts.projects.project import Project, Wishes
from dataset_scripts.projects.sampling import sample
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json

FALLBACK = "AMAZON.FallbackIntent"
_LITERAL = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}")  # the old way to give a slot's words: {words|slot}

logger = logging.getLogger(__name__)


def language_model(tree: Json) -> Json:
    """None where the file is no interaction model."""
    model = tree.get("interactionModel", tree)
    return model.get("languageModel") if isinstance(model, dict) else None


def _entries(kind: Json) -> Entries:
    """Alexa passes on words that a list lacks, so every list is open."""
    entries: Entries = {}
    for value in kind.get("values") or (kind.get("valueSupplier") or {}).get("values") or ():
        value = {"name": {"value": value}} if isinstance(value, str) else value
        names = [value["name"]["value"], *(value["name"].get("synonyms") or ())]
        add_names(entries, value.get("id") or names[0], names)
    return opened(entries) if entries else {}


def read(model: Json, place: str, wishes: Wishes) -> Project:
    """The locale is only in the file's name, such as en-GB.json."""
    lists = {kind["name"]: entries for kind in model.get("types") or () if (entries := _entries(kind))}
    locale = found[1] if (found := re.search(r"\b([a-z]{2}-[A-Z]{2})\.json$", Path(place).name)) else None
    templates, unsampled = [], []
    for intent in model["intents"]:
        types, samples = {slot["name"]: slot["type"] for slot in intent.get("slots") or ()}, intent.get("samples") or []
        literals: dict[str, Entries] = defaultdict(dict)
        for words, slot in _LITERAL.findall(" ".join(samples)):
            add_names(literals[slot], words, [words])
        own = {f"the words of {slot}": opened(entries) for slot, entries in literals.items()}
        types |= {slot: f"the words of {slot}" for slot in literals}
        samples = [_LITERAL.sub(r"{\2}", each) for each in samples]
        templates += templates_of(intent["name"], samples, types, lists | own, place, locale)
        unsampled += [] if samples or intent["name"] == FALLBACK else [intent["name"]]
    if not templates:
        raise UserError(f'{place} has no samples.\n  Give each intent some, under "samples".')
    if unsampled:
        logger.warning("%s: the intents %s have no samples, so they are left out.", place, quoted(unsampled))
    project = sample(templates, locale, wishes)
    project.out_of_scope_label = FALLBACK if any(each.label == FALLBACK for each in templates) else None
    return project

"""Look at data before training on it."""

from itertools import islice

from dataset_scripts.inspection import Inspection, finding, inspect_rows
from dataset_scripts.sources import Source
from dataset_scripts.values import read_values
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.inspection import alike, unlisted, without_values
from embrace_core.catalogue import Catalogue
from embrace_core.languages import language_of
from perturbation_aug.noise.presets import POOL_SIZE


def check(
    data: Source, test: str | None = None, values: str | None = None, language_code: str | None = None
) -> Inspection:
    given = Catalogue() if values is None else read_values(values)
    data = data.filled_with(None if values is None else given)
    rows = data.located()
    held_out = data.held_out_splits() if test is None else [data.beside(test, "test").located()]
    found = inspect_rows(rows, held_out)
    if found["slots"] or given:
        language = language_of(language_code or data.language(), (row["text"] for row in islice(data, POOL_SIZE)))
        resolver = Resolver.over(data.values(data).readable_in(language) | given, language)
        examples = {
            "same_values": alike(resolver, by_all_words=True),
            "alike_values": alike(resolver, by_all_words=False),
            "unlisted_values": unlisted(data.located(), given, resolver),
            "no_values": without_values(data, resolver.catalogue) if resolver.catalogue else (),
        }
        found["findings"] += [finding(kind, shown) for kind, lines in examples.items() if (shown := list(lines))]
    return found

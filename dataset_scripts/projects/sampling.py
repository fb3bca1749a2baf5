"""Rows from templates. One template can stand for billions of sentences, so they are sampled and never expanded."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

from dataset_scripts.projects.drawing import Drawer
from dataset_scripts.projects.fillers import Fillers
from dataset_scripts.projects.project import Project, Wishes, laid_out_as
from dataset_scripts.projects.template import Template
from dataset_scripts.projects.template_rows import RowMaker
from dataset_scripts.rows import Located
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError, quoted
from embrace_core.languages import detect_language, get_language

# For each intent. It gets more only so that each template has a row, and each kind of block a few.
ROWS_FOR_EACH_TEMPLATE, LEAST_ROWS, MOST_ROWS = 3, 60, 250
LEAST_FOR_A_KIND_OF_BLOCK = 20
TRIES_FOR_A_KEYWORD = 30

logger = logging.getLogger(__name__)


@contextmanager
def _at(template: Template) -> Iterator[None]:
    try:
        with laid_out_as("a list or a rule", "hassil's"):
            yield
    except UserError as error:
        raise UserError(f"{template.place}: {error}") from None


def _kinds_of_block(templates: Sequence[Template]) -> list[list[Template]]:
    groups = defaultdict(list)
    for each in templates:
        groups[repr((each.block.slots, each.block.requires_context, each.block.excludes_context))].append(each)
    return list(groups.values())


class _Sampler:
    def __init__(self, drawer: Drawer, make: RowMaker) -> None:
        self._drawer, self._make = drawer, make
        self.unfit: set[str] = set()

    def rows_of(self, templates: Sequence[Template]) -> list[Located]:
        """For one intent. It goes on to the most rows only while a list that it began has names left."""
        wanted = max(min(ROWS_FOR_EACH_TEMPLATE * len(templates), MOST_ROWS), LEAST_ROWS)
        rows: list[Located] = []
        self._drawer.unfinished.clear()
        for group in _kinds_of_block(templates):
            for _ in range(max(round(wanted * len(group) / len(templates)), len(group), LEAST_FOR_A_KIND_OF_BLOCK)):
                rows += self._row(self._drawer.draw(group[0].place, group))
        for _ in range(MOST_ROWS - len(rows)):
            if self._drawer.unfinished:
                rows += self._row(self._drawer.rng.choice(templates))
        return rows

    def _row(self, template: Template) -> list[Located]:
        keywords = {word.casefold() for word in template.block.required_keywords}
        for _ in range(TRIES_FOR_A_KEYWORD):
            with _at(template):
                row, is_unfit = self._make(template)
            if is_unfit:
                self.unfit.add(template.label)
                break
            if not keywords or any(f" {word} " in f" {row['text'].casefold()} " for word in keywords):
                self._drawer.texts.append(row["text"])
                return [(template.place, row)]
        return []


def sample(templates: Sequence[Template], code: str | None, wishes: Wishes) -> Project:
    given, by_label = wishes.values or Catalogue(), defaultdict(list)
    fillers = Fillers(given)
    for template in templates:
        by_label[template.label].append(template)
        with _at(template):
            for reference in template.references():
                fillers.of(reference, template)
    fillers.settle_keys()
    if fillers.unfilled and wishes.values is None:
        raise UserError(
            f"{templates[0].place.partition(',')[0]} leaves the lists {quoted(fillers.unfilled)} open.\n"
            "  Give their names in a file, with --values."
        )
    if fillers.unfilled:
        logger.warning("the values have no list for %s, so any words stand in for it.", quoted(fillers.unfilled))
    language = get_language(code) if code else detect_language(template.text for template in templates)
    drawer = Drawer(language, given, Random(wishes.seed))
    sampler = _Sampler(drawer, RowMaker(drawer, fillers, wishes))
    records = [row for own in by_label.values() for row in sampler.rows_of(own)]
    if sampler.unfit:
        logger.info("Some templates of %s give no rows, as no entry is of their kind.", quoted(sorted(sampler.unfit)))
    return Project(records, Catalogue(fillers.values).written(), code)

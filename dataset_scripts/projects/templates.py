"""Sentence templates in hassil's format, which Home Assistant uses: YAML or JSON, in one file or several."""

import logging
from pathlib import Path

from dataset_scripts.formats.lines import holds
from dataset_scripts.formats.yaml_files import read_tree
from dataset_scripts.projects.project import Project, Wishes, laid_out_as
from dataset_scripts.projects.sampling import Template, sample
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Record

_SUFFIXES = (".yaml", ".yml", ".json")
_HAS_SENTENCES = r"""(?s)\bdata["']?\s*:.*?\bsentences["']?\s*:"""
_HAS_PARTS = r"""(?m)(^|^\{?\s*")(lists|expansion_rules)"?\s*:"""

logger = logging.getLogger(__name__)


def has_templates(path: Path, encoding: str | None) -> bool:
    return path.suffix.lower() in _SUFFIXES and path.is_file() and holds(path, _HAS_SENTENCES, encoding)


def template_files(folder: Path, encoding: str | None) -> list[Path]:
    """With those that hold only lists and rules."""
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix.lower() in _SUFFIXES and path.is_file()]
    paths = [
        path
        for path in paths
        if not any(part.startswith(".") or part == "tests" for part in path.relative_to(folder).parts)
    ]
    found = {path for path in paths if has_templates(path, encoding)}
    return [path for path in paths if path in found or holds(path, _HAS_PARTS, encoding)] if found else []


def read(paths: list[Path], encoding: str | None, wishes: Wishes) -> Project:
    lists: Record = {}
    rules: Record = {}
    blocks, languages, fixed = [], set(), set()
    for path in paths:
        tree = read_tree(path, encoding)
        with laid_out_as(path, "hassil's templates"):
            lists, rules = lists | (tree.get("lists") or {}), rules | (tree.get("expansion_rules") or {})
            languages |= {tree["language"]} if tree.get("language") else set()
            # Home Assistant's own sources have a folder for each intent, and files with nothing but `data`.
            intents = {path.parent.name: tree} if "data" in tree else tree.get("intents") or {}
            for label, intent in intents.items():
                for block in intent["data"]:
                    if not isinstance(block["sentences"], list):
                        raise UserError(
                            f'{path}, intent "{label}": "sentences" must be a list.\n  Start each one with "- ".'
                        )
                    blocks.append((path, label, block))
                    fixed |= set(block.get("slots") or ())
    if len(languages) > 1:
        raise UserError(
            f"{paths[0].parent} has templates in {quoted(sorted(languages))}.\n  Give those of one language."
        )
    if fixed:
        logger.warning(
            "the templates' fixed slots %s are left out of the commands, as no words stand for them. "
            "To tell such sentences apart, give each kind its own intent.",
            quoted(sorted(fixed)),
        )
    templates = []
    for path, label, block in blocks:
        with laid_out_as(path, "hassil's templates"):
            own = (lists | (block.get("lists") or {}), rules | (block.get("expansion_rules") or {}))
            for text in block["sentences"]:
                place = f'{path}, intent "{label}", template "{str(text)[:60]}"'
                if not isinstance(text, str):
                    raise UserError(f"{place}: YAML read this as a list or a mapping.\n  Put the template in quotes.")
                templates.append(Template(label, text, place, *own))
    return sample(templates, min(languages, default=None), wishes)

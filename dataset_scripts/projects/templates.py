"""Sentence templates in hassil's format, which Home Assistant uses: YAML or JSON, in one file or several."""

import glob
from collections.abc import Iterator
from pathlib import Path

from yaml.constructor import SafeConstructor

from dataset_scripts.formats.lines import holds
from dataset_scripts.formats.yaml_files import literal, read_tree
from dataset_scripts.projects.project import Project, Wishes, laid_out_as
from dataset_scripts.projects.sampling import sample
from dataset_scripts.projects.template import Block, Template
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record

_SUFFIXES = (".yaml", ".yml", ".json")
_HAS_SENTENCES = r"""(?s)\A(?>.*?\bdata["']?\s*:).*?\bsentences["']?\s*:"""  # from the first "data" alone
_HAS_PARTS = r"""(?m)(^|^\{?\s*")(lists|expansion_rules|skip_words)"?\s*:"""
# Under these, hassil reads a bare 100 as a number, and a bare "on" as true.
_TYPED_KEYS = ("out", "slots", "context", "requires_context", "excludes_context", "digits", "context_area")


def _bare(keys: tuple[str, ...], text: str) -> Json:
    below_names = keys if keys[:1] == ("data",) else keys[2:]  # an intent or a list may be called anything
    if set(below_names).isdisjoint(_TYPED_KEYS):
        return text
    return SafeConstructor.bool_values.get(text.lower(), literal(text))


def has_templates(path: Path, encoding: str | None) -> bool:
    return path.suffix.lower() in _SUFFIXES and path.is_file() and holds(path, _HAS_SENTENCES, encoding)


def _files_in(folder: Path, pattern: str) -> list[Path]:
    paths = [path for path in sorted(folder.glob(pattern)) if path.suffix.lower() in _SUFFIXES and path.is_file()]
    return [
        path
        for path in paths
        if not any(part.startswith(".") or part == "tests" for part in path.relative_to(folder).parts)
    ]


def _shared_files(language: Path) -> list[Path]:
    """In Home Assistant's sources, the lists, the rules and the intents' slots lie outside sentences/CODE."""
    root, code = language.resolve().parent.parent, glob.escape(language.resolve().name)
    patterns = ("intents.yaml", "lists/*", f"lists/{code}/*", f"rules/{code}/*")
    return (
        [path for each in patterns for path in _files_in(root, each)]
        if language.resolve().parent.name == "sentences"
        else []
    )


def template_files(folder: Path, encoding: str | None) -> list[Path]:
    """With those that hold only lists and rules."""
    languages = sorted(path for path in (folder / "sentences").glob("[!.]*") if path.is_dir())
    if languages and (folder / "intents.yaml").is_file():
        if languages[1:]:
            raise UserError(f"{folder} has templates in several languages.\n  Give one, such as {languages[0]}.")
        folder = languages[0]
    paths = _files_in(folder, "**/*")
    found = {path for path in paths if has_templates(path, encoding)}
    own = [path for path in paths if path in found or holds(path, _HAS_PARTS, encoding)]
    return [*_shared_files(folder), *own] if found else []


def _spelt_out(block: Record, combination: Record) -> Record:
    """Home Assistant's sources have short forms for a block's slots and context."""
    slots, requires = dict(block.get("slots") or {}), dict(block.get("requires_context") or {})
    if domains := block.get("name_domains"):
        if isinstance(domains, str) and domains not in combination.get("name_domain_groups", ()):
            raise KeyError(f'the group of domains "{domains}", which stands in intents.yaml')
        requires["domain"] = combination["name_domain_groups"][domains] if isinstance(domains, str) else domains
    elif block.get("inferred_domain"):
        slots["domain"] = block["inferred_domain"]
    if combination.get("context_area"):
        requires["area"] = {"slot": True}
    return block | {"slots": slots, "requires_context": requires}


def _blocks(path: Path, tree: Record, combinations: Record) -> Iterator[tuple[str, Record]]:
    """Those sources have a folder for each intent, with a file for each combination of its slots."""
    for label, intent in ({path.parent.name: tree} if "data" in tree else tree.get("intents") or {}).items():
        combination = combinations.get(label, {}).get("slot_combinations", {}).get(path.stem, {})
        for block in intent["data"]:
            if not isinstance(block["sentences"], list):
                raise UserError(f'{path}, intent "{label}": "sentences" must be a list.\n  Start each one with "- ".')
            yield label, _spelt_out(block, combination if "data" in tree else {})


def read_templates(paths: list[Path], encoding: str | None) -> tuple[list[Template], str | None]:
    """With the language that the files state."""
    from hassil.util import merge_dict

    shared: Record = {"lists": {}, "expansion_rules": {}, "skip_words": []}
    blocks, languages, combinations = [], set(), Record()
    for path in paths:
        tree = read_tree(path, encoding, _bare)
        with laid_out_as(path, "hassil's templates"):
            if path.name == "intents.yaml" and tree.keys().isdisjoint(("intents", "data", *shared)):
                combinations = tree
                continue
            try:
                merge_dict(shared, {part: tree[part] for part in shared if tree.get(part)})
            except AssertionError:
                raise TypeError("its lists, rules or skip words have another shape than before") from None
            languages |= {tree["language"]} if tree.get("language") else set()
            blocks += [(path, *each) for each in _blocks(path, tree, combinations)]
    if len(languages) > 1:
        raise UserError(
            f"{paths[-1].parent} has templates in {quoted(sorted(languages))}.\n  Give those of one language."
        )
    templates = []
    for path, label, stated in blocks:
        with laid_out_as(path, "hassil's templates"):
            block = Block(
                shared["lists"] | (stated.get("lists") or {}),
                shared["expansion_rules"] | (stated.get("expansion_rules") or {}),
                stated["slots"],
                stated["requires_context"],
                dict(stated.get("excludes_context") or {}),
                list(map(str, stated.get("required_keywords") or ())),
                list(map(str, shared["skip_words"])),
                str(stated.get("response") or "default"),
            )
            for text in stated["sentences"]:
                place = f'{path}, intent "{label}", template "{str(text)[:60]}"'
                if not isinstance(text, str):
                    raise UserError(f"{place}: YAML read this as a list or a mapping.\n  Put the template in quotes.")
                templates.append(Template(label, text, place, block))
    return templates, min(languages, default=None)


def read(paths: list[Path], encoding: str | None, wishes: Wishes) -> Project:
    return sample(*read_templates(paths, encoding), wishes)

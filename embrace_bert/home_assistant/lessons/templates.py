"""Home Assistant's templates, ours and the user's, under the agent's labels."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from dataset_scripts.formats.yaml_files import read_tree
from dataset_scripts.projects.project import laid_out_as
from dataset_scripts.projects.template import Template
from dataset_scripts.projects.templates import read_templates, template_files
from embrace_bert.home_assistant.actions import ACTIONS, CUSTOM, LIGHT_SET, OFF, ON
from embrace_bert.home_assistant.words import FOLDER
from embrace_core.errors import UserError, import_extra
from embrace_core.rows import Record
from embrace_core.senses import allowed_values

# A fixed slot on each row until it is rewritten: Home Assistant's intent, and the key of its response.
ORIGIN = "origin"
_BY_DOMAIN = {
    ON: {"cover": "open", "valve": "open", "lock": "lock", "scene": "run", "script": "run", "button": "press"},
    OFF: {"cover": "close", "valve": "close", "lock": "unlock"},
}
_BY_SLOT = {"brightness": "set_brightness", "color": "set_color", "temperature": "set_color_temperature"}


def _custom_files(folder: Path, code: str) -> list[Path]:
    """Home Assistant keeps a folder for each language in custom_sentences."""
    if not folder.is_dir():
        raise UserError(f"there is no folder {folder}.\n  Give Home Assistant's custom_sentences folder.")
    own = folder / code if (folder / code).is_dir() else folder
    if not (files := template_files(own, None)):
        raise UserError(f"{folder} has no sentences.\n  Home Assistant keeps them in custom_sentences/{code}/*.yaml.")
    return sorted({*files, *own.glob("*.yaml")})  # a file may hold responses alone


def _labels(template: Template, domains: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each with the domains that it has of the block's."""
    if template.label == LIGHT_SET:
        slots = {each.slot_name for each in template.references()}
        yield from ((label, domains) for slot, label in _BY_SLOT.items() if slot in slots)
        return
    labels = {
        each: _BY_DOMAIN.get(template.label, {}).get(each.removeprefix("input_"), template.label) for each in domains
    }
    for label in dict.fromkeys(labels.values()) or [template.label]:
        yield label, [domain for domain in domains if labels[domain] == label]


def _as_the_agents(template: Template, intents: set[str], is_the_users: bool) -> Iterator[Template]:
    """The agent settles the speaker's room and delays by itself."""
    block, slots = template.block, {each.slot_name for each in template.references()}
    origin = {ORIGIN: [template.label, block.response]}
    is_usual = template.label in intents and block.slots.keys() <= {"domain"} and not block.excludes_context
    if is_the_users and not (
        is_usual and template.label in ACTIONS and (template.label != LIGHT_SET or slots & _BY_SLOT.keys())
    ):
        yield template._replace(label=CUSTOM + template.label, block=replace(block, slots=block.slots | origin))
    elif "conversation_command" not in slots:
        given = block.slots.get("domain") or block.requires_context.get("domain")
        for label, own in _labels(template, allowed_values({"domain": given})["domain"]):
            requires = {"domain": own} if own and "name" in slots else {}
            yield template._replace(
                label=label, block=replace(block, slots=block.slots | origin, requires_context=requires)
            )


def agent_templates(code: str, custom: Path | None) -> tuple[list[Template], Record]:
    """With the response templates of each intent, by their keys."""
    stock = import_extra("home_assistant_intents", "home-assistant").get_intents(code)
    theirs = _custom_files(custom, code) if custom else []
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, f"{code}.json")).write_text(json.dumps(stock), "utf-8")
        templates, _ = read_templates([path, FOLDER / f"{code}.yaml", *theirs], None)
    responses = stock["responses"]["intents"]
    for path in theirs:
        with laid_out_as(path, "hassil's templates"):
            for intent, texts in ((read_tree(path, None).get("responses") or {}).get("intents") or {}).items():
                responses[intent] = responses.get(intent, {}) | {key: str(text) for key, text in texts.items()}
    places = tuple(f"{path}," for path in theirs)
    made = (_as_the_agents(each, set(stock["intents"]), each.place.startswith(places)) for each in templates)
    return [template for group in made for template in group], responses

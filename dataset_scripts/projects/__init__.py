"""Other tools' projects and exports, which hold lists of values beside their rows."""

from pathlib import Path

from dataset_scripts.formats.lines import holds
from dataset_scripts.formats.yaml_files import read_tree
from dataset_scripts.projects import alexa, dialogflow, doccano, lex, luis, rasa, rhasspy, rhino, snips, templates
from dataset_scripts.projects.archives import Archive
from dataset_scripts.projects.project import Project, Wishes, laid_out_as
from dataset_scripts.rows import ReadOptions
from embrace_core.errors import UserError
from embrace_core.rows import Json

_SIGNS = r'"luis_schema_version"|"sampleUtterances"|"utterances"\s*:|"automatically_extensible"|"languageModel"'


def is_export_folder(folder: Path) -> bool:
    signs = ("agent.json", "*/agent.json", "BotLocale.json", "BotLocales", "*/BotLocales", rhasspy.FILE)
    return any(any(folder.glob(sign)) for sign in signs)


def _from_json(tree: Json, place: str, wishes: Wishes) -> Project | None:
    if not isinstance(tree, dict):
        return None
    if "luis_schema_version" in tree:
        with laid_out_as(place, "a LUIS application"):
            return luis.read(tree, place)
    if model := alexa.language_model(tree):
        with laid_out_as(place, "an Alexa interaction model"):
            return alexa.read(model, place, wishes)
    if isinstance(tree.get("resource"), dict):
        with laid_out_as(place, "a Lex bot"):
            return lex.read_v1(tree, place, wishes)
    if isinstance(tree.get("intents"), dict):
        with laid_out_as(place, "a Snips dataset"):
            return snips.read(tree, place)
    return None


def _from_archive(archive: Archive, options: ReadOptions, wishes: Wishes) -> Project:
    if (root := dialogflow.root_of(archive)) is not None:
        return dialogflow.read(archive, root)
    if lex.locales(archive):
        return lex.read_v2(archive, wishes)
    names = list(archive)
    if len(names) == 1 and (project := _from_json(archive[names[0]], archive.place(names[0]), wishes)):
        return project
    if project := doccano.read(archive, options):
        return project
    raise UserError(
        f"{archive.path} is not an export of Dialogflow ES, Lex, LUIS, Snips or doccano with examples in it.\n"
        "  Unpack it, and give the folder or the file that holds them."
    )


def open_project(paths: list[Path], options: ReadOptions, wishes: Wishes) -> Project | None:
    """None where the files are plain rows."""
    first, encoding = paths[0], options.encoding
    if rhasspy.is_sentences(sentences := first / rhasspy.FILE if first.is_dir() else first, encoding):
        return rhasspy.read(sentences, encoding, wishes)
    if rhino.is_context(first, encoding):
        return rhino.read(first, encoding, wishes)
    if first.suffix.lower() == ".zip" or (first.is_dir() and is_export_folder(first)):
        return _from_archive(Archive(first), options, wishes)
    if all(rasa.is_nlu_file(path, encoding) for path in paths):
        return rasa.read(paths, encoding)
    if any(templates.has_templates(path, encoding) for path in paths):
        return templates.read(paths, encoding, wishes)
    if (
        first.suffix.lower() == ".json"
        and first.is_file()
        and holds(first, rf"(?s)\A\s*\{{(?![^\n]*\}}\s*\n\{{).*?({_SIGNS})", encoding)
    ):
        return _from_json(read_tree(first, encoding), str(first), wishes)
    return None

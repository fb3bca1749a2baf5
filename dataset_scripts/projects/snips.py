"""A Snips NLU dataset in JSON."""

from dataset_scripts.offered_values import Entries
from dataset_scripts.projects.built_ins import types_by_name, with_settled_types
from dataset_scripts.projects.project import Project, joined, with_synonyms
from embrace_core.rows import Json

_TYPES = types_by_name(
    number="number percentage temperature",
    ordinal="ordinal",
    duration="duration",
    time="time",
    date="date",
    any_time="datetime",
    period="datePeriod timePeriod",
    money="amountOfMoney",
)


def read(tree: Json, place: str) -> Project:
    project = Project(language=tree.get("language"))
    lists: dict[str, str | Entries] = {f"snips/{name}": kind for name, kind in _TYPES.items()}
    for name, entity in tree.get("entities", {}).items():
        if entity.get("data"):
            merges = entity.get("use_synonyms", True)
            pairs = [(entry["value"], entry.get("synonyms", ())) for entry in entity["data"]]
            lists[name] = with_synonyms(
                pairs if merges else ((said, ()) for value, others in pairs for said in (value, *others)),
                is_open=entity.get("automatically_extensible", True),
            )
    for label, intent in tree["intents"].items():
        for number, utterance in enumerate(intent["utterances"], 1):
            pieces = [(piece["text"], piece.get("slot_name") or piece.get("entity")) for piece in utterance["data"]]
            project.records.append((f"{place}, {label}, utterance {number}", joined(pieces) | {"label": label}))
            for piece, (_, slot) in zip(utterance["data"], pieces, strict=True):
                if slot and slot not in project.values:
                    project.offer(slot, lists.get(piece.get("entity")))
    return with_settled_types(project)

"""The records of annotation tools and corpora, put under our names."""

import json
import logging
import re
from collections.abc import Mapping

from dataset_scripts.markup import read_markup
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record

_TEXT_KEYS = ("text", "utterance", "sentence")
_DOCCANO_KEYS = {"Comments", "cats", "relations"}

logger = logging.getLogger(__name__)


def _label_studio(task: Mapping[str, Json]) -> Record:
    """Its full JSON. Of several annotations, the one marked as ground truth counts, or else the first."""
    data = dict(task["data"])
    texts = [key for key in _TEXT_KEYS if key in data] or [key for key, value in data.items() if isinstance(value, str)]
    record = {
        "text" if [key] == texts[:1] and (len(texts) == 1 or key in _TEXT_KEYS) else key: value
        for key, value in data.items()
    }
    done = [each for each in task.get("annotations") or task.get("completions") or () if not each.get("was_cancelled")]
    if done:
        values = [
            result.get("value", {}) for result in min(done, key=lambda each: not each.get("ground_truth"))["result"]
        ]
        record["slots"] = [value for value in values if "labels" in value and "start" in value]
        if choices := [choice for value in values if "start" not in value for choice in value.get("choices", ())]:
            record = {key: value for key, value in record.items() if key not in ("intent", "label")} | {
                "label": choices
            }
    return record


def _marked_up(record: Mapping[str, Json], column: str, replaced: tuple[str, ...]) -> Record:
    """MASSIVE and SLURP give the text with its slots marked, as in "wake me at [time : noon]"."""
    kept = {key: value for key, value in record.items() if key not in (column, *replaced)}
    if column == "sentence_annotation" and record.get("scenario") and record.get("action"):
        kept["intent"] = f"{record['scenario']}_{record['action']}"  # its own `intent` sometimes lacks the scenario
    return read_markup(record[column]) | kept


def _as_list(value: Json) -> Json:
    """A table's cell may hold a list as JSON."""
    if isinstance(value, str) and value.startswith('[{"'):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def _with_listed_labels(record: Mapping[str, Json]) -> Mapping[str, Json]:
    """doccano and Label Studio put spans, or a list with the one intent, under "label" and its like."""
    for key in ("label", "labels", "cats"):
        value = _as_list(record.get(key))
        if not isinstance(value, list):
            continue
        if all(isinstance(item, str) for item in value):
            value = list(dict.fromkeys(value))  # several people may have given the same
        others = {name: each for name, each in record.items() if name != key}
        has_slots = not {"slots", "entities", "spans", "tokens"}.isdisjoint(others)
        if all(isinstance(item, list | dict) for item in value) and key != "cats" and not has_slots:
            record = others | {"slots": value}
        elif len(value) < 2 and key != "labels" and "label" not in others and "intent" not in others:
            record = others | {"label": next(iter(value), None)}
        elif key == "cats" or (key == "label" and value[1:] and all(isinstance(item, str) for item in value)):
            raise UserError(f"the row has {len(value)} intents, and can have only one. Remove the others.")
    return record


def _place_of(span: Json) -> tuple[int, int] | None:
    match span:
        case [int(start), int(end), _] | {"start_offset": int(start), "end_offset": int(end)}:
            return start, end
    return None


def _without_overlaps(spans: list[Json]) -> list[Json]:
    """Slots are flat, and doccano's spans need not be. The longer one is kept."""
    places = {at: place for at, span in enumerate(spans) if (place := _place_of(span))}
    kept: list[int] = []
    for at, (start, end) in sorted(places.items(), key=lambda each: each[1][0] - each[1][1]):
        others = [places[other] for other in kept if start < places[other][1] and places[other][0] < end]
        if not others:
            kept.append(at)
        elif not any(spans[at] == spans[other] for other in kept):
            name = spans[at][2] if isinstance(spans[at], list) else spans[at].get("label")
            logger.warning('where a slot "%s" overlaps one that is at least as long, it is left out.', name)
    return [span for at, span in enumerate(spans) if at in kept or at not in places]


def _doccano(record: Mapping[str, Json]) -> Record:
    """Its CSV joins labels with "#"."""
    changed = dict(record)
    for key in ("label", "entities"):
        if isinstance(value := record.get(key), list):
            changed[key] = _without_overlaps(value)
        elif key == "label" and isinstance(value, str) and re.search(r"[^#]#[^#]", value) and "Comments" in record:
            labels = value.split("#")
            changed[key] = labels[0] if len(set(labels)) == 1 else value
            if len(set(labels)) > 1:
                logger.warning('"%s" is read as one intent, though doccano joins several with "#".', value)
    return changed


def in_our_names(record: Mapping[str, Json]) -> Mapping[str, Json]:
    if isinstance(record.get("data"), dict) and not {"annotations", "completions", "predictions"}.isdisjoint(record):
        try:
            record = _label_studio(record)
        except (LookupError, TypeError, AttributeError):
            raise UserError("this is not a task as Label Studio exports it. Export it again as JSON.") from None
    elif isinstance(record.get("annot_utt"), str):
        return _marked_up(record, "annot_utt", ("utt", "text"))
    elif isinstance(record.get("sentence_annotation"), str):
        return _marked_up(record, "sentence_annotation", ("sentence", "tokens", "entities"))
    elif isinstance(record.get("data"), str) and "label" in record and "text" not in record:  # doccano before 1.6
        record = {"text" if key == "data" else key: value for key, value in record.items()}
    is_doccanos = "id" in record and (isinstance(record.get("label"), list) or not _DOCCANO_KEYS.isdisjoint(record))
    return _with_listed_labels(_doccano(record) if is_doccanos else record)

"""Other people's models behind our interface: stock classifiers, any callable, and the linear baseline."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from dataset_scripts.rows import ReadOptions, to_row
from embrace_bert.models.decoding import find_units
from embrace_bert.serving.predictor import Predictor
from perturbation_aug.bio import from_tags, is_tag
from perturbation_aug.errors import UserError
from perturbation_aug.pretrained import quiet_transformers
from perturbation_aug.utterance import Row


def import_callable(name: str) -> Callable[..., Any]:
    """Find `module:function`, also in the current folder."""
    module, _, function = name.rpartition(":")
    if module.endswith(".py"):
        sys.path.append(str(Path(module).resolve().parent))
        module = Path(module).stem
    sys.path.append(os.getcwd())
    try:
        found = getattr(import_module(module), function)
    except Exception as error:  # whatever the user's module raises
        raise UserError(
            f"cannot import {name} ({type(error).__name__}: {error}).\n"
            "  Give module:function, with the module in this folder or installed."
        ) from error
    if not callable(found):
        raise UserError(f"{name} is not a function.\n  Give module:function.")
    return found


class CallablePredictor(Predictor):
    """The function gets a text, and gives a label, a row, Rasa's reply or a stock pipeline's."""

    def __init__(self, function: Callable[[str], Any], name: str) -> None:
        self._function, self._name = function, name

    def answer(self, rows: Sequence[Row]) -> list[Row]:
        return [self._ask(row["text"]) for row in rows]

    def _ask(self, text: str) -> Row:
        try:
            return _as_prediction(text, self._function(text))
        except Exception as error:  # whatever the user's function raises
            reason = error if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            raise UserError(f'{self._name} failed on the text "{text[:80]}": {reason}') from error


def _as_prediction(text: str, reply: Any) -> Row:
    if isinstance(reply, list):
        is_label = reply and isinstance(reply[0], Mapping) and "start" not in reply[0]
        reply = (
            max(reply, key=lambda entry: entry.get("score", 0))
            if is_label
            else {"slots": [{"name": slot.get("entity_group"), **slot} for slot in reply]}
        )
    if not isinstance(reply, Mapping):
        reply = {"label": reply.item() if hasattr(reply, "item") else reply}
    label: Any = reply.get("label", reply.get("intent"))
    score: Any = reply.get("score")
    if isinstance(label, Mapping):
        label, score = label.get("name"), label.get("confidence")
    if not {"label", "intent", "slots", "entities"} & set(reply):
        raise UserError('it must give a label, or a dict with "label", "slots" or both.')
    prediction = to_row(
        {"text": text, "label": label, "slots": reply.get("slots", reply.get("entities"))}, ReadOptions()
    )
    if "label" in reply or "intent" in reply:
        prediction.setdefault("label", None)
    return prediction if score is None else prediction | {"score": float(score)}


class StockPredictor(Predictor):
    """A text or token classifier that transformers itself knows."""

    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        import torch
        import transformers

        architecture = " ".join(config.get("architectures") or ())
        self._tags = "TokenClassification" in architecture
        if not self._tags and "SequenceClassification" not in architecture:
            raise UserError(
                f"{folder} is not a text or token classifier.\n  To make one from an encoder, use `train --encoder`."
            )
        auto = (
            transformers.AutoModelForTokenClassification
            if self._tags
            else transformers.AutoModelForSequenceClassification
        )
        with quiet_transformers():
            self._model = auto.from_pretrained(folder, trust_remote_code=False)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        self._limit = min(self._tokenizer.model_max_length, config.get("max_position_embeddings", 512), 512)
        self._names = [str(name) for _, name in sorted(self._model.config.id2label.items())]
        if self._tags:
            self._names = [name if is_tag(name) else f"I-{name}" for name in self._names]
        self.labels = [] if self._tags else self._names
        self.slot_names = sorted({name[2:] for name in self._names if name != "O"}) if self._tags else []

    def answer(self, rows: Sequence[Row]) -> list[Row]:
        import torch

        predictions = []
        size = 32 if self._tokenizer.pad_token else 1
        for start in range(0, len(rows), size):
            texts = [row["text"] for row in rows[start : start + size]]
            inputs = self._tokenizer(
                texts,
                truncation=True,
                max_length=self._limit,
                padding=size > 1,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
            offsets = inputs.pop("offset_mapping").tolist()
            with torch.inference_mode():
                scores, best = self._model(**inputs.to(self._model.device)).logits.float().softmax(-1).max(-1)
            for at, text in enumerate(texts):
                found = (
                    self._slots(text, offsets[at], best[at].tolist())
                    if self._tags
                    else {"label": self._names[best[at]], "score": float(scores[at])}
                )
                predictions.append({"text": text, **found, "truncated": bool(inputs.encodings[at].overflowing)})
        return predictions

    def _slots(self, text: str, offsets: list[list[int]], best: list[int]) -> Row:
        units = find_units(text, offsets, split_words=False)
        tagged = from_tags(
            [text[unit.start : unit.end] for unit in units], [self._names[best[unit.token]] for unit in units], text
        )
        return {"slots": [slot._asdict() | {"value": tagged.value(slot)} for slot in tagged.slots]}


class LinearBaseline(Predictor):
    """TF-IDF over word 1- and 2-grams and character 2- to 5-grams, into a linear SVM. It finds no slots."""

    def __init__(self, rows: Sequence[Row]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline, make_union
        from sklearn.svm import LinearSVC

        rows = [row for row in rows if "label" in row]
        self.labels, self.slot_names = sorted({row["label"] for row in rows}), []
        if len(self.labels) < 2:
            raise UserError(
                "the linear baseline finds intents, and needs training rows with at least two labels.\n  Check --train."
            )
        features = make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+"),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
        )
        self._model = make_pipeline(features, LinearSVC(random_state=0)).fit(
            [row["text"] for row in rows], [row["label"] for row in rows]
        )

    def answer(self, rows: Sequence[Row]) -> list[Row]:
        texts = [row["text"] for row in rows]
        return [
            {"text": text, "label": str(label)} for text, label in zip(texts, self._model.predict(texts), strict=True)
        ]

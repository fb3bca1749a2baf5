"""Stock classifiers behind our interface."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from embrace_bert.inference.predictor import Predictor
from embrace_bert.models.decoding import find_units
from embrace_bert.understanding.prediction import Prediction
from embrace_core.bio import from_tags, is_tag
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row, Span
from perturbation_aug.pretrained import quiet_transformers


class StockPredictor(Predictor):
    """A text or token classifier that transformers itself knows."""

    def __init__(self, folder: Path, config: Mapping[str, Json]) -> None:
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

    def answer(self, rows: Sequence[Row]) -> list[Prediction]:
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
                prediction: Prediction = {"text": text}
                if self._tags:
                    prediction["slots"] = self._slots(text, offsets[at], best[at].tolist())
                else:
                    prediction["label"], prediction["score"] = self._names[best[at]], float(scores[at])
                prediction["truncated"] = bool(inputs.encodings[at].overflowing)
                predictions.append(prediction)
        return predictions

    def _slots(self, text: str, offsets: list[list[int]], best: list[int]) -> list[Span]:
        units = find_units(text, offsets, split_words=False)
        tagged = from_tags(
            [text[unit.start : unit.end] for unit in units], [self._names[best[unit.token]] for unit in units], text
        )
        return [span | {"value": text[span["start"] : span["end"]]} for span in tagged.spans]

"""`pipeline("intent-slots", checkpoint, trust_remote_code=True)`: raw text in, the intent and the slots out."""

from collections.abc import Mapping
from typing import Any

from transformers import Pipeline

from .decoding import decode, model_texts


class IntentSlotPipeline(Pipeline):
    """Takes a text, a row such as `{"text": ..., "nbest": [...]}`, or a list of either.

    Below `min_score` the label is None. `top_k` adds a `ranking` of so many labels, or of all of them for None.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_feature_extractor = _load_video_processor = False

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if others := kwargs.keys() - {"min_score", "top_k"}:
            raise TypeError(f"the intent-slots pipeline does not take {', '.join(sorted(others))}")
        if not 0 <= (kwargs.get("min_score") or 0) <= 1:
            raise ValueError(f"min_score is a probability between 0 and 1, not {kwargs['min_score']}")
        if kwargs.get("top_k") is not None and not (isinstance(kwargs["top_k"], int) and kwargs["top_k"] > 0):
            raise ValueError(f"top_k is a whole number above 0, or None for all labels, not {kwargs['top_k']}")
        return {}, kwargs, {}

    def preprocess(self, row: str | Mapping[str, Any]) -> dict[str, Any]:
        row = {"text": row} if isinstance(row, str) else row
        text = row["text"] if "text" in row else row["nbest"][0]
        return {"text": text, "inputs": model_texts(text, row.get("nbest"), self.model.config.nbest_separator)}

    def _forward(self, item: dict[str, Any], min_score: float | None = None, top_k: int | None = 0) -> dict[str, Any]:
        # Rows differ in their number of hypotheses, so with a batch_size they are only stacked here.
        single = isinstance(item["text"], str)
        texts, groups = ([item["text"]], [item["inputs"]]) if single else (item["text"], item["inputs"])
        config = self.model.config
        encoded = self.tokenizer(
            [text for group in groups for text in group],
            truncation=True,
            max_length=config.max_tokens,
            padding=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        output = self.model(encoded["input_ids"].to(self.device), encoded["attention_mask"].to(self.device))
        named = {name: part.float().cpu().numpy() for name, part in self.model.named_outputs(output).items()}
        predictions, at = [], 0
        for text, group in zip(texts, groups, strict=True):
            offsets = encoded["offset_mapping"][at, : int(encoded["attention_mask"][at].sum())].tolist()
            logits = named["logits"][at : at + len(group)] if "logits" in named else None
            slot_logits = named["slot_logits"][at] if "slot_logits" in named else None
            ranked = config.num_labels if top_k is None else top_k
            prediction: dict[str, Any] = dict(decode(text, offsets, logits, slot_logits, vars(config), ranked))
            if "label" in prediction and prediction["score"] < (min_score or 0):
                prediction["label"] = None
            predictions.append(prediction)
            at += len(group)
        return {"prediction": predictions[0] if single else predictions}

    def postprocess(self, output: dict[str, Any]) -> dict[str, Any]:
        return output["prediction"]

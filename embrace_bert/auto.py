"""Importing this registers the models with the `Auto` classes, so that checkpoints load without remote code."""

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoModelForTokenClassification

from embrace_bert.models.configuration import EmbraceBertConfig, SlotTaggerConfig
from embrace_bert.models.modeling import EmbraceBertForSequenceClassification, SlotTaggerForTokenClassification

for _config, _model, _task in (
    (EmbraceBertConfig, EmbraceBertForSequenceClassification, AutoModelForSequenceClassification),
    (SlotTaggerConfig, SlotTaggerForTokenClassification, AutoModelForTokenClassification),
):
    AutoConfig.register(_config.model_type, _config, exist_ok=True)
    AutoModel.register(_config, _model, exist_ok=True)
    _task.register(_config, _model, exist_ok=True)

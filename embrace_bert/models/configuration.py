"""The configs. The encoder is nested, and the paper's variants are fields."""

from typing import Any

from transformers.utils.versions import require_version

# Before any name that older releases lack, so that their users learn what is needed.
require_version("transformers>=5.5", 'This checkpoint needs it. Run: pip install "transformers>=5.5"')

from transformers import AutoConfig, PreTrainedConfig  # noqa: E402

from .decoding import FORMAT_VERSION, tag_names  # noqa: E402
from .spans import tidy  # noqa: E402, F401  (older transformers load only the files that this one imports itself)

PIPELINE_TASK = "intent-slots"


class EncoderHeadConfig(PreTrainedConfig):
    """What both models have.

    `split_words` lets a slot begin or end inside a word, and `marked_words` keep their last mark, as "yahoo!"
    does. `nbest_separator` is set where the model was trained on n-best lists, packed into one input with that
    token between them. With `judges_scope` the model also gives `scope`, for which it holds so many `prototypes`.
    With `asked_separator`, the slots that were asked for may follow the text, as `with_question` writes them.
    With `roles`, it gives `role_logits` for each token. A word in one of the `unexplained_roles` changes the request
    in a way that its intent and slots cannot hold.
    """

    sub_configs = {"encoder_config": AutoConfig}
    _auto_class = "AutoConfig"
    has_intents = False

    encoder_config: Any = None
    format_version: int = FORMAT_VERSION
    slot_names: list[str] | None = None
    split_words: bool = False
    marked_words: list[str] | None = None
    max_tokens: int = 128
    nbest_separator: str | None = None
    asked_separator: str | None = None
    head_dropout: float = 0.1
    judges_scope: bool = False
    prototypes: int = 1
    explained_roles: list[str] | None = None
    unexplained_roles: list[str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"this checkpoint has format version {self.format_version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade embrace-bert."
            )
        if not isinstance(self.encoder_config, PreTrainedConfig):
            self.encoder_config = AutoConfig.for_model(**(self.encoder_config or {"model_type": "bert"}))
        super().__post_init__(**kwargs)

    @property
    def roles(self) -> list[str]:
        return [*(self.explained_roles or ()), *(self.unexplained_roles or ())]

    def get_text_config(self, *args: Any, **kwargs: Any) -> PreTrainedConfig:
        return self.encoder_config

    def _name_code(self, model: str, task_class: str) -> None:
        """Say where the code is, for those who load a checkpoint without the package."""
        self.auto_map = {
            "AutoConfig": f"configuration.{type(self).__name__}",
            "AutoModel": f"modeling.{model}",
            task_class: f"modeling.{model}",
        }
        self.custom_pipelines = {PIPELINE_TASK: {"impl": "pipeline.IntentSlotPipeline", "pt": ["AutoModel"]}}


class EmbraceBertConfig(EncoderHeadConfig):
    """Intents, and slots too where `slot_names` is set.

    The classifier reads [CLS] merged with up to two more vectors:

    - `embracement`: each feature comes from one token, drawn uniformly ("conventional") or by attention
      ("attentive"). It is the expectation at inference unless `sample_at_inference`, and in training too
      without `sample_in_training`.
    - `token_summary`: "attention" over the tokens, or a "projection" across their positions.
    - `merge`: "attention" or "projection". With None the classifier reads the one vector there is, or [CLS].
    - `multihead_attention` passes the tokens through one more attention block first.
    - `unit_length` scales the merged vector to length 1, as sentence encoders are trained to be used.
    - `ngram_buckets` above 0 adds a linear model over hashed character n-grams, which the paper does not have.

    `mean_classifier` adds a second opinion on the intent, `mean_logits`, from the plain mean of the tokens. It is less
    often sure of a request that is only near a known one. The prototypes are then compared with that mean too.
    """

    model_type = "embrace-bert"
    has_intents = True
    keys_to_ignore_at_inference = [
        "scope",
        "role_logits",
        "mean_logits",
        "embracement_probabilities",
        "hidden_states",
        "attentions",
    ]

    embracement: str | None = "attentive"
    multihead_attention: bool = True
    token_summary: str | None = None
    merge: str | None = "projection"
    sample_at_inference: bool = False
    sample_in_training: bool = True
    unit_length: bool = False
    ngram_buckets: int = 0
    mean_classifier: bool = False

    def __post_init__(self, **kwargs: Any) -> None:
        ways = (None, "attention", "projection")
        for name, allowed in (
            ("embracement", (None, "conventional", "attentive")),
            ("token_summary", ways),
            ("merge", ways),
        ):
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, not {getattr(self, name)!r}")
        if self.embracement and self.token_summary and not self.merge:
            raise ValueError("embracement and token_summary give two vectors, so merge cannot be None")
        super().__post_init__(**kwargs)
        self._name_code("EmbraceBertForSequenceClassification", "AutoModelForSequenceClassification")


class SlotTaggerConfig(EncoderHeadConfig):
    """Slots only. `bilstm_size` above 0 puts PSSAT's BiLSTM, of that size in each direction, on the encoder."""

    model_type = "slot-tagger"
    keys_to_ignore_at_inference = ["scope", "role_logits", "hidden_states", "attentions"]

    bilstm_size: int = 0

    def __post_init__(self, **kwargs: Any) -> None:
        self.slot_names = self.slot_names or []
        self.id2label = dict(enumerate(tag_names(self.slot_names)))
        self.label2id = {tag: number for number, tag in self.id2label.items()}
        super().__post_init__(**kwargs)
        self._name_code("SlotTaggerForTokenClassification", "AutoModelForTokenClassification")

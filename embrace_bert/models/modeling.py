"""The two models: EmbraceBERT for intents with optional slots, and a tagger for slots alone."""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedConfig, PreTrainedModel
from transformers import initialization as init
from transformers.modeling_outputs import TokenClassifierOutput
from transformers.utils import ModelOutput

from .configuration import EmbraceBertConfig, EncoderHeadConfig, SlotTaggerConfig
from .layers import Attention, Embracement, Projection, ScopeHead, SelfAttentionBlock, mean_direction, with_neighbours
from .losses import cross_entropy, role_loss, scope_loss
from .ngrams import NgramClassifier
from .pipeline import IntentSlotPipeline  # noqa: F401  (save_pretrained copies only the files that this one imports)
from .spans import tidy  # noqa: F401


@dataclass
class SlotTaggerOutput(TokenClassifierOutput):
    scope: Tensor | None = None
    role_logits: Tensor | None = None


@dataclass
class EmbraceBertOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None
    slot_logits: Tensor | None = None
    embracement_probabilities: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None
    scope: Tensor | None = None
    role_logits: Tensor | None = None
    mean_logits: Tensor | None = None


class EncoderWithHead(PreTrainedModel):
    base_model_prefix = "encoder"
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = False
    _supports_sdpa = True
    _auto_class = "AutoModel"

    def __init__(self, config: EncoderHeadConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config)
        self.dropout = nn.Dropout(config.head_dropout)
        size = config.encoder_config.hidden_size
        self.scope = ScopeHead(size, config.prototypes) if config.judges_scope else None
        self.role_classifier = nn.Linear(3 * size, len(config.roles)) if config.roles else None

    @classmethod
    def from_pretrained(cls, name: str | None, *args: Any, **kwargs: Any) -> Self:
        where = {
            key: kwargs[key]
            for key in ("revision", "subfolder", "token", "cache_dir", "local_files_only")
            if key in kwargs
        }
        found = PreTrainedConfig.get_config_dict(name, **where)[0].get("model_type") if name else None
        if found not in (None, cls.config_class.model_type):
            raise ValueError(
                f'{name} is a "{found}" checkpoint, and loading it as {cls.__name__} would leave weights random. '
                f"To start from an encoder, use {cls.__name__}.from_encoder."
            )
        return super().from_pretrained(name, *args, **kwargs)

    @classmethod
    def from_encoder(cls, name: str, **settings: object) -> Self:
        """A pretrained encoder under a new head. `settings` are fields of the config."""
        encoder = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
        encoder = encoder.encoder if isinstance(encoder, EncoderWithHead) else encoder
        encoder.config.name_or_path = ""  # or a local path would be published with the checkpoint
        model = cls(cls.config_class(encoder_config=encoder.config, **settings))
        weights = encoder.state_dict()
        model.encoder.load_state_dict({key: weights[key] for key in model.encoder.state_dict()})
        return model

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, Projection):
            init.constant_(module.weight, 1 / min(len(module.weight), 10))  # about the mean of a short input
            init.zeros_(module.bias)
        elif isinstance(module, ScopeHead):
            init.zeros_(module.prototypes)
        elif isinstance(module, NgramClassifier):
            for tensor in (module.weight, module.idf, module.letters, module.phones):
                init.zeros_(tensor)
        else:
            super()._init_weights(module)

    def _encode(
        self, input_ids: Tensor, attention_mask: Tensor | None, token_type_ids: Tensor | None, **kwargs: Any
    ) -> tuple[ModelOutput, Tensor]:
        if token_type_ids is not None and hasattr(self.config.encoder_config, "type_vocab_size"):
            kwargs["token_type_ids"] = token_type_ids
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        return self.encoder(input_ids=input_ids, attention_mask=mask, return_dict=True, **kwargs), mask.bool()

    def _roles(self, tokens: Tensor, mask: Tensor, tags: Tensor | None) -> tuple[Tensor | None, list[Tensor]]:
        """The logits [B, T, roles], and their loss if there is one."""
        if self.role_classifier is None:
            return None, []
        logits = self.role_classifier(with_neighbours(self.dropout(tokens), mask))
        return logits, [] if tags is None else [role_loss(logits, tags, len(self.config.explained_roles))]


class EmbraceBertForSequenceClassification(EncoderWithHead):
    config_class = EmbraceBertConfig

    def __init__(self, config: EmbraceBertConfig) -> None:
        super().__init__(config)
        encoder = config.encoder_config
        size = encoder.hidden_size
        self.attention = self.embracement = self.summary = self.merge = self.ngrams = self.slot_classifier = None
        if config.multihead_attention and (config.embracement or config.token_summary):
            self.attention = SelfAttentionBlock(size, encoder.num_attention_heads, config.head_dropout)
        if config.embracement:
            self.embracement = Embracement(size, attentive=config.embracement == "attentive")
        if config.token_summary:
            positions = config.max_tokens + (config.merge is None)
            self.summary = Attention(size) if config.token_summary == "attention" else Projection(positions)
        if config.merge:
            count = 1 + bool(config.embracement) + bool(config.token_summary)
            self.merge = Attention(size) if config.merge == "attention" else Projection(count)
        self.classifier = nn.Linear(size, config.num_labels)
        self.mean_classifier = nn.Linear(size, config.num_labels) if config.mean_classifier else None
        if config.ngram_buckets:
            self.ngrams = NgramClassifier(encoder.vocab_size, config.ngram_buckets, config.num_labels)
        if config.slot_names:
            self.slot_classifier = nn.Linear(3 * size, 2 * len(config.slot_names) + 1)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        slot_tags: Tensor | None = None,
        output_embracement: bool = False,
        return_dict: bool | None = None,
        scope_targets: Tensor | None = None,
        role_tags: Tensor | None = None,
        **kwargs: Any,
    ) -> ModelOutput | tuple[Tensor, ...]:
        """`slot_tags` [B, T] holds a tag's number on each word's first token, and -100 elsewhere.

        `role_tags` does the same for the config's `roles`. `scope_targets` [B, 2] holds 1, 0 or -100 for the two
        questions of the scope head.
        """
        encoded, mask = self._encode(input_ids, attention_mask, token_type_ids, **kwargs)
        vector, probabilities = self._represent(encoded, mask)
        logits = self.classifier(self.dropout(vector))
        if self.ngrams is not None:
            logits = logits + self.ngrams(input_ids, mask)
        slot_logits = None
        if self.slot_classifier is not None:
            slot_logits = self.slot_classifier(with_neighbours(self.dropout(encoded.last_hidden_state), mask))
        losses = [] if labels is None else [self._intent_loss(logits, labels)]
        if slot_tags is not None and slot_logits is not None:
            losses.append(cross_entropy(slot_logits, slot_tags))
        mean_logits, compared = None, vector
        if self.mean_classifier is not None:
            compared = mean_direction(encoded.last_hidden_state, mask)
            mean_logits = self.mean_classifier(compared)
        scope = None if self.scope is None else self.scope(encoded.last_hidden_state, compared, mask)
        if scope is not None and scope_targets is not None:
            losses.append(scope_loss(scope, scope_targets))
        role_logits, role_losses = self._roles(encoded.last_hidden_state, mask, role_tags)
        losses += role_losses
        output = EmbraceBertOutput(
            scope=scope,
            role_logits=role_logits,
            mean_logits=mean_logits,
            loss=torch.stack(losses).sum() if losses else None,
            logits=logits,
            slot_logits=slot_logits,
            embracement_probabilities=probabilities if output_embracement else None,
            hidden_states=encoded.hidden_states,
            attentions=encoded.attentions,
        )
        return output.to_tuple() if return_dict is False else output

    @staticmethod
    def named_outputs(output: ModelOutput) -> dict[str, Tensor]:
        names = ("logits", "slot_logits", "scope", "role_logits", "mean_logits")
        return {name: output[name] for name in names if name in output}

    def pooled(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor, Tensor]:
        """Each [B, H]: what the classifier reads, and the direction of the tokens' mean."""
        encoded, mask = self._encode(input_ids, attention_mask, None)
        return self._represent(encoded, mask)[0], mean_direction(encoded.last_hidden_state, mask)

    def _represent(self, encoded: ModelOutput, mask: Tensor) -> tuple[Tensor, Tensor | None]:
        vector, probabilities = self._merged(encoded, mask)
        return nn.functional.normalize(vector, dim=-1) if self.config.unit_length else vector, probabilities

    def _merged(self, encoded: ModelOutput, mask: Tensor) -> tuple[Tensor, Tensor | None]:
        tokens, pooled = encoded.last_hidden_state, encoded.get("pooler_output")
        cls = tokens[:, 0] if pooled is None else pooled
        if self.attention is not None:
            tokens = self.attention(tokens, mask)
        vectors, probabilities = [], None
        if isinstance(self.summary, Attention):
            vectors.append(self.summary(cls, tokens, mask))
        elif self.summary is not None and self.merge is None:
            vectors.append(self.summary(torch.cat([cls.unsqueeze(1), tokens], 1), torch.cat([mask[:, :1], mask], 1)))
        elif self.summary is not None:
            vectors.append(self.summary(tokens, mask))
        if self.embracement is not None:
            sample = self.config.sample_in_training if self.training else self.config.sample_at_inference
            embraced, probabilities = self.embracement(cls, tokens, mask, sample)
            vectors.append(embraced)
        if self.merge is None:
            return (vectors or [cls])[0], probabilities
        # Attention over one vector would have nothing to choose from, so [CLS] joins it.
        by_attention = isinstance(self.merge, Attention)
        stacked = torch.stack(vectors if by_attention and len(vectors) > 1 else [cls, *vectors], 1)
        every = torch.ones_like(stacked[..., 0], dtype=torch.bool)
        return self.merge(cls, stacked, every) if by_attention else self.merge(stacked, every), probabilities

    def _intent_loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        config = self.config
        if config.problem_type is None and labels.is_floating_point():
            config.problem_type = "regression" if config.num_labels == 1 else "multi_label_classification"
        elif config.problem_type is None and config.num_labels > 1:  # transformers refuses this type for one label
            config.problem_type = "single_label_classification"
        if config.problem_type == "regression":
            return nn.functional.mse_loss(logits.float().view(labels.shape), labels.float())
        if config.problem_type == "multi_label_classification":
            return nn.functional.binary_cross_entropy_with_logits(logits.float(), labels.float())
        return cross_entropy(logits, labels)


class SlotTaggerForTokenClassification(EncoderWithHead):
    config_class = SlotTaggerConfig

    def __init__(self, config: SlotTaggerConfig) -> None:
        super().__init__(config)
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None  # unused parameters break distributed training
        size = config.encoder_config.hidden_size
        self.bilstm = (
            nn.LSTM(size, config.bilstm_size, batch_first=True, bidirectional=True) if config.bilstm_size else None
        )
        self.slot_classifier = nn.Linear(3 * (2 * config.bilstm_size or size), config.num_labels)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        return_dict: bool | None = None,
        scope_targets: Tensor | None = None,
        role_tags: Tensor | None = None,
        **kwargs: Any,
    ) -> ModelOutput | tuple[Tensor, ...]:
        encoded, mask = self._encode(input_ids, attention_mask, token_type_ids, **kwargs)
        tokens = encoded.last_hidden_state
        if self.bilstm is not None:
            with torch.autocast(tokens.device.type, enabled=False):
                tokens = tokens.to(self.bilstm.weight_ih_l0.dtype)
                packed = nn.utils.rnn.pack_padded_sequence(
                    tokens, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False
                )
                tokens, _ = nn.utils.rnn.pad_packed_sequence(
                    self.bilstm(packed)[0], batch_first=True, total_length=mask.shape[1]
                )
            # Its states start small, and the head would take hundreds of steps to grow to them.
            tokens = nn.functional.layer_norm(tokens, tokens.shape[-1:])
        logits = self.slot_classifier(with_neighbours(self.dropout(tokens), mask))
        loss, scope = None if labels is None else cross_entropy(logits, labels), None
        if self.scope is not None:
            scope = self.scope(encoded.last_hidden_state, mean_direction(encoded.last_hidden_state, mask), mask)
            if loss is not None and scope_targets is not None:
                loss = loss + scope_loss(scope, scope_targets)
        role_logits, role_losses = self._roles(encoded.last_hidden_state, mask, role_tags)
        output = SlotTaggerOutput(
            loss=None if loss is None else sum(role_losses, loss),
            scope=scope,
            role_logits=role_logits,
            logits=logits,
            hidden_states=encoded.hidden_states,
            attentions=encoded.attentions,
        )
        return output.to_tuple() if return_dict is False else output

    @staticmethod
    def named_outputs(output: ModelOutput) -> dict[str, Tensor]:
        return {"slot_logits": output["logits"]} | {
            name: output[name] for name in ("scope", "role_logits") if name in output
        }

    def pooled(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor, Tensor]:
        encoded, mask = self._encode(input_ids, attention_mask, None)
        mean = mean_direction(encoded.last_hidden_state, mask)
        return mean, mean

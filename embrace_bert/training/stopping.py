"""Stop when held-out noisy rows stop improving."""

import logging
from collections.abc import Sequence

import torch
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from embrace_bert.models.batching import batches_by_length
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.training.encoding import Collator, Example

CHECKS = 8
LEAST_STEPS_BETWEEN = 60
PATIENCE = 2
MOST_ROWS = 400
_KEY = "held_out_loss"

logger = logging.getLogger(__name__)


class StopWhenStale(TrainerCallback):
    """The losses go into the Trainer's history, so a resumed run stops where an unbroken one would."""

    def __init__(self, model: EncoderWithHead, examples: Sequence[Example], collate: Collator) -> None:
        examples = examples[:MOST_ROWS]
        batches = batches_by_length([example["input_ids"] for example in examples], 768)
        self._model, self._batches = model, [collate([examples[at] for at in batch]) for batch in batches]

    @torch.no_grad()
    def _loss(self) -> float:
        model, total = self._model.eval(), 0.0
        for batch in self._batches:
            loss = model(**{name: tensor.to(model.device) for name, tensor in batch.items()}).loss
            total += float(loss) * len(batch["input_ids"])
        model.train()
        return total / sum(len(batch["input_ids"]) for batch in self._batches)

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: object
    ) -> None:
        between = max(state.max_steps // CHECKS, LEAST_STEPS_BETWEEN)
        can_save_time = state.max_steps > between * (PATIENCE + 2) and state.global_step + between <= state.max_steps
        if state.global_step % between == 0 and can_save_time:
            state.log_history.append({_KEY: round(self._loss(), 4), "step": state.global_step})
            losses = [entry[_KEY] for entry in state.log_history if _KEY in entry]
            if len(losses) > PATIENCE and min(losses[-PATIENCE:]) >= min(losses[:-PATIENCE]):
                logger.info("Stopping after %d steps, as the held-out rows no longer improve.", state.global_step)
                control.should_training_stop = True

"""From a plan and a Trainer to a finished model: fine-tune, fit n-grams, calibrate, and learn the held-out rows."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from torch import Tensor
from transformers import PreTrainedTokenizerBase, Trainer, TrainingArguments

from embrace_bert.checkpoint.record import Scores
from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.inference.reader import Reader
from embrace_bert.inference.torch_backend import TorchBackend
from embrace_bert.metrics.scoring import score
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.progress import progress
from embrace_bert.training import warm_start
from embrace_bert.training.background import Background, background_for, unlike
from embrace_bert.training.calibration import Heads, Scales, assemble, find_scales, usual_ngram_weight
from embrace_bert.training.consent import short_talk
from embrace_bert.training.curriculum import counts_of, noise_for
from embrace_bert.training.deciding import with_fitted_decision
from embrace_bert.training.encoding import Collator, Example, encode
from embrace_bert.training.fine_tuning import default_arguments, fine_tune, trainer_inputs
from embrace_bert.training.knowledge import knowledge_of
from embrace_bert.training.ngram_fitting import fit_ngrams, token_tables
from embrace_bert.training.plan import Plan
from embrace_bert.training.prototypes import prototypes
from embrace_bert.training.recipe import SMALL_DATA
from embrace_bert.training.rehearsal import rehearse
from embrace_bert.training.stopping import StopWhenStale
from embrace_bert.understanding.knowledge import Knowledge
from embrace_core.rows import Record, Row

# An n-gram model is cheap to fit, and goes on gaining from new noise long after the encoder's run. Each row gets
# enough copies to make the first number of rows, within the other three bounds.
NGRAM_ROWS, LEAST_NGRAM_COPIES, MOST_NGRAM_COPIES, MOST_NGRAM_ROWS = 4000, 4, 40, 70_000
FEW_LABELS, MORE_FOR_FEW_LABELS = 16, 2  # there the n-grams count for more, and are quick to fit
LEAST_CLASSIFIER_ROWS = 600  # noisy copies make up the number
# From a few examples, the embracement learns to lean on too few words. Tuned on the CLINC150 and BANKING77 dev rows.
ATTENTION_WITH_FEW_EXAMPLES = 0.25
VALIDATION_COPIES, MOST_VALIDATION_ROWS = 8, 500
WRAPPED_SHARE_TO_STOP = 0.25  # with more wrappings, the held-out rows say too little of what is left to learn
LAST_RUN_SHARE = 0.25  # of the steps, for learning the held-out rows of small data
HELD_OUT_REPEATS = 3  # in that run, to make up for the passes that they missed


class Trained(NamedTuple):
    model: EncoderWithHead
    knowledge: Knowledge
    validation: Scores


@dataclass(frozen=True)
class Steps:
    """Call `start`, build a Trainer from its inputs, and call `finish` with that."""

    plan: Plan
    tokenizer: PreTrainedTokenizerBase

    def _fits_heads(self, model: EncoderWithHead) -> bool:
        return self.plan.recipe.variant is None and model.config.has_intents and model.config.num_labels > 1

    @property
    def _is_small(self) -> bool:
        return len(self.plan.rows) < SMALL_DATA

    def start(self, model: EncoderWithHead, arguments: TrainingArguments) -> tuple[Record, Background | None]:
        """Gives the Trainer's keywords, with the model ready in them, and the sentences that are out of its scope."""
        plan, background = self.plan, None
        if plan.recipe.variant is None and model.config.has_intents:
            warm_start.start_from_the_mean(model)
        if self._fits_heads(model) or model.config.judges_scope:
            rows = warm_start.some_of_each_label(plan.kept)
            vectors, labels = warm_start.encoded_rows(model.to(arguments.device), self.tokenizer, rows)
            if self._fits_heads(model):
                cost = warm_start.SOFT if self._is_small else warm_start.SHARP
                model.classifier.load_state_dict(warm_start.fit_classifier(vectors.own, labels, cost))
            if model.config.judges_scope:
                background = self._background(model, rows, vectors.own[: len(rows)])
        return trainer_inputs(
            plan, [*plan.kept, *plan.generated], background, model, self.tokenizer, arguments
        ), background

    def _background(self, model: EncoderWithHead, rows: Sequence[Row], vectors: Tensor) -> Background:
        """To the encoder every interjection is like a yes, so only the other intents may lay claim to a stray."""
        plan, embed, labels = self.plan, partial(self._vectors_of, model), [row.get("label", "") for row in rows]
        background = background_for(plan.language, embed, labels, vectors)
        if plan.consent is None:
            return background
        others = vectors[[label != plan.consent.yes for label in labels]]
        return replace(background, strays=unlike(short_talk(plan.consent, plan.language), embed, others))

    def _vectors_of(self, model: EncoderWithHead, texts: list[str]) -> Tensor:
        return warm_start.sentence_vectors(model, self.tokenizer(texts, truncation=True)["input_ids"]).own

    def finish(self, trainer: Trainer, background: Background | None) -> Trained:
        """Unless the user chose the Trainer's steps, it may stop before their end."""
        plan, model, config = self.plan, trainer.model, trainer.model.config
        count = min(VALIDATION_COPIES * len(plan.held), MOST_VALIDATION_ROWS)
        noisy = list(islice(noise_for(plan, plan.held).passes(plan.held), count))
        counts, usual_steps = counts_of(plan), default_arguments(plan, model)["max_steps"]
        # Held-out rows of templates may stop improving by chance, long before the templates are learnt.
        may_stop = plan.recipe.steps is None and trainer.args.max_steps == usual_steps and not plan.learns_all
        if noisy and may_stop and counts.wrapped < WRAPPED_SHARE_TO_STOP * sum(counts):
            collate = Collator(self.tokenizer.pad_token_id, config.has_intents)
            trainer.add_callback(StopWhenStale(model, encode(noisy, self.tokenizer, config), collate))
        model = fine_tune(plan, trainer, "Training")

        examples = (
            self._ngram_examples(model, [*plan.kept, *plan.generated]) + trainer.train_dataset[: MOST_NGRAM_ROWS // 3]
        )
        heads = self._heads(model, plan.kept, examples)
        scales = self._scales(model, heads, noisy)
        knowledge, validation = self._validated(assemble(model, heads, scales), noisy, background)
        if plan.learns_all and plan.held:
            model = self._learn_held_out(model, trainer.args, background)
            heads = self._heads(model, plan.rows, examples + self._ngram_examples(model, plan.held))
        return Trained(assemble(model, heads, scales), knowledge, validation)

    def _ngram_examples(self, model: EncoderWithHead, rows: Sequence[Row]) -> list[Example]:
        if not self._fits_heads(model):
            return []
        size = len(self.plan.rows)
        copies = min(max(NGRAM_ROWS // size, LEAST_NGRAM_COPIES), MOST_NGRAM_COPIES, MOST_NGRAM_ROWS // size)
        if model.config.num_labels <= FEW_LABELS and not self._is_small:
            copies *= MORE_FOR_FEW_LABELS
        noisy = progress("Adding noise", noise_for(self.plan, rows).more(rows, copies), copies * len(rows))
        return encode(chain(rows, noisy), self.tokenizer, model.config, with_tags=False)

    def _heads(self, model: EncoderWithHead, rows: Sequence[Row], examples: list[Example]) -> Heads:
        """For small data, the soft classifier that fine-tuning used gives way to a sharp one."""
        heads, refits = Heads(), self._fits_heads(model) and self._is_small
        if refits and not self.plan.has_slots:
            heads = Heads(attention=ATTENTION_WITH_FEW_EXAMPLES)
            model = assemble(model, heads, Scales())
        if refits or model.config.judges_scope:
            clean = list(rows) if refits else warm_start.some_of_each_label(rows)
            count = max(LEAST_CLASSIFIER_ROWS - len(clean), 0) if refits else 0
            noisy = islice(noise_for(self.plan, rows).more(rows, MOST_NGRAM_COPIES), count) if count else ()
            vectors, labels = warm_start.encoded_rows(model, self.tokenizer, [*clean, *noisy])
            if refits:
                heads = heads._replace(classifier=warm_start.fit_classifier(vectors.own, labels, warm_start.SHARP))
            if model.config.judges_scope and self._fits_heads(model):
                heads = heads._replace(mean=warm_start.fit_classifier(vectors.mean, labels, warm_start.FOR_THE_MEAN))
            if model.config.judges_scope:
                compared = vectors.own if heads.mean is None else vectors.mean
                heads = heads._replace(prototypes=prototypes(compared[: len(clean)], labels[: len(clean)]))
        if self._fits_heads(model):
            tables = token_tables(self.tokenizer, model.config.encoder_config.vocab_size, self.plan.language)
            heads = heads._replace(ngrams=fit_ngrams(examples, model.config, tables))
        return heads

    def _scales(self, model: EncoderWithHead, heads: Heads, noisy: list[Row]) -> Scales:
        usual = usual_ngram_weight(len(self.plan.rows), model.config.num_labels)
        if not noisy:
            return Scales(ngrams=usual)
        examples = encode(self.plan.held + noisy, self.tokenizer, model.config)
        sequences = [example["input_ids"] for example in examples]
        outputs = TorchBackend(assemble(model, heads._replace(ngrams=None), Scales()))(sequences)
        margins = heads.ngrams.margins(sequences) if heads.ngrams else None
        return find_scales(outputs, margins, examples, len(self.plan.held), usual)

    def _validated(
        self, model: EncoderWithHead, noisy: list[Row], background: Background | None
    ) -> tuple[Knowledge, Scores]:
        plan = self.plan
        knowledge = knowledge_of(plan)
        read = Reader(self.tokenizer.backend_tokenizer.to_str(), model.config.to_dict(), TorchBackend(model))
        cases = rehearse(CheckpointPredictor(read, model.config.to_dict(), knowledge), plan, background)
        knowledge = with_fitted_decision(knowledge, cases)
        readings = read(plan.held)
        conditions = {"as_given": (plan.held, readings)} | (
            {} if plan.noise == "none" else {"noisy": (noisy, read(noisy))}
        )
        return knowledge, {
            name: score(list(map(self._with_its_intent, rows)), [each.guess for each in found])
            for name, (rows, found) in conditions.items()
            if rows
        }

    def _with_its_intent(self, row: Row) -> Row:
        return row | {"label": self.plan.label_of(row["label"])} if "label" in row else row

    def _learn_held_out(
        self, model: EncoderWithHead, first: TrainingArguments, background: Background | None
    ) -> EncoderWithHead:
        plan, arguments = self.plan, copy(first)
        arguments.max_steps = max(round(first.max_steps * LAST_RUN_SHARE), 1)
        arguments.learning_rate = first.learning_rate / 2
        arguments.output_dir = str(Path(first.output_dir) / "held-out")
        arguments.save_strategy, arguments.resume_from_checkpoint = "no", None
        rows = [*plan.kept, *plan.generated, *plan.held * HELD_OUT_REPEATS]
        trainer = Trainer(**trainer_inputs(plan, rows, background, model, self.tokenizer, arguments, run=1))
        return fine_tune(plan, trainer, "Learning the held-out rows")

"""One suite over the paper's 21 variants, and the rest of the models' contract."""

import itertools

import numpy as np
import pytest
import tiny
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from transformers import AutoModel, AutoTokenizer, BertConfig

from embrace_bert import (
    EmbraceBertConfig,
    EmbraceBertForSequenceClassification,
    SlotTaggerForTokenClassification,
    load,
    train,
)
from embrace_bert.metrics.scoring import score
from embrace_bert.models.decoding import best_tags
from embrace_bert.models.layers import Embracement, with_neighbours
from embrace_bert.training.variants import VARIANTS

# Millions of parameters, in the order of the paper's Table 2.
TABLE_2 = [
    109.5,
    111.3,
    111.3,
    109.5,
    111.3,
    111.3,
    109.5,
    113.0,
    111.3,
    113.6,
    111.8,
    115.4,
    113.6,
    113.0,
    111.3,
    114.8,
    113.0,
    115.4,
    113.6,
    117.2,
    115.4,
]
TEXTS = ["wake me at seven", "", "play some jazz in the living room for me please"]


@pytest.fixture(params=VARIANTS)
def model(request, encoder):
    torch.manual_seed(0)
    return EmbraceBertForSequenceClassification.from_encoder(
        encoder, num_labels=3, slot_names=["time"], **VARIANTS[request.param]
    ).eval()


@pytest.fixture(scope="module")
def tokenize(encoder):
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    return lambda texts: tokenizer(texts, padding=True, return_tensors="pt")


@pytest.mark.parametrize(("name", "millions"), list(zip(VARIANTS, TABLE_2, strict=True)))
def test_parameter_counts_match_the_paper(name, millions):
    with torch.device("meta"):
        model = EmbraceBertForSequenceClassification(EmbraceBertConfig(encoder_config=BertConfig(), **VARIANTS[name]))
    unused = 2 * 768**2 * ("attentive" in name)  # the authors' attentive layer holds a matrix that nothing reads
    assert round((model.num_parameters() + unused) / 1e6, 1) == millions


def test_padding_and_batch_change_nothing(model, tokenize):
    together = model(**tokenize(TEXTS)).logits
    assert together.isfinite().all()
    torch.testing.assert_close(
        together, torch.cat([model(**tokenize([text])).logits for text in TEXTS]), atol=1e-6, rtol=1e-4
    )


def test_gradients_reach_every_parameter(model, tokenize):
    inputs = tokenize(TEXTS)
    model.train()(**inputs, labels=torch.tensor([0, 1, 2]), slot_tags=inputs["attention_mask"]).loss.backward()
    assert [
        name
        for name, parameter in model.named_parameters()
        if not (parameter.grad is not None and parameter.grad.any()) and "key.bias" not in name
    ] == []


def test_save_load_and_bf16(model, tokenize, tmp_path):
    model.save_pretrained(tmp_path)
    wanted = model(**tokenize(TEXTS)).logits
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path)(**tokenize(TEXTS)).logits, wanted)
    halved = AutoModel.from_pretrained(tmp_path, dtype=torch.bfloat16)
    torch.testing.assert_close(halved(**tokenize(TEXTS)).logits.float(), wanted, atol=0.02, rtol=0.05)
    with torch.autocast("cpu", torch.bfloat16):
        assert model.train()(**tokenize(TEXTS), labels=torch.tensor([0, 1, 2])).loss.isfinite()


def test_embracement_probabilities_skip_padding(model, tokenize):
    inputs = tokenize(TEXTS)
    probabilities = model(**inputs, output_embracement=True).embracement_probabilities
    if model.config.embracement is None:
        assert probabilities is None
    else:
        assert torch.equal(probabilities > 0, inputs["attention_mask"].bool())
        torch.testing.assert_close(probabilities.sum(1), torch.ones(3))


@pytest.mark.parametrize("attentive", [False, True])
def test_sampling_frequencies_match_the_probabilities(attentive):
    torch.manual_seed(0)
    tokens = (torch.arange(4.0) / 4).view(1, 4, 1).expand(500, 4, 64)
    mask = torch.tensor([[True, True, True, False]]).expand(500, 4)
    embraced, probabilities = Embracement(64, attentive)(torch.ones(500, 64), tokens, mask, sample=True)
    torch.testing.assert_close(
        torch.bincount((embraced * 4).round().long().flatten(), minlength=4) / 32_000,
        probabilities[0],
        atol=0.01,
        rtol=0,
    )
    assert (probabilities[0, 0] != probabilities[0, 1]) == attentive


def test_sampling_at_inference_is_an_option(encoder, tokenize):
    model = EmbraceBertForSequenceClassification.from_encoder(encoder, sample_at_inference=True).eval()
    assert not torch.equal(model(**tokenize(TEXTS)).logits, model(**tokenize(TEXTS)).logits)


@pytest.mark.parametrize(
    ("labels", "count", "loss"),
    [
        (torch.tensor([0, 1, 1]), 2, torch.nn.functional.cross_entropy),
        (torch.tensor([[1.0, 1], [0, 1], [0, 0]]), 2, torch.nn.functional.binary_cross_entropy_with_logits),
        (torch.tensor([0.5, 1, 2]), 1, lambda logits, labels: torch.nn.functional.mse_loss(logits[:, 0], labels)),
    ],
)
def test_problem_type_picks_the_stock_loss(encoder, tokenize, labels, count, loss):
    output = EmbraceBertForSequenceClassification.from_encoder(encoder, num_labels=count)(
        **tokenize(TEXTS), labels=labels
    )
    torch.testing.assert_close(output.loss, loss(output.logits, labels))


def test_a_plain_encoder_is_not_loaded_as_ours(encoder):
    with pytest.raises(ValueError, match="from_encoder"):
        EmbraceBertForSequenceClassification.from_pretrained(encoder)
    loaded = EmbraceBertForSequenceClassification.from_encoder(encoder).encoder.state_dict()
    assert all(
        torch.equal(loaded[name], weights) for name, weights in AutoModel.from_pretrained(encoder).state_dict().items()
    )


def test_a_tokens_neighbours_are_never_padding():
    tokens, mask = torch.tensor([[[1.0], [2.0], [3.0], [9.0]]]), torch.tensor([[True, True, True, False]])
    assert with_neighbours(tokens, mask)[0, :3].tolist() == [[0, 1, 2], [1, 2, 3], [2, 3, 0]]


def test_the_bilstm_ignores_padding(encoder, tokenize):
    model = SlotTaggerForTokenClassification.from_encoder(encoder, slot_names=["time"], bilstm_size=8).eval()
    alone = model(**tokenize(TEXTS[:1])).logits[0]
    torch.testing.assert_close(model(**tokenize(TEXTS)).logits[0, : len(alone)], alone)


@pytest.mark.parametrize("kind", ["roberta", "distilbert", "modernbert", "mpnet"])
def test_other_encoders_learn_intents_and_slots(kind, tmp_path):
    rows = tiny.ROWS[::12]
    train(
        rows,
        tmp_path / "model",
        encoder=tiny.save_encoder(tmp_path / kind, kind),
        noise="none",
        variant="ebert-attentive-noqkv+proj",  # without the n-grams, which would be right on any encoder
        steps=300,
        seed=tiny.SEED,
        learning_rate=4e-3,
        validate=False,
    )
    scores = score(rows, load(tmp_path / "model").predict(rows))
    assert scores["accuracy"] > 0.6 and scores["slot_f1"] > 0.6


@given(arrays(np.float32, st.tuples(st.integers(1, 4), st.just(5)), elements=st.floats(-4, 4, width=32)))
def test_decoding_finds_the_best_valid_tags(logits):
    paths = itertools.product(range(5), repeat=len(logits))
    valid = [
        path
        for path in paths
        if all(tag not in (2, 4) or before in (tag, tag - 1) for before, tag in itertools.pairwise((0, *path)))
    ]
    found = tuple(best_tags(logits))
    assert found in valid
    assert logits[range(len(logits)), found].sum() == pytest.approx(
        max(logits[range(len(logits)), path].sum() for path in valid), abs=1e-4
    )

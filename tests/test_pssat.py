import pickle
import re
from pathlib import Path
from random import Random

import datasets
import pytest
import torch
from conftest import write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import utterances
from tiny import ROWS, TEXTS
from transformers import AutoModelForSeq2SeqLM

from embrace_bert import Source, UserError, augment, evaluate
from embrace_bert.workflows.pretrain import clean_words
from embrace_core.utterance import Utterance
from perturbation_aug import Augment, ConsistencyFilter, Pssat
from perturbation_aug.pssat import infilling
from perturbation_aug.pssat.intent_words import IntentWords
from perturbation_aug.pssat.keywords import find_keywords
from perturbation_aug.pssat.masking import STRATEGIES, draw_masks
from perturbation_aug.pssat.transform import _splice


def values(row):
    return [(slot["name"], row["text"][slot["start"] : slot["end"]]) for slot in row["slots"]]


@given(st.lists(st.booleans(), max_size=12), st.sampled_from(STRATEGIES), st.integers())
def test_masks_cover_only_free_words_and_at_least_one(free, strategy, seed):
    masks = draw_masks(free, strategy, Random(seed))
    assert bool(masks) == any(free)
    assert all(free[at] for mask in masks for at in mask)
    assert strategy == "context" or all(len(mask) == 1 for mask in masks)


def test_keywords_are_content_words():
    keywords = find_keywords([text.split() for text in ["i am in the kitchen", "it is what it is", *TEXTS]], 0)
    assert keywords[:2] == [{"kitchen"}, set()]


def test_tweets_lose_links_handles_and_emoji():
    assert clean_words("RT @a : so good 🙂 &amp; cheap ! http://t.co/x #yum") == ["so", "good", "cheap", "!"]


@settings(max_examples=40)
@given(utterance=utterances())
def test_no_slot_is_lost_or_respelt(bart, utterance):
    row = utterance.into({"slots": []})
    made = Pssat(bart, copies=3).rows([row], [0])
    assert all(values(new) == values(row) for new in made)
    assert len({row["text"], *(new["text"] for new in made)}) == len(made) + 1


def test_word_masking_gives_one_word_for_one(bart):
    made = Pssat(bart, strategies="word").rows([{"text": "please play some good music now"}] * 20, range(20))
    assert [len(row["text"].split()) for row in made] == [6] * 20


@pytest.mark.parametrize("has_pool", [True, False])
def test_the_words_that_say_the_intent_are_never_masked(bart, has_pool):
    things = ("lamp", "radio", "kettle")
    requests = {"on": "turn on", "off": "turn off", "rate": "rate"}
    rows = [
        {"text": f"please {words} this {each}", "label": label} for label, words in requests.items() for each in things
    ]
    rows.append({"text": "please buy this lamp", "label": "buy"})
    transform = Pssat(bart, copies=6, pool=rows if has_pool else ())
    made = [
        new
        for batch in ([[row] for row in rows] if has_pool else [rows])
        for new in transform.rows(batch, range(len(batch)))
    ]
    assert len(made) > 50 and all(row["label"] in row["text"].split() for row in made)
    assert not all("please" in row["text"] for row in made)


@pytest.mark.parametrize("others", [[], [("buy", Utterance("please buy this book now"))] * 4])
def test_a_common_intent_does_not_make_all_its_words_telling(others):
    rating = Utterance("please rate this book now")
    rows = [("rate", rating), *[("rate", Utterance("please rate this film"))] * 11, *others]
    assert 1 in (kept := IntentWords(rows).positions_in("rate", rating)) and len(kept) < 3


def test_the_loop_samples_from_what_the_stock_model_predicts(bart, monkeypatch):
    model, seen = infilling.Infiller(Path(bart)), []
    sample = model._sample
    monkeypatch.setattr(
        model,
        "_sample",
        lambda writers, hidden: (
            seen.extend(row for writer, row in zip(writers, hidden, strict=True) if writer.request is long),
            sample(writers, hidden),
        ),
    )
    long = infilling.Request(["Book a table for two in the", "now"], [1], Random(0))
    model.fill([infilling.Request(["", "mom"], [1], Random(0)), long])
    prefix = [*model._opening, *model.tokenizer(long.parts[0], add_special_tokens=False)["input_ids"]]
    stock = AutoModelForSeq2SeqLM.from_pretrained(bart).model(
        **model.tokenizer("Book a table for two in the <mask> now", return_tensors="pt"),
        decoder_input_ids=torch.tensor([prefix]),
    )
    torch.testing.assert_close(seen[0], stock.last_hidden_state[0, -1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("parts", "favourite"), [(["Call", "the office"], " the"), (["Call", ". Now"], ".")])
def test_the_kept_text_is_not_written_into_the_gap_before_it(parts, favourite, bart):
    model = infilling.Infiller(Path(bart))
    model._bias[model._texts.index(favourite)] += 15
    infills = model.fill([infilling.Request(parts, [4], Random(seed)) for seed in range(20)])
    assert all(infill and re.findall(r"\w+|\S", infill)[0] != favourite.strip() for (infill,) in infills)
    assert favourite != "." or not any("." in infill for (infill,) in infills)


def test_the_transform_is_seeded_cached_and_streams(bart, tmp_path):
    datasets.Dataset.from_list([{"text": row["text"], "label": row["label"]} for row in ROWS[:20]]).save_to_disk(
        tmp_path / "rows"
    )
    dataset, state = datasets.load_from_disk(tmp_path / "rows"), torch.get_rng_state()
    first, again, other = (dataset.map(Pssat(bart, seed=seed), batched=True, with_indices=True) for seed in (0, 0, 1))
    assert torch.equal(state, torch.get_rng_state())
    assert first.cache_files == again.cache_files != other.cache_files and first.to_list() != other.to_list()
    assert list(dataset.to_iterable_dataset().map(Pssat(bart), batched=True, with_indices=True)) == first.to_list()
    assert len(first) >= 12 and len(pickle.dumps(Pssat(bart))) < 2000


def test_the_filter_says_why_it_drops():
    def row(text, label="go"):
        return {"text": text, "label": label, "slots": [{"name": "city", "start": len(text) - 3, "end": len(text)}]}

    def tagger(text):
        return row(text, "stay" if "stay" in text else "go") | ({"slots": []} if "lost" in text else {})

    keep = ConsistencyFilter(tagger, [row("to ely"), row("to rye")])
    texts = ["off to ely", "off to ely", "to rye", "@bob to ely", "rye to ely", "lost ely", "stay ely"]
    assert [keep(row(text)) for text in texts] == [True] + [False] * 6
    assert list(keep.outcomes.values()) == [1, 2, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("opening", "outcome"),
    [
        ("to rate", "kept"),
        ("ricky", "loses the request"),
        ("rate rate", "no one would say it"),
        ("rate . .", "no one would say it"),
    ],
)
def test_the_filter_drops_what_a_tagger_would_agree_with(opening, outcome):
    def row(opening, title="the man", label="rate"):
        slot = {"name": "title", "start": len(opening) + 1, "end": len(opening) + 1 + len(title)}
        return {"text": f"{opening} {title}", "label": label, "slots": [slot], "source": 0}

    keep = ConsistencyFilter(lambda _: row(opening), [row("rate"), row("rate", "dune"), row("play", "yes", "play")])
    keep(row(opening))
    assert list(keep.outcomes) == [outcome]


def test_pssat_joins_other_noise_but_only_in_first_place(bart):
    alone, joined = (
        list(augment(ROWS[:20], name, checkpoint=bart, filter=False)) for name in ("pssat", "pssat+typing")
    )
    assert [(row["source"], row["noise"]) for row in joined] == [
        (row["source"], f"{row['noise']}+typing") for row in alone
    ]
    assert [row["text"] for row in joined] != [row["text"] for row in alone]
    for name in ("pssat", "voice+pssat"):
        with pytest.raises(UserError, match="put it first"):
            Augment(name)


def test_a_gap_keeps_its_punctuation():
    made = _splice(Utterance("Hello, is it raining?"), [range(1), range(3, 4)], ["Hi", "cold ."])
    assert made.text == "Hi, is it cold?"


@pytest.mark.parametrize("row", [{"text": "play it", "label": 0}, {"tokens": ["play"], "tags": [0]}])
def test_the_filter_does_not_compare_class_numbers_with_names(row):
    with pytest.raises(UserError, match="class numbers"):
        ConsistencyFilter(lambda text: {"label": "play", "slots": []})(row)


def test_pretrain_checks_its_settings_before_any_work(cli, bart, encoder, tmp_path):
    command = ("pretrain", write_jsonl(tmp_path / "text.jsonl", ROWS), "-o", tmp_path / "out")
    assert "not a BART" in cli(*command, "--base", encoder, status=2).err
    assert "--steps must be" in cli(*command, "--base", bart, "--steps", 0, status=2).err


def test_the_whole_chain(cli, bart, encoder, tmp_path):
    data, tuned = write_jsonl(tmp_path / "in.jsonl", ROWS[::4]), tmp_path / "bart"
    (tmp_path / "calls.txt").write_text("\n".join(TEXTS))
    cli("pretrain", tmp_path / "calls.txt", "-o", tuned, "--base", bart, "--steps", 40, "--learning-rate", 0.01)
    weights = [
        AutoModelForSeq2SeqLM.from_pretrained(folder).model.decoder.layers[0].fc1.weight
        for folder in (bart, tuned, tuned / "word")
    ]
    assert len({float(weight.detach().sum()) for weight in weights}) == 3
    assert "LDA" in (tuned / "README.md").read_text() and not (tmp_path / "bart.partial").exists()

    pssat = ("--noise", "pssat", "--checkpoint", tuned, "--encoder", encoder)
    cli("augment", data, "-o", tmp_path / "all.jsonl", *pssat, "--no-filter")
    assert "dropped" in cli("augment", data, "-o", tmp_path / "kept.jsonl", *pssat).err
    every, kept = ({Utterance.from_row(row) for row in Source(tmp_path / name)} for name in ("all.jsonl", "kept.jsonl"))
    assert kept and kept < every

    assert "Kept" in cli("train", data, "-o", tmp_path / "model", *pssat, "--steps", 30).err
    assert evaluate(tmp_path / "model", data, noise=[])["conditions"]["as_given"]["accuracy"] > 0.6

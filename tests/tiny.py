"""Tiny models of real architectures, built without a network."""

import json
import os
import string

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from embrace_bert.demo import SAMPLE

SEED = int(os.environ.get("TEST_SEED", 0))  # no test may depend on it
STEPS = 300  # in which a tiny model learns ROWS
ROWS = [json.loads(line) for line in (SAMPLE / "train.jsonl").read_text().splitlines()]
# What tests ask a trained model and expect the right answer to. A tiny one would only mostly get there from ROWS.
ASKED = [
    {"text": text, "label": label, "slots": [{"name": name, "value": value}]}
    for text, label, name, value in (
        ("Call mom.", "make_call", "person", "mom"),
        ("call mom", "make_call", "person", "mom"),
        ("What's the weather in Boston?", "get_weather", "city", "Boston"),
        ("Weather for tomorrow, please.", "get_weather", "day", "tomorrow"),
        ("Can you phone Sarah for me?", "make_call", "person", "Sarah"),
    )
] * 2
TEXTS = [row["text"] for row in ROWS]
SIZES = {"hidden_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}


def word_pieces(more_letters=""):
    words = sorted(
        {word for text in TEXTS for word in text.lower().replace(".", " ").replace("?", " ").split() if word.isalpha()}
    )
    letters = string.ascii_lowercase + string.digits + more_letters
    vocabulary = dict.fromkeys(
        [
            "[PAD]",
            "[UNK]",
            "[CLS]",
            "[SEP]",
            "[MASK]",
            *letters,
            *string.punctuation,
            *(f"##{letter}" for letter in letters),
            *words,
        ]
    )
    return transformers.BertTokenizer(vocab={token: number for number, token in enumerate(vocabulary)})


def byte_pairs():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(
        TEXTS,
        trainers.BpeTrainer(
            vocab_size=700,
            special_tokens=specials,
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        ),
    )
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    names = dict(zip(("bos_token", "pad_token", "eos_token", "unk_token", "mask_token"), specials, strict=True))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, sep_token="</s>", **names)


def save_encoder(folder, kind="bert", letters=""):
    tokenizer = word_pieces(letters) if kind in ("bert", "distilbert") else byte_pairs()
    special = (
        {"bos_token_id": 0, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2} if kind == "modernbert" else {}
    )
    sizes = {"dim": 48, "n_layers": 1, "n_heads": 2, "hidden_dim": 64} if kind == "distilbert" else SIZES
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), pad_token_id=tokenizer.pad_token_id, **sizes, **special
    )
    torch.manual_seed(SEED)
    model = transformers.AutoModel.from_config(config)
    model.get_input_embeddings().weight.data *= 10  # they stay frozen, so they must outweigh the positions
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def save_bart(folder):
    tokenizer = byte_pairs()
    sizes = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 32))
    }
    torch.manual_seed(SEED)
    transformers.BartForConditionalGeneration(
        transformers.BartConfig(vocab_size=len(tokenizer), d_model=32, **sizes)
    ).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def save_whisper(folder, positions=12):
    names = "endoftext startoftranscript en de transcribe startofprev nospeech notimestamps"
    specials = [f"<|{name}|>" for name in names.split()]
    vocabulary = {token: number for number, token in enumerate([*string.ascii_lowercase, *specials])}
    end, start, english, german, transcribe, _, _, no_timestamps = (vocabulary[token] for token in specials)
    sizes = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 1), ("attention_heads", 1), ("ffn_dim", 8))
    }
    ids = {"pad_token_id": end, "bos_token_id": end, "eos_token_id": end, "decoder_start_token_id": start}
    torch.manual_seed(SEED)
    model = transformers.WhisperForConditionalGeneration(
        transformers.WhisperConfig(
            vocab_size=len(vocabulary), d_model=8, max_target_positions=positions, **sizes, **ids
        )
    )
    model.generation_config = transformers.GenerationConfig(
        is_multilingual=True,
        lang_to_id={"<|en|>": english, "<|de|>": german},
        task_to_id={"transcribe": transcribe},
        no_timestamps_token_id=no_timestamps,
        suppress_tokens=list(range(end, len(vocabulary))),
        **ids,
    )
    model.save_pretrained(folder)
    tokenizer = transformers.WhisperTokenizer(vocab=vocabulary, merges=[], extra_special_tokens=specials[1:])
    transformers.WhisperProcessor(transformers.WhisperFeatureExtractor(), tokenizer).save_pretrained(folder)
    return str(folder)

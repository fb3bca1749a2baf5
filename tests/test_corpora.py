import hashlib
import os
from http.server import BaseHTTPRequestHandler
from uuid import uuid4

import datasets
import pytest

from dataset_scripts.corpora import CORPORA
from dataset_scripts.corpora.download import Repository
from embrace_bert import Source, UserError

BODY = b"text\nhello\n"
TRANSCRIBED = ("clean", "witai", "sphinx")
COUNTS = {
    "chatbot": dict.fromkeys(TRANSCRIBED, (100, 106)),
    "snips": dict.fromkeys(TRANSCRIBED, (13_784, 700)),
    "snips-slots": {"clean": (13_084, 700, 700)},
    "raddle": {
        "clean": (56_117, 5000, 306),
        "speech": (307,),
        "paraphrase": (306,),
        "verbose": (298,),
        "simplify": (298,),
    },
    "snips-perturbed": {"clean": (13_084, 700, 700), "irrelevant": (700,), "synonyms": (698,), "both": (700,)},
    "twitter": {"all": (7373, 1723, 3980), "twitter2015": (4000, 1000, 3257), "twitter2017": (3373, 723, 723)},
    "wnut17": {"default": (3394,)},
}
needs_mirror = pytest.mark.skipif(not os.environ.get("EMBRACE_BERT_MIRROR"), reason="EMBRACE_BERT_MIRROR is not set")


@pytest.fixture
def mirror(serve, monkeypatch):
    """A repository whose server gives the listed replies in turn."""

    def start(replies):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, body = replies.pop(0)
                self.send_response(status)
                self.send_header("Content-Length", str(len(BODY)))
                self.end_headers()
                self.wfile.write(body)

        monkeypatch.setenv("EMBRACE_BERT_MIRROR", serve(Handler))
        return Repository("owner/name", uuid4().hex, {"a.csv": hashlib.sha256(BODY).hexdigest()})

    return start


@pytest.mark.parametrize("first", [(500, BODY), (429, BODY), (200, BODY[:4])], ids=["error", "busy", "cut off"])
def test_a_download_is_retried_and_then_cached(mirror, first):
    replies = [first, (200, BODY), (404, BODY)]
    repository = mirror(replies)
    assert repository.fetch("a.csv").read_bytes() == repository.fetch("a.csv").read_bytes() == BODY
    assert len(replies) == 1


@pytest.mark.parametrize(("reply", "words"), [((404, BODY), "HTTP 404"), ((200, BODY.upper()), "checksum")])
def test_a_bad_download_is_refused_and_not_kept(mirror, reply, words):
    repository = mirror([reply, (200, BODY)])
    with pytest.raises(UserError, match=words):
        repository.fetch("a.csv")
    assert repository.fetch("a.csv").read_bytes() == BODY


@needs_mirror
@pytest.mark.parametrize("name", CORPORA)
def test_every_corpus_builds_and_opens_with_load_dataset(name, cli, tmp_path):
    cli("corpus", name, "-o", tmp_path / name)
    loaded = {config: datasets.load_dataset(str(tmp_path / name), config) for config in COUNTS[name]}
    assert {config: tuple(splits.num_rows.values()) for config, splits in loaded.items()} == COUNTS[name]
    config = list(loaded)[-1]
    split = list(loaded[config])[-1]
    assert list(Source(tmp_path / name, config=config, split=split)) == list(Source(f"{name}:{config}:{split}"))
    assert "## Licence" in (tmp_path / name / "README.md").read_text()


@needs_mirror
def test_transcripts_carry_their_reference_and_label_name():
    clean, noisy = (list(Source("chatbot", config=config, split="test")) for config in ("clean", "sphinx"))
    assert [(row["text"], row["label"]) for row in clean] == [(row["reference"], row["label"]) for row in noisy]
    assert {row["label"] for row in clean} == {"DepartureTime", "FindConnection"}

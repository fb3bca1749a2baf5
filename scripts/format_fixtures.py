"""Write one tiny file of each stored format, for `tests/test_stored.py`. Run it only for a release that stores more.

PYTHONPATH=tests python scripts/format_fixtures.py tests/fixtures/release-VERSION
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import tiny

from dataset_scripts.corpora.build import build
from dataset_scripts.corpora.corpus import Corpus
from dataset_scripts.corpora.download import Repository
from embrace_bert import export, load, train
from embrace_bert.training import ngram_fitting
from perturbation_aug.channel.fitting import fit_channel


def main() -> None:
    if Path(f"{sys.argv[1]}.zip").exists():
        sys.exit("That fixture exists, and a fixture is never written again.")
    rows = [row for row in tiny.ROWS if row["label"] in ("make_call", "set_alarm")][::2]
    tiny.SIZES.update(hidden_size=8, intermediate_size=8, max_position_embeddings=128)
    ngram_fitting._BUCKETS = ((2, 4096),)  # to keep the fixture small
    with tempfile.TemporaryDirectory() as scratch:
        folder, encoder = Path(scratch) / "stored", tiny.save_encoder(Path(scratch) / "encoder")
        settings = {"encoder": encoder, "steps": 300, "batch_size": 8, "learning_rate": 0.02}
        settings["values"] = {"time": "time", "person": {"mother": ["mom"], "david": ["David"]}}
        train(rows, folder / "checkpoint", **settings)
        train([{"text": row["text"], "slots": row["slots"]} for row in rows], folder / "tagger", **settings)
        export(folder / "checkpoint", folder / "export")
        export(folder / "checkpoint", folder / "int8", int8=True)
        (folder / "channel.json").write_text(fit_channel([("call mom", "fall mom")] * 50).to_json())
        build(
            Corpus("Sample", "", Repository("a/b", "c", {}), "apache-2.0", "", "", {"clean": {"train": rows.__iter__}}),
            folder / "corpus",
        )
        answers = {name: load(folder / name).predict(rows) for name in ("checkpoint", "tagger", "export", "int8")}
        (folder / "expected.json").write_text(json.dumps({"rows": rows} | answers))
        shutil.make_archive(sys.argv[1], "zip", folder)


if __name__ == "__main__":
    main()

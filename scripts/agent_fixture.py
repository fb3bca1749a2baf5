"""Write a tiny Home Assistant agent, for `tests/test_stored.py`. Run it only for a release that stores it differently.

PYTHONPATH=tests python scripts/agent_fixture.py tests/fixtures/agent-VERSION
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import small_home
import tiny

from embrace_bert import export, train
from embrace_bert.training import ngram_fitting


def main() -> None:
    if Path(f"{sys.argv[1]}.zip").exists():
        sys.exit("That fixture exists, and a fixture is never written again.")
    ngram_fitting._BUCKETS = ((sys.maxsize, 512),)  # to keep the fixture small
    with tempfile.TemporaryDirectory() as scratch:
        checkpoint, folder = Path(scratch) / "checkpoint", Path(scratch) / "stored"
        encoder = tiny.save_encoder(Path(scratch) / "encoder")
        train("home-assistant", checkpoint, encoder=encoder, steps=4000, learning_rate=0.005)
        export(checkpoint, folder / "agent", int8=True)
        (folder / "expected.json").write_text(json.dumps(small_home.answers(folder / "agent")))
        shutil.make_archive(sys.argv[1], "zip", folder)


if __name__ == "__main__":
    main()

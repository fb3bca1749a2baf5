import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

# Set before torch and the Hub's client are imported. Tests reach nothing but loopback, and have their own cache.
os.environ.update(
    OMP_NUM_THREADS="1", HF_HUB_OFFLINE="1", HF_HUB_DISABLE_PROGRESS_BARS="1", HF_DATASETS_DISABLE_PROGRESS_BARS="1"
)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "embrace_bert"]
HOSTILE = '</script><img src="http://127.0.0.1:1/x" onerror="console.error(1)">{{ 7*7 }}'
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")


def pytest_configure(config):
    import tempfile

    home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(home.cleanup)
    os.environ["HF_HOME"] = home.name


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def python(*arguments, **options):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options
    )
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


@pytest.fixture
def cli(capsys):
    from embrace_bert.cli.main import main

    def run(*arguments, status=0):
        capsys.readouterr()
        code = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert code == status, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def serve():
    """Start a handler on loopback, and give its address."""
    servers = []

    def start(handler):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    import tiny

    return tiny.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def bart(tmp_path_factory):
    import tiny

    return tiny.save_bart(tmp_path_factory.mktemp("bart"))


def _trained(tmp_path_factory, encoder, parts):
    import tiny

    from embrace_bert import train

    folder = tmp_path_factory.mktemp("trained") / "model"
    train(
        [{part: row[part] for part in parts} for row in tiny.ROWS + tiny.ASKED],
        folder,
        encoder=encoder,
        steps=tiny.STEPS,
        learning_rate=4e-3,
        seed=tiny.SEED,
    )
    return folder


@pytest.fixture(scope="session")
def joint(tmp_path_factory, encoder):
    return _trained(tmp_path_factory, encoder, ("text", "label", "slots"))


@pytest.fixture(scope="session")
def tagger(tmp_path_factory, encoder):
    return _trained(tmp_path_factory, encoder, ("text", "slots"))


@pytest.fixture(scope="session")
def exported(joint, tmp_path_factory):
    import tiny

    from embrace_bert import export

    folder = tmp_path_factory.mktemp("export") / "int8"
    checked = export(joint, folder, int8=True, data=tiny.ROWS)
    assert min(checked["agreement"], checked["command_agreement"], checked["acted_on"] / checked["rows"]) > 0.7
    return folder

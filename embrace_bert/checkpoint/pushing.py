"""Publish a model or a built corpus, in one commit."""

import json
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from dataset_scripts.outputs import MANIFEST, our_files
from embrace_core.errors import UserError, hub_failure, quoted

if TYPE_CHECKING:
    from huggingface_hub import HfApi

# A loader might take such a file for a part of what is pushed.
_LOADED = (".safetensors", ".onnx", ".bin", ".parquet", ".index.json", "commands.json", "adapter_config.json")


def _outdated(api: "HfApi", repo_id: str, repo_type: str, ours: list[str], kind: str) -> list[str]:
    """The files that an earlier push of this kind wrote, and this one does not. Any other mixture is refused."""
    remote, earlier = set(api.list_repo_files(repo_id, repo_type=repo_type)), set()
    if MANIFEST in remote:
        with tempfile.TemporaryDirectory() as scratch:
            path = api.hf_hub_download(repo_id, MANIFEST, repo_type=repo_type, cache_dir=scratch)
            manifest = json.loads(Path(path).read_text(encoding="utf-8"))
        earlier = set(manifest["files"]) if manifest["kind"] == kind else set()
    left = remote.difference(ours)
    loaded = (name for name in left - earlier if name.endswith(_LOADED) and name != "training_args.bin")
    if mixed := sorted(name for name in loaded if "/" not in name or name.startswith("word/")):
        raise UserError(
            f"{repo_id} holds {quoted(mixed)}, which would be mixed with this {kind}, so nothing was pushed.\n"
            "  Push to another repository, or delete those files there first."
        )
    return sorted(left & earlier)


def push(folder: Path, repo_id: str, private: bool = False) -> str:
    """Give the repository's address.

    Only the files that we wrote go: a user's data may lie beside them.
    """
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

    ours = sorted(path.relative_to(folder).as_posix() for path in our_files(folder))
    if not ours:
        raise UserError(
            f"{folder} is not a folder that `train`, `pretrain`, `export` or `corpus` wrote.\n"
            "  To publish another folder with all that is in it, use `hf upload`."
        )
    if missing := [name for name in ours if name != "README.md" and not (folder / name).is_file()]:
        raise UserError(f"{folder} lacks {quoted(missing)}, so nothing was pushed.\n  Restore that, or make it again.")
    kind = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))["kind"]
    api, repo_type = HfApi(), "model" if "config.json" in ours else "dataset"
    try:
        repository = api.create_repo(repo_id, repo_type=repo_type, private=private or None, exist_ok=True)
        if private and not api.repo_info(repository.repo_id, repo_type=repo_type).private:
            raise UserError(
                f"{repo_id} exists and is public, so nothing was pushed.\n"
                "  Make it private in its settings, or choose another name."
            )
        removed = [CommitOperationDelete(name) for name in _outdated(api, repository.repo_id, repo_type, ours, kind)]
        added = [CommitOperationAdd(name, folder / name) for name in (*ours, MANIFEST) if (folder / name).is_file()]
        api.create_commit(repository.repo_id, [*removed, *added], commit_message=f"Push a {kind}", repo_type=repo_type)
    except UserError:
        raise
    except Exception as error:  # the Hub's errors and its HTTP client's share no base class
        raise UserError(f"cannot push to {repo_id}: {hub_failure(error)}") from error
    return str(repository)

"""Publish a model or a built corpus."""

import json
from pathlib import Path

from dataset_scripts.corpora.build import stored_configs
from dataset_scripts.outputs import MANIFEST
from perturbation_aug.errors import UserError


def push(folder: Path, repo_id: str, private: bool = False) -> str:
    """Give the repository's address.

    Of a folder that we wrote, only our own files go: a user's data may lie beside them.
    """
    from huggingface_hub import HfApi

    kind = (
        "model"
        if (folder / "config.json").is_file()
        else "dataset"
        if folder.is_dir() and stored_configs(folder)
        else None
    )
    if kind is None:
        raise UserError(
            f"{folder} is neither a model nor a built corpus.\n"
            "  Give a folder that `train`, `pretrain`, `export` or `corpus` wrote."
        )
    ours = (
        json.loads((folder / MANIFEST).read_text(encoding="utf-8"))["files"] if (folder / MANIFEST).is_file() else None
    )
    api = HfApi()
    try:
        repository = api.create_repo(repo_id, repo_type=kind, private=private or None, exist_ok=True)
        api.upload_folder(
            repo_id=repository.repo_id,
            repo_type=kind,
            folder_path=folder,
            allow_patterns=ours,
            ignore_patterns=[".*", "training_args.bin", "checkpoint-*", "__pycache__/*"],
        )
    except Exception as error:  # the Hub's errors and its HTTP client's share no base class
        status = getattr(getattr(error, "response", None), "status_code", None)
        fix = (
            "Log in with `hf auth login`, with a token that may write there."
            if status in (401, 403)
            else "Check the name and the network."
        )
        reason = f"the Hub answered {status}" if status else next(iter(str(error).splitlines()), type(error).__name__)
        raise UserError(f"cannot push to {repo_id} ({reason}).\n  {fix}") from error
    return str(repository)

"""Publish a model or a built corpus."""

from pathlib import Path

from dataset_scripts.outputs import our_files
from perturbation_aug.errors import UserError


def push(folder: Path, repo_id: str, private: bool = False) -> str:
    """Give the repository's address.

    Only the files that we wrote go: a user's data may lie beside them.
    """
    from huggingface_hub import HfApi

    ours = [path.relative_to(folder).as_posix() for path in our_files(folder)]
    if not ours:
        raise UserError(
            f"{folder} is not a folder that `train`, `pretrain`, `export` or `corpus` wrote.\n"
            "  To publish another folder with all that is in it, use `hf upload`."
        )
    kind = "model" if "config.json" in ours else "dataset"
    api = HfApi()
    try:
        repository = api.create_repo(repo_id, repo_type=kind, private=private or None, exist_ok=True)
        if private and not api.repo_info(repository.repo_id, repo_type=kind).private:
            raise UserError(
                f"{repo_id} exists and is public, so nothing was pushed.\n"
                "  Make it private in its settings, or choose another name."
            )
        api.upload_folder(repo_id=repository.repo_id, repo_type=kind, folder_path=folder, allow_patterns=ours)
    except UserError:
        raise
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

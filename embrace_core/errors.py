"""The one error that a user can mend, and the checks that raise it in every package."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from types import ModuleType


class UserError(ValueError):
    """A mistake in the input or the call. The message says what came, what was expected and the fix."""


def quoted(names: Iterable[object], most: int = 12) -> str:
    """List names in a message, cut short where there are many."""
    shown = [f'"{str(name)[:60]}"' for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def unknown(kind: str, name: str, known: Iterable[str]) -> UserError:
    choices = list(known)
    hint = "".join(f' Did you mean "{match}"?' for match in get_close_matches(name, choices, n=1))
    return UserError(f'there is no {kind} "{name}".{hint}\n  Choose from: {", ".join(choices)}.')


def check_version(what: str, found: object, newest: int) -> None:
    """Refuse a stored file that this release might misread."""
    if not isinstance(found, int) or found < 1:
        raise UserError(f"{what} has no valid format version. It is damaged, or embrace-bert did not write it.")
    if found > newest:
        raise UserError(
            f"{what} has format version {found}, and this release reads up to {newest}.\n  Upgrade embrace-bert."
        )


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise UserError(
            f'this needs {module}, which comes with the "{extra}" extra.\n  Run: pip install "embrace-bert[{extra}]"'
        ) from error


def _causes(error: BaseException) -> list[BaseException]:
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) is not None and cause not in causes:
        causes.append(cause)
    return causes


def network_failure(error: BaseException) -> str:
    """Why a request got no answer. HTTP clients share no error types, so this goes by the names in the chain."""
    names = " ".join(f"{type(cause).__name__} {'SSL' if '[SSL' in str(cause) else ''}" for cause in _causes(error))
    if "SSL" in names:
        return "the secure connection (TLS) failed; if a proxy inspects traffic, set SSL_CERT_FILE to its certificate"
    if "Proxy" in names:
        return "the proxy failed; check HTTPS_PROXY"
    return "the download was cut off" if "IncompleteRead" in names else "no connection"


def hub_failure(error: BaseException) -> str:
    """Why the Hub did not do as asked, and on a second line what to do about it."""
    causes = _causes(error)
    names = " ".join(type(cause).__name__ for cause in causes)
    statuses = (getattr(getattr(cause, "response", None), "status_code", None) for cause in causes)
    status, words = next(filter(None, statuses), None), " ".join(str(error).split())[:600]
    if "GatedRepo" in names:
        return "it is gated.\n  Accept its terms on its page on the Hub, and log in with `hf auth login`."
    if status == 429:
        return "the Hub answered 429, too many requests.\n  Wait a few minutes. `hf auth login` raises the limit."
    if status in (401, 403, 404):
        return f"the Hub answered {status}.\n  Check the name, and use `hf auth login` with a token that has access."
    if status and status >= 500:
        return f"the Hub answered {status}, a fault of its own.\n  Try again later."
    if status or "HFValidation" in names or "metadata" in words:
        return f"the Hub refused it ({getattr(error, 'server_message', None) or words}).\n  Mend that, and try again."
    if "OfflineMode" in names or "offline" in words.lower() or "has been disabled" in words:
        return "the Hub cannot be reached in offline mode.\n  Check the name, or unset HF_HUB_OFFLINE."
    return f"the Hub cannot be reached ({network_failure(error)}).\n  Check the name and the network."


def gpu_is_full(error: BaseException) -> str | None:
    if type(error).__name__ != "OutOfMemoryError" and "out of memory" not in str(error):
        return None
    return (
        "the GPU ran out of memory.\n"
        '  Stop other programs on it, lower --batch-size, or use the CPU with CUDA_VISIBLE_DEVICES="".'
    )


@contextmanager
def loading(name: str | Path) -> Iterator[None]:
    """Libraries report damaged or unfitting model files with errors of many kinds; make them one."""
    try:
        yield
    except (UserError, MemoryError, ModuleNotFoundError):
        raise
    except Exception as error:
        if advice := gpu_is_full(error):
            raise UserError(advice) from error
        reason = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise UserError(
            f"cannot load the model {name} ({reason[:300]}).\n"
            "  If a file is cut off or missing, copy or download it again."
        ) from error

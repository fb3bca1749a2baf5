"""The one error that a user can mend, and the checks that raise it in every package."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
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


def network_failure(error: BaseException) -> str:
    """Why a request got no answer. HTTP clients share no error types, so this goes by the names in the chain."""
    names, seen = "", set()
    cause: BaseException | None = error
    while cause is not None and id(cause) not in seen:
        seen.add(id(cause))
        names += f"{type(cause).__name__} {'SSL' if '[SSL' in str(cause) else ''} "
        cause = cause.__cause__ or cause.__context__
    if "SSL" in names:
        return "the secure connection (TLS) failed; if a proxy inspects traffic, set SSL_CERT_FILE to its certificate"
    if "Proxy" in names:
        return "the proxy failed; check HTTPS_PROXY"
    return "the download was cut off" if "IncompleteRead" in names else "no connection"

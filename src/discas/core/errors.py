"""Errors whose message is meant for the user: where, what, and how to fix it."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class DiscasError(Exception):
    """A fault that the user can mend. The command line prints it without a traceback.

    Args:
        message: What is wrong, and how to fix it.
        path: The file that it is in.
        line: The line that it is in.
    """

    def __init__(
        self, message: str, path: Path | str | None = None, line: int | None = None
    ) -> None:
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__(f"{place}: {message}" if place else message)


class InputError(DiscasError):
    """A document or corpus cannot be read or processed (exit status 1)."""


class NotDocumentsError(InputError):
    """A file of a known format holds no texts, as a table of grades. A folder may have such."""


class ConfigurationError(DiscasError):
    """A call, descriptor, model or installation is wrong (exit status 2)."""


def unknown_name(kind: str, name: str, choices: Iterable[str]) -> str:
    """The message for a misspelt name, with the nearest match and every valid choice."""
    valid = sorted(choices)
    nearest = get_close_matches(name, valid, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return f"unknown {kind} '{name}'.{hint} Valid choices: {', '.join(valid) or 'none'}."


def missing_extra(purpose: str, extra: str) -> ConfigurationError:
    """The error for a library that comes with one of discas's extras."""
    return ConfigurationError(
        f"{purpose} needs the extra discas[{extra}]. "
        f'In your clone of discas, run: pip install ".[{extra}]"'
    )

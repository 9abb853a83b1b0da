"""Paths such as `discas:models/fast-en/tree`, which mean the same wherever discas is installed."""

from importlib.resources import files
from pathlib import Path
from typing import Final

_PREFIX: Final = "discas:"
_FOLDERS: Final = ("models", "descriptors")


def _folder(name: str) -> Path:
    return Path(str(files(f"discas.{name}"))).resolve()


def located(path: str | Path) -> Path:
    folder, _, rest = str(path).removeprefix(_PREFIX).partition("/")
    is_bundled = str(path).startswith(_PREFIX) and folder in _FOLDERS
    return _folder(folder) / rest if is_bundled else Path(path).expanduser()


def spelt(path: Path) -> str:
    for name in _FOLDERS:
        if path.is_relative_to(_folder(name)):
            return f"{_PREFIX}{name}/{path.relative_to(_folder(name)).as_posix()}"
    return path.as_posix()

"""What `--split` selects where a reader does not know the splits itself."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError, unknown_name
from discas.engine.config.specs import ComponentSpec
from discas.engine.inputs.plain_copies import plain_name

ALL: Final = "all"
"""The split that is the whole corpus."""

_USUAL: Final = ("train", "dev", "test")
_READERS_WITH_SPLITS: Final = ("gum", "disrpt")


class NoSplitsError(ConfigurationError):
    """An input belongs to no split."""


def selects_for_itself(reader: ComponentSpec | None) -> bool:
    """Whether the reader of a corpus folder follows `ReadOptions.split`, as a plug-in must."""
    if reader is None:
        return False
    return reader.use in _READERS_WITH_SPLITS or not reader.factory.__module__.startswith("discas.")


def sub_folder(folder: Path, split: str) -> Path | None:
    """A corpus may have a sub-folder for each split. If it lacks this one, that is an error."""
    present = sorted(child.name for child in folder.iterdir() if child.is_dir())
    for name in present:
        if name.casefold() == split.casefold():
            return folder / name
    if usual := [name for name in present if name.casefold() in _USUAL]:
        raise ConfigurationError(unknown_name("split", split, [*usual, ALL]), folder)
    return None


def is_in_split(path: Path, folders: Sequence[str], split: str) -> bool:
    """By the name of a folder, or by its own, such as `dev.jsonl` or `news_dev.conllu`.

    Args:
        path: A file, or a corpus folder that has no splits.
        folders: The name of the input folder, and of those that lead from there to `path`.
        split: The split that the user named.
    """
    wanted, last_word = split.casefold(), re.split(r"[._-]", plain_name(path).stem)[-1]
    for name in map(str.casefold, (*reversed(folders[1:]), last_word, *folders[:1])):
        if name in (wanted, *_USUAL):
            return name == wanted
    raise NoSplitsError(
        f"this belongs to no split, so --split {split} cannot select it or leave it out. Leave out "
        f"--split, or put that split's files in a sub-folder named {split}.",
        path,
    )

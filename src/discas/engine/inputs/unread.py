"""Naming the inputs that are not read."""

import logging
import os
import re
from collections.abc import Iterator, Set
from pathlib import Path
from typing import Final

_NAMED: Final = 10
_PAPERWORK: Final = re.compile(
    r"(?:readme|licen[cs]e|copying|citation|changelog)(?:[._-].*)?|splits\.md"
    r"|adjudication_groups\.xml|thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)


class PassedOver:
    """Files that are passed over for one reason: how many, and the first few by name."""

    def __init__(self, message: str) -> None:
        """`message` has {count} and {names}."""
        self.message, self.count = message, 0
        self.names: list[str] = []

    def add(self, name: object) -> None:
        self.count += 1
        if self.count <= _NAMED:
            self.names.append(str(name))

    def report(self, place: str = "") -> None:
        if self.count:
            message = self.message.format(count=self.count, names=", ".join(self.names))
            logging.getLogger("discas").warning("%s%s", place and f"{place}: ", message)


def strays(corpus: Path, used: Set[Path], skip: Path | None) -> Iterator[Path]:
    """The files in a corpus folder that its reader did not use, below that folder.

    A file with the name of one that was used is another layer of the same document.
    """
    if corpus in used:
        return
    stems = {path.stem for path in used} | {path.name for path in used}
    for parent, folders, files in os.walk(corpus):
        here = Path(parent)
        folders[:] = sorted(f for f in folders if f[0] != "." and (here / f).resolve() != skip)
        for path in (here / name for name in sorted(files) if name[0] != "."):
            if path.stem not in stems and not _PAPERWORK.fullmatch(path.name):
                yield path.relative_to(corpus)

"""Knowing a document again in another format, or in a file that was named twice."""

import os
from functools import lru_cache
from pathlib import Path

from discas.engine.inputs.discovery import Found
from discas.engine.inputs.plain_copies import plain_name
from discas.findings.corpus.outline import Outline

_real_path = lru_cache(maxsize=64)(os.path.realpath)


def stem(path: Path) -> str:
    """What the files that are written for one document share."""
    return plain_name(path).stem.removesuffix(".cas").removesuffix(".analysis")


class Place:
    """Where a document was found, as hashes."""

    def __init__(self, found: Found) -> None:
        source = found.source
        file = found.original or source.path
        folder = _real_path(os.path.dirname(file))  # noqa: PTH120
        self.format = found.reader.use if found.reader else ""
        self.exact = hash((folder, file.name, source.line, source.id))
        # A file of many documents does not say by its name which they are.
        self.name = hash((folder, stem(file), "" if source.content is None else source.id))


class Twins:
    """Copies in one format are not twins: a corpus may well have the same text twice."""

    def __init__(self) -> None:
        self._places: set[int] = set()
        self._formats: dict[int, str] = {}

    def has_place(self, place: Place) -> bool:
        """`a.xmi` beside `a.json` need not even be read."""
        return place.exact in self._places or self._is_taken(place.name, place)

    def has_content(self, place: Place, outline: Outline) -> bool:
        return self._is_taken(content(outline), place)

    def add(self, place: Place, outline: Outline) -> None:
        self._places.add(place.exact)
        self._formats[place.name] = self._formats[content(outline)] = place.format

    def _is_taken(self, key: int, place: Place) -> bool:
        return self._formats.get(key, place.format) != place.format


def content(outline: Outline) -> int:
    return _content(outline.id, outline.text)


@lru_cache(maxsize=1)
def _content(id: str, text: str) -> int:
    # Some formats respace the text.
    return hash((id, "".join(text.split())))

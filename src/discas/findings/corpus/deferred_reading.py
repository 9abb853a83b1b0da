"""Documents that have been found, and are to be read later."""

import pickle
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from discas.engine.config.specs import ComponentSpec
from discas.engine.inputs.discovery import Found


class Waiting:
    """They wait in a temporary file, since each may hold its content."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._end = file, 0
        self._readers: dict[str, ComponentSpec] = {}
        self._places: dict[str, list[int]] = {}

    def add(self, queue: str, found: Found) -> None:
        assert found.reader
        self._readers[found.reader.use] = found.reader
        self._places.setdefault(queue, []).append(self._end)
        self._file.seek(self._end)
        self._end += self._file.write(pickle.dumps((replace(found, reader=None), found.reader.use)))

    @property
    def queues(self) -> list[str]:
        return list(self._places)

    def take(self, queue: str) -> Iterator[Found]:
        for place in self._places.pop(queue, ()):
            self._file.seek(place)
            found, reader = pickle.load(self._file)
            yield replace(found, reader=self._readers[reader])

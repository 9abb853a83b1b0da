"""Reads UIMA CAS JSON, with every layer that it has."""

import re
from collections.abc import Iterator
from pathlib import Path

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.layers.built_in import LAYERS
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.sources import text_of

_OPENING = re.compile(rb'\{\s*"%(TYPES|HEADER|FEATURE_STRUCTURES|VIEWS)"')


class CasJsonReader(Reader[Parameters]):
    provides = frozenset(LAYERS)
    suffixes = (".cas.json",)

    @classmethod
    def claims(cls, path: Path) -> bool:
        if super().claims(path):
            return True
        # INCEpTION names its exports X.json.
        if path.suffix.lower() != ".json" or not path.is_file():
            return False
        try:
            with path.open("rb") as file:
                return bool(_OPENING.search(file.read(200)))
        except OSError:
            return False

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        yield Source(re.sub(r"(?i)(?<=.)\.cas$", "", path.stem), path)

    def read(self, source: Source, options: ReadOptions) -> Document:
        from discas.formats.uima.cas_json import read_cas_json

        return read_cas_json(text_of(source, options.encoding), source.id, source.path)

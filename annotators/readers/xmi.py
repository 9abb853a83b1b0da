"""Reads UIMA XMI, with every layer that it has."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.layers.built_in import LAYERS
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.sources import bytes_of, whole


class XmiParameters(Parameters):
    typesystem: Path | None = Field(
        None,
        description="The file that declares its types. By default, the nearest TypeSystem.xml in "
        "its folder or above.",
    )


class XmiReader(Reader[XmiParameters]):
    Parameters = XmiParameters
    provides = frozenset(LAYERS)
    suffixes = (".xmi",)

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        # The writer keeps the input's folders, and puts one type system at the top.
        nearby = (
            folder / name
            for folder in (path.parent, *path.resolve().parent.parents)
            for name in ("TypeSystem.xml", "typesystem.xml")
        )
        typesystem = self.parameters.typesystem or next(filter(Path.is_file, nearby), None)
        yield Source(path.stem, path, companions=(typesystem,) if typesystem else ())

    def read(self, source: Source, options: ReadOptions) -> Document:
        from discas.formats.uima.xmi_input import read_types, read_xmi

        types = next((read_types(bytes_of(whole(path)), path) for path in source.companions), ())
        return read_xmi(bytes_of(source), types, source.id, source.path)

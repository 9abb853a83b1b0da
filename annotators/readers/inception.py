"""Reads what INCEpTION exports: a document ZIP, or a project as a ZIP or unpacked."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict, Field

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.layers.built_in import LAYERS
from discas.core.reader_writer import Reader, ReadOptions, Source


class InceptionParameters(Parameters):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    annotator: str | None = Field(
        None,
        description="The user whose work to read from a project. By default the curated "
        "documents, or else the annotators' own if no two have finished the same one.",
    )
    unfinished: bool = Field(
        False, description="Also read a project's documents that are not marked as finished."
    )


class InceptionReader(Reader[InceptionParameters]):
    Parameters = InceptionParameters
    provides = frozenset(LAYERS)
    suffixes = (".zip",)

    @classmethod
    def claims(cls, path: Path) -> bool:
        if path.is_dir():
            return (path / "source").is_dir() and any(path.glob("exportedproject*.json"))
        if not (super().claims(path) and path.is_file()):
            return False
        from discas.formats.inception.archives import is_export

        with suppress(InputError, OSError):
            return is_export(path)
        return False

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        from discas.formats.inception.archives import scan_export

        return scan_export(path, self.parameters.annotator, self.parameters.unfinished)

    def read(self, source: Source, options: ReadOptions) -> Document:
        from discas.formats.inception.archives import Member
        from discas.formats.inception.versions import read_member

        assert isinstance(source, Member)
        return read_member(source)

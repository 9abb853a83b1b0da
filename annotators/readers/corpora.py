"""Published corpora: a GUM checkout, the PCC, and DISRPT's folders and files."""

from collections.abc import Iterator
from pathlib import Path

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.disrpt import corpus as disrpt
from discas.formats.pdtb import pcc
from discas.formats.rst import gum
from discas.formats.treebanks.conllu import SYNTAX_LAYERS


class GumReader(Reader[Parameters]):
    provides = SYNTAX_LAYERS

    @classmethod
    def claims(cls, path: Path) -> bool:
        return (path / "splits.md").is_file() and (path / "dep").is_dir()

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        if not self.claims(path):
            raise InputError("give the folder of a GUM checkout, with splits.md and dep/.", path)
        return gum.scan_gum(path, options)

    def read(self, source: Source, options: ReadOptions) -> Document:
        return gum.read_gum_document(source, options)


class PccReader(Reader[Parameters]):
    provides = frozenset({"Token", "Sentence"})

    @classmethod
    def claims(cls, path: Path) -> bool:
        return path.is_dir() and pcc.is_pcc(path)

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        return pcc.scan_pcc(path)

    def read(self, source: Source, options: ReadOptions) -> Document:
        return pcc.read_commentary(source, options)


class DisrptReader(Reader[Parameters]):
    provides = SYNTAX_LAYERS
    suffixes = (".tok", ".rels")

    @classmethod
    def claims(cls, path: Path) -> bool:
        return bool(disrpt.split_files(path)) if path.is_dir() else super().claims(path)

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        return (disrpt.scan_folder if path.is_dir() else disrpt.scan_file)(path, options)

    def read(self, source: Source, options: ReadOptions) -> Document:
        return disrpt.read_excerpt(source, options)

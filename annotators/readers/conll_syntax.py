"""Parsed text: CoNLL-U with Penn trees beside it, and CoNLL-2015/16 folders."""

from collections.abc import Iterator
from pathlib import Path

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.disrpt import corpus as disrpt
from discas.formats.pdtb import conll_input
from discas.formats.treebanks.conllu import SYNTAX_LAYERS


class ConllSyntaxReader(Reader[Parameters]):
    """With `gold`, it also reads DISRPT's marks and .rels, and a folder's relations.json."""

    provides = SYNTAX_LAYERS
    suffixes = (".conllu", ".conll")

    @classmethod
    def claims(cls, path: Path) -> bool:
        return super().claims(path) or conll_input.parses_file(path) is not None

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        if parses := conll_input.parses_file(path):
            return conll_input.scan_conll(parses, options)
        return disrpt.scan_file(path, options)

    def read(self, source: Source, options: ReadOptions) -> Document:
        if conll_input.parses_file(source.path):
            return conll_input.read_conll(source, options)
        return disrpt.read_excerpt(source, options)

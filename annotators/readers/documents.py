"""Documents that people write and save: Word, OpenDocument, PDF, HTML, Markdown, subtitles, TEI."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Literal, TypeVar

from pydantic import Field

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.documents.prose import Prose, markup_bytes, without_pasted_codes
from discas.formats.sources import bytes_of, whole
from discas.storage.files import decode


class ProseParameters(Parameters):
    notes: bool = Field(True, description="Whether footnotes and endnotes follow the text.")
    personal: bool = Field(
        False,
        description="Whether the metadata takes the author and other properties that name people.",
    )


class PageParameters(ProseParameters):
    page: Literal["article", "comments", "all"] = Field(
        "article", description="The part of a web page to read."
    )


_Settings = TypeVar("_Settings", bound=ProseParameters)


class _ProseReader(Reader[_Settings]):
    Parameters: ClassVar[type[Parameters]] = ProseParameters
    holds_annotation = False

    @abstractmethod
    def prose(self, source: Source, encoding: str) -> Prose:
        """Each reader imports its library here, since all readers are loaded for every run."""

    def read(self, source: Source, options: ReadOptions) -> Document:
        prose = self.prose(source, options.encoding)
        wanted = self.parameters
        return prose.document(source.id, options.language, wanted.notes, wanted.personal)


def _text(source: Source, encoding: str) -> str:
    return without_pasted_codes(decode(markup_bytes(source), source.path, encoding))


class DocxReader(_ProseReader[ProseParameters]):
    # A .doc file is claimed so that it gets advice.
    suffixes = (".docx", ".docm", ".doc")

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.word import read_docx

        return read_docx(bytes_of(source), source.path)


class OdtReader(_ProseReader[ProseParameters]):
    suffixes = (".odt",)

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.opendocument import read_odt

        return read_odt(bytes_of(source), source.path)


class PdfReader(_ProseReader[ProseParameters]):
    suffixes = (".pdf",)

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.pdf import read_pdf

        return read_pdf(bytes_of(source), source.path)


class HtmlReader(_ProseReader[PageParameters]):
    Parameters = PageParameters
    suffixes = (".html", ".htm", ".xhtml")

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.web_page import read_page

        return read_page(markup_bytes(source), source.path, encoding, self.parameters.page)


class MarkdownReader(_ProseReader[ProseParameters]):
    suffixes = (".md", ".markdown")

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.markdown import read_markdown

        return read_markdown(_text(source, encoding), source.path)


class _SubtitleReader(Reader[Parameters]):
    holds_annotation = False

    def read(self, source: Source, options: ReadOptions) -> Document:
        from discas.formats.documents.subtitles import read_subtitles

        text = _text(source, options.encoding)
        prose = read_subtitles(text, source.path, "srt" if ".srt" in self.suffixes else "vtt")
        return prose.document(source.id, options.language)


class SrtReader(_SubtitleReader):
    suffixes = (".srt",)


class VttReader(_SubtitleReader):
    suffixes = (".vtt",)


class TeiParameters(ProseParameters):
    spelling: Literal["edited", "original"] = Field(
        "edited",
        description="Which to take where a TEI text gives both: the editor's corrections, "
        "regular spellings and expansions, or what the source has.",
    )
    front_and_back: bool = Field(
        False, description="Whether to read a TEI text's <front> and <back> as well as its <body>."
    )


class TeiReader(_ProseReader[TeiParameters]):
    Parameters = TeiParameters
    suffixes = (".tei", ".tei.xml")

    @classmethod
    def claims(cls, path: Path) -> bool:
        if path.suffix.lower() == ".xml" and path.is_file():
            return _tei_root(path) is not None
        return super().claims(path)

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        if _tei_root(path) != "teiCorpus":
            yield whole(path)
            return
        from discas.formats.documents.tei import corpus_texts

        yield from corpus_texts(whole(path))

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.tei import Choices, read_tei

        wanted = self.parameters
        choices = Choices(wanted.spelling == "original", wanted.front_and_back, wanted.personal)
        return read_tei(markup_bytes(source), source.path, choices)


def _tei_root(path: Path) -> str | None:
    """The name of the root element if it is one of TEI's. A long comment may stand before it."""
    from lxml import etree

    parser = etree.XMLPullParser(["start"], resolve_entities=False, recover=True)
    with suppress(OSError, etree.XMLSyntaxError), path.open("rb") as file:
        for _ in range(64):
            parser.feed(file.read(4096))
            for _, root in parser.read_events():
                name = re.split("[}:]", getattr(root, "tag", ""))[-1].removesuffix(".2")
                return name if name in ("TEI", "teiCorpus") else None
    return None

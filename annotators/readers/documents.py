"""Documents that people write and save: Word, OpenDocument, PDF, HTML, Markdown and subtitles."""

from abc import abstractmethod

from pydantic import Field

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.documents.prose import Prose, markup_bytes
from discas.formats.sources import bytes_of
from discas.storage.files import decode


class ProseParameters(Parameters):
    notes: bool = Field(True, description="Whether footnotes and endnotes follow the text.")


class _ProseReader(Reader[ProseParameters]):
    Parameters = ProseParameters
    holds_annotation = False

    @abstractmethod
    def prose(self, source: Source, encoding: str) -> Prose:
        """Each reader imports its library here, since all readers are loaded for every run."""

    def read(self, source: Source, options: ReadOptions) -> Document:
        prose = self.prose(source, options.encoding)
        return prose.document(source.id, options.language, self.parameters.notes)


def _text(source: Source, encoding: str) -> str:
    return decode(markup_bytes(source), source.path, encoding)


class DocxReader(_ProseReader):
    # A .doc file is claimed so that it gets advice.
    suffixes = (".docx", ".docm", ".doc")

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.word import read_docx

        return read_docx(bytes_of(source), source.path)


class OdtReader(_ProseReader):
    suffixes = (".odt",)

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.opendocument import read_odt

        return read_odt(bytes_of(source), source.path)


class PdfReader(_ProseReader):
    suffixes = (".pdf",)

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.pdf import read_pdf

        return read_pdf(bytes_of(source), source.path)


class HtmlReader(_ProseReader):
    suffixes = (".html", ".htm", ".xhtml")

    def prose(self, source: Source, encoding: str) -> Prose:
        from discas.formats.documents.html import read_page

        return read_page(markup_bytes(source), source.path, encoding)


class MarkdownReader(_ProseReader):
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

"""Raw text."""

from pathlib import Path

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.markup import recognise
from discas.formats.sources import head_of, text_of
from discas.formats.tables.recognition import is_text_file_with_table


class TextReader(Reader[Parameters]):
    """The text as it is, line ends included, so that offsets point into it."""

    suffixes = (".txt",)
    holds_annotation = False

    @classmethod
    def claims(cls, path: Path) -> bool:
        return super().claims(path) and not is_text_file_with_table(path)

    def read(self, source: Source, options: ReadOptions) -> Document:
        markup = recognise(head_of(source), options.encoding)
        try:
            text = text_of(source, options.encoding)
        except InputError:
            if markup and markup.is_binary:
                raise InputError(str(markup), source.path) from None
            raise
        # UTF-16 without a byte order mark passes for UTF-8 with NULs between the letters.
        if text.count("\0") * 4 > len(text) > 4 and not markup:
            raise InputError(
                f"the text is not {options.encoding}: it is full of NUL characters. Save it as "
                "UTF-8, or name its encoding with --encoding (for example utf-16-le).",
                source.path,
            )
        document = Document(text, source.id, options.language)
        if markup:
            document.notices.append(f"it is analysed as it is, but {markup}")
        return document

"""Raw text."""

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.io import Reader, ReadOptions, Source
from discas.formats.sources import text_of


class TextReader(Reader[Parameters]):
    """The text as it is, line ends included, so that offsets point into it."""

    suffixes = (".txt",)

    def read(self, source: Source, options: ReadOptions) -> Document:
        text = text_of(source, options.encoding)
        # UTF-16 without a byte order mark passes for UTF-8 with NULs between the letters.
        if text.count("\0") * 4 > len(text) > 4:
            raise InputError(
                f"the text is not {options.encoding}: it is full of NUL characters. Save it as "
                "UTF-8, or name its encoding with --encoding (for example utf-16-le).",
                source.path,
            )
        return Document(text, source.id, options.language)

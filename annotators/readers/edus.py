"""Formats that hold a text with its EDUs or tree. Without `gold` they give the text alone."""

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.core.values import Edu, Token
from discas.formats.alignment import TokenFinder
from discas.formats.plain import add_tokens
from discas.formats.rst import dis, rsd, segments
from discas.formats.rst.brackets import parse_brackets
from discas.formats.sources import text_of


class BracketReader(Reader[Parameters]):
    suffixes = (".brackets",)

    def read(self, source: Source, options: ReadOptions) -> Document:
        text, spans = parse_brackets(text_of(source, options.encoding), source.path)
        document = Document(text, source.id, options.language)
        if options.gold:
            finder = add_tokens(document, spans)
            ranges = [finder.span(*span) for span in spans]
            document.edus = {Edu(tokens.start, tokens.stop) for tokens in ranges if tokens}
            if not all(ranges):
                document.notices.append("left out the brackets that hold no word.")
        return document


class RstReader(Reader[Parameters]):
    suffixes = (".rsd", ".rs3", ".rs4", ".dis")

    def read(self, source: Source, options: ReadOptions) -> Document:
        from discas.formats.rst.erst import Erst, add_erst
        from discas.formats.rst.rs3 import parse_rs4

        further = Erst()
        if source.path.suffix.lower() == ".rsd":
            found = rsd.parse_rsd(source, options.encoding)
        elif source.path.suffix.lower() == ".dis":
            found = dis.parse_dis(source, options.encoding)
        else:
            found, further = parse_rs4(source, options.encoding)
        document = Document(found.text, source.id, options.language)
        if not found.texts:
            document.notices.append("the file holds no segment.")
        if not options.gold:
            return document
        if further.words:
            # A file with signals is tokenised already.
            document.tokens = [Token(a, b, document.text[a:b]) for a, b in further.words]
        else:
            add_tokens(document, found.spans)
        finder = TokenFinder(document.tokens)
        segments.add_segmentation(document, found, finder)
        add_erst(document, further, finder)
        return document

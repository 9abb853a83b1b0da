"""A table of relations."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.io import Rendered, Writer
from discas.formats.losses import SYNTAX, lost
from discas.formats.native.json_output import json_line
from discas.formats.tables.relations import COLUMNS, format_rows, relation_rows


class CsvWriter(Writer[Parameters]):
    def render(self, document: Document) -> Rendered:
        losses = ("the text outside relations", *lost(document, *SYNTAX, "EDUs"))
        return Rendered(part=json_line(list(relation_rows(document))), losses=losses)

    def collect(self, parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
        tables = (format_rows([name, *row] for row in json.loads(part)) for name, part in parts)
        # Without the byte order mark, Excel does not read UTF-8.
        yield "relations.csv", chain([codecs.BOM_UTF8 + format_rows([COLUMNS])], tables)

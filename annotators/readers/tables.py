"""Tables with a text in each row."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.errors import NotDocumentsError
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.markup import WEBANNO, recognise
from discas.formats.sources import head_of, whole
from discas.formats.tables.recognition import is_text_file_with_table
from discas.formats.tables.records import records
from discas.formats.tables.texts import read_row, scan_rows


class TableParameters(Parameters):
    text: str = Field("text", description="The column with the texts, in any letter case.")
    id: str | None = Field(None, description="The column with the ids, if it is not `id`.")
    sheet: str | None = Field(
        None, description="A workbook's sheet. The default is each that has the text's column."
    )
    quotes: bool | None = Field(
        None,
        description="Whether quotation marks enclose cells, as spreadsheets write them. The "
        "default is true for commas and semicolons, and what the file shows for tabs.",
    )


class _TableReader(Reader[TableParameters]):
    Parameters = TableParameters
    holds_annotation = False
    workbook: ClassVar[bool] = False

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        if recognise(head_of(whole(path)), options.encoding) is WEBANNO:
            raise NotDocumentsError(str(WEBANNO), path)
        if self.workbook and path.suffix.lower() == ".xls":
            raise NotDocumentsError("discas does not read .xls files. Save it as .xlsx.", path)
        rows = records(
            path,
            [self.parameters.text],
            "Name the one with the texts: --set reader.text=COLUMN."
            + (" If it is no table, add --from text." if path.suffix.lower() == ".txt" else ""),
            workbook=self.workbook,
            encoding=options.encoding,
            sheet=self.parameters.sheet,
            quotes=self.parameters.quotes,
        )
        return scan_rows(rows, path, self.parameters.id)

    def read(self, source: Source, options: ReadOptions) -> Document:
        return read_row(source, options.language)


class CsvReader(_TableReader):
    suffixes = (".csv",)


class TsvReader(_TableReader):
    suffixes = (".tsv", ".tab")

    @classmethod
    def claims(cls, path: Path) -> bool:
        return super().claims(path) or is_text_file_with_table(path)


class XlsxReader(_TableReader):
    suffixes = (".xlsx", ".xlsm", ".xls")
    workbook = True

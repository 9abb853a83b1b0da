"""EDUs from RST files."""

from typing import NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.io import Source
from discas.core.layers import Span
from discas.formats.alignment import CharacterSpan, TokenFinder
from discas.formats.gold import nested_edus, report_crossing
from discas.formats.sources import lines_of


class Segmentation(NamedTuple):
    """Flat segments, their relation names, and the pairs of them that make one unit."""

    texts: list[str]
    labels: list[str]
    same_unit: list[tuple[int, int]]

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def spans(self) -> list[CharacterSpan]:
        spans, begin = [], 0
        for text in self.texts:
            spans.append((begin, begin + len(text)))
            begin += len(text) + 1
        return spans


def is_same_unit(relation: str) -> bool:
    return relation.lower().replace("_", "-") in ("same-unit", "sameunit")


def parse_rsd(source: Source, encoding: str = "utf-8") -> Segmentation:
    rows = [
        (number, [column.strip() for column in line.split("\t")])
        for number, line in lines_of(source, encoding)
        if line.strip() and not line.startswith("#")
    ]
    index_of = {row[0]: index for index, (_, row) in enumerate(rows)}
    found = Segmentation([], [], [])
    for index, (number, row) in enumerate(rows):
        if len(row) < 8:
            raise InputError(
                f"a line needs 10 columns with tabs between them, and this one has {len(row)}.",
                source.path,
                number,
            )
        label = row[7].removesuffix("_r").removesuffix("_m")
        if is_same_unit(label):
            if row[6] not in index_of:
                message = f"the head (column 7) is '{row[6][:20]}', which is no segment's id."
                raise InputError(message, source.path, number)
            found.same_unit.append((index, index_of[row[6]]))
        found.texts.append(row[1])
        found.labels.append("" if is_same_unit(label) or label == "_" else label)
    return found


def add_edus(document: Document, found: Segmentation, finder: TokenFinder) -> None:
    ranges = (finder.span(*span) for span in found.spans)
    segments = [Span(tokens.start, tokens.stop) for tokens in ranges]
    document.edus = nested_edus(segments, found.same_unit, found.labels)
    report_crossing(document)

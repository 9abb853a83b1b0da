"""EDUs from RST files."""

from discas.core.errors import InputError
from discas.core.io import Source
from discas.core.trees import is_same_unit
from discas.formats.rst.segments import Segmentation
from discas.formats.sources import lines_of


def parse_rsd(source: Source, encoding: str = "utf-8") -> Segmentation:
    rows = [
        (number, [column.strip() for column in line.split("\t")])
        for number, line in lines_of(source, encoding)
        if line.strip() and not line.startswith("#")
    ]
    index_of = {row[0]: index for index, (_, row) in enumerate(rows)}
    found = Segmentation([])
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

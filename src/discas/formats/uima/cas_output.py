"""What the XMI and CAS JSON writers share: numbering, offsets, and a text that INCEpTION takes."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby, repeat
from math import isfinite
from operator import attrgetter, itemgetter
from typing import Any, Final, NamedTuple

from discas.core.cas import graph as cas_graph
from discas.core.cas import uima
from discas.core.cas.columns import column
from discas.core.cas.uima import Cas, FeatureStructure
from discas.formats.inception.checks import BLANKS
from discas.formats.uima.utf16 import Utf16Offsets

# As invisible as what it stands for, but no white space to INCEpTION.
_GRAPHEME_JOINER: Final = "\u034f"
STAND_INS: Final = (
    "control and invisible characters that INCEpTION refuses (stand-ins replace them)"
)


@dataclass(frozen=True)
class Table:
    """All annotations of one type, in order, which stand beside a CAS that has one view."""

    type_name: str
    columns: Mapping[str, list[Any]]
    """By feature, with `begin` and `end`."""
    targets: Mapping[str, str]
    """For each feature that points at annotations, the table whose rows its column counts."""

    def __len__(self) -> int:
        return len(self.columns["begin"])


class Run(NamedTuple):
    """Structures of one type that are numbered in turn."""

    type_name: str
    rows: list[FeatureStructure] | Table
    first: int


class Numbering:
    """A CAS's structures, numbered afresh so that the output depends on its content alone."""

    def __init__(self, cas: Cas, inline: bool, tables: Sequence[Table] = ()) -> None:
        self.structures, self._ids, self._indexed = cas_graph.numbered(cas, inline)
        self._first_sofa, self._is_one_view = cas.sofas[0], len(cas.sofas) == 1
        self._offsets = {id(sofa): Utf16Offsets(sofa.sofaString or "") for sofa in cas.sofas}
        self._in_tables = sum(map(len, tables))
        ordered = _runs(self.structures[: self._indexed])
        if tables:
            ordered += [(table.type_name, table) for table in tables]
            ordered.sort(key=itemgetter(0))
        self.runs: list[Run] = []
        number = len(cas.sofas) + 1
        for name, rows in ordered + _runs(self.structures[self._indexed :]):
            self.runs.append(Run(name, rows, number))
            if tables and not isinstance(rows, Table):
                self._ids.update(zip(map(id, rows), count(number)))
            number += len(rows)

    def id(self, fs: FeatureStructure | None) -> int:
        """0 stands for null."""
        return self._ids.get(id(fs), 0)

    def ids(self, structures: Iterable[FeatureStructure | None]) -> list[int]:
        return list(map(self._ids.get, map(id, structures), repeat(0)))

    def members(self, view: Any) -> Sequence[int]:
        if self._is_one_view and sum(map(len, view.type_index.values())) == self._indexed:
            return range(2, 2 + self._indexed + self._in_tables)
        return self.ids(cas_graph.members(view))

    def has_unindexed_annotations(self) -> bool:
        return any(map(uima.is_annotation, self.structures[self._indexed :]))

    def sofa_id(self, fs: FeatureStructure) -> int:
        return self._ids[id(fs.sofa or self._first_sofa)]

    def java_offsets(self, annotation: FeatureStructure) -> tuple[int, int]:
        to_java = self._offsets[id(annotation.sofa or self._first_sofa)].to_java
        return to_java(annotation.begin), to_java(annotation.end)

    def offsets_in(self, sofa: FeatureStructure) -> Utf16Offsets:
        return self._offsets[id(sofa)]


def _runs(structures: list[FeatureStructure]) -> list[tuple[str, list[FeatureStructure] | Table]]:
    return [(name, list(run)) for name, run in groupby(structures, attrgetter("type.name"))]


def java_float(value: float) -> str:
    if isfinite(value):
        return repr(float(value))
    return "Infinity" if value > 0 else "-Infinity" if value < 0 else "NaN"


def importable_text(cas: Cas, text: str) -> str:
    """The text, with a stand-in where a token or block starts or ends in what INCEpTION trims."""
    spans = [*cas.select(uima.TOKEN), *cas.select(uima.BLOCK)]
    offsets = column(spans, "begin") + [end - 1 for end in column(spans, "end")]
    if not (edges := [offset for offset in offsets if text[offset : offset + 1] in BLANKS]):
        return text
    characters = list(text)
    for offset in edges:
        characters[offset] = _GRAPHEME_JOINER
    return "".join(characters)


def showable(cas: Cas, text: str, *, may_change: bool) -> Cas:
    """The CAS or a copy, with its sentences widened over all that is no token and no white space.

    One such character outside the sentences, say a byte order mark, leaves INCEpTION's editor
    blank. A sentence keeps its tokens, so it reads back the same.
    """
    sentences = uima.select(cas, uima.SENTENCE)
    begins, ends = column(sentences, "begin"), column(sentences, "end")
    gaps = list(zip([0, *ends], [*begins, len(text)], strict=True)) if sentences else []
    strays = [n for n, (begin, end) in enumerate(gaps) if not BLANKS.issuperset(text[begin:end])]
    if strays and (tokens := column(uima.select(cas, uima.TOKEN), "begin")):
        strays = [n for n in strays if len({bisect_left(tokens, edge) for edge in gaps[n]}) == 1]
    if not strays:
        return cas
    if not may_change:
        cas = cas_graph.copy_cas(cas, cas.typesystem)
        sentences = uima.select(cas, uima.SENTENCE)
    for number in strays:
        inside = [offset for offset in range(*gaps[number]) if text[offset] not in BLANKS]
        if number == 0 or (number < len(sentences) and inside[0] > gaps[number][0]):
            sentences[number].begin = inside[0]
        else:
            sentences[number - 1].end = inside[-1] + 1
    cas_graph.reindex(cas)
    return cas


def losses(has_stand_ins: bool, refusals: Iterable[str]) -> tuple[str, ...]:
    """What the user must hear about a file, given the rules by which INCEpTION would refuse it."""
    return (
        *[STAND_INS] * has_stand_ins,
        *(f"a form that INCEpTION imports by default ({rule})" for rule in dict.fromkeys(refusals)),
    )

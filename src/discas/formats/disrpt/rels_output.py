"""Writing relations, or links between EDUs, as the rows of a DISRPT .rels table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Final

from discas.core.document import Document
from discas.core.pdtb_senses import level2
from discas.core.spans import edu_parts, runs
from discas.core.values import Span
from discas.formats.disrpt.labels import UNIFIED_LABELS, unified
from discas.formats.gold import is_complete
from discas.formats.losses import one_cell
from discas.formats.treebanks.conllu_output import words_of

COLUMNS: Final = tuple(
    "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks "  # noqa: SIM905
    "unit1_sent unit2_sent dir rel_type orig_label label".split()
)
HEADER: Final = "\t".join(COLUMNS) + "\n"
# Every row repeats its sentence, so an endless one would make the table quadratic.
CONTEXT_TOKENS: Final = 200


def label_cells(labels: Sequence[str], known: Mapping[str, str] | None = None) -> list[str]:
    """orig_label and label. `known` has the labels that an input file gives, by orig_label."""
    own = [one_cell(label.lower()) for label in labels if label] or ["_"]
    return [";".join(own), scored_label(own[0], known or {})]


def scored_label(name: str, known: Mapping[str, str]) -> str:
    """The unified label, unless the input is of an earlier year, when each corpus had its own."""
    is_unified = set(known.values()).issubset(UNIFIED_LABELS)
    return known.get(name) or (is_unified and unified(name)) or level2(name)


class _Table:
    """For a document whose tokens all lie in sentences."""

    def __init__(self, document: Document) -> None:
        words = [words_of(token) for token in document.tokens]
        self.document = document
        self.before = [0, *accumulate(map(len, words))]
        self.forms = [" ".join(own) for own in words]
        self.sentence_of = [span for span in document.sentences for _ in range(*span)]

    def _ranges(self, spans: Sequence[Span]) -> str:
        ends = ((self.before[start] + 1, self.before[stop]) for start, stop in spans)
        return ",".join(f"{first}-{last}" if first < last else f"{first}" for first, last in ends)

    def _tokenised(self, spans: Sequence[Span]) -> str:
        return " <*> ".join(" ".join(self.forms[start:stop]) for start, stop in spans)

    def _raw(self, spans: Sequence[Span]) -> str:
        return one_cell(" <*> ".join(self.document.covered_text(*span) for span in spans))

    def _context(self, unit: Sequence[Span]) -> list[Span]:
        start, stop = unit[0].start, unit[-1].stop
        first, last = self.sentence_of[start], self.sentence_of[stop - 1]
        return [
            Span(max(first.start, start - CONTEXT_TOKENS), min(last.stop, stop + CONTEXT_TOKENS))
        ]

    def row(self, source: list[Span], target: list[Span], kind: str, labels: Sequence[str]) -> str:
        """The direction points from `source` to `target`."""
        units = sorted([target, source])
        around = list(map(self._context, units))
        cells = [
            one_cell(self.document.id),
            *(cell(unit) for cell in (self._ranges, self._tokenised, self._raw) for unit in units),
            *(cell(context) for cell in (self._ranges, self._tokenised) for context in around),
            "1<2" if units[0] is target else "1>2",
            kind,
            *label_cells(labels),
        ]
        return "\t".join(cells) + "\n"


def relation_rows(document: Document) -> Iterator[str]:
    """The connective joins Arg2's unit."""
    table = _Table(document)
    for relation in filter(is_complete, document.relations):
        arg2 = runs(sorted({*relation.arg2, *relation.connective}))
        yield table.row(arg2, runs(relation.arg1), relation.type.lower(), relation.senses)


def link_rows(document: Document, from_head: bool) -> Iterator[str]:
    table, parts = _Table(document), edu_parts(document.edus)
    units = [
        own or [Span(edu.start, edu.stop)] for own, edu in zip(parts, document.edus, strict=True)
    ]
    for link in sorted(document.links, key=lambda link: sorted(link[:2])):
        source, target = link[:2] if from_head else (link.dependent, link.head)
        yield table.row(units[source], units[target], "none", [link.relation])


def format_rels(rows: Iterable[str]) -> str:
    return HEADER + "".join(rows)

"""Writing relations as a DISRPT .rels table."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Final

from discas.core.document import Document
from discas.core.layers import Span
from discas.core.senses import level2
from discas.core.spans import runs
from discas.formats.gold import is_complete
from discas.formats.losses import one_cell
from discas.formats.treebanks.conllu_output import words_of

_HEADER: Final = (
    "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks "
    "unit1_sent unit2_sent dir rel_type orig_label label"
)


def format_rels(document: Document) -> str:
    """For a document whose tokens all lie in sentences. The connective joins Arg2's unit."""
    words = [words_of(token) for token in document.tokens]
    before = [0, *accumulate(map(len, words))]
    forms = [" ".join(own) for own in words]
    sentence_of = [sentence for sentence in document.sentences for _ in range(*sentence)]

    def ranges(spans: Sequence[Span]) -> str:
        ends = ((before[start] + 1, before[stop]) for start, stop in spans)
        return ",".join(f"{first}-{last}" if first < last else f"{first}" for first, last in ends)

    def tokenised(spans: Sequence[Span]) -> str:
        return " <*> ".join(" ".join(forms[start:stop]) for start, stop in spans)

    def raw(spans: Sequence[Span]) -> str:
        return one_cell(" <*> ".join(document.covered_text(*span) for span in spans))

    lines = ["\t".join(_HEADER.split())]
    for relation in filter(is_complete, document.relations):
        arg1, arg2 = runs(relation.arg1), runs(sorted({*relation.arg2, *relation.connective}))
        units = sorted([arg1, arg2])
        around = [
            [Span(sentence_of[u[0].start].start, sentence_of[u[-1].stop - 1].stop)] for u in units
        ]
        senses = [one_cell(sense.lower()) for sense in relation.senses] or ["_"]
        cells = [
            one_cell(document.id),
            *(column(unit) for column in (ranges, tokenised, raw) for unit in units),
            *(column(sentences) for column in (ranges, tokenised) for sentences in around),
            "1<2" if units[0] is arg1 else "1>2",
            relation.type.lower(),
            ";".join(senses),
            level2(senses[0]),
        ]
        lines.append("\t".join(cells))
    return "\n".join(lines) + "\n"

"""The checks on which INCEpTION refuses to import a document."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Final, NamedTuple

from discas.core import cas_graph, cas_syntax, uima
from discas.core.type_system import DOCUMENT_ANNOTATION
from discas.core.uima import Cas, FeatureStructure

BLANKS: Final = frozenset(
    chr(code)
    for first, last in (
        (0x09, 0x0D),
        (0x1C, 0x20),
        (0xA0, 0xA0),
        (0x1680, 0x1680),
        (0x2000, 0x200F),
        (0x2028, 0x202F),
        (0x205F, 0x206F),
        (0x3000, 0x3000),
    )
    for code in range(first, last + 1)
)
"""What INCEpTION takes for white space, which includes joiners and direction marks."""

_MAX_TOKENS: Final = 2_000_000
_MAX_SENTENCES: Final = 20_000


class Problem(NamedTuple):
    rule: str
    """What is wrong, in the same words for every document."""
    culprit: str


def import_problems(cas: Cas, text: str | None = None) -> list[Problem]:
    """Why INCEpTION, with its default settings, would refuse a CAS that has discas's types.

    `text` is the text as it will be written, if that differs.
    """
    text = (cas.sofa_string or "") if text is None else text
    found = [
        *_offsets(cas, text),
        *_segments(cas, uima.TOKEN, "tokens", _MAX_TOKENS),
        *_segments(cas, uima.SENTENCE, "sentences", _MAX_SENTENCES),
        *_relations(cas),
        *_tags(cas),
        *(
            ("an annotation is pointed at but in no index", fs)
            for _, fs in cas_graph.unindexed(cas)
        ),
        *(
            ("there are several document annotations", fs)
            for fs in cas.select(DOCUMENT_ANNOTATION)[1:]
        ),
    ]
    problems = [Problem(rule, uima.describe(fs)) for rule, fs in found]
    # Where there are no tokens, INCEpTION makes them, and gives up if it finds none.
    if BLANKS.issuperset(text) and not cas.select(uima.TOKEN):
        problems.append(Problem("the text has no tokens", "the document"))
    return problems


_Findings = Iterator[tuple[str, FeatureStructure]]


def _offsets(cas: Cas, text: str) -> _Findings:
    sentences = uima.select(cas, uima.SENTENCE)
    begins = [sentence.begin for sentence in sentences]
    reach = [-1, *accumulate((sentence.end for sentence in sentences), max)]
    for name, index in sorted(cas.views[0].type_index.items()):
        is_layer = not name.startswith(uima.BOOKKEEPING)
        for fs in index if index and uima.is_annotation(index[0]) else ():
            begin, end = fs.begin, fs.end
            if begin > end:
                yield "an annotation ends before it begins", fs
            elif begin < 0 or end > len(text):
                yield "an annotation lies outside the text", fs
            elif is_layer:
                if begin < end and (text[begin] in BLANKS or text[end - 1] in BLANKS):
                    yield "an annotation starts or ends with white space", fs
                # Where there are no sentences, INCEpTION makes them.
                if sentences and (
                    reach[bisect_right(begins, begin)] < begin
                    or reach[bisect_right(begins, end)] < end
                ):
                    yield "an annotation starts or ends outside every sentence", fs


def overlapping_or_empty(segments: Sequence[FeatureStructure]) -> list[FeatureStructure]:
    return [fs for fs in segments if fs.begin >= fs.end] + [
        second for first, second in pairwise(segments) if second.begin < first.end
    ]


def _segments(cas: Cas, type_name: str, plural: str, limit: int) -> _Findings:
    segments = uima.select(cas, type_name)
    for fs in overlapping_or_empty(segments):
        yield f"{plural} overlap or are empty", fs
    for fs in segments[limit : limit + 1]:
        yield f"there are more than {limit:,} {plural}", fs


def _relations(cas: Cas) -> _Findings:
    index = cas.views[0].type_index
    for kind in cas.typesystem.get_types():
        if kind.get_feature("Governor") and kind.get_feature("Dependent"):
            is_dependency = cas.typesystem.subsumes(uima.DEPENDENCY, kind.name)
            for fs in filter(uima.is_annotation, index.get(kind.name, ())):
                if not (uima.is_annotation(fs.Governor) and uima.is_annotation(fs.Dependent)):
                    yield "a relation lacks one of its ends", fs
                elif (fs.begin, fs.end) != (fs.Dependent.begin, fs.Dependent.end):
                    yield "a relation does not lie on its Dependent", fs
                # INCEpTION draws a dependency between the tags of its tokens.
                elif is_dependency and any(end.pos is None for end in (fs.Governor, fs.Dependent)):
                    yield "a dependency lacks one of its ends, a token's part of speech", fs


def _tags(cas: Cas) -> _Findings:
    tokens = cas.select(uima.TOKEN)
    for feature, type_name, _ in cas_syntax.TAGS:
        attached = {id(getattr(token, feature)) for token in tokens}
        for tag in uima.select(cas, type_name):
            if id(tag) not in attached:
                yield "a tag is not pointed at by its token", tag

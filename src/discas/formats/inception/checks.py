"""The checks on which INCEpTION refuses to import a document."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, compress
from operator import is_, le, lt
from typing import Final, NamedTuple

from discas.core.cas import graph as cas_graph
from discas.core.cas import syntax as cas_syntax
from discas.core.cas import uima
from discas.core.cas.columns import column
from discas.core.cas.type_system import DOCUMENT_ANNOTATION
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.values import Token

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


def import_problems(
    cas: Cas, text: str | None = None, *, all_indexed: bool = False
) -> list[Problem]:
    """Why INCEpTION, with its default settings, would refuse a CAS that has discas's types.

    Args:
        cas: A cassis CAS, such as `document.cas`.
        text: The text as it will be written, if that differs from the CAS's own.
        all_indexed: Spares the search for annotations that are in no index, for a caller that
            knows of none.

    Returns:
        Each broken rule with the annotation that breaks it. It is empty if INCEpTION takes the CAS.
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
            for _, fs in (() if all_indexed else cas_graph.unindexed(cas))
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


def takes_tokens(tokens: Sequence[Token], text: str) -> bool:
    """Whether there are tokens, in order, and none of the checks can find fault with them."""
    begins, ends = column(tokens, "begin"), column(tokens, "end")
    return (
        0 < len(tokens) <= _MAX_TOKENS
        and all(map(lt, begins, ends))
        and all(map(le, [0, *ends], [*begins, len(text)]))
        and BLANKS.isdisjoint([text[begin] for begin in begins])
        and BLANKS.isdisjoint([text[end - 1] for end in ends])
        and (
            column(tokens, "head").count(None) == len(tokens)
            or all(token.upos or token.xpos for token in tokens)
        )
    )


_Findings = Iterator[tuple[str, FeatureStructure]]


def _offsets(cas: Cas, text: str) -> _Findings:
    sentences = uima.select(cas, uima.SENTENCE)
    begins = [sentence.begin for sentence in sentences]
    reach = [-1, *accumulate((sentence.end for sentence in sentences), max)]

    # Where there are no sentences, INCEpTION makes them.
    gaps = zip(reach, [*begins, len(text) + 1], strict=True) if sentences else ()
    outside = {n for end, begin in gaps for n in range(max(end, -1) + 1, min(begin, len(text) + 1))}
    before, after = "." + text, text + "."

    def are_sound(firsts: list[int], lasts: list[int]) -> bool:
        """Most types are, which is quicker to see for all of their annotations at once."""
        return (
            all(map(le, firsts, lasts))
            and min(firsts) >= 0
            and max(lasts) <= len(text)
            and outside.isdisjoint(chain(firsts, lasts))
            and BLANKS.isdisjoint([after[first] for first in firsts])
            and BLANKS.isdisjoint([before[last] for last in lasts])
        )

    sound: tuple[list[int], list[int]] = [], []
    for name, index in sorted(cas.views[0].type_index.items()):
        if not (index and uima.is_annotation(index[0])):
            continue
        firsts, lasts = column(index, "begin"), column(index, "end")
        # Several types lie on every token.
        if (firsts, lasts) == sound or are_sound(firsts, lasts):
            sound = (firsts, lasts) if len(firsts) > len(sound[0]) else sound
            continue
        is_layer = not name.startswith(uima.BOOKKEEPING)
        for fs, begin, end in zip(index, firsts, lasts, strict=True):
            if begin > end:
                yield "an annotation ends before it begins", fs
            elif begin < 0 or end > len(text):
                yield "an annotation lies outside the text", fs
            elif is_layer:
                if begin < end and (text[begin] in BLANKS or text[end - 1] in BLANKS):
                    yield "an annotation starts or ends with white space", fs
                if begin in outside or end in outside:
                    yield "an annotation starts or ends outside every sentence", fs


def overlapping_or_empty(segments: Sequence[FeatureStructure]) -> list[FeatureStructure]:
    begins, ends = column(segments, "begin"), column(segments, "end")
    return [
        *compress(segments, map(le, ends, begins)),
        *compress(segments[1:], map(lt, begins[1:], ends)),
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
            relations = index.get(kind.name)
            for fs in relations if relations and uima.is_annotation(relations[0]) else ():
                head, dependent = fs.Governor, fs.Dependent
                if not (uima.is_annotation(head) and uima.is_annotation(dependent)):
                    yield "a relation lacks one of its ends", fs
                elif fs.begin != dependent.begin or fs.end != dependent.end:
                    yield "a relation does not lie on its Dependent", fs
                # INCEpTION draws a dependency between the tags of its tokens.
                elif is_dependency and (head.pos is None or dependent.pos is None):
                    yield "a dependency lacks one of its ends, a token's part of speech", fs


def _tags(cas: Cas) -> _Findings:
    tokens = cas.select(uima.TOKEN)
    for feature, type_name, _ in cas_syntax.TAGS:
        tags = uima.select(cas, type_name)
        pointed_at = column(tokens, feature) if tags else []
        if all(map(is_, tags, chain(filter(None, pointed_at), [None]))):
            continue
        attached = set(map(id, pointed_at))
        for tag in tags:
            if id(tag) not in attached:
                yield "a tag is not pointed at by its token", tag

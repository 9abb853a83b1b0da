"""An outline straight from the JSON that discas writes, most of which need not be parsed.

It gives up on whatever is unusual or wrong. The reader then makes sense of it, or says where.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from operator import attrgetter, le, lt
from typing import Annotated, Any, Final, Literal

from msgspec import UNSET, DecodeError, Meta, Raw, Struct, UnsetType
from msgspec.json import decode

from discas.core import limits
from discas.core.json_form import analysis_from_json
from discas.core.layers.built_in import DISCOURSE_LAYERS, LAYERS
from discas.core.layers.relations import RELATIONS
from discas.core.pdtb_senses import canonical, is_known
from discas.core.structure import checked_blocks
from discas.core.values import RELATION_TYPES, Block, Edu, Link
from discas.core.values import Relation as TokenRelation
from discas.findings.corpus.outline import Confidences, Outline, tree_depth
from discas.formats.tables.relations import PlacedRelation
from discas.text.word_counts import edu_shapes, word_flags

_Probability = Annotated[float, Meta(ge=0, le=1)] | None
_NOTHING: Final = Raw(b"[]")


class _Span(Struct, gc=False):
    begin: int
    end: int


class _Edu(_Span):
    confidence: _Probability = None


class _Node(_Span):
    parent: int | None = None


class _Block(_Span):
    kind: str
    level: int = 0
    speaker: str = ""


class _Link(Struct, gc=False):
    head: int
    dependent: int
    relation: str | None = None
    confidence: _Probability = None


class _Part(Struct, gc=False):
    spans: tuple[tuple[int, int], ...]


class _Relation(Struct, gc=False):
    type: str
    senses: tuple[str, ...] = ()
    connective: _Part | None = None
    arg1: _Part | None = None
    arg2: _Part | None = None
    implicit_connective: str = ""
    confidence: _Probability | UnsetType = UNSET
    detection_confidence: _Probability = None
    argument_confidence: _Probability = None
    sense_confidence: _Probability = None


class _Document(Struct, forbid_unknown_fields=True, gc=False):
    format_version: Literal[1]
    text: str
    tokens: list[_Span]
    id: str = ""
    language: str = ""
    metadata: dict[str, str | int | float | bool] = {}
    analysis: Any = None
    structure: tuple[_Block, ...] = ()
    sentences: tuple[_Span, ...] = ()
    relations: tuple[_Relation, ...] = ()
    annotated: frozenset[str] = frozenset()
    edus: Raw = _NOTHING
    links: Raw = _NOTHING
    tree: Raw = _NOTHING
    constituents: Raw = _NOTHING
    layers: Raw = _NOTHING


class _Unusual(Exception):
    pass


def _expect(holds: object) -> None:
    if not holds:
        raise _Unusual


def skim(content: bytes, id: str, layers: Sequence[str]) -> Outline | None:
    """Its EDUs, links and tree are left empty unless they are among the `layers`."""
    try:
        return _outline(decode(content, type=_Document), id, layers)
    except (_Unusual, DecodeError, ValueError, RecursionError):
        return None


def _outline(fields: _Document, id: str, layers: Sequence[str]) -> Outline:
    text, marks = fields.text, fields.annotated
    begins, ends = (list(map(attrgetter(edge), fields.tokens)) for edge in ("begin", "end"))
    _expect(all(map(le, [0, *ends], [*begins, len(text)])) and all(map(lt, begins, ends)))
    _expect(len(text) <= limits.MAX_DOCUMENT_CHARACTERS and marks.issubset(LAYERS))
    is_word = word_flags([text[begin:end] for begin, end in zip(begins, ends, strict=True)])
    sentences = [sentence.begin for sentence in fields.sentences]
    steps = list(map(_steps, fields.relations))
    relations = list(map(_relation, fields.relations, steps))
    _check_places(relations, sentences, set(begins), set(ends))
    edus, links = [], []
    if "EDU" in layers or "Link" in layers:
        edus = _edus(fields, begins, ends)
        links = _links(fields, edus, begins) if "Link" in layers else []
    annotated = _present(fields, relations) | marks.intersection(RELATIONS.names)
    blocks = (Block(b.begin, b.end, b.kind, b.level, b.speaker) for b in fields.structure)
    return Outline(
        id=id,
        language=fields.language,
        text=text,
        metadata=fields.metadata,
        analysis=analysis_from_json(fields.analysis),
        structure=checked_blocks(blocks, text),
        word_begins=list(compress(begins, is_word)),
        sentence_begins=sentences,
        relations=relations,
        confidences=list(map(Confidences.of, steps)),
        edus=list(edu_shapes(edus, is_word)) if edus else [],
        edu_begins=[begins[edu.start] for edu in edus],
        links=links,
        tree_depth=_tree_depth(fields) if "Tree" in layers else None,
        annotated=annotated,
        has_record=not annotated.isdisjoint(marks.intersection(DISCOURSE_LAYERS)),
    )


def _tree_depth(fields: _Document) -> int | None:
    nodes = decode(fields.tree, type=list[_Node])
    parents = [-1 if node.parent is None else node.parent for node in nodes]
    _expect(all(-1 <= parent < index for index, parent in enumerate(parents)))
    return tree_depth(parents)


@lru_cache(maxsize=1024)
def _are_standard(senses: tuple[str, ...]) -> bool:
    return all(is_known(sense) and canonical(sense) == sense for sense in senses)


def _steps(entry: _Relation) -> TokenRelation:
    """A relation with nothing but the entry's confidences."""
    steps = entry.detection_confidence, entry.argument_confidence, entry.sense_confidence
    if steps == (None, None, None):
        whole = None if entry.confidence is UNSET else entry.confidence
        return TokenRelation(detection_confidence=whole)
    relation = TokenRelation("", (), (), (), (), "", *steps)
    return relation.with_unscored_part(entry.confidence is None)


def _relation(entry: _Relation, steps: TokenRelation) -> PlacedRelation:
    _expect(entry.type in RELATION_TYPES and _are_standard(entry.senses))
    return PlacedRelation(
        entry.type,
        entry.senses,
        steps.confidence,
        entry.connective.spans if entry.connective else (),
        entry.arg1.spans if entry.arg1 else (),
        entry.arg2.spans if entry.arg2 else (),
        entry.implicit_connective,
    )


def _check_places(
    relations: Sequence[PlacedRelation], sentences: list[int], begins: set[int], ends: set[int]
) -> None:
    anchors = [relation.anchor for relation in relations]
    _expect(anchors == sorted(anchors) and sentences == sorted(begins.intersection(sentences)))
    for relation in relations:
        for part in relation.parts:
            done = 0
            for begin, end in part:
                _expect(done <= begin < end and begin in begins and end in ends)
                done = end


def _edus(fields: _Document, begins: Sequence[int], ends: Sequence[int]) -> list[Edu]:
    starts = dict(zip(begins, range(len(begins)), strict=True))
    stops = dict(zip(ends, range(1, len(ends) + 1), strict=True))
    edus = [
        Edu(starts.get(edu.begin, len(ends)), stops.get(edu.end, 0), edu.confidence)
        for edu in decode(fields.edus, type=list[_Edu])
    ]
    order = [(edu.start, -edu.stop) for edu in edus]
    _expect(order == sorted(order) and all(edu.start < edu.stop for edu in edus))
    return edus


def _links(fields: _Document, edus: Sequence[Edu], begins: Sequence[int]) -> list[Link]:
    if tree := decode(fields.tree, type=list[_Span]):
        # The links of a tree that was made for other EDUs are void.
        edges = {0}.union(*(edu[:2] for edu in edus)) - {len(begins)}
        _expect({node.begin for node in tree} == {begins[edge] for edge in edges})
    links = [
        Link(link.head, link.dependent, link.relation or "", link.confidence)
        for link in decode(fields.links, type=list[_Link])
    ]
    _expect(all(0 <= min(link[:2]) < max(link[:2]) < len(edus) for link in links))
    return links


def _present(fields: _Document, relations: Sequence[PlacedRelation]) -> set[str]:
    explicit = [relation for relation in relations if relation.connective]
    unparsed = {"EDU": fields.edus, "Link": fields.links, "Tree": fields.tree}
    present = {name: b"{" in bytes(raw) for name, raw in unparsed.items()} | {
        "Connective": bool(explicit),
        "Arg1": any(relation.arg1 for relation in explicit),
        "Arg2": any(relation.arg2 for relation in explicit),
        "NonExplicit": len(explicit) < len(relations),
        "Relation:sense": any(relation.senses for relation in relations),
    }
    return {name for name, is_there in present.items() if is_there}

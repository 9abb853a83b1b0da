"""A sentence with its context, as a document of its own."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter

from discas.core.cas.discourse import well_nested
from discas.core.document import Document
from discas.core.layers.tree import LINKS, TREE
from discas.core.values import ROOT, Constituent, Span, Token
from discas.findings.samples.record import Origin


def excerpt(source: Document, number: int) -> tuple[Document, Origin]:
    """Sentence `number` between its neighbours, and any further ones that its arguments reach.

    Only the sentence's own relations are kept, as nobody will check those of the context.
    """
    sentences, tokens = source.sentences, source.tokens
    drawn = sentences[number]
    relations = [r for r in source.relations if drawn.start <= r.anchor < drawn.stop]
    reached = [
        max(bisect_right(sentences, index, key=itemgetter(0)) - 1, 0)
        for relation in relations
        for part in (relation.connective, relation.arg1, relation.arg2)
        for index in (*part[:1], *part[-1:])
    ]
    first = min([max(number - 1, 0), *reached])
    last = max([min(number + 1, len(sentences) - 1), *reached])
    start, stop = sentences[first].start, sentences[last].stop
    begin, end = tokens[start].begin, tokens[stop - 1].end

    document = Document(source.text[begin:end], language=source.language)
    document.analysis = source.analysis
    document.structure = [
        block._replace(begin=max(block.begin, begin) - begin, end=min(block.end, end) - begin)
        for block in source.structure
        if block.begin < end and block.end > begin
    ]
    document.tokens = [_moved(token, begin, start, stop) for token in tokens[start:stop]]
    document.sentences = [Span(a - start, b - start) for a, b in sentences[first : last + 1]]
    document.constituents = _constituents(source, start, stop)
    document.edus = well_nested(
        edu._replace(start=max(edu.start, start) - start, stop=min(edu.stop, stop) - start)
        for edu in source.edus
        if edu.start < stop and edu.stop > start
    )
    document.relations = [relation.shifted(-start) for relation in relations]
    kept = (name for name in source.marked_layers if name not in (*TREE.names, *LINKS.names))
    document.mark_annotated(*(name for name in kept if "." not in name))
    if source.relations:
        # An excerpt without relations has been analysed all the same.
        parts = "Connective", "Arg1", "Arg2", "NonExplicit", "Relation:sense"
        document.mark_annotated(*filter(source.is_annotated, parts))
    place = tokens[drawn.start].begin - begin, tokens[drawn.stop - 1].end - begin
    return document, Origin(source.id, begin, *place)


def _moved(token: Token, characters: int, start: int, stop: int) -> Token:
    head = token.head
    if head is not None and head != ROOT:
        head = head - start if start <= head < stop else ROOT
    return token._replace(begin=token.begin - characters, end=token.end - characters, head=head)


def _constituents(source: Document, start: int, stop: int) -> Iterator[Constituent]:
    places: dict[int, int] = {}
    for index, node in enumerate(source.constituents):
        if start <= node.start and node.stop <= stop:
            places[index] = len(places)
            parent = places.get(node.parent, ROOT)
            yield node._replace(start=node.start - start, stop=node.stop - start, parent=parent)

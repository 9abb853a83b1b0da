"""What eRST (.rs4) adds to a tree: secondary edges, and the signals of its relations.

A signal names its words by number, counting from 1 through all segments, cut at whitespace.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

from lxml import etree

from discas.core.document import Document
from discas.core.layers.secondary_edges import SECONDARY_EDGES, node_spans, with_notice
from discas.core.layers.signals import SIGNALS, attached
from discas.core.values import SecondaryEdge, Signal, Span
from discas.formats.alignment import CharacterSpan, TokenFinder
from discas.formats.xml import Element, xml_safe

_WORD: Final = re.compile(r"\S+")
_RANGE: Final = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


@dataclass
class Erst:
    """Nodes are spans of characters here, and a signal's tokens are indices into `words`."""

    words: list[CharacterSpan] = field(default_factory=list)
    edges: list[SecondaryEdge] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def parse_erst(
    root: Element, text: str, alone: Mapping[str, Span], related: Mapping[str, Span]
) -> Erst:
    """By the id of a segment or group: its own characters, and all that its relation covers."""
    edges, faulty = {}, []
    found = Erst()
    for element in root.findall("body/secedges/secedge"):
        ids = element.get("source", ""), element.get("target", "")
        if all(id in alone for id in ids):
            ends = edges[element.get("id", "-".join(ids))] = alone[ids[0]], alone[ids[1]]
            found.edges.append(SecondaryEdge(*ends, element.get("relname", "")))
        else:
            faulty.append(element)
    for element in root.findall("body/signals/signal"):
        found.words = found.words or [word.span() for word in _WORD.finditer(text)]
        id, words = element.get("source", ""), _word_indices(element, len(found.words))
        source, target = edges.get(id) or (related.get(id), None)
        if source is None or words is None:
            faulty.append(element)
            continue
        labels = element.get("type", ""), element.get("subtype", "")
        found.signals.append(Signal(*labels, words, source, target, element.get("status", "")))
    if faulty:
        found.notices.append(
            f"left out {len(faulty)} signal(s) or secondary edge(s) that name a unit or a token "
            f"which the file does not have; the first is on line {faulty[0].sourceline}."
        )
    return found


def _word_indices(signal: Element, count: int) -> tuple[int, ...] | None:
    numbers = signal.get("tokens", "")
    ranges = [(int(a), int(b or a)) for a, b in _RANGE.findall(numbers)]
    if _RANGE.sub("", numbers).strip(", ") or not all(0 < a <= b <= count for a, b in ranges):
        return None
    return tuple(sorted({index for first, last in ranges for index in range(first - 1, last)}))


def add_erst(document: Document, found: Erst, finder: TokenFinder) -> None:
    """The document has its tree already."""

    def node(characters: Span) -> Span:
        tokens = finder.span(*characters)
        return Span(tokens.start, tokens.stop)

    document.notices += found.notices
    nodes = node_spans(document)
    edges = [
        SecondaryEdge(node(source), node(target), name) for source, target, name in found.edges
    ]
    kept = [edge for edge in edges if edge.source != edge.target and nodes.issuperset(edge[:2])]
    document.secondary_edges = with_notice(kept, edges, SECONDARY_EDGES, document)
    signals = [
        signal._replace(
            tokens=finder.indices(found.words[index] for index in signal.tokens),
            source=node(signal.source),
            target=signal.target and node(signal.target),
        )
        for signal in found.signals
    ]
    document.signals = with_notice(attached(signals, document), signals, SIGNALS, document)


def words_of_tokens(document: Document) -> list[list[str]]:
    """Each token as the words that a signal counts; one may have a space in it."""
    return [xml_safe(document.text[token.begin : token.end]).split() for token in document.tokens]


def format_erst(root: Element, document: Document, ids: Mapping[tuple[int, int], str]) -> None:
    """Add to a tree whose segments have a space between all tokens. `ids` is by a node's span."""
    header, body = root
    edges = [edge for edge in document.secondary_edges if edge[0] in ids and edge[1] in ids]
    parent = etree.SubElement(body, "secedges") if edges else body
    for source, target, relation in edges:
        ends = {"source": ids[source], "target": ids[target]}
        id = "-".join(ends.values())
        etree.SubElement(parent, "secedge", {"id": id, **ends, "relname": xml_safe(relation)})
    signals = [s for s in document.signals if s.source in ids and (s.target or s.source) in ids]
    if not signals:
        return
    _declare(header, signals)
    starts = [1]
    for words in words_of_tokens(document):
        starts.append(starts[-1] + len(words))
    parent = etree.SubElement(body, "signals")
    for signal in signals:
        numbers = (n for token in signal.tokens for n in range(starts[token], starts[token + 1]))
        fields = {
            "source": ids[signal.source] + (f"-{ids[signal.target]}" if signal.target else ""),
            "type": xml_safe(signal.type),
            "subtype": xml_safe(signal.subtype),
            "tokens": ",".join(map(str, numbers)),
        }
        status = {"status": xml_safe(signal.status)} if signal.status else {}
        etree.SubElement(parent, "signal", fields | status)


def _declare(header: Element, signals: Sequence[Signal]) -> None:
    subtypes = defaultdict(set)
    for signal in signals:
        subtypes[xml_safe(signal.type)].add(xml_safe(signal.subtype))
    declarations = etree.SubElement(header, "sigtypes")
    for kind, own in sorted(subtypes.items()):
        etree.SubElement(declarations, "sig", type=kind, subtypes=";".join(sorted(own)))

"""eRST's secondary edges and signals: from the CAS to plain values and back."""

from collections.abc import Sequence
from typing import Final

from discas.core.cas import uima
from discas.core.cas.relation_links import link_targets
from discas.core.cas.syntax import located
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.document_view import DocumentView
from discas.core.spans import runs
from discas.core.values import SecondaryEdge, Signal, Span

_EDGE_LINK: Final = f"{uima.SIGNAL}EdgeTargetLink"
_WORDS_LINK: Final = f"{uima.SIGNAL}WordsLink"


def _nodes(cas: Cas, document: DocumentView) -> dict[Span, FeatureStructure]:
    return dict(reversed(located(cas, uima.TREE_NODE, document.token_offsets)))


def _span(fs: FeatureStructure | None, document: DocumentView) -> Span:
    """An empty span for a reference that is not set."""
    if fs is None or not uima.is_annotation(fs):
        return Span(0, 0)
    return document.token_offsets.span(fs.begin, fs.end)


def write_edges(cas: Cas, edges: Sequence[SecondaryEdge], document: DocumentView) -> None:
    nodes = _nodes(cas, document) if edges else {}
    offsets = (document.token_offsets.offsets(*edge.source) for edge in edges)
    for annotation, edge in zip(uima.place(cas, uima.SECONDARY_EDGE, offsets), edges, strict=True):
        annotation.Governor, annotation.Dependent = nodes.get(edge.target), nodes.get(edge.source)
        annotation.relation = edge.relation or None


def read_edges(cas: Cas, document: DocumentView) -> list[SecondaryEdge]:
    return [
        SecondaryEdge(
            _span(fs.Dependent, document), _span(fs.Governor, document), fs.relation or ""
        )
        for fs in uima.select(cas, uima.SECONDARY_EDGE)
    ]


def _links(cas: Cas, link_type: str, targets: Sequence[FeatureStructure]) -> FeatureStructure:
    """A layer of INCEpTION can point at other annotations only through links like these."""
    links = [uima.create(cas, link_type, role="", target=target) for target in targets]
    return uima.create(cas, "uima.cas.FSArray", elements=links) if links else None


def write_signals(cas: Cas, signals: Sequence[Signal], document: DocumentView) -> None:
    tokens, nodes = document.token_offsets, _nodes(cas, document) if signals else {}
    # INCEpTION indexes link objects, so the old ones would linger.
    uima.remove(cas, [*cas.select(_EDGE_LINK), *cas.select(_WORDS_LINK)])
    stretches = sorted({run for signal in signals for run in runs(signal.tokens)})
    placed = uima.place(cas, uima.SIGNAL_WORDS, (tokens.offsets(*run) for run in stretches))
    words = dict(zip(stretches, placed, strict=True))
    offsets = (tokens.offsets(*signal.source) for signal in signals)
    for annotation, signal in zip(uima.place(cas, uima.SIGNAL, offsets), signals, strict=True):
        annotation.signalType, annotation.subtype = signal.type or None, signal.subtype or None
        annotation.status = signal.status or None
        annotation.secondary = signal.target is not None
        targets = [nodes[signal.target]] if signal.target in nodes else []
        annotation.edgeTarget = _links(cas, _EDGE_LINK, targets)
        annotation.words = _links(cas, _WORDS_LINK, [words[run] for run in runs(signal.tokens)])


def read_signals(cas: Cas, document: DocumentView) -> list[Signal]:
    signals = []
    for source, fs in located(cas, uima.SIGNAL, document.token_offsets):
        stretches = (_span(words, document) for words in link_targets(fs, "words"))
        tokens = tuple(sorted({index for span in stretches for index in range(*span)}))
        node = next(iter(link_targets(fs, "edgeTarget")), None)
        target = _span(node, document) if fs.secondary else None
        labels = fs.signalType or "", fs.subtype or ""
        signals.append(Signal(*labels, tokens, source, target, fs.status or ""))
    return signals

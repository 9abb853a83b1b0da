"""eRST's signals: the words or other cues by which a relation can be recognised."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, NotRequired

from typing_extensions import TypedDict

from discas.core.cas import signals as cas_signals
from discas.core.cas.uima import Cas
from discas.core.document_view import DocumentView
from discas.core.layers.layer import Json, Layer, given, hull
from discas.core.layers.retokenisation import Move
from discas.core.layers.secondary_edges import SECONDARY_EDGES, moved_node, node_spans, with_notice
from discas.core.layers.tokens import SpanEntry
from discas.core.spans import runs
from discas.core.values import Signal, Span


class _SignalEntry(TypedDict):
    type: str
    subtype: NotRequired[str]
    spans: NotRequired[list[tuple[int, int]]]
    source: SpanEntry
    target: NotRequired[SpanEntry | None]
    status: NotRequired[str]


def attached(signals: Iterable[Signal], document: DocumentView) -> list[Signal]:
    """Those whose node, or whose secondary edge, the document has."""
    nodes, edges = node_spans(document), {edge[:2] for edge in document.get(SECONDARY_EDGES)}
    return [
        signal
        for signal in signals
        if (signal.source in nodes if signal.target is None else signal[3:5] in edges)
    ]


class _Signals(Layer[Signal]):
    def ordered(self, values: Iterable[Signal]) -> tuple[Signal, ...]:
        return tuple(
            sorted(values, key=lambda s: (s.source, s.target or (), s.tokens, *s[:2], s[5]))
        )

    def faults(self, values: Sequence[Signal], document: DocumentView) -> Iterator[str]:
        known, count = set(attached(values, document)), len(document.tokens)
        for signal in values:
            if signal not in known:
                yield f"a signal belongs to no node of the tree or secondary edge: {signal}"
            if list(signal.tokens) != sorted({i for i in signal.tokens if 0 <= i < count}):
                yield f"a signal's tokens are not ascending indices below {count}: {signal}"

    def identity(self, value: Signal) -> tuple[object, ...]:
        return value.tokens, value.source, value.target

    def moved(self, values: Sequence[Signal], move: Move) -> list[Signal]:
        return [
            signal._replace(
                tokens=move.indices(signal.tokens),
                source=moved_node(signal.source, move),
                target=signal.target and moved_node(signal.target, move),
            )
            for signal in values
        ]

    def mended(self, values: Iterable[Signal], move: Move) -> list[Signal]:
        return attached(values, move.document)

    def read(self, cas: Cas, document: DocumentView) -> list[Signal]:
        signals = cas_signals.read_signals(cas, document)
        return signals and with_notice(attached(signals, document), signals, self, document)

    def write(self, cas: Cas, values: Sequence[Signal], document: DocumentView) -> None:
        cas_signals.write_signals(cas, values, document)

    def to_json(self, values: Sequence[Signal], document: DocumentView) -> list[Json]:
        return [
            {
                "type": signal.type,
                "subtype": signal.subtype,
                "spans": [document.token_offsets.offsets(*run) for run in runs(signal.tokens)],
                "text": " ".join(document.covered_text(*run) for run in runs(signal.tokens)),
                "source": hull(document, *signal.source),
            }
            | given(target=signal.target and hull(document, *signal.target), status=signal.status)
            for signal in values
        ]

    def character_spans(self, entries: Sequence[Any]) -> list[tuple[int, int]]:
        return [span for entry in entries for span in entry.get("spans", ())]

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> list[Signal]:
        signals = [self._signal(entry, index, document) for index, entry in enumerate(entries)]
        return with_notice(attached(signals, document), signals, self, document)

    def _signal(self, entry: Any, index: int, document: DocumentView) -> Signal:
        def node(place: Any) -> Span:
            return self.span_at(document, index, place["begin"], place["end"])

        stretches = (self.span_at(document, index, *span) for span in entry.get("spans", ()))
        return Signal(
            entry["type"],
            entry.get("subtype", ""),
            tuple(sorted({token for span in stretches for token in range(*span)})),
            node(entry["source"]),
            node(entry["target"]) if entry.get("target") else None,
            entry.get("status", ""),
        )


SIGNALS: Final[Layer[Signal]] = _Signals(
    "Signal",
    Signal,
    key="signals",
    plural="signals",
    depends_on=("Tree", "SecondaryEdge"),
    json_type=_SignalEntry,
    keeps={},
)

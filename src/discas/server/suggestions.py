"""What to suggest for one layer and feature, given an analysis and the person's own CAS."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from discas.core.cas import uima
from discas.core.cas.discourse import anchor, new_links
from discas.core.cas.relation_links import PARTS, link_targets
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.spans import runs
from discas.server.analysis import Analysis

Hosts = Sequence[FeatureStructure | None]


class Suggestion(NamedTuple):
    begin: int
    end: int
    value: Any
    score: float | None


class _Spans:
    """A person's annotations of one type, which links can point at."""

    def __init__(self, cas: Cas, type_name: str, link_name: str) -> None:
        self._all = uima.select(cas, type_name)
        self._begins = [fs.begin for fs in self._all]
        relations = cas.select(uima.RELATION)
        self._linked = {id(fs) for host in relations for fs in link_targets(host, link_name)}

    def standing_for(self, begin: int, end: int) -> FeatureStructure | None:
        """The one at these offsets, or else an unlinked one that has most of them in common."""

        def likeness(fs: FeatureStructure) -> float:
            shared = min(end, fs.end) - max(begin, fs.begin)
            share: float = shared / (max(end, fs.end) - min(begin, fs.begin))
            return share if share == 1 or id(fs) not in self._linked else 0.0

        first, last = (bisect_left(self._begins, offset) for offset in (2 * begin - end, end))
        best = max(self._all[first:last], key=likeness, default=None)
        return best if best is not None and likeness(best) > 0.5 else None


def _edus(cas: Cas, analysis: Analysis) -> Iterator[Suggestion]:
    own = {analysis.tokens.span(fs.begin, fs.end) for fs in cas.select(uima.EDU)}
    for edu in analysis.edus:
        if edu[:2] not in own:
            yield Suggestion(*analysis.tokens.offsets(*edu[:2]), edu.label or None, edu.confidence)


def _parts(
    cas: Cas, analysis: Analysis, hosts: Hosts, part: tuple[str, str, str], as_links: bool
) -> Iterator[Suggestion]:
    name, type_name, confidence = part
    spans = _Spans(cas, type_name, name)
    for relation, number in analysis.relations:
        host = None if number is None else hosts[number]
        targets = link_targets(host, name) if host else ()
        linked = {i for fs in targets for i in range(*analysis.tokens.span(fs.begin, fs.end))}
        for run in runs(i for i in getattr(relation, name) if i not in linked):
            begin, end = analysis.tokens.offsets(*run)
            target, score = spans.standing_for(begin, end), getattr(relation, confidence)
            if not as_links and target is None:
                yield Suggestion(begin, end, None, score)
            elif as_links and host and target:
                # INCEpTION needs both ends in the document, and reads one link a suggestion.
                yield Suggestion(host.begin, host.end, new_links(cas, name, [target]), score)


def _labels(analysis: Analysis, hosts: Hosts, feature: str) -> Iterator[Suggestion]:
    for relation, number in analysis.relations:
        host = None if number is None else hosts[number]
        value = relation.type if feature == "relationType" else next(iter(relation.senses), None)
        if value is None or getattr(host, feature, None):
            continue
        score = relation.detection_confidence
        if feature == "sense":
            # Once a person has marked the relation, only its sense is in doubt.
            score = relation._replace(
                argument_confidence=None, detection_confidence=score if number is None else None
            ).confidence
        begin, end = (host.begin, host.end) if host else analysis.tokens.offsets(*anchor(relation))
        yield Suggestion(begin, end, value, score)


def suggestions(
    cas: Cas, analysis: Analysis, hosts: Hosts, layer: str, feature: str
) -> list[Suggestion]:
    """None repeats what the person has. `hosts` are the annotations of their relations."""
    if layer == uima.EDU:
        return list(_edus(cas, analysis))
    for part in PARTS:
        name, type_name, _ = part
        if layer == type_name:
            # Several relations may share a span.
            found = sorted(_parts(cas, analysis, hosts, part, False), key=lambda s: s.score or 0)
            return sorted({suggestion[:2]: suggestion for suggestion in found}.values())
        if (layer, feature) == (uima.RELATION, name):
            return list(_parts(cas, analysis, hosts, part, True))
    return list(_labels(analysis, hosts, feature))

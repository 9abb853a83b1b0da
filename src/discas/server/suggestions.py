"""What to suggest for one layer and feature, given an analysis and the person's own CAS."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from discas.core.cas import uima
from discas.core.cas.discourse import new_links, own_spans
from discas.core.cas.relation_links import PARTS, link_targets
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.spans import runs
from discas.core.values import Relation
from discas.server.analysis import Analysis

Hosts = Sequence[FeatureStructure | None]


class Score(NamedTuple):
    """The probability that a suggestion is right, given what the person has marked."""

    probability: float | None = None
    explanation: str | None = None


def _score(factors: Mapping[str, float | None]) -> Score:
    known = {name: value for name, value in factors.items() if value is not None}
    if not known:
        return Score()
    explanation = " times ".join(f"{value:.2f} for the {name}" for name, value in known.items())
    return Score(round(prod(known.values()), 4), explanation)


class Suggestion(NamedTuple):
    begin: int
    end: int
    value: Any
    score: Score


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


def _focus(cas: Cas, analysis: Analysis) -> range:
    """The tokens that the person works on: a sample's drawn sentence, or all."""
    spans = (analysis.tokens.span(fs.begin, fs.end) for fs in cas.select(uima.FOCUS))
    return range(*next(spans, (0, len(analysis.tokens))))


def _edus(cas: Cas, analysis: Analysis) -> Iterator[Suggestion]:
    own = {analysis.tokens.span(fs.begin, fs.end) for fs in cas.select(uima.EDU)}
    focus = _focus(cas, analysis)
    for edu in analysis.edus:
        if edu[:2] not in own and edu.start in focus:
            score = _score({"EDU": edu.confidence})
            yield Suggestion(*analysis.tokens.offsets(*edu[:2]), edu.label or None, score)


def _score_of(relation: Relation, feature: str, is_marked: bool) -> Score:
    """The model's confidences in arguments and sense assume that the relation is there.

    That is in doubt until a person has marked it.
    """
    detection = {"relation": relation.detection_confidence}
    if feature in ("connective", "relationType"):
        return _score(detection)
    own = (
        {"sense": relation.sense_confidence}
        if feature == "sense"
        else {"arguments": relation.argument_confidence}
    )
    return _score(own if is_marked else detection | own)


def _parts(
    cas: Cas, analysis: Analysis, hosts: Hosts, name: str, type_name: str, as_links: bool
) -> Iterator[Suggestion]:
    spans = _Spans(cas, type_name, name)
    for relation, number in analysis.relations:
        host = None if number is None else hosts[number]
        targets = link_targets(host, name) if host else ()
        linked = {i for fs in targets for i in range(*analysis.tokens.span(fs.begin, fs.end))}
        for run in runs(i for i in getattr(relation, name) if i not in linked):
            begin, end = analysis.tokens.offsets(*run)
            target = spans.standing_for(begin, end)
            score = _score_of(relation, name, number is not None)
            if not as_links and target is None:
                yield Suggestion(begin, end, None, score)
            elif as_links and host and target:
                # INCEpTION needs both ends in the document, and reads one link a suggestion.
                yield Suggestion(host.begin, host.end, new_links(cas, name, [target]), score)


def _labels(analysis: Analysis, hosts: Hosts, feature: str) -> Iterator[Suggestion]:
    tokens, relations = analysis.tokens, [relation for relation, _ in analysis.relations]
    own_hosts = [None if number is None else hosts[number] for _, number in analysis.relations]
    taken = [tokens.span(host.begin, host.end) if host else None for host in own_hosts]
    spans = own_spans(relations, len(tokens), taken)
    for (relation, number), host, span in zip(analysis.relations, own_hosts, spans, strict=True):
        value = relation.type if feature == "relationType" else next(iter(relation.senses), None)
        if value is not None and not getattr(host, feature, None):
            begin, end = (host.begin, host.end) if host else tokens.offsets(*span)
            yield Suggestion(begin, end, value, _score_of(relation, feature, number is not None))


def suggestions(
    cas: Cas, analysis: Analysis, hosts: Hosts, layer: str, feature: str
) -> list[Suggestion]:
    """None repeats what the person has. `hosts` are the annotations of their relations."""
    if layer == uima.EDU:
        return list(_edus(cas, analysis))
    focus = _focus(cas, analysis)
    wanted = [(r, n) for r, n in analysis.relations if n is not None or r.anchor in focus]
    analysis = analysis._replace(relations=wanted)
    for name, type_name, _ in PARTS:
        if layer == type_name:
            # Several relations may share a span. The surest one gives it its score.
            found = _parts(cas, analysis, hosts, name, type_name, False)
            ranked = sorted(found, key=lambda suggestion: suggestion.score.probability or 0)
            return sorted({suggestion[:2]: suggestion for suggestion in ranked}.values())
        if (layer, feature) == (uima.RELATION, name):
            return list(_parts(cas, analysis, hosts, name, type_name, True))
    return list(_labels(analysis, hosts, feature))

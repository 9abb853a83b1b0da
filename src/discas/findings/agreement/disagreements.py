"""Where annotators differ, with each difference named once."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.values import Span
from discas.findings.agreement.measures import Marks, Unit
from discas.findings.search.concordance import left_context, right_context

# What one annotator did not mark at all has no labels to differ in.
_PRESENCE: Final = ("segment", "nested_edu", "connective", "non_explicit", "attachment")
_LABELS: Final = {
    "arg1": "type",
    "arg2": "type",
    "type": "type",
    "sense_3": "type",
    "link_relation": "attachment",
}
"""Each with the measure that has all of its units."""


class Disagreement(NamedTuple):
    document: str
    measure: str
    begin: int
    end: int
    text: str
    """In its context, with brackets around what is in question."""
    choices: dict[str, str]
    """By annotator."""


def disagreements(
    name: str, document: Document, marks: Mapping[str, Mapping[str, Marks]]
) -> list[Disagreement]:
    """`marks` are by measure and annotator, over the tokens of `document`."""
    found = []
    for measure, unit, choices in _differences(marks):
        spans = sorted(span for part in unit.parts for span in part if span.start < span.stop)
        if spans:
            begin, end = (
                document.tokens[spans[0].start].begin,
                document.tokens[spans[-1].stop - 1].end,
            )
            parts = " ".join(f"[{_words(document, part)}]" for part in unit.parts)
            text = (
                f"{left_context(document.text, begin)} {parts} {right_context(document.text, end)}"
            )
            shown = {annotator: _shown(document, choice) for annotator, choice in choices.items()}
            found.append(Disagreement(name, measure, begin, end, text.strip(), shown))
    return sorted(found, key=lambda each: each.begin)


def _differences(
    marks: Mapping[str, Mapping[str, Marks]],
) -> Iterator[tuple[str, Unit, Mapping[str, Hashable]]]:
    disputed_edges: set[int] = set()
    for measure in filter(marks.__contains__, (*_PRESENCE, *_LABELS)):
        own = marks[measure]
        for unit in sorted(set().union(*own.values())):
            markers = marks.get(_LABELS.get(measure, ""), {})
            choices = {
                annotator: labels.get(unit)
                for annotator, labels in own.items()
                if measure in _PRESENCE or unit in labels or unit in markers.get(annotator, ())
            }
            if len(set(choices.values())) < 2:
                continue
            if measure == "segment":
                disputed_edges.add(unit.parts[0][0].start)
            if measure != "nested_edu" or disputed_edges.isdisjoint(unit.parts[0][0]):
                yield measure, unit, choices


def _words(document: Document, spans: Sequence[Span]) -> str:
    """An argument is compared without its punctuation, which is no gap to a reader."""
    joined: list[Span] = []
    for span in (span for span in spans if span.start < span.stop):
        between = document.tokens[joined[-1].stop : span.start] if joined else ()
        if joined and not any(c.isalnum() for token in between for c in token.form):
            joined[-1] = Span(joined[-1].start, span.stop)
        else:
            joined.append(span)
    return " ".join(" … ".join(document.covered_text(*span) for span in joined).split())


def _shown(document: Document, choice: Hashable) -> str:
    if isinstance(choice, tuple):
        return _words(document, choice)
    return "not marked" if choice is None else str(choice)

"""What all readers of annotated corpora do alike."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import TypeVar

from discas.core.document import Document
from discas.core.pdtb_senses import (
    LEVEL2_SENSES,
    PDTB3_SENSES,
    SENSELESS_TYPES,
    canonical,
    is_known,
)
from discas.core.reader_writer import Source
from discas.core.values import RELATION_TYPES, Edu, Relation, Span
from discas.formats.sources import bytes_of

TYPES_BY_LOWER_CASE = {name.lower(): name for name in RELATION_TYPES}
CONNECTIVE_TYPES = ("Explicit", "AltLex", "AltLexC")

_NAMED_SENSES = 5
# The PDTB-2 names whose successors no likeness of spelling would find.
_RENAMED_SENSES = {
    "alternative": "Expansion.Disjunction",
    "chosen alternative": "Expansion.Substitution",
    "list": "Expansion.Conjunction",
    "restatement": "Expansion.Level-of-detail",
    "specification": "Expansion.Level-of-detail.Arg2-as-detail",
    "generalization": "Expansion.Level-of-detail.Arg1-as-detail",
}
_FORM = re.compile(rb"^[0-9]+[\t ]+([^\t ]*)", re.MULTILINE)
AnySource = TypeVar("AnySource", bound=Source)


def is_masked(source: Source) -> bool:
    """Whether a CoNLL-U document's words are underscores, as those of licensed texts are."""
    forms = [m[1].decode(errors="ignore") for m in islice(_FORM.finditer(bytes_of(source)), 200)]
    masks = [form for form in forms if set(form) == {"_"}]
    # DISRPT's masking misses a few words, and in some corpora the punctuation.
    return len("".join(masks)) > 1 and len(masks) > sum(any(map(str.isalpha, f)) for f in forms)


def without_masked(sources: Iterable[AnySource], corpus: Path) -> Iterator[AnySource]:
    masked = 0
    for source in sources:
        if is_masked(source):
            masked += 1
        else:
            yield source
    report_masked(masked, corpus)


def report_masked(masked: int, corpus: Path) -> None:
    if masked:
        logging.getLogger("discas").warning(
            "%s: left out %d document(s) whose text is masked by underscores, as Reddit's is. "
            "The corpus's own script restores it.",
            corpus,
            masked,
        )


def merged(relations: Iterable[Relation]) -> list[Relation]:
    """One relation for those that differ only in sense, with standard senses and without NoRel."""
    found: dict[tuple[object, ...], Relation] = {}
    for relation in relations:
        senses = tuple(filter(None, map(canonical, relation.senses)))
        if relation.type == "NoRel" or senses == ("NoRel",):
            continue
        if relation.type in SENSELESS_TYPES:
            senses = (relation.type,)
        known = found.setdefault(relation[:4], relation._replace(senses=()))
        found[relation[:4]] = known._replace(senses=tuple(dict.fromkeys(known.senses + senses)))
    return list(found.values())


def report_unknown_senses(document: Document) -> None:
    senses = {sense for relation in document.relations for sense in relation.senses}
    unknown = sorted(sense for sense in senses if not is_known(sense))
    for sense in unknown[:_NAMED_SENSES]:
        nearest = _nearest_sense(sense[:100])
        hint = f" The nearest is {nearest}." if nearest else ""
        document.notices.append(f"the sense '{sense[:100]}' is not in PDTB-3, and is kept.{hint}")
    if others := unknown[_NAMED_SENSES:]:
        document.notices.append(f"{len(others)} more senses are not in PDTB-3.")


def _nearest_sense(sense: str) -> str | None:
    """By the whole name, or by its last level: Concession is Comparison.Concession."""
    if successor := _RENAMED_SENSES.get(sense.lower().rpartition(".")[2]):
        return successor
    names = {
        spelling.lower(): name
        for name in (*PDTB3_SENSES, *LEVEL2_SENSES, *SENSELESS_TYPES)
        for spelling in (name, name.rpartition(".")[2])
    }
    return next((names[near] for near in get_close_matches(sense.lower(), names, n=1)), None)


def is_complete(relation: Relation) -> bool:
    needs_connective = relation.type in CONNECTIVE_TYPES
    return bool(relation.arg1 and relation.arg2 and (relation.connective or not needs_connective))


def complete_relations(document: Document) -> None:
    """Leave out, with a notice, the relations that lack an argument or their connective."""
    whole = list(filter(is_complete, document.relations))
    if lacking := len(document.relations) - len(whole):
        document.notices.append(
            f"left out {lacking} of the relations, for lack of an argument or connective."
        )
        document.relations = whole


def mark_relations(document: Document, non_explicit: bool = True) -> None:
    """Record that a corpus annotates PDTB relations, even if this document has none."""
    document.mark_annotated("Connective", *(["NonExplicit"] if non_explicit else []))
    # The relations that there are show whether the corpus gives their arguments and senses.
    if not document.has("Connective"):
        document.mark_annotated("Arg1", "Arg2")
    if not document.relations:
        document.mark_annotated("Relation:sense")


def nested_edus(
    segments: Sequence[Span], same_unit: Iterable[tuple[int, int]], labels: Sequence[str]
) -> list[Edu]:
    """The hulls of the segments that are parts of one unit, each with its first label."""
    leader = list(range(len(segments)))

    def find(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    for one, other in same_unit:
        first, second = sorted((find(one), find(other)))
        leader[second] = first
    edus: dict[int, Edu] = {}
    for index, (segment, label) in enumerate(zip(segments, labels, strict=True)):
        if segment.start < segment.stop:
            edu = edus.get(unit := find(index), Edu(*segment))
            edus[unit] = Edu(edu.start, segment.stop, label=edu.label or label)
    return list(edus.values())


def crossing_edus(edus: Sequence[Edu]) -> list[Edu]:
    """Of EDUs in document order, those that start inside another and end outside it."""
    crossing: list[Edu] = []
    stops: list[int] = []
    for edu in edus:
        while stops and stops[-1] <= edu.start:
            stops.pop()
        if stops and stops[-1] < edu.stop:
            crossing.append(edu)
        else:
            stops.append(edu.stop)
    return crossing


def report_crossing(document: Document) -> None:
    for edu in crossing_edus(document.edus):
        text = document.covered_text(edu.start, edu.stop)
        document.notices.append(f"the EDU '{text[:60]}' crosses the end of another.")

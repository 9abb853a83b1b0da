"""EDUs and relations from DISRPT's marks in the MISC column and the rows of its .rels files."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from discas.core import pdtb_senses
from discas.core.document import Document
from discas.core.spans import edu_parts, flat_segments, runs
from discas.core.values import Edu, Link, Relation, Span
from discas.formats.disrpt.rels import Row
from discas.formats.gold import (
    CONNECTIVE_TYPES,
    TYPES_BY_LOWER_CASE,
    merged,
    nested_edus,
    report_crossing,
)
from discas.formats.treebanks.conllu import Parsed, misc_value
from discas.text.sentences import spans_from_starts

Connective = tuple[int, ...]
Choice = tuple[Connective, bool]
"""A row's connective, and whether its first unit is Arg2."""


def add_gold(parsed: Parsed, rows: Sequence[Row], from_head: bool = False) -> None:
    """`from_head` is for a corpus whose direction points from the head to the dependent."""
    document = parsed.document
    links = [from_dependent(row) if from_head else row for row in rows if not is_relation(row)]
    document.edus = _edus(parsed, links)
    report_crossing(document)
    relations = relations_by_row(parsed, list(filter(is_relation, rows)))
    taken = {token for relation in relations for token in relation.connective}
    alone = [
        Relation("Explicit", each) for each in _connectives(parsed) if not taken.issuperset(each)
    ]
    placed = [each for each in relations if each.connective or each.arg1 or each.arg2]
    document.relations = merged(alone + placed)
    if count := len(relations) - len(placed):
        document.notices.append(f"left out {count} .rels row(s) that have `_` for both units.")
    if document.edus:
        _add_links(document, links)
        if odd := [row for row in links if "." in row.label and pdtb_senses.is_known(row.label)]:
            document.notices.append(
                f"read {len(odd)} .rels row(s) with a PDTB sense as links between EDUs, since "
                f"their rel_type, such as '{odd[0].type[:20]}', is no PDTB relation type."
            )
    elif links:
        document.notices.append(
            f"left out {len(links)} .rels row(s) that have no PDTB relation type and sense."
        )


def is_relation(row: Row) -> bool:
    """eRST corpora have explicit and implicit rows too, but with RST's labels."""
    has_sense = (
        row.label == "_" or "." in row.label or pdtb_senses.is_known(row.label.split(";")[0])
    )
    return has_sense and row.type in TYPES_BY_LOWER_CASE


def marks_connectives(parsed: Parsed) -> bool:
    return any(key in misc for misc in parsed.misc for key in ("Conn=", "-Conn"))


def from_dependent(row: Row) -> Row:
    return row if row.forward is None else row._replace(forward=not row.forward)


def links_by_row(document: Document, rows: Sequence[Row]) -> list[Link | None]:
    """None for a row that does not join two EDUs. A unit of several EDUs stands for the first."""
    owner: list[int | None] = [None] * len(document.tokens)
    for index, parts in enumerate(edu_parts(document.edus)):
        for start, stop in parts:
            owner[start:stop] = [index] * (stop - start)

    def link(row: Row) -> Link | None:
        first, second = (owner[unit[0]] if unit else None for unit in row[:2])
        if first is None or second is None or first == second:
            return None
        head, dependent = (second, first) if row.forward else (first, second)
        return Link(head, dependent, "" if row.label == "_" else row.label)

    return list(map(link, rows))


def _add_links(document: Document, rows: Sequence[Row]) -> None:
    links = list(filter(None, links_by_row(document, rows)))
    document.links = dict.fromkeys(links)
    if len(links) < len(rows):
        document.notices.append(
            f"left out {len(rows) - len(links)} .rels row(s) that do not join two EDUs."
        )


def edus_of_units(rows: Sequence[Row], token_count: int) -> list[Edu]:
    """The EDUs that the rows' units alone cut the text into, without labels."""
    edges = [edge for row in rows for unit in row[:2] for run in runs(unit) for edge in run]
    unlabelled = [row._replace(label="") for row in rows]
    return _linked_edus(spans_from_starts(edges, token_count), unlabelled)


def _marks(parsed: Parsed, *keys: str) -> Iterator[tuple[int, str]]:
    for token, misc in zip(parsed.token_of, parsed.misc, strict=True):
        for key in keys:
            if value := misc_value(misc, key):
                yield token, value.lower()


def _edus(parsed: Parsed, links: Sequence[Row]) -> list[Edu]:
    marks = _marks(parsed, "Seg", "BeginSeg")
    starts = [token for token, mark in marks if mark in ("b-seg", "yes")]
    if not starts:
        return []
    count = len(parsed.document.tokens)
    segments = spans_from_starts(starts, count)
    if brackets := list(_marks(parsed, "Edu")):
        edus = _bracketed_edus(brackets)
        if edus and flat_segments(edus, count) == segments:
            return edus
        parsed.document.notices.append("Edu= does not agree with Seg=, so Seg= alone is read.")
    return _linked_edus(segments, links)


def _bracketed_edus(marks: Sequence[tuple[int, str]]) -> list[Edu] | None:
    """From the Edu=( and Edu=) that discas adds to show nesting; None if they do not balance."""
    edus, starts = [], []
    for token, brackets in marks:
        starts += [token] * brackets.count("(")
        if brackets.count(")") > len(starts):
            return None
        edus += [Edu(starts.pop(), token + 1) for _ in range(brackets.count(")"))]
    return None if starts else edus


def _linked_edus(segments: Sequence[Span], links: Sequence[Row]) -> list[Edu]:
    edges = [segment.start for segment in segments]
    labels = [""] * len(segments)
    same_unit: list[tuple[int, int]] = []
    for link in links:
        for unit in (link.first, link.second):
            same_unit += pairwise(bisect_right(edges, part.start) - 1 for part in runs(unit))
        if unit := link.first if link.forward else link.second:
            dependent = bisect_right(edges, unit[0]) - 1
            labels[dependent] = labels[dependent] or link.label
    return nested_edus(segments, same_unit, labels)


def _connectives(parsed: Parsed) -> list[Connective]:
    found: list[list[int]] = []
    for token, mark in _marks(parsed, "Conn", "Seg"):
        if mark == "i-conn" and found and token - found[-1][-1] <= 1:
            found[-1].append(token)
        elif mark in ("b-conn", "i-conn"):
            found.append([token])
    return list(dict.fromkeys(tuple(dict.fromkeys(tokens)) for tokens in found))


def _candidates(
    link: Row, by_start: dict[int, Connective]
) -> Iterator[tuple[tuple[int, ...], Connective, bool]]:
    """Each connective that could be the row's, with a cost and whether the first unit is Arg2."""
    for unit, other, is_first in (
        (link.first, link.second, True),
        (link.second, link.first, False),
    ):
        rank = 0
        for token in unit:
            if connective := by_start.get(token):
                against = link.forward is not None and is_first != link.forward
                cost = (
                    (rank > 0) + against,
                    is_first != bool(link.forward),
                    len(unit),
                    len(other),
                    token,
                )
                yield cost, connective, is_first
                rank += bool(rank)
            else:
                rank += 1


def _named_connectives(parsed: Parsed, links: Sequence[Row]) -> dict[int, Choice]:
    """By row, from the ConnRow= that discas adds, wherever that still fits the table."""
    tokens_of: dict[str, set[int]] = {}
    for token, rows in _marks(parsed, "ConnRow"):
        for number in rows.split(","):
            tokens_of.setdefault(number, set()).add(token)
    return {
        row: (tuple(sorted(tokens)), bool(link.forward))
        for row, link in enumerate(links)
        if TYPES_BY_LOWER_CASE[link.type] in CONNECTIVE_TYPES
        and (tokens := tokens_of.get(str(row + 1)))
        and tokens.issubset(link.first if link.forward else link.second)
    }


def relations_by_row(parsed: Parsed, links: Sequence[Row]) -> list[Relation]:
    """DISRPT's rows do not name their connectives, so each takes the likeliest in its units.

    That is one which opens a unit and which no other row has taken. Its unit is Arg2.
    """
    connectives = _connectives(parsed)
    by_start = {connective[0]: connective for connective in connectives}
    marked = set().union(*connectives)
    named = _named_connectives(parsed, links)
    chosen = {row: choice for row, choice in named.items() if marked.issuperset(choice[0])}
    taken = {token for connective, _ in chosen.values() for token in connective}
    candidates = sorted(
        (cost, row, connective, is_first)
        for row, link in enumerate(links)
        if row not in chosen and TYPES_BY_LOWER_CASE[link.type] in CONNECTIVE_TYPES
        for cost, connective, is_first in _candidates(link, by_start)
    )
    for may_share in (False, True):
        for _, row, connective, is_first in candidates:
            if row not in chosen and (may_share or taken.isdisjoint(connective)):
                chosen[row] = connective, is_first
                taken.update(connective)

    relations = []
    for row, link in enumerate(links):
        connective, first_is_arg2 = chosen.get(row, ((), bool(link.forward)))
        arg1, arg2 = (link.second, link.first) if first_is_arg2 else (link.first, link.second)
        relations.append(
            Relation(
                TYPES_BY_LOWER_CASE[link.type],
                connective,
                tuple(token for token in arg1 if token not in connective),
                tuple(token for token in arg2 if token not in connective),
                () if link.label == "_" else tuple(link.label.split(";")),
            )
        )
    return relations

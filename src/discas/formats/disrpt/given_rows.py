"""A predicted label for each row of a .rels file whose units are given."""

from collections import Counter
from collections.abc import Callable, Sequence

from discas.core.document import Document
from discas.core.reader_writer import LinkScorer
from discas.core.values import Relation
from discas.formats.disrpt import marks
from discas.formats.disrpt.rels import Row
from discas.formats.treebanks.conllu import Parsed


def predicted_senses(document: Document, parsed: Parsed, rows: Sequence[Row]) -> list[str]:
    """For rows of a PDTB-style corpus, whose relations the document has kept."""

    def keys(relation: Relation) -> list[object]:
        # Where a row lacks a unit, a stage may have supplied it.
        kind, connective, arg1, arg2 = relation[:4]
        parts = [("arg1", arg1), ("arg2", arg2)]
        partial = [(kind, connective, name, part) for name, part in parts if part]
        return [relation[:4], *partial, *[(kind, connective)] * bool(connective)]

    senses: dict[object, str] = {}
    for relation in document.relations:
        for key in keys(relation) if relation.senses else ():
            senses.setdefault(key, relation.senses[0])
    relations = marks.relations_by_row(parsed, rows)
    return _filled([next(filter(None, map(senses.get, keys(each))), "") for each in relations])


def predicted_relations(
    document: Document,
    rows: Sequence[Row],
    scorer: LinkScorer | None,
    scored_as: Callable[[str], str],
) -> list[str]:
    """For rows of links, which point from the dependent to the head.

    `scored_as` gives the label that a relation counts as; the likeliest of those is chosen.
    """
    if not rows:
        return []
    if scorer is None:
        return _filled(_as_parsed(document, rows))
    given = document.without_discourse()
    given.edus = marks.edus_of_units(rows, len(given.tokens))
    links = marks.links_by_row(given, rows)
    known = [link._replace(relation="") for link in links if link]
    chances = iter(scorer(given, known) if known else ())
    return _filled([_likeliest(next(chances), scored_as) if link else "" for link in links])


def _filled(labels: list[str]) -> list[str]:
    """A row without its units gives a model nothing to go by, and takes the commonest label."""
    commonest = Counter(filter(None, labels)).most_common(1)
    return [label or (commonest[0][0] if commonest else "") for label in labels]


def _likeliest(chances: dict[str, float], scored_as: Callable[[str], str]) -> str:
    totals: dict[str, float] = {}
    for relation, chance in chances.items():
        totals[scored_as(relation)] = totals.get(scored_as(relation), 0) + chance
    return max(chances, key=lambda name: (totals[scored_as(name)], chances[name]), default="")


def _as_parsed(document: Document, rows: Sequence[Row]) -> list[str]:
    """The relation of the document's link between the units, or else of the dependent's link."""
    between = {frozenset(link[:2]): link.relation for link in document.links}
    of_edu = {link.head: link.relation for link in document.links}
    of_edu |= {link.dependent: link.relation for link in document.links}
    return [
        between.get(frozenset(link[:2])) or of_edu.get(link.dependent, "") if link else ""
        for link in marks.links_by_row(document, rows)
    ]

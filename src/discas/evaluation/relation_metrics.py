"""Scores of connectives, arguments and senses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final, Literal

from discas.core.document import Document
from discas.core.pdtb_senses import CONLL_SENSES, at_level, canonical, to_conll
from discas.core.spans import runs
from discas.core.values import Relation
from discas.evaluation.calibration import Calibration
from discas.evaluation.conll_heads import head_positions
from discas.evaluation.counts import Counts, exact

Convention = Literal["pdtb", "disrpt", "conll", "pipe"]
SENSE_PREFIX: Final = "sense/"
PARTIAL_OVERLAP: Final = 0.7
"""The token F1 from which two arguments match in part, as in CoNLL-2016."""

Relations = Sequence[Relation]
Pairs = list[tuple[int, int]]


def score_relations(
    gold: Document, predicted: Document, convention: Convention, sense_level: int = 2
) -> dict[str, Counts]:
    """Both documents are over the same tokens."""
    wanted, found = (comparable(side, convention, sense_level) for side in (gold, predicted))
    scores = {"connective": _connectives(gold, wanted, found, convention)}
    with_sense = _with_sense(wanted, found, convention)
    scores["connective_sense"] = _with_connective(gold, *with_sense, convention, _same_sense)
    wanted, found = _with_arguments(wanted, found)
    scores["connective_arguments"] = _with_connective(
        gold, wanted, found, convention, lambda a, b: (a.arg1, a.arg2) == (b.arg1, b.arg2)
    )
    for name in ("arg1", "arg2"):
        parts = [[getattr(r, name) for r in _explicit(side)] for side in (wanted, found)]
        scores[name] = exact(*parts)
        scores[f"{name}_partial"] = _counts(_overlapping(*parts), *parts)
    wanted, found = _with_sense(wanted, found, convention)
    explicit = _explicit(wanted), _explicit(found)
    others = [[r for r in side if r.type != "Explicit"] for side in (wanted, found)]
    for metric, (ours, theirs) in {"explicit": explicit, "non_explicit": others}.items():
        scores[metric] = _counts(_parsed(ours, theirs), ours, theirs)
    right = _matching(_parsed(wanted, found))
    scores["parser"] = Counts(len(right), len(found), len(wanted))
    scores["parser_partial"] = _counts(_parsed_in_part(wanted, found), wanted, found)
    return scores | _by_sense(wanted, found, right)


def calibrate(
    gold: Document, predicted: Document, convention: Convention = "pdtb", sense_level: int = 2
) -> dict[str, Calibration]:
    """The confidences against the parser metric, for all relations and for the explicit ones."""
    wanted, found = (comparable(side, convention, sense_level) for side in (gold, predicted))
    wanted, found = _with_sense(*_with_arguments(wanted, found), convention)
    groups = {"parser": (wanted, found), "explicit": (_explicit(wanted), _explicit(found))}
    return {
        metric: Calibration.of(
            (
                (relation.confidence, right)
                for relation, right in zip(theirs, rightly_parsed(ours, theirs), strict=True)
                if relation.confidence is not None
            ),
            len(ours),
        )
        for metric, (ours, theirs) in groups.items()
    }


def rightly_parsed(wanted: Relations, found: Relations) -> list[bool]:
    """Whether each predicted relation is right. Both sides come from `comparable`."""
    right = {j for _, j in _matching(_parsed(wanted, found))}
    return [j in right for j in range(len(found))]


def sense_confusion(
    gold: Document, predicted: Document, convention: Convention, sense_level: int = 2
) -> Counter[tuple[str, str]]:
    """(gold sense, predicted sense) of the relations with the same connective or arguments."""
    wanted, found = (comparable(side, convention, sense_level) for side in (gold, predicted))
    pairs = [
        *_equal(wanted, found, lambda r: r.connective or object()),
        *_equal(wanted, found, lambda r: (r.arg1, r.arg2) if r.arg1 and r.arg2 else object()),
    ]
    confusion: Counter[tuple[str, str]] = Counter()
    for ours, theirs in ((wanted[i].senses, found[j].senses) for i, j in _matching(pairs)):
        if ours and theirs:
            confusion[theirs[0] if theirs[0] in ours else ours[0], theirs[0]] += 1
    return confusion


def comparable(document: Document, convention: Convention, sense_level: int = 2) -> list[Relation]:
    """The relations that are scored, with their tokens and senses in the form that counts."""
    is_word = [any(map(str.isalnum, token.form)) for token in document.tokens]

    def words(part: tuple[int, ...]) -> tuple[int, ...]:
        # Corpora disagree on the punctuation at an argument's edges.
        return part if convention == "conll" else tuple(i for i in part if is_word[i]) or part

    def counted(sense: str) -> str:
        if convention == "conll":
            return to_conll(sense) or sense
        return at_level(sense, sense_level)

    return [
        relation._replace(
            connective=words(relation.connective) if convention == "pipe" else relation.connective,
            arg1=words(relation.arg1),
            arg2=words(relation.arg2),
            senses=tuple(counted(canonical(sense)) for sense in relation.senses),
        )
        for relation in document.relations
        if relation.type != "NoRel"
    ]


def _where_gold(
    wanted: Relations, found: Relations, complete: Callable[[Relation], bool]
) -> tuple[list[Relation], list[Relation]]:
    """Without the gold relations that cannot be scored, and the predictions that stand for them."""

    def identity(relation: Relation) -> object:
        return relation.connective or (relation.arg1, relation.arg2)

    kept = list(filter(complete, wanted))
    skipped = set(map(identity, wanted)) - set(map(identity, kept))
    return kept, [relation for relation in found if identity(relation) not in skipped]


def _with_arguments(wanted: Relations, found: Relations) -> tuple[list[Relation], list[Relation]]:
    return _where_gold(wanted, found, lambda r: bool(r.arg1 and r.arg2))


def _with_sense(
    wanted: Relations, found: Relations, convention: Convention
) -> tuple[list[Relation], list[Relation]]:
    # The CoNLL scorer skips a relation whose sense is not on its list.
    return _where_gold(
        wanted,
        found,
        lambda r: bool(r.senses) and (convention != "conll" or r.senses[0] in CONLL_SENSES),
    )


def _explicit(relations: Relations) -> list[Relation]:
    return [relation for relation in relations if relation.type == "Explicit"]


def _connectives(
    gold: Document, wanted: Relations, found: Relations, convention: Convention
) -> Counts:
    if convention == "disrpt":
        return exact(
            *({run for r in side for run in runs(r.connective)} for side in (wanted, found))
        )
    return _with_connective(gold, wanted, found, convention, lambda *_: True)


def _with_connective(
    gold: Document,
    wanted: Relations,
    found: Relations,
    convention: Convention,
    agree: Callable[[Relation, Relation], bool],
) -> Counts:
    """Of the explicit relations, those that have the same connective and also `agree`."""
    wanted, found = _explicit(wanted), _explicit(found)
    if convention == "conll":
        pairs = _same_head(gold, wanted, found)
    else:
        pairs = _equal(wanted, found, lambda r: r.connective)
    return _counts([(i, j) for i, j in pairs if agree(wanted[i], found[j])], wanted, found)


def _same_head(gold: Document, wanted: Relations, found: Relations) -> Pairs:
    ours, theirs = ([r.connective for r in side] for side in (wanted, found))
    heads = [
        {tokens[at] for at in head_positions([gold.tokens[index].form for index in tokens])}
        for tokens in ours
    ]
    return [(i, j) for i, j, _ in _sharing(ours, theirs) if heads[i] <= {*theirs[j]} <= {*ours[i]}]


def _same_sense(wanted: Relation, found: Relation) -> bool:
    return bool(found.senses) and found.senses[0] in wanted.senses


def _parsed(wanted: Relations, found: Relations) -> Pairs:
    pairs = _equal(wanted, found, lambda r: (r.arg1, r.arg2))
    return [(i, j) for i, j in pairs if _same_sense(wanted[i], found[j])]


def _parsed_in_part(wanted: Relations, found: Relations) -> Pairs:
    first = _overlapping([r.arg1 for r in wanted], [r.arg1 for r in found])
    second = _overlapping([r.arg2 for r in wanted], [r.arg2 for r in found])
    return [(i, j) for i, j in sorted({*first} & {*second}) if _same_sense(wanted[i], found[j])]


def _by_sense(wanted: Relations, found: Relations, right: Pairs) -> dict[str, Counts]:
    """A gold relation with several senses goes under the one that was found, or else its first."""
    credited = {i: found[j].senses[0] for i, j in right}
    correct = Counter(credited.values())
    ours = Counter(credited.get(i, r.senses[0]) for i, r in enumerate(wanted))
    theirs = Counter(r.senses[0] for r in found if r.senses)
    return {
        SENSE_PREFIX + sense: Counts(correct[sense], theirs[sense], ours[sense])
        for sense in sorted(ours | theirs)
    }


def _equal(wanted: Relations, found: Relations, key: Callable[[Relation], object]) -> Pairs:
    index = defaultdict(list)
    for i, relation in enumerate(wanted):
        index[key(relation)].append(i)
    return [(i, j) for j, relation in enumerate(found) for i in index.get(key(relation), ())]


def _sharing(
    wanted: Sequence[Sequence[int]], found: Sequence[Sequence[int]]
) -> Iterator[tuple[int, int, int]]:
    """The pairs that have tokens in common, and how many."""
    holders = defaultdict(list)
    for i, tokens in enumerate(wanted):
        for token in tokens:
            holders[token].append(i)
    for j, tokens in enumerate(found):
        for i, shared in Counter(i for token in tokens for i in holders.get(token, ())).items():
            yield i, j, shared


def _overlapping(wanted: Sequence[Sequence[int]], found: Sequence[Sequence[int]]) -> Pairs:
    return [
        (i, j)
        for i, j, shared in _sharing(wanted, found)
        if 2 * shared / (len(wanted[i]) + len(found[j])) >= PARTIAL_OVERLAP
    ]


def _counts(pairs: Pairs, wanted: Sequence[object], found: Sequence[object]) -> Counts:
    return Counts(len(_matching(pairs)), len(found), len(wanted))


def _matching(pairs: Iterable[tuple[int, int]]) -> Pairs:
    """As many of the pairs as can be had when each item is used once."""
    unique = sorted(set(pairs))
    rows, columns = [i for i, _ in unique], [j for _, j in unique]
    if len(set(rows)) == len(set(columns)) == len(unique):
        return unique
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import maximum_bipartite_matching

    graph = csr_matrix(([1] * len(unique), (rows, columns)))
    partners = maximum_bipartite_matching(graph, perm_type="column")
    return [(i, int(j)) for i, j in enumerate(partners) if j >= 0]

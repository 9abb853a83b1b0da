"""What the relation stages share: reading gold connectives, and writing predictions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

from discas.core.document import Document
from discas.core.spans import runs
from discas.core.values import Relation, Token
from discas.decoding.arguments.edges import is_punctuation, is_word, trim_punctuation
from discas.lexicons.matching import entry_at, spellings


def marked_entries(documents: Iterable[Document]) -> Iterator[tuple[str, Relation]]:
    """Each relation that has a connective, with the lexicon entry that the connective spells."""
    for document in documents:
        words = spellings(document)
        for relation in document.relations:
            if relation.connective:
                yield entry_at(relation.connective, words), relation


def replace_connectives(document: Document, relations: Iterable[Relation]) -> None:
    """Put these in place of the relations that have a connective, and keep the others."""
    document.relations = [*(r for r in document.relations if not r.connective), *relations]


def confidence(probability: float) -> float:
    """A probability as it is stored. Never 0, which in UIMA means that a person annotated."""
    return (round(float(probability) * 10_000) or 1) / 10_000


def scored_parts(relation: Relation, tokens: Sequence[Token]) -> tuple[tuple[int, ...], ...]:
    """The connective, and the tokens of each argument that hold a letter or digit."""
    parts = relation.arg1, relation.arg2
    return relation.connective, *(tuple(i for i in own if is_word(tokens[i].form)) for own in parts)


def trimmed(relations: Iterable[Relation], tokens: Sequence[Token]) -> Iterator[Relation]:
    """The relations without the punctuation at the edges of their arguments."""
    for relation in relations:
        arg1, arg2 = (trim_punctuation(part, tokens) for part in (relation.arg1, relation.arg2))
        yield relation._replace(arg1=arg1, arg2=arg2)


def with_pdtb_edges(
    found: Iterable[Relation], explicit: Iterable[Relation], tokens: Sequence[Token]
) -> Iterator[Relation]:
    """Trimmed, and with no argument opening with a connective whose Arg1 is outside it."""
    arg1_of = {index: relation.arg1 for relation in explicit for index in relation.connective}

    def opened(argument: tuple[int, ...]) -> tuple[int, ...]:
        inside = set(argument)

        def leads_in(index: int) -> bool:
            outward = index in arg1_of and inside.isdisjoint(arg1_of[index])
            return outward or is_punctuation(tokens[index].form)

        kept = [index for run in runs(argument) for index in dropwhile(leads_in, range(*run))]
        return trim_punctuation(kept or argument, tokens)

    return (r._replace(arg1=opened(r.arg1), arg2=opened(r.arg2)) for r in found)


def unmarked(found: Iterable[Relation], others: Iterable[Relation]) -> Iterator[Relation]:
    """Those of `found` whose Arg2 has no connective of the others that links it to their Arg1."""
    arg1_at = {r.connective[0]: r.arg1 for r in others if r.connective}
    for relation in found:
        first = set(relation.arg1)
        if all(first.isdisjoint(arg1_at.get(index, ())) for index in relation.arg2):
            yield relation

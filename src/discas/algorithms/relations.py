"""What the relation stages share: reading gold connectives, and writing predictions."""

from collections.abc import Iterable, Iterator, Sequence

from discas.algorithms.arguments import is_word, trim_punctuation
from discas.algorithms.lexicon import entry_at, spellings
from discas.core.document import Document
from discas.core.layers import Relation, Token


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
    return max(round(float(probability), 4), 0.0001)


def scored_parts(relation: Relation, tokens: Sequence[Token]) -> tuple[tuple[int, ...], ...]:
    """The connective, and the tokens of each argument that hold a letter or digit."""
    parts = relation.arg1, relation.arg2
    return relation.connective, *(tuple(i for i in own if is_word(tokens[i].form)) for own in parts)


def trimmed(relations: Iterable[Relation], tokens: Sequence[Token]) -> Iterator[Relation]:
    """The relations without the punctuation at the edges of their arguments."""
    for relation in relations:
        arg1, arg2 = (trim_punctuation(part, tokens) for part in (relation.arg1, relation.arg2))
        yield relation._replace(arg1=arg1, arg2=arg2)

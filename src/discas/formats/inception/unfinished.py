"""Finding annotation that a person left half-finished, and saying what discas makes of it."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from discas.core.cas import uima
from discas.core.cas.discourse import (
    TYPES_WITH_CONNECTIVE,
    Marked,
    annotated_relations,
    readable,
    unlinked,
)
from discas.core.cas.relation_links import PARTS
from discas.core.cas.syntax import located
from discas.core.cas.tree import annotated_links, annotated_tree
from discas.core.cas.uima import Cas, FeatureStructure, TokenOffsets, describe, excerpt
from discas.core.document import Document
from discas.core.layers.relations import RELATIONS
from discas.core.layers.tree import LINKS, TREE
from discas.core.values import RELATION_TYPES, Relation, Span


def unfinished_annotation(cas: Cas, document: Document, with_tree: bool) -> list[str]:
    """One message for each flaw, with its text and the character at which it starts."""
    tokens = document.token_offsets
    relations = annotated_relations(cas, tokens)
    document.note_read(cas, RELATIONS, readable(relations))
    tree, tree_flaws = annotated_tree(cas, document)
    document.note_read(cas, TREE, tree)
    links, link_flaws = annotated_links(cas, document)
    document.note_read(cas, LINKS, links)
    return [
        *_shifted_tokens(document),
        *_off_token_edges(cas, tokens),
        *_crossing_edus(cas, tokens),
        *_outside_edus(document, tokens),
        *_unfinished_relations(cas, tokens, relations),
        *_unlinked_arguments(cas, tokens, readable(relations)),
        *(tree_flaws if with_tree or not tree else ()),
        *(link_flaws if with_tree or not tree else ()),
    ]


def _the(fs: FeatureStructure) -> str:
    return f"the {describe(fs)} at character {fs.begin}"


def _shifted_tokens(document: Document) -> Iterator[str]:
    if token := next((each for each in document.tokens if each.form != each.form.strip()), None):
        yield (
            f"a token at character {token.begin} begins or ends with a space. Was the text changed "
            "after it was annotated?"
        )


def _off_token_edges(cas: Cas, tokens: TokenOffsets) -> Iterator[str]:
    for type_name in (uima.EDU, uima.CONNECTIVE, uima.ARG1, uima.ARG2):
        annotations = uima.select(cas, type_name)
        if annotations and not tokens:
            yield f"{_the(annotations[0])} and its like cannot be read until there are tokens."
            continue
        for fs in annotations:
            start, stop = tokens.span(fs.begin, fs.end)
            if start >= stop:
                yield f"{_the(fs)} covers no token, and is left out."
            elif (whole := tokens.offsets(start, stop)) != (fs.begin, fs.end):
                read_as = excerpt(cas.sofa_string, *whole)
                yield f"{_the(fs)} is off the edges of tokens, and is read as {read_as}."


def _crossing_edus(cas: Cas, tokens: TokenOffsets) -> Iterator[str]:
    around: list[tuple[Span, FeatureStructure]] = []
    edus = sorted(located(cas, uima.EDU, tokens), key=lambda edu: (edu[0].start, -edu[0].stop))
    for span, edu in edus:
        while around and around[-1][0].stop < span.stop:
            earlier, other = around.pop()
            if earlier.stop > span.start:
                yield f"{_the(other)} crosses {_the(edu)}, and is read as ending before it."
        if around and around[-1][0] == span:
            yield f"{_the(edu)} is there twice, and is read once."
        else:
            around.append((span, edu))


def _outside_edus(document: Document, tokens: TokenOffsets) -> Iterator[str]:
    if not document.edus:
        return
    reach = [0, *accumulate((edu.stop for edu in document.edus), max)]
    for start, stop in zip(
        reach, [*(edu.start for edu in document.edus), len(tokens)], strict=True
    ):
        if start < stop:
            begin, end = tokens.offsets(start, stop)
            yield f"no EDU covers {excerpt(document.text, begin, end)} at character {begin}."


def _lacks(relation: Relation) -> list[str]:
    parts = {
        "connective": relation.connective or relation.type not in TYPES_WITH_CONNECTIVE,
        "Arg1": relation.arg1,
        "Arg2": relation.arg2,
        "sense": relation.senses or relation.type == "NoRel",
    }
    return [f"no {name}" for name, present in parts.items() if not present]


def _unfinished_relations(
    cas: Cas, tokens: TokenOffsets, relations: Sequence[Marked]
) -> Iterator[str]:
    if not tokens:
        return
    text = cas.sofa_string

    def quoted(indices: tuple[int, ...]) -> str:
        return excerpt(text, *tokens.offsets(indices[0], indices[-1] + 1))

    # To delete a predicted Relation or its Connective is the ordinary way to reject it.
    relations = [own for own in relations if not own.is_rejected]
    if len(relations) > 1 and all(
        r.connective and not any(r[2:5]) and not is_remnant for r, _, is_remnant in relations
    ):
        # Marking connectives alone is a task of its own, so one line does for all of them.
        yield (
            f"none of the {len(relations)} connectives has arguments or a sense; the first is "
            f"{_the(relations[0].annotation)}."
        )
        return
    for own in relations:
        relation = own.relation
        shared = sorted(set(relation.arg1).intersection(relation.arg2))
        if own.host and relation.type in RELATION_TYPES and not (shared or _lacks(relation)):
            continue
        name = _the(own.annotation)
        if not own.host:
            yield f"{name} belongs to no Relation{', and is left out' * own.is_remnant}."
        elif not any(relation[1:4]):
            yield f"{name} links to nothing, and is left out."
        elif own.is_remnant:
            yield f"{name} is {relation.type} but has no connective, and is left out."
        elif lacks := _lacks(relation):
            known = [
                f"{n} is {quoted(a)}"
                for n, a in (("Arg1", relation.arg1), ("Arg2", relation.arg2))
                if a
            ]
            yield f"{name} has {' and '.join(lacks)}{''.join('; its ' + k for k in known)}."
        if relation.type not in RELATION_TYPES:
            yield f"{name} has the unknown type {relation.type!r}."
        if shared:
            yield f"both arguments of {name} hold {quoted(tuple(shared))}."


def _unlinked_arguments(
    cas: Cas, tokens: TokenOffsets, relations: Sequence[Relation]
) -> Iterator[str]:
    """Those that discas wrote are left by rejected relations, unless a relation lacks one."""
    for name, _, _ in PARTS[1:]:
        is_missed = not all(getattr(relation, name) for relation in relations)
        for _, fs in unlinked(cas, name, tokens):
            if is_missed or not fs.checksum:
                yield f"{_the(fs)} is linked to no Relation, and is left out."

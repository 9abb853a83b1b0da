"""A person's changes to one relation. What a person has changed has no confidence."""

from collections.abc import Sequence
from typing import Final, Literal, TypeAlias

from discas.core.pdtb_senses import SENSELESS_TYPES, canonical, is_known
from discas.core.values import RELATION_TYPES, Relation, Span
from discas.review.errors import RefusedEdit

Argument: TypeAlias = Literal["arg1", "arg2"]
Words: TypeAlias = tuple[int, ...]
"""Ascending token indices."""

TYPES: Final = tuple(name for name in RELATION_TYPES if name != "NoRel")
SIGNALLED_TYPES: Final = ("Explicit", "AltLex", "AltLexC")
"""Those that have a connective."""


def confirmed(relation: Relation) -> Relation:
    """The relation as a person's judgement."""
    return Relation(*relation[:6])


def with_connective(words: Words, sense: str) -> Relation:
    """A new relation. Its arguments are left open, since a guess would pass for a judgement."""
    return with_sense(Relation("Explicit", words), sense)


def without_connective(words: Words, sense: str, sentence: Span, before: Span | None) -> Relation:
    """A new relation whose Arg2 is `words`, or runs from one word to the sentence's end.

    Arg1 is what precedes it in the sentence, or else the sentence `before`.
    """
    arg2 = words if len(words) > 1 else tuple(range(words[0], sentence.stop))
    arg1 = range(sentence.start, arg2[0]) or (range(*before) if before else ())
    return with_sense(Relation("Implicit", (), tuple(arg1), arg2), sense)


def with_sense(relation: Relation, sense: str, *, as_second: bool = False) -> Relation:
    if not is_known(sense):
        raise RefusedEdit(f"'{sense[:60]}' is not a sense.")
    sense = canonical(sense)
    if sense in SENSELESS_TYPES:
        return with_type(relation, sense)
    if relation.type in SENSELESS_TYPES:
        return relation._replace(type="Implicit", senses=(sense,))
    senses = tuple(dict.fromkeys([*relation.senses[:as_second], sense]))
    # An implied connective belongs to the sense that it was implied for.
    implied = relation.implicit_connective if senses[:1] == relation.senses[:1] else ""
    return relation._replace(senses=senses, implicit_connective=implied)


def with_type(relation: Relation, kind: str, words: Words = ()) -> Relation:
    """`words` become the connective of a relation that needs one and has none."""
    if kind not in TYPES:
        raise RefusedEdit(f"'{kind[:60]}' is not a type of relation.")
    if kind == relation.type:
        return relation
    senses = () if relation.type in SENSELESS_TYPES else relation.senses
    senses = (kind,) if kind in SENSELESS_TYPES else senses
    changed = relation._replace(type=kind, senses=senses, implicit_connective="")
    if kind not in SIGNALLED_TYPES:
        return changed._replace(connective=())
    if not (relation.connective or words):
        raise RefusedEdit(f"Select the connective's words first, and then choose {kind}.")
    return with_part(changed, "connective", relation.connective or words)


def with_part(relation: Relation, part: Argument | Literal["connective"], words: Words) -> Relation:
    """The arguments share no word, and neither holds an Explicit relation's connective."""
    if part == "connective" and relation.type not in SIGNALLED_TYPES:
        return with_type(relation, "Explicit", words)
    connective = words if part == "connective" else relation.connective
    taken = set(connective) if relation.type == "Explicit" else set()
    arg1, arg2 = relation.arg1, relation.arg2
    if part == "arg1":
        arg1, arg2 = words, _less(arg2, words)
    elif part == "arg2":
        arg1, arg2 = _less(arg1, words), words
    return relation._replace(
        connective=connective, arg1=_less(arg1, taken), arg2=_less(arg2, taken)
    )


def with_edge(relation: Relation, part: Argument, token: int, edge: str = "") -> Relation:
    """Move an argument's `start` or `end` to a token: by default, the nearer one. Gaps stay."""
    old: Words = getattr(relation, part)
    if not old:
        return with_part(relation, part, (token,))
    if edge == "start" or (not edge and token - old[0] < old[-1] - token):
        new = {token, *range(token, old[0]), *(own for own in old if own > token)}
    else:
        new = {token, *range(old[-1] + 1, token), *(own for own in old if own < token)}
    return with_part(relation, part, tuple(sorted(new)))


def without_words(relation: Relation, words: Words) -> Relation:
    """With a gap in its arguments, or without an argument that had no other words."""
    return relation._replace(arg1=_less(relation.arg1, words), arg2=_less(relation.arg2, words))


def _less(words: Words, taken: Sequence[int] | set[int]) -> Words:
    taken = set(taken)
    return tuple(word for word in words if word not in taken)

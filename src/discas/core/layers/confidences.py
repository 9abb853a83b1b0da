"""A confidence belongs to what was predicted: a changed value does not inherit it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from discas.core.values import Relation

Value = TypeVar("Value")


def revised_values(
    old: Sequence[Value], new: Sequence[Value], are_versions: Callable[[Value, Value], bool]
) -> list[Value]:
    """`new`, without the confidence of each value that is a changed version of an old one."""
    unchanged = set(old)
    by_confidence: dict[Hashable, list[Value]] = defaultdict(list)
    for value in unchanged.difference(new):
        by_confidence[getattr(value, "confidence", None)].append(value)

    def revised(value: Any) -> Any:
        if value.confidence is None or value in unchanged:
            return value
        inherits = any(are_versions(each, value) for each in by_confidence[value.confidence])
        return value._replace(confidence=None) if inherits else value

    return list(map(revised, new))


def revised_relations(old: Sequence[Relation], new: Sequence[Relation]) -> list[Relation]:
    """`new`, without the confidence of each part that changed and got no new one."""
    unchanged = set(old)
    by_trait: dict[Hashable, Relation] = {}
    # A relation that is gone is a likelier origin than one that is still there.
    for relation in sorted(old, key=set(new).__contains__, reverse=True):
        by_trait |= dict.fromkeys(_traits(relation), relation)

    def revised(relation: Relation) -> Relation:
        origins = (by_trait[trait] for trait in _traits(relation) if trait in by_trait)
        origin = None if relation in unchanged else next(origins, None)
        return _after_change(origin, relation) if origin else relation

    return list(map(revised, new))


def _traits(relation: Relation) -> list[Hashable]:
    """What a changed relation may still have in common with its origin, the surest sign first."""
    place = relation.connective or (relation.arg1, relation.arg2)
    parts = filter(None, (relation.connective, relation.arg1, relation.arg2))
    return [(place, relation.detection_confidence), *((p, relation.confidences) for p in parts)]


def _claims(relation: Relation) -> tuple[Any, Any, Any]:
    """What each of its confidences is the probability of; empty if that is yet to be found."""
    arguments = (relation.arg1, relation.arg2) if relation.arg1 or relation.arg2 else ()
    return (relation.type, relation.connective), arguments, relation.senses[:1]


def _after_change(origin: Relation, relation: Relation) -> Relation:
    kept, is_unscored = [], False
    parts = _claims(origin), _claims(relation), origin.confidences, relation.confidences
    for before, after, former, confidence in zip(*parts, strict=True):
        own = None if before != after and confidence == former else confidence
        kept.append(own)
        if after and own is None:
            is_unscored |= before != after or relation.has_unscored_part
    revised = relation._replace(
        detection_confidence=kept[0], argument_confidence=kept[1], sense_confidence=kept[2]
    )
    # Without an earlier confidence there is none that could seem to have risen.
    was_scored = origin.confidences != (None,) * 3
    return revised.with_unscored_part(is_unscored and was_scored and kept != [None] * 3)

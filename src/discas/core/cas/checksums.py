"""Confidences in a CAS, each with a checksum of what it is about, so that an edit voids it."""

from math import prod
from operator import attrgetter
from typing import Final
from zlib import crc32

from discas.core.cas import uima
from discas.core.cas.relation_links import PARTS, link_targets
from discas.core.cas.uima import Cas, FeatureStructure

_NO_CONFIDENCE: Final = "-"
_YET_TO_BE_FOUND: Final = "+"
_UNCHECKED: Final = (_NO_CONFIDENCE, _YET_TO_BE_FOUND)
_OF_A_RELATION: Final = ("detectionConfidence", "argumentConfidence", "senseConfidence")
_PLACE: Final = attrgetter("begin", "end")


def _claims(annotation: FeatureStructure) -> dict[str, object]:
    """Each confidence feature of an annotation, with what it is the probability of."""
    name, fs = annotation.type.name, annotation
    if name == uima.TREE_NODE:
        return {"confidence": (fs.begin, fs.end, fs.nuclearity, fs.relation or "")}
    if name == uima.LINK:
        head, dependent = fs.Governor, fs.Dependent
        ends = (head.begin, head.end), (dependent.begin, dependent.end)
        return {"confidence": (*ends, fs.relation or "")}
    if not hasattr(fs, "relationType"):
        return {"confidence": (fs.begin, fs.end)}
    connective, arg1, arg2 = [sorted(map(_PLACE, link_targets(fs, part[0]))) for part in PARTS]
    return {
        "detectionConfidence": (fs.relationType, connective),
        "argumentConfidence": (arg1, arg2),
        "senseConfidence": fs.sense,
    }


def checksum(claim: object) -> str:
    return crc32(ascii(claim).encode()).to_bytes(4).hex()


def set_confidence(annotation: FeatureStructure, value: float | None) -> None:
    """`set_confidences`, for an annotation that has one."""
    annotation.confidence = value
    annotation.checksum = None if value is None else checksum(_claims(annotation)["confidence"])


def set_confidences(annotation: FeatureStructure, *values: float | None) -> None:
    """Store confidences with checksums of what they are about, so that a later edit voids them."""
    checksums = []
    for (feature, claim), value in zip(_claims(annotation).items(), values, strict=True):
        setattr(annotation, feature, value)
        unchecked = _YET_TO_BE_FOUND if _is_empty(claim) else _NO_CONFIDENCE
        checksums.append(unchecked if value is None else checksum(claim))
    annotation.checksum = None if set(checksums) <= {*_UNCHECKED} else " ".join(checksums)


def _is_empty(claim: object) -> bool:
    return not claim or claim == ([], [])


def confidences(annotation: FeatureStructure) -> list[float | None]:
    checksums = iter((annotation.checksum or "").split())
    values = []
    for feature, claim in _claims(annotation).items():
        value, stored = getattr(annotation, feature), next(checksums, _NO_CONFIDENCE)
        if stored in _UNCHECKED:
            # Java UIMA has no unset Float: an annotation that a person made comes back with 0.0.
            values.append(value or None)
        else:
            values.append((value or 0.0) if stored == checksum(claim) else None)
    return values


def has_unscored_part(relation: FeatureStructure) -> bool:
    """Whether a part of a predicted relation was changed or added, and got no confidence."""
    values = confidences(relation) if relation.checksum else []
    if not any(values):
        return False
    parts = zip(_claims(relation).values(), relation.checksum.split(), values, strict=False)
    changed = (
        value is None and stored != _NO_CONFIDENCE and not _is_empty(claim)
        for claim, stored, value in parts
    )
    return any(changed) or (not relation.confidence and _product(values) > 0)


def _product(values: list[float | None]) -> float:
    return round(prod(value for value in values if value is not None), 4)


def accept_new_confidence(fs: FeatureStructure, feature: str) -> None:
    """A confidence that code has just set is about the annotation as that code leaves it."""
    features = _OF_A_RELATION if hasattr(fs, "relationType") else ("confidence",)
    if feature in features and len(checksums := (getattr(fs, "checksum", None) or "").split()):
        checksums += [_NO_CONFIDENCE] * (len(features) - len(checksums))
        checksums[features.index(feature)] = _YET_TO_BE_FOUND
        fs.checksum = " ".join(checksums)


def drop_void_confidences(cas: Cas) -> None:
    """After edits, so that a program that knows no checksums reads true confidences too."""
    for fs in cas.select(uima.RELATION):
        if fs.checksum:
            values, is_unscored = confidences(fs), has_unscored_part(fs)
            set_confidences(fs, *values)
            fs.confidence = None if is_unscored or not any(values) else _product(values)
    for name in (uima.EDU, uima.CONNECTIVE, uima.ARG1, uima.ARG2, uima.TREE_NODE, uima.LINK):
        for fs in cas.select(name):
            if fs.checksum and (name != uima.LINK or (fs.Governor and fs.Dependent)):
                set_confidence(fs, confidences(fs)[0])

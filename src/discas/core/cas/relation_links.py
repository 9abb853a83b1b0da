"""The links from a Relation annotation to its connective and arguments."""

from typing import Final

from discas.core.cas import uima
from discas.core.cas.uima import FeatureStructure

# The link feature (also the field of Relation), its target type, and the field with its confidence.
PARTS: Final = (
    ("connective", uima.CONNECTIVE, "detection_confidence"),
    ("arg1", uima.ARG1, "argument_confidence"),
    ("arg2", uima.ARG2, "argument_confidence"),
)


def link_targets(relation: FeatureStructure, name: str) -> list[FeatureStructure]:
    links = getattr(relation, name)
    return [
        target
        for link in (links and links.elements) or ()
        if uima.is_annotation(target := getattr(link, "target", None))
    ]

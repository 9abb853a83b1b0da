"""Calibrating the trained stages on documents that they did not learn from."""

from collections.abc import Collection, Sequence

from discas.core.annotator import Calibrated
from discas.core.document import Document
from discas.engine.checks import Stage


def calibrate(stages: Sequence[Stage], trained: Collection[str], gold: Sequence[Document]) -> None:
    """Each stage sees the mistakes of those before it, as it will when it runs."""
    pairs = [(document, document.without_discourse()) for document in gold if document.tokens]
    for stage in stages:
        annotator = stage.annotator
        if stage.id in trained and isinstance(annotator, Calibrated):
            annotator.calibrate(pairs)
        for _, document in pairs:
            if not all(map(document.has, annotator.provides)):
                annotator.process(document)
                document.mark_annotated(*annotator.provides)

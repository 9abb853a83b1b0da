"""Answers one prediction request."""

from functools import lru_cache, partial
from typing import Final

from discas.core.cas import uima
from discas.core.cas.uima import Cas
from discas.core.errors import InputError, unknown_name
from discas.engine.pipeline import Pipeline
from discas.formats.uima.cas_input import built, checked_document
from discas.formats.uima.utf16 import Utf16Offsets
from discas.formats.uima.xmi_input import load_xmi, read_types
from discas.formats.uima.xmi_output import to_xmi
from discas.server.analysis import analyse, work_of
from discas.server.protocol import Metadata, PredictionRequest
from discas.server.suggestions import Suggestion, suggestions

PREDICTED: Final = "inception_internal_predicted"

# For each layer, its features that take suggestions, and what a pipeline must provide for them.
_OFFERS: Final = {
    uima.EDU: {"label": "EDU"},
    uima.CONNECTIVE: {"label": "Connective"},
    uima.ARG1: {"label": "Arg1"},
    uima.ARG2: {"label": "Arg2"},
    uima.RELATION: {
        "sense": "Relation:sense",
        "relationType": "Connective",
        "connective": "Connective",
        "arg1": "Arg1",
        "arg2": "Arg2",
    },
}


class Recommender:
    """`pipeline` is loaded. Give it one request at a time."""

    def __init__(self, pipeline: Pipeline) -> None:
        provided = {layer for stage in pipeline.stages for layer in stage.annotator.provides}
        self.offers = {
            layer: features
            for layer, needs in _OFFERS.items()
            if (features := [feature for feature, need in needs.items() if need in provided])
        }
        # INCEpTION asks once for each feature, with the same document.
        self._analyse = lru_cache(maxsize=4)(partial(analyse, pipeline))

    def predict(self, request: PredictionRequest) -> str:
        """The request's XMI with suggestions added, in the request's own types."""
        layer, feature = request.metadata.layer, request.metadata.feature
        if layer not in self.offers:
            raise InputError(unknown_name("layer for this pipeline", layer, self.offers))
        if feature not in self.offers[layer]:
            raise InputError(unknown_name(f"feature of {layer}", feature, self.offers[layer]))
        own_types = read_types(request.typesystem.encode(), "typeSystem")
        own_system = built("typeSystem", own_types)
        for name in feature, PREDICTED:
            if not (
                own_system.contains_type(layer) and own_system.get_type(layer).get_feature(name)
            ):
                raise InputError(
                    f"typeSystem lacks {layer}:{name}. Import the layers that "
                    "`discas inception-layers` writes, and let INCEpTION make the request."
                )
        system = built("typeSystem", own_types, uima.declarations())
        cas = load_xmi(request.document.xmi.encode(), system, "document.xmi")
        return self._answer(cas, request.metadata)

    def _answer(self, cas: Cas, metadata: Metadata) -> str:
        for layer in _OFFERS:
            uima.remove(cas, [fs for fs in cas.select(layer) if getattr(fs, PREDICTED, None)])
        work, hosts = work_of(checked_document(cas, "", "document.xmi"), cas)
        found = suggestions(cas, self._analyse(work), hosts, metadata.layer, metadata.feature)
        if metadata.range is not None:
            from_java = Utf16Offsets(work.text).from_java
            begin, end = from_java(metadata.range.begin), from_java(metadata.range.end)
            found = [each for each in found if each.begin < end and each.end > begin]
        for suggestion in found:
            _add(cas, metadata, suggestion)
        return to_xmi(cas).decode()


def _add(cas: Cas, metadata: Metadata, suggestion: Suggestion) -> None:
    begin, end, value, score = suggestion
    features = {metadata.feature: value, PREDICTED: True}
    annotation = uima.create(cas, metadata.layer, begin=begin, end=end, **features)
    if hasattr(annotation, score_feature := f"{metadata.feature}_score"):
        setattr(annotation, score_feature, score)
    cas.add(annotation)

"""Answers prediction requests.

After each edit, INCEpTION sends one for every feature. They have the same document, and type
systems that differ only in their descriptions, so each of the two is read once.
"""

import re
from functools import lru_cache
from typing import Final, NamedTuple

from discas.core.cas import uima
from discas.core.cas.type_system import TypeSystem
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.errors import InputError, unknown_name
from discas.engine.pipeline import Pipeline
from discas.formats.uima.cas_input import built, checked_document
from discas.formats.uima.utf16 import Utf16Offsets
from discas.formats.uima.xmi_input import load_xmi, read_types
from discas.formats.uima.xmi_output import to_xmi
from discas.server.analysis import DOCUMENTS_KEPT, Analyser, Work, work_of
from discas.server.protocol import Metadata, PredictionRequest
from discas.server.suggestions import Hosts, Suggestion, suggestions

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
_DESCRIPTION: Final = re.compile(r"<description(?:/>|>[^<]*</description>)")


class _Types:
    """A project's type system. It is equal only to itself, and so is a quick key."""

    def __init__(self, xml: str) -> None:
        own = read_types(xml.encode(), "typeSystem")
        self.features = {(kind.name, feature.name) for kind in own for feature in kind.features}
        self.system: TypeSystem = built("typeSystem", own, uima.declarations())


class _Opened(NamedTuple):
    cas: Cas
    work: Work
    hosts: Hosts


def _opened(types: _Types, xmi: str) -> _Opened:
    cas = load_xmi(xmi.encode(), types.system, "document.xmi")
    for layer in _OFFERS:
        uima.remove(cas, [fs for fs in cas.select(layer) if getattr(fs, PREDICTED, None)])
    return _Opened(cas, *work_of(checked_document(cas, "", "document.xmi"), cas))


class Recommender:
    """`pipeline` is loaded. Give it one request at a time."""

    def __init__(self, pipeline: Pipeline) -> None:
        provided = {layer for stage in pipeline.stages for layer in stage.annotator.provides}
        self.offers = {
            layer: features
            for layer, needs in _OFFERS.items()
            if (features := [feature for feature, need in needs.items() if need in provided])
        }
        self._analyser = Analyser(pipeline)
        self._types = lru_cache(DOCUMENTS_KEPT)(_Types)
        self._opened = lru_cache(DOCUMENTS_KEPT)(_opened)

    def predict(self, request: PredictionRequest) -> str:
        """The request's XMI with suggestions added, in the request's own types."""
        metadata = request.metadata
        layer, feature = metadata.layer, metadata.feature
        if layer not in self.offers:
            raise InputError(unknown_name("layer for this pipeline", layer, self.offers))
        if feature not in self.offers[layer]:
            raise InputError(unknown_name(f"feature of {layer}", feature, self.offers[layer]))
        types = self._types(_DESCRIPTION.sub("", request.typesystem))
        for name in feature, PREDICTED:
            if (layer, name) not in types.features:
                raise InputError(
                    f"typeSystem lacks {layer}:{name}. Import a project that `discas "
                    "inception-project` wrote, and let INCEpTION make the request."
                )
        cas, work, hosts = self._opened(types, request.document.xmi)
        analysis = self._analyser.analyse(work, with_relations=layer != uima.EDU)
        found = suggestions(cas, analysis, hosts, layer, feature)
        if metadata.range is not None:
            from_java = Utf16Offsets(work.text.text).from_java
            begin, end = from_java(metadata.range.begin), from_java(metadata.range.end)
            found = [each for each in found if each.begin < end and each.end > begin]
        added = [_annotation(cas, metadata, suggestion) for suggestion in found]
        cas.add_all(added)
        try:
            return to_xmi(cas).decode()
        finally:
            uima.remove(cas, added)


def _annotation(cas: Cas, metadata: Metadata, suggestion: Suggestion) -> FeatureStructure:
    begin, end, value, score = suggestion
    features = {metadata.feature: value, PREDICTED: True}
    annotation = uima.create(cas, metadata.layer, begin=begin, end=end, **features)
    for suffix, own in ("score", score.probability), ("score_explanation", score.explanation):
        if hasattr(annotation, name := f"{metadata.feature}_{suffix}"):
            setattr(annotation, name, own)
    return annotation

"""Giving a person's version of a document what INCEpTION dropped from the upload.

Any version lacks the types for which the project has no layer. A curated one also lacks our
metadata, the disabled layers and the disabled features.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, Final

from discas.core.cas import graph as cas_graph
from discas.core.cas import uima
from discas.core.cas.discourse import (
    ONCE_LINKED,
    TYPES_WITH_CONNECTIVE,
    marks_connectives_alone,
)
from discas.core.cas.relation_links import PARTS, link_targets
from discas.core.cas.type_system import DOCUMENT_ANNOTATION
from discas.core.cas.uima import Cas, FeatureStructure
from discas.formats.inception.layers import LAYERS, is_by_machine

Layers = Mapping[str, bool]
"""By type, whether the project's layer is enabled. Empty if the export does not say."""

_NEVER_RESTORED: Final = (uima.TOKEN, uima.SENTENCE, DOCUMENT_ANNOTATION)
_INCEPTION_S_OWN: Final = ("de.tudarmstadt.ukp.clarin.", "de.tudarmstadt.ukp.inception.")


def restore(cas: Cas, upload: Cas, layers: Layers, is_curated: bool) -> list[str]:
    """Move what `cas` lacks into it, and return notices. The two must share their type system."""
    notices: list[str] = []
    if is_curated:
        notices += _lost_in_the_merge(cas, upload, layers)
        _restore_confidences(cas, upload)
    _mark_remnants(cas, upload, layers)
    missing = [
        index
        for name, index in sorted(upload.views[0].type_index.items())
        if index and not cas.select(name) and _was_dropped(index[0], layers, is_curated)
    ]
    _move([fs for index in missing for fs in index], upload, cas)
    return notices


def _was_dropped(fs: FeatureStructure, layers: Layers, is_curated: bool) -> bool:
    """Whether INCEpTION, and no person, is why a version has no annotation of this one's type."""
    kind = fs.type
    if not uima.is_annotation(fs) or kind.name.startswith(_INCEPTION_S_OWN):
        return False
    if kind.name == uima.METADATA_FIELD:
        return True
    if not layers:
        return kind.name.startswith("discas.type.") and kind.name not in LAYERS
    while kind is not None and kind.name not in _NEVER_RESTORED:
        if kind.name in layers:
            return is_curated and not layers[kind.name]
        kind = kind.supertype
    return kind is None


def _place(fs: FeatureStructure) -> tuple[str, int, int]:
    return fs.type.name, fs.begin, fs.end


def _move(annotations: list[FeatureStructure], upload: Cas, cas: Cas) -> None:
    """What they point at is replaced by its twin in `cas`. An arc or link that has none goes."""
    if not annotations:
        return
    moved = set(map(id, annotations))
    twins = {_place(fs): fs for fs in cas.select_all_annotations()}
    rewired: set[int] = set()

    def twin(value: Any) -> Any:
        if not hasattr(value, "xmiID") or id(value) in moved:
            return value
        if uima.is_annotation(value):
            return twins.get(_place(value))
        return value if id(value) in rewired or rewire(value) else None

    def rewire(fs: FeatureStructure) -> bool:
        rewired.add(id(fs))
        fs.xmiID = None
        if fs.type.name == "uima.cas.FSArray":
            fs.elements = list(filter(None, map(twin, uima.elements(fs))))
            return True
        for feature in fs.type.all_features:
            if feature.name != "sofa":
                setattr(fs, feature.name, twin(getattr(fs, feature.name)))
        return all(getattr(fs, end, True) for end in ("Governor", "Dependent", "target"))

    for old in upload.select(uima.TOKEN):
        token = twins.get(_place(old))
        for feature in old.type.all_features if token else ():
            if id(value := getattr(old, feature.name)) in moved:
                setattr(token, feature.name, value)
    cas.add_all([fs for fs in annotations if rewire(fs)])


def _content(fs: FeatureStructure) -> Hashable:
    """All that a person can change about an annotation."""

    def plain(value: Any) -> Hashable:
        if uima.is_annotation(value):
            return _place(value)
        if hasattr(value, "elements"):
            items = (getattr(item, "target", item) for item in cas_graph.items(value))
            return frozenset(map(plain, filter(None, items))) or None
        return None if hasattr(value, "xmiID") else value or None

    features = (f for f in fs.type.all_features if not is_by_machine(f.name, f.rangeType.name))
    return tuple(plain(getattr(fs, feature.name)) for feature in features)


def _machine_features(cas: Cas, type_name: str) -> list[str]:
    features = cas.typesystem.get_type(type_name).features
    return [f.name for f in features if is_by_machine(f.name, f.rangeType.name)]


def forget_confidences(cas: Cas) -> None:
    """Curation drops the checksums, without which a confidence may be about something else."""
    for type_name in LAYERS:
        names = _machine_features(cas, type_name)
        for fs in cas.select(type_name):
            for name in () if fs.checksum else names:
                setattr(fs, name, None)


def _restore_confidences(cas: Cas, upload: Cas) -> None:
    """An annotation gets the model's confidences back only if nothing about it has changed."""
    for type_name in LAYERS:
        names = _machine_features(cas, type_name)
        originals = {_content(fs): fs for fs in upload.select(type_name)}
        for fs in cas.select(type_name):
            original = originals.get(_content(fs))
            for name in names:
                setattr(fs, name, getattr(original, name, None))


def _mark_remnants(cas: Cas, upload: Cas, layers: Layers) -> None:
    """The upload tells for certain which loose parts once belonged to a relation."""
    relations, uploaded = cas.select(uima.RELATION), upload.select(uima.RELATION)
    for name, type_name, _ in PARTS:
        present = cas.select(type_name)
        were_linked = {_place(target) for fs in uploaded for target in link_targets(fs, name)}
        for fs in present:
            if _place(fs) in were_linked:
                fs.checksum = fs.checksum or ONCE_LINKED
        # A link of a disabled layer may outlive its target.
        indexed = set(map(id, present))
        for links in filter(None, (getattr(fs, name) for fs in relations)):
            for link in uima.elements(links):
                if id(getattr(link, "target", None)) not in indexed:
                    link.target = None
    had_one = {(*_place(fs), fs.relationType) for fs in uploaded if link_targets(fs, "connective")}
    connectives = {(fs.begin, fs.end) for fs in cas.select(uima.CONNECTIVE)}
    for fs in relations:
        has_one = link_targets(fs, "connective") or (fs.begin, fs.end) in connectives
        needs_one = fs.relationType in TYPES_WITH_CONNECTIVE
        if needs_one and not has_one and (*_place(fs), fs.relationType) in had_one:
            cas.remove(fs)
    if uploaded and layers.get(uima.RELATION) and marks_connectives_alone(cas):
        uima.remove(cas, [fs for fs in cas.select(uima.CONNECTIVE) if fs.checksum])


def _lost_in_the_merge(cas: Cas, upload: Cas, layers: Layers) -> Iterator[str]:
    uploaded = uima.select(upload, uima.RELATION) if layers.get(uima.RELATION, True) else []
    stacks, present = Counter(map(_place, uploaded)), set(map(_place, cas.select(uima.RELATION)))
    if lost := [fs for fs in uploaded if stacks[_place(fs)] > 1 and _place(fs) not in present]:
        yield (
            f"the curated version lacks {len(lost)} relations that were uploaded two on a word, "
            f"such as the {uima.describe(lost[0])} at character {lost[0].begin}. INCEpTION's merge "
            "leaves those out even where the annotators agree, so the curator must add them."
        )

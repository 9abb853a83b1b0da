"""What a CAS says of its document as a whole: its id, language and structure, its metadata,
which layers are annotated or unchecked, and what analysed it.

From the metadata on, these are JSON in DKPro Core's MetaDataStringField, where numbers stay
apart from strings.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Final, NamedTuple

from discas.core.cas import uima
from discas.core.cas.type_system import DOCUMENT_ANNOTATION
from discas.core.cas.uima import Cas
from discas.core.errors import InputError
from discas.core.json_form import analysis_from_json, analysis_to_json
from discas.core.layers.built_in import LAYERS
from discas.core.layers.plain_spans import is_plain
from discas.core.structure import checked_blocks
from discas.core.values import Analysis, Block

_METADATA: Final = "discas.metadata"
_ANNOTATED: Final = "discas.annotated"
_UNCHECKED: Final = "discas.unchecked"
_ANALYSIS: Final = "discas.analysis"
_NO_LANGUAGE: Final = "x-unspecified"


class Record(NamedTuple):
    id: str
    language: str
    metadata: Mapping[str, Any]
    annotated: Collection[str]
    analysis: Analysis | None = None
    structure: Sequence[Block] = ()
    unchecked: frozenset[str] = frozenset()


def holds_record(fs: uima.FeatureStructure) -> bool:
    return fs.type.name in (DOCUMENT_ANNOTATION, uima.METADATA, uima.METADATA_FIELD, uima.BLOCK)


def read(cas: Cas) -> Record:
    about = next(iter(cas.select(DOCUMENT_ANNOTATION)), None)
    language = getattr(about, "language", None) or ""
    return Record(
        getattr(about, "documentId", None) or "",
        "" if language == _NO_LANGUAGE else language,
        {key: value for key, value in _field(cas, _METADATA, dict).items() if is_plain(value)},
        [name for name in _field(cas, _ANNOTATED, list) if _can_hold(cas, name)],
        analysis_from_json(_field(cas, _ANALYSIS, dict)),
        _structure(cas),
        frozenset(name for name in _field(cas, _UNCHECKED, list) if _can_hold(cas, name)),
    )


def _structure(cas: Cas) -> tuple[Block, ...]:
    if not cas.typesystem.contains_type(uima.BLOCK, True):
        return ()
    blocks = (
        Block(fs.begin, fs.end, fs.kind or "", fs.level or 0, fs.speaker or "")
        for fs in cas.select(uima.BLOCK)
    )
    try:
        return checked_blocks(blocks, cas.sofa_string or "")
    except ValueError as error:
        raise InputError(f"a Block annotation is damaged: {error}") from None


def _can_hold(cas: Cas, layer: object) -> bool:
    """An editor that lacks a plug-in's type drops its annotations, but not the record of them."""
    if not isinstance(layer, str):
        return False
    return layer in LAYERS or ("." in layer and cas.typesystem.contains_type(layer, True))


def _field(cas: Cas, key: str, kind: type) -> Any:
    text = next((fs.value for fs in cas.select(uima.METADATA_FIELD) if fs.key == key), None)
    try:
        value = json.loads(text) if text else kind()
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, kind):
        raise InputError(f"the MetaDataStringField {key} is damaged. Delete it, or export again.")
    return value


def write(cas: Cas, record: Record) -> None:
    # INCEpTION refuses a CAS with two document annotations.
    existing = next(iter(cas.select(DOCUMENT_ANNOTATION)), None)
    if existing is None or existing.type.name == DOCUMENT_ANNOTATION:
        about = uima.create(cas, uima.METADATA, end=len(cas.sofa_string or ""))
        about.documentTitle = record.id
        if existing is not None:
            for feature in existing.type.features:
                setattr(about, feature.name, getattr(existing, feature.name))
            cas.remove(existing)
        cas.add(existing := about)
    existing.language = record.language or _NO_LANGUAGE
    if hasattr(existing, "documentId"):
        existing.documentId = record.id
    placed = uima.place(cas, uima.BLOCK, (block[:2] for block in record.structure))
    for annotation, block in zip(placed, record.structure, strict=True):
        annotation.kind, annotation.level = block.kind, block.level
        annotation.speaker = block.speaker or None
    fields = {
        _METADATA: dict(record.metadata),
        _ANNOTATED: list(record.annotated),
        _UNCHECKED: sorted(record.unchecked),
        _ANALYSIS: record.analysis and analysis_to_json(record.analysis),
    }
    uima.remove(cas, [fs for fs in cas.select(uima.METADATA_FIELD) if fs.key in fields])
    for key, value in fields.items():
        if value:
            # As ASCII, since XML cannot hold every character.
            text = json.dumps(value)
            cas.add(uima.create(cas, uima.METADATA_FIELD, begin=0, end=0, key=key, value=text))

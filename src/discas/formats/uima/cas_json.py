"""UIMA CAS JSON 0.4.0, which embeds its types. Written here, as cassis's writer is quadratic."""

import json
from base64 import b64encode
from collections.abc import Iterator
from math import isfinite
from pathlib import Path
from typing import Any, Final

from discas.core.cas import graph as cas_graph
from discas.core.cas import type_system, uima
from discas.core.cas.type_system import Declarations, Feature, Type, TypeSystem, uima_name
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.document import Document
from discas.core.errors import InputError
from discas.formats.uima.cas_input import SOFA, Audit, built, document_of, faults_of
from discas.formats.uima.cas_output import Numbering, java_float

_FS_ARRAY: Final = "uima.cas.FSArray"
_PRIMITIVES: Final[dict[str, tuple[type, ...]]] = {
    f"uima.cas.{name}": kinds
    for names, kinds in (
        (("String",), (str,)),
        (("Boolean",), (bool,)),
        (("Byte", "Short", "Integer", "Long"), (int,)),
        (("Float", "Double"), (float, int)),
    )
    for name in names
}


def _array_of(element: str) -> str:
    return f"{element}Array" if element in _PRIMITIVES else _FS_ARRAY


def _without_none(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _feature_json(feature: Feature) -> dict[str, Any]:
    kind, element = feature.range, feature.element
    if kind == _FS_ARRAY:
        kind, element = f"{element or 'uima.cas.TOP'}[]", None
    elif kind.removesuffix("Array") in _PRIMITIVES and kind not in _PRIMITIVES:
        kind, element = f"{kind.removesuffix('Array')}[]", None
    return _without_none(
        {
            "%NAME": feature.name,
            "%RANGE": kind,
            "%ELEMENT_TYPE": element,
            "%MULTIPLE_REFERENCES_ALLOWED": feature.shared,
            "%DESCRIPTION": feature.description,
        }
    )


def _type_json(kind: Type) -> dict[str, Any]:
    head = {"%NAME": kind.name, "%SUPER_TYPE": kind.supertype, "%DESCRIPTION": kind.description}
    return _without_none(head) | {feature.name: _feature_json(feature) for feature in kind.features}


def _plain(value: Any) -> Any:
    return java_float(value) if isinstance(value, float) and not isfinite(value) else value


def _structure_json(fs: FeatureStructure, numbering: Numbering) -> dict[str, Any]:
    name = fs.type.name
    fields: dict[str, Any] = {"%ID": numbering.id(fs), "%TYPE": name}
    if name == _FS_ARRAY:
        return fields | {"%ELEMENTS": [numbering.id(item) or None for item in cas_graph.items(fs)]}
    if name == "uima.cas.ByteArray":
        packed = bytes(item & 0xFF for item in cas_graph.items(fs))
        return fields | {"%ELEMENTS": b64encode(packed).decode()}
    if fs.type.supertype.name == "uima.cas.ArrayBase":
        return fields | {"%ELEMENTS": list(map(_plain, cas_graph.items(fs)))}
    for feature in fs.type.all_features:
        value, key = getattr(fs, feature.name), uima_name(feature.name)
        if hasattr(value, "xmiID"):
            fields["@" + key] = numbering.id(value) or None
        elif value is not None:
            plain = _plain(value)
            fields[key if plain is value else "#" + key] = plain
    if hasattr(fs, "sofa"):
        fields["@sofa"] = numbering.sofa_id(fs)
    if uima.is_annotation(fs):
        fields["begin"], fields["end"] = numbering.java_offsets(fs)
    return fields


def _pieces(cas: Cas, text: str | None) -> Iterator[str]:
    dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=float).encode
    numbering = Numbering(cas, inline=False)
    types = {kind.name: _type_json(kind) for kind in type_system.declarations(cas.typesystem)}
    yield f'{{"%TYPES":{dump(types)},\n"%FEATURE_STRUCTURES":['
    for count, sofa in enumerate(cas.sofas, 1):
        fields = {
            "%ID": numbering.id(sofa),
            "%TYPE": SOFA,
            "sofaNum": count,
            "sofaID": sofa.sofaID,
            "mimeType": sofa.mimeType,
            "sofaURI": sofa.sofaURI,
            "sofaString": text if text is not None and sofa is cas.get_sofa() else sofa.sofaString,
        }
        yield f"{',' * (count > 1)}\n{dump(_without_none(fields))}"
    for fs in numbering.structures:
        yield f",\n{dump(_structure_json(fs, numbering))}"
    views = {
        view.sofa.sofaID: {
            "%SOFA": numbering.id(view.sofa),
            "%MEMBERS": list(map(numbering.id, cas_graph.members(view))),
        }
        for view in cas.views
    }
    yield f'],\n"%VIEWS":{dump(views)}}}\n'


@uima.paused_gc()
def to_cas_json(cas: Cas, text: str | None = None) -> bytes:
    """One structure a line. `text`, of the same length, replaces the CAS's own."""
    return b"".join(piece.encode(errors="backslashreplace") for piece in _pieces(cas, text))


def _declarations(types: dict[str, Any]) -> Declarations:
    def feature(name: str, fields: dict[str, Any]) -> Feature:
        kind, element = fields["%RANGE"], fields.get("%ELEMENT_TYPE")
        if kind.endswith("[]"):
            kind, element = _array_of(kind[:-2]), kind[:-2]
            element = element if kind == _FS_ARRAY and element != "uima.cas.TOP" else None
        shared = fields.get("%MULTIPLE_REFERENCES_ALLOWED")
        return Feature(name, kind, element, shared, fields.get("%DESCRIPTION"))

    return tuple(
        Type(
            name,
            fields["%SUPER_TYPE"],
            tuple(feature(key, value) for key, value in fields.items() if key[:1] != "%"),
            fields.get("%DESCRIPTION"),
        )
        for name, fields in types.items()
    )


def _audit(structures: list[dict[str, Any]], system: TypeSystem, path: Path | str) -> None:
    """Also mends what Java writes and cassis cannot read: typed arrays, and empty ones."""
    audit = Audit(system, path, inline=False)
    for fs in structures:
        if (name := fs["%TYPE"]).endswith("[]"):
            name = fs["%TYPE"] = _array_of(name[:-2])
        values = {}
        if name == _FS_ARRAY:
            fs["%ELEMENTS"] = fs.get("%ELEMENTS") or []
            values["elements"] = " ".join(str(item) for item in fs["%ELEMENTS"] if item)
        for key, value in fs.items():
            if key[0] == "@":
                values[key[1:]] = str(value or "")
            elif key[0] not in "%#":
                values[key] = "" if value is None else str(value)
        audit.add(name, str(fs["%ID"]), values, None)
        kind = system.get_type(name)
        for key, value in fs.items():
            feature = kind.get_feature(key)
            if (
                feature
                and value is not None
                and not isinstance(value, _PRIMITIVES.get(feature.rangeType.name, ()))
            ):
                raise InputError(f"{name}:{key} has the wrong type (%ID {fs['%ID']}).", path)
    audit.finish()


@uima.paused_gc()
def load_cas_json(text: str, path: Path | str) -> Cas:
    import cassis

    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}.", path, error.lineno) from None
    except RecursionError:
        raise InputError("the JSON nests too deeply.", path) from None
    with faults_of(path, "CAS JSON"):
        system = built(path, _declarations(data.get("%TYPES") or {}), uima.declarations())
        structures = data["%FEATURE_STRUCTURES"]
        if isinstance(structures, dict):
            structures = [fs | {"%ID": int(id)} for id, fs in structures.items()]
        _audit(structures, system, path)
        # cassis fails on a view other than the first, so the indexes are filled here: from one
        # array a view, which can be found again once it is loaded.
        views = data["%VIEWS"]
        first = max(fs["%ID"] for fs in structures) + 1
        arrays = [
            {"%ID": first + n, "%TYPE": _FS_ARRAY, "%ELEMENTS": view.get("%MEMBERS", [])}
            for n, view in enumerate(views.values())
        ]
        holder = {"_InitialView": {"%MEMBERS": [array["%ID"] for array in arrays]}}
        mended = json.dumps({"%FEATURE_STRUCTURES": structures + arrays, "%VIEWS": holder})
        del data, structures
        cas = cassis.load_cas_from_json(mended, system, merge_typesystem=False)
        for name, array in zip(views, cas.select(_FS_ARRAY), strict=True):
            cas.remove(array)
            cas.get_view(name).add_all(array.elements)
    return cas


def read_cas_json(text: str, id: str, path: Path | str) -> Document:
    return document_of(load_cas_json(text, path), id, path)

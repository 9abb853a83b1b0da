"""Reading UIMA XMI and its type system."""

import re
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Final, cast

from discas.core.cas import graph as cas_graph
from discas.core.cas import type_system, uima
from discas.core.cas.type_system import Declarations, TypeSystem
from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.core.errors import InputError
from discas.formats.uima.cas_input import Audit, built, document_of, faults_of
from discas.formats.uima.utf16 import Utf16Offsets
from discas.formats.uima.xmi_quick import XMI, load_plain_xmi, type_name
from discas.formats.xml import closed_elements, parse_xml

_XML_1_1: Final = re.compile(rb"""(\xef\xbb\xbf)?<\?xml\s+version\s*=\s*["']1\.1["']""")
_CONTROL_REFERENCE: Final = re.compile(
    rb"&#0*(?:[1-8]|1[124-9]|2\d|3[01]|x0*(?:[1-8bcef]|1[\da-f]));", re.IGNORECASE
)


@lru_cache(maxsize=4)
def read_types(content: bytes, path: Path | str) -> Declarations:
    """The types of a TypeSystem.xml. Cached, as the documents of one export share it."""
    root = parse_xml(content, path)
    if not root.tag.endswith("typeSystemDescription"):
        raise InputError("this is no UIMA type system (typeSystemDescription).", path)
    return type_system.from_xml(root)


def _audit(content: bytes, system: TypeSystem, path: Path | str) -> None:
    audit, name_of = Audit(system, path, inline=True), cache(type_name)
    for depth, element in closed_elements(content, path):
        if depth != 1:
            if depth == 0 and element.tag != XMI + "XMI":
                raise InputError("this is not UIMA XMI: its root is not xmi:XMI.", path)
            continue
        root = element.getparent()
        if root is None or root.tag != XMI + "XMI":
            continue
        values = {child.tag: "" for child in element} | cast(dict[str, str], dict(element.items()))
        name, line = name_of(element.tag), cast(int, element.sourceline)
        if name == "uima.cas.View":
            audit.expect(f"{values.get('sofa', '?')} {values.get('members', '')}", line)
        else:
            audit.add(name, values.pop(XMI + "id", None), values, line)
        # Only the element before it can go: the parser still holds this one.
        if element.getprevious() is not None:
            del root[0]
    audit.finish()


@uima.paused_gc()
def load_xmi(content: bytes, system: TypeSystem, path: Path | str) -> Cas:
    if _XML_1_1.match(content):
        # libxml2 knows XML 1.0 alone. INCEpTION's own XML 1.0 export has spaces for these too.
        content = _CONTROL_REFERENCE.sub(b" ", content).replace(b"1.1", b"1.0", 1)
    return load_plain_xmi(content, system) or load_any_xmi(content, system, path)


def load_any_xmi(content: bytes, system: TypeSystem, path: Path | str) -> Cas:
    import cassis

    with faults_of(path, "XMI"):
        _audit(content, system, path)
        # The audit has shown that the XML is safe; `trusted` lifts the limit on a text's length.
        cas = cassis.load_cas_from_xmi(BytesIO(content), system, trusted=True)
        _place_unindexed(cas)
    return cas


def _place_unindexed(cas: Cas) -> None:
    """cassis gives the CAS's own sofa, and Python's offsets, to indexed annotations alone."""
    offsets = {id(sofa): Utf16Offsets(sofa.sofaString or "") for sofa in cas.sofas}
    sofas = {sofa.xmiID: sofa for sofa in cas.sofas}
    for _, annotation in cas_graph.unindexed(cas):
        annotation.sofa = sofas[annotation.sofa.xmiID]
        from_java = offsets[id(annotation.sofa)].from_java
        annotation.begin, annotation.end = from_java(annotation.begin), from_java(annotation.end)


def read_xmi(content: bytes, types: Declarations, id: str, path: Path | str) -> Document:
    """`types` are those that came with the file; discas's own are always known."""
    system = built(path, types, uima.declarations())
    return document_of(load_xmi(content, system, path), id, path)

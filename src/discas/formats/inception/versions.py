"""Reading one person's version of a document from an export, and the upload that it began as."""

from contextlib import suppress
from io import BytesIO
from typing import Final

from discas.core.cas import graph as cas_graph
from discas.core.cas import uima
from discas.core.cas.columns import column
from discas.core.cas.discourse import marks_connectives_alone
from discas.core.cas.type_system import TypeSystem
from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.layers.built_in import DISCOURSE_LAYERS
from discas.formats.inception.archives import EXPORT_FIX, Member, typesystems_of, with_suffix
from discas.formats.inception.names import document_name
from discas.formats.inception.restoring import restore
from discas.formats.inception.settings import CURATOR
from discas.formats.uima.cas_input import built, document_of, faults_of
from discas.formats.uima.cas_json import load_cas_json
from discas.formats.uima.xmi_input import load_xmi, read_types
from discas.formats.zips import opened
from discas.storage.files import decode

RELATION_LAYERS: Final = ("Connective", "Arg1", "Arg2", "NonExplicit", "Relation:sense")
# For each of INCEpTION's layers, ours that a person checks in it. The links follow the tree, and
# neither can be without its EDUs.
_CHECKED_IN: Final = {
    uima.EDU: ("EDU",),
    uima.CONNECTIVE: ("Connective",),
    uima.ARG1: ("Arg1",),
    uima.ARG2: ("Arg2",),
    uima.RELATION: ("Connective", "NonExplicit", "Relation:sense"),
    uima.TREE_NODE: ("EDU", "Tree", "Link"),
    uima.LINK: ("EDU", "Link"),
}


def read_member(member: Member) -> Document:
    if member.fault:
        raise InputError(member.fault)
    cas, place = _loaded(member, member.name, member.content or b"")
    if not member.user:
        document = document_of(cas, member.id, place)
        document.notices[:0] = member.notices
        return document
    notices, id = list(member.notices), member.id
    if upload := _upload(member, cas):
        id = _uploaded_id(member, upload)
        with faults_of(place, "annotation"), uima.paused_gc():
            notices += restore(cas, upload, dict(member.layers), member.user == CURATOR)
    elif member.user == CURATOR and member.uploads:
        notices.append("its upload cannot be read, so it lacks its metadata and hidden layers.")
    document = document_of(cas, id, place, with_tree="Link" in _shown(member))
    document.id = id
    document.notices[:0] = notices
    if marks_connectives_alone(cas):
        for layer in RELATION_LAYERS[1:]:
            document.unmark(layer)
    _record_what_was_checked(document, member)
    return document


def read_upload(member: Member) -> Document | None:
    """The document as the annotators found it, if a project's export has it."""
    cas, place = _loaded(member, member.name, member.content or b"")
    upload = _upload(member, cas)
    return document_of(upload, member.id, place) if upload else None


def _loaded(
    member: Member, name: str, content: bytes, system: TypeSystem | None = None
) -> tuple[Cas, str]:
    """A file's CAS, and what messages call the file."""
    place, types = f"{member.path}!{name}", member.typesystem
    if with_suffix([name], ".json"):
        cas = load_cas_json(decode(content, place), place)
        if system is None or system is cas.typesystem:
            return cas, place
        with faults_of(place, "CAS JSON"):
            return cas_graph.copy_cas(cas, system), place
    if with_suffix([name], ".zip"):
        with opened(BytesIO(content), place) as inner:
            names = with_suffix(inner.names, ".xmi")
            if len(names) != 1:
                raise InputError(f"it holds {len(names)} XMI files, not one. {EXPORT_FIX}", place)
            content = inner.read(names[0])
            types = next(map(inner.read, typesystems_of(inner).values()), types)
        place += f"!{names[0]}"
    if system is None:
        declared = read_types(types, f"{member.path}!TypeSystem.xml") if types else ()
        system = built(place, declared, uima.declarations())
    return load_xmi(content, system, place), place


def _upload(member: Member, cas: Cas) -> Cas | None:
    for name, content in member.uploads:
        # A source may have a plug-in's type, which the project does not declare.
        with suppress(InputError):
            upload, _ = _loaded(member, name, content, cas.typesystem)
            if len(upload.sofa_string or "") == len(cas.sofa_string or ""):
                return upload
    return None


def _uploaded_id(member: Member, upload: Cas) -> str:
    """The id that the document's name stands for, which may have characters that no name has."""
    ids = (about.documentId or "" for about in upload.select(uima.METADATA))
    return next((id for id in ids if document_name(id) == f"{member.id}.xmi"), member.id)


def _shown(member: Member) -> set[str]:
    enabled = dict(member.layers)
    return {
        layer
        for type_name, layers in _CHECKED_IN.items()
        if enabled.get(type_name, not enabled)
        for layer in layers
    }


def hidden_layers(member: Member) -> frozenset[str]:
    """Those of discas's discourse layers that the project did not show."""
    return frozenset(DISCOURSE_LAYERS) - _shown(member)


def _record_what_was_checked(document: Document, member: Member) -> None:
    shown = _shown(member)
    # Nobody checks the boundaries, so a prediction that people have seen is never without a record.
    if not document.unchecked and _is_predicted(document):
        document.unchecked = frozenset(filter(document.is_annotated, DISCOURSE_LAYERS))
        document.unchecked |= {"Boundary"}
    document.unchecked -= shown
    metadata = document.metadata
    tasks = {"checked_relations": "Relation:sense", "checked_edus": "EDU"}
    is_sample = "check_begin" in metadata and "check_end" in metadata
    if member.is_finished and (is_sample or tasks.keys() & metadata.keys()):
        whole = f"{metadata.get('check_begin', 0)}-{metadata.get('check_end', len(document.text))}"
        metadata |= {key: whole for key, layer in tasks.items() if layer in shown}
        if tasks.keys() & metadata.keys():
            metadata |= {"checked": True, "checker": member.user}


def _is_predicted(document: Document) -> bool:
    layers = document.edus, document.relations, document.tree, document.links
    has_confidences = any(any(column(values, "confidence")) for values in layers)
    return document.analysis is not None or has_confidences

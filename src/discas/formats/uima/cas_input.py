"""What the XMI and CAS JSON readers share: finding faults with their line before cassis loads a
file (it would name neither), and making a document of the CAS."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from keyword import iskeyword
from pathlib import Path
from typing import Any, Final

from discas.core.cas import graph as cas_graph
from discas.core.cas import type_system, uima
from discas.core.cas.relation_links import PARTS
from discas.core.cas.type_system import Declarations, TypeSystem
from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.limits import MAX_DOCUMENT_CHARACTERS
from discas.core.pdtb_senses import SENSELESS_TYPES
from discas.formats.inception.checks import overlapping_or_empty
from discas.formats.inception.restoring import forget_confidences
from discas.formats.inception.settings import CURATOR
from discas.formats.inception.unfinished import unfinished_annotation
from discas.formats.uima.utf16 import Utf16Offsets

SOFA: Final = "uima.cas.Sofa"
_TYPES_FIX: Final = "Put the TypeSystem.xml that was exported with it in the same folder."


@contextmanager
def faults_of(path: Path | str, what: str) -> Iterator[None]:
    """Turns whatever cassis raises on a malformed file into an error that names the file."""
    import cassis.typesystem

    try:
        yield
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        SyntaxError,
        cassis.typesystem.TypeNotFoundError,
    ) as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise InputError(f"this is not valid {what} ({cause}). Export it again.", path) from None


def built(path: Path | str, *systems: Declarations) -> TypeSystem:
    """The merged type system, with `path` named in any error."""
    try:
        return type_system.build(type_system.merge(*systems))
    except InputError as error:
        raise InputError(str(error), path) from None


class Audit:
    """Takes a file's feature structures one by one, with their values spelt as in XMI."""

    def __init__(self, system: TypeSystem, path: Path | str, inline: bool) -> None:
        self._system, self._path, self._inline = system, path, inline
        self._roles: dict[str, dict[str, str]] = {}
        self._ids: set[str] = set()
        self._references: dict[str, int | None] = {}
        self._offsets: dict[str, dict[str, int | None]] = defaultdict(dict)
        self._texts: dict[str, str] = {}

    def _roles_of(self, type_name: str, line: int | None) -> dict[str, str]:
        system = self._system
        if not system.contains_type(type_name, True):
            raise self._fault(f"the type {type_name} is not declared. {_TYPES_FIX}", line)
        kind, roles = system.get_type(type_name), {}
        for feature in kind.all_features:
            if iskeyword(feature.name):
                raise self._fault(
                    f"cassis cannot hold {type_name}:{feature.name}, as its name is a Python "
                    "keyword. Rename the feature.",
                    line,
                )
            plain = system.is_primitive(feature.rangeType) or system.is_primitive_array(kind)
            if self._inline and cas_graph.is_inline(system, feature):
                plain = feature.rangeType.name not in cas_graph.FS_COLLECTIONS
            roles[type_system.uima_name(feature.name)] = "value" if plain else "references"
        if system.subsumes("uima.tcas.Annotation", kind):
            roles |= {"begin": "offset", "end": "offset"}
        return roles

    def add(
        self, type_name: str, id: str | None, values: Mapping[str, Any], line: int | None
    ) -> None:
        roles = self._roles.get(type_name)
        if roles is None:
            roles = self._roles[type_name] = self._roles_of(type_name, line)
        if id is None or id in self._ids:
            raise self._fault(f"a {type_name} has no id of its own ({id}).", line)
        self._ids.add(id)
        for name, value in values.items():
            role = roles.get(name)
            if role == "offset":
                self._offsets[values.get("sofa", "")].setdefault(value, line)
            elif role == "references":
                self.expect(value, line)
            elif role is None:
                message = f"the feature {type_name}:{name} is not declared. {_TYPES_FIX}"
                raise self._fault(message, line)
        if type_name == SOFA:
            self._texts[id] = text = values.get("sofaString") or ""
            if len(text) > MAX_DOCUMENT_CHARACTERS:
                raise self._fault(
                    f"the text is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters. "
                    "Split it into several documents.",
                    line,
                )

    def expect(self, ids: str, line: int | None) -> None:
        for id in ids.split():
            if id not in self._ids:
                self._references.setdefault(id, line)

    def finish(self) -> None:
        if not self._texts:
            raise self._fault("it has no text (no Sofa).", None)
        for id, line in self._references.items():
            if id not in self._ids:
                raise self._fault(f"nothing has the id {id[:20]} that is pointed at.", line)
        for sofa, offsets in self._offsets.items():
            text = Utf16Offsets(self._texts.get(sofa, ""))
            for offset, line in offsets.items():
                if sofa not in self._texts:
                    raise self._fault("an annotation belongs to no text (sofa).", line)
                if not (offset.isdecimal() and text.is_valid(int(offset))):
                    raise self._fault(
                        f"the offset {offset[:20]} is not at a character of the text. Offsets "
                        "count UTF-16 units, and the text must not be edited afterwards.",
                        line,
                    )

    def _fault(self, message: str, line: int | None) -> InputError:
        return InputError(message, self._path, line)


def without_extension(name: str) -> str:
    return re.sub(r"(?<=.)(\.cas)?\.[A-Za-z]\w{0,9}$", "", name)


def _own_id(cas: Cas) -> str | None:
    metadata = next(iter(cas.select(uima.METADATA)), None)
    id, title = (metadata.documentId, metadata.documentTitle) if metadata else (None, None)
    # INCEpTION gives the annotator's name as the id, and the document's file name as the title.
    if title and title != id and without_extension(title) != title:
        return without_extension(title)
    return id


def checked_document(cas: Cas, id: str, path: Path | str) -> Document:
    """A view of a CAS that has discas's types. `id` is for one that has none of its own."""
    if cas.sofa_string is None:
        raise InputError("its first view has no text.", path)
    if bad := overlapping_or_empty(uima.select(cas, uima.TOKEN)):
        raise InputError(
            f"the {uima.describe(bad[0])} at character {bad[0].begin} is empty or overlaps "
            "another. Neither discas nor INCEpTION takes such tokens.",
            path,
        )
    return Document.from_cas(cas, _own_id(cas) or id)


def document_of(cas: Cas, id: str, path: Path | str, with_tree: bool = True) -> Document:
    """`checked_document`, with a notice for all that is half-finished.

    Without `with_tree`, nobody was shown the tree, so it follows the EDUs without a notice.
    """
    if any(about.documentId == CURATOR for about in cas.select(uima.METADATA)):
        forget_confidences(cas)
    uima.remove(cas, cas.select(uima.FOCUS))
    for relation in cas.select(uima.RELATION):
        if relation.relationType in SENSELESS_TYPES and not relation.sense:
            relation.sense = relation.relationType
        for name, _, _ in PARTS:
            for link in uima.elements(getattr(relation, name)):
                # discas 0.1 named each link, which curation takes for a disagreement.
                if getattr(link, "role", None) == name:
                    link.role = ""
    document = checked_document(cas, id, path)
    with faults_of(path, "annotation"), uima.paused_gc():
        document.notices += unfinished_annotation(cas, document, with_tree)
    return document

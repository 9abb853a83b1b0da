"""Writes UIMA XMI, and one type system for all of the documents."""

import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache

from discas.core.annotator import Parameters
from discas.core.cas import type_system, uima
from discas.core.cas.type_system import Declarations
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import EVERY_LAYER, OTHER_TYPES, Rendered, Writer
from discas.formats.uima import cas_output
from discas.formats.uima.xmi_document import document_xmi
from discas.formats.uima.xmi_input import read_types

_TYPES_FILE = "TypeSystem.xml"


@lru_cache(maxsize=4)
def _packed(types: Declarations) -> bytes:
    return b"" if types == uima.declarations() else zlib.compress(type_system.to_xml(types))


class XmiWriter(Writer[Parameters]):
    holds = frozenset({EVERY_LAYER, OTHER_TYPES})

    def render(self, document: Document) -> Rendered:
        xmi = document_xmi(document)
        lost = cas_output.losses(xmi.has_stand_ins, xmi.refusals)
        return Rendered({"{name}.xmi": xmi.content}, _packed(xmi.types), lost)

    def collect(self, parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
        types: Declarations = ()
        for part in dict.fromkeys(part for _, part in parts):
            own = read_types(zlib.decompress(part), _TYPES_FILE) if part else uima.declarations()
            try:
                types = type_system.merge(types, own, same_layout=True)
            except InputError as error:
                raise InputError(
                    f"the documents cannot share one {_TYPES_FILE}: {error} Or write them to "
                    "separate folders."
                ) from None
        yield _TYPES_FILE, [type_system.to_xml(types or uima.declarations())]

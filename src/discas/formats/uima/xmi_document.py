"""A document as XMI that INCEpTION imports and shows."""

from typing import NamedTuple

from discas.core.cas import type_system, uima
from discas.core.cas.type_system import Declarations
from discas.core.document import Document
from discas.formats.inception.checks import import_problems
from discas.formats.uima import cas_output
from discas.formats.uima.token_tables import cas_and_tables
from discas.formats.uima.xmi_output import to_xmi
from discas.formats.xml import xml_safe


class Xmi(NamedTuple):
    content: bytes
    types: Declarations
    has_stand_ins: bool
    """Whether characters of the text had to be replaced."""
    refusals: list[str]
    """The rules by which INCEpTION would refuse it."""


@uima.paused_gc()
def document_xmi(document: Document) -> Xmi:
    text = xml_safe(document.text)
    cas, tables = cas_and_tables(document, text)
    text = cas_output.importable_text(cas, text)
    cas = cas_output.showable(cas, text, may_change=not document.has_cas)
    numbering = cas_output.Numbering(cas, inline=True, tables=tables)
    problems = import_problems(cas, text, all_indexed=not numbering.has_unindexed_annotations())
    return Xmi(
        to_xmi(cas, text, numbering),
        type_system.declarations(cas.typesystem),
        text != document.text,
        list(dict.fromkeys(problem.rule for problem in problems)),
    )

"""Writes UIMA CAS JSON."""

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import EVERY_LAYER, OTHER_TYPES, Rendered, Writer
from discas.formats.inception.checks import import_problems
from discas.formats.uima import cas_output
from discas.formats.uima.cas_json import to_cas_json


class CasJsonWriter(Writer[Parameters]):
    holds = frozenset({EVERY_LAYER, OTHER_TYPES})

    def render(self, document: Document) -> Rendered:
        cas = document.cas_to_read()
        text = cas_output.importable_text(cas, cas.sofa_string)
        cas = cas_output.showable(cas, text, may_change=not document.has_cas)
        refusals = (problem.rule for problem in import_problems(cas, text))
        losses = cas_output.losses(text != document.text, refusals)
        return Rendered({"{name}.cas.json": to_cas_json(cas, text)}, losses=losses)

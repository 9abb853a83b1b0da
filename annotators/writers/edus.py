"""Formats that hold a text with its EDUs, and with their tree."""

from abc import abstractmethod
from typing import ClassVar

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Rendered, Writer
from discas.core.spans import edu_parts
from discas.core.tree_shape import links_of
from discas.formats.gold import crossing_edus
from discas.formats.losses import CROSSING, SYNTAX, exact_bytes, lost
from discas.formats.plain import in_sentences
from discas.formats.rst.brackets import format_brackets
from discas.formats.rst.dis import format_dis
from discas.formats.rst.rsd import format_rsd


def _losses(document: Document) -> list[str]:
    crossing = [CROSSING] if crossing_edus(document.edus) else []
    return lost(document, *SYNTAX, "relations", "confidences") + crossing


class BracketWriter(Writer[Parameters]):
    def render(self, document: Document) -> Rendered:
        content = exact_bytes(format_brackets(document))
        losses = (*_losses(document), *lost(document, "EDU labels"))
        return Rendered({"{name}.brackets": content}, losses=losses)


class _RstWriter(Writer[Parameters]):
    """A document without a tree gives segments to start from: its EDUs, or else its sentences."""

    holds = frozenset({"Tree", "Link"})
    suffix: ClassVar[str]
    holds_links_alone: ClassVar[bool] = False

    @abstractmethod
    def format(self, document: Document) -> bytes: ...

    def render(self, document: Document) -> Rendered:
        losses = ("the text's spacing", *_losses(document), *self._structure_lost(document))
        content = self.format(in_sentences(document))
        return Rendered({"{name}" + self.suffix: content}, losses=tuple(dict.fromkeys(losses)))

    def _structure_lost(self, document: Document) -> list[str]:
        links = links_of(document.tree, document.edus)
        joins_parts = bool(document.tree) or self.holds_links_alone
        if self.holds_links_alone and not document.tree:
            links = list({link.dependent: link for link in reversed(document.links)}.values())
        # An EDU's label comes back as the relation by which it depends on another.
        labels = dict.fromkeys((link.head for link in links), "ROOT")
        labels |= {link.dependent: link.relation for link in links}
        edus = list(zip(document.edus, edu_parts(document.edus), strict=True))
        happened = {
            "confidences": any(each.confidence is not None for each in document.tree),
            "EDU labels": any(e.label not in ("", labels.get(i)) for i, (e, _) in enumerate(edus)),
            "the nesting of EDUs (each part becomes a segment)": any(
                not own
                or (own[0].start, own[-1].stop) != edu[:2]
                or (len(own) > 1 and not joins_parts)
                for edu, own in edus
            ),
            "links that the tree does not imply": not (
                {link[:3] for link in document.links} <= {link[:3] for link in links}
            ),
        }
        return [loss for loss, is_lost in happened.items() if is_lost]


class Rs3Writer(_RstWriter):
    suffix = ".rs3"

    def format(self, document: Document) -> bytes:
        from discas.formats.rst.rs3 import format_rs3

        return format_rs3(document)


class Rs4Writer(_RstWriter):
    holds = _RstWriter.holds | {"SecondaryEdge", "Signal"}
    suffix = ".rs4"

    def format(self, document: Document) -> bytes:
        from discas.formats.rst.rs3 import format_rs3

        return format_rs3(document, with_erst=True)


class RsdWriter(_RstWriter):
    suffix = ".rsd"
    holds_links_alone = True

    def format(self, document: Document) -> bytes:
        return exact_bytes(format_rsd(document))


class DisWriter(_RstWriter):
    suffix = ".dis"

    def format(self, document: Document) -> bytes:
        return exact_bytes(format_dis(document))

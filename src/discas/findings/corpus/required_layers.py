"""What a question needs of a document, and whether someone has annotated that."""

from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.layers.built_in import DISCOURSE_LAYERS


class Annotation(NamedTuple):
    name: str
    layers: tuple[str, ...]
    """Any one of them will do."""
    may_be_empty: bool = True

    def is_in(self, document: Document) -> bool:
        return any(map(document.is_annotated, self.layers))


CONNECTIVES: Final = Annotation("connectives", ("Connective",))
SENSES: Final = Annotation("senses", ("Relation:sense",))
RELATIONS: Final = Annotation("relations", ("Connective", "NonExplicit"))
EDUS: Final = Annotation("EDUs", ("EDU",), may_be_empty=False)
LINKS: Final = Annotation("links between EDUs", ("Link",), may_be_empty=False)
DISCOURSE: Final = Annotation("discourse annotation", DISCOURSE_LAYERS)

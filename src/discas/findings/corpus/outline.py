"""What `stats` and `find` need of a document. It has no value for each token, and so is quick."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Self

from discas.core.document import Document
from discas.core.layers.built_in import DISCOURSE_LAYERS
from discas.core.values import Link
from discas.formats.tables.relations import PlacedRelation, placed
from discas.text.word_counts import EduShape, edu_shapes, word_flags


@dataclass(slots=True)
class Outline:
    id: str
    language: str
    text: str
    metadata: dict[str, str | int | float | bool]
    words: int
    sentence_begins: Sequence[int]
    relations: Sequence[PlacedRelation]
    edus: Sequence[EduShape]
    links: Sequence[Link]
    annotated: Set[str]
    """The discourse layers that someone has looked for."""
    has_record: bool
    """Whether the document says so itself. If not, an empty layer may not have been annotated."""

    @classmethod
    def of(cls, document: Document) -> Self:
        tokens = document.tokens
        is_word = word_flags(token.form for token in tokens)
        return cls(
            document.id,
            document.language,
            document.text,
            document.metadata,
            sum(is_word),
            [tokens[sentence.start].begin for sentence in document.sentences],
            [placed(document, relation) for relation in document.relations],
            list(edu_shapes(document.edus, is_word)),
            document.links,
            set(filter(document.is_annotated, DISCOURSE_LAYERS)),
            has_record(document),
        )


def has_record(document: Document) -> bool:
    return any(name in DISCOURSE_LAYERS for name in document.marked_layers)

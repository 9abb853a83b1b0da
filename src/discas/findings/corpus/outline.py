"""What `stats` and `find` need of a document. It has no object for each token, and so is quick."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple, Self

from discas.core.document import Document
from discas.core.layers.built_in import DISCOURSE_LAYERS
from discas.core.values import ROOT, Analysis, Block, Link, Relation
from discas.formats.tables.relations import PlacedRelation, placed
from discas.text.word_counts import EduShape, edu_shapes, word_flags


class Confidences(NamedTuple):
    """The probabilities that a relation is there, and that it is there with its sense."""

    detected: float | None
    with_sense: float | None
    sense_is_scored: bool

    @classmethod
    def of(cls, relation: Relation) -> Self:
        counted = relation.counted_confidence
        return cls(counted(False), counted(True), relation.sense_confidence is not None)


class Stretch(NamedTuple):
    """Where a passage lies in its document."""

    begin: int
    end: int
    first_relation: int
    """The index that its first relation has in the document."""


@dataclass(slots=True)
class Outline:
    """A document, or a passage of one. A passage keeps the document's text and sentences."""

    id: str
    language: str
    text: str
    metadata: dict[str, str | int | float | bool]
    analysis: Analysis | None
    structure: Sequence[Block]
    word_begins: Sequence[int]
    sentence_begins: Sequence[int]
    relations: Sequence[PlacedRelation]
    confidences: Sequence[Confidences]
    """One for each relation."""
    edus: Sequence[EduShape]
    edu_begins: Sequence[int]
    links: Sequence[Link]
    tree_depth: int | None
    annotated: Set[str]
    """The discourse layers that someone has looked for."""
    has_record: bool
    """Whether the document says so itself. If not, an empty layer may not have been annotated."""
    passage: Stretch | None = None
    setting: Mapping[str, str] = field(default_factory=dict)
    """A passage's speaker, section and kind of block."""

    @property
    def words(self) -> int:
        return len(self.word_begins)

    @property
    def stretch(self) -> Stretch:
        return self.passage or Stretch(0, len(self.text), 0)

    @property
    def is_predicted(self) -> bool:
        """Files of discas 0.2 name no pipeline, but only a model's answers have confidences."""
        return (
            bool(self.analysis)
            or any(relation.confidence is not None for relation in self.relations)
            or any(shape.edu.confidence is not None for shape in self.edus)
        )

    @classmethod
    def of(cls, document: Document) -> Self:
        tokens = document.tokens
        is_word = word_flags(token.form for token in tokens)
        return cls(
            id=document.id,
            language=document.language,
            text=document.text,
            metadata=document.metadata,
            analysis=document.analysis,
            structure=document.structure,
            word_begins=[token.begin for token in compress(tokens, is_word)],
            sentence_begins=[tokens[sentence.start].begin for sentence in document.sentences],
            relations=[placed(document, relation) for relation in document.relations],
            confidences=list(map(Confidences.of, document.relations)),
            edus=list(edu_shapes(document.edus, is_word)),
            edu_begins=[tokens[edu.start].begin for edu in document.edus],
            links=document.links,
            tree_depth=tree_depth(node.parent for node in document.tree),
            annotated=set(filter(document.is_annotated, DISCOURSE_LAYERS)),
            has_record=has_record(document),
        )


def tree_depth(parents: Iterable[int]) -> int | None:
    """The most steps from the root to a leaf, given each node's parent in pre-order."""
    depths: list[int] = []
    for parent in parents:
        depths.append(0 if parent == ROOT else depths[parent] + 1)
    return max(depths, default=None)


def has_record(document: Document) -> bool:
    return any(name in DISCOURSE_LAYERS for name in document.marked_layers)

"""The plain, immutable values through which annotators read and write the CAS.

`begin` and `end` count characters; `start` and `stop` count the document's tokens. Ends are
exclusive.
"""

from collections.abc import Iterable, Mapping
from math import prod
from typing import Any, Final, NamedTuple

ROOT: Final = -1
"""The `head` of a sentence's root token, and the `parent` of a tree's top node."""

BOUNDARY_LABELS: Final = ("nothing", "left", "right", "both")
RELATION_TYPES: Final = (
    "Explicit",
    "Implicit",
    "AltLex",
    "AltLexC",
    "EntRel",
    "Hypophora",
    "NoRel",
)
BLOCK_KINDS: Final = ("heading", "item", "note", "turn")


class Analysis(NamedTuple):
    """What predicted a document's layers.

    Attributes:
        discas: The version of discas.
        pipeline: The pipeline's name.
        fingerprint: A digest of its stages, parameters and models. Two documents with the same
            one were analysed alike.
        details: Further facts as JSON values, such as the stages and their models' data.
    """

    discas: str
    pipeline: str
    fingerprint: str
    details: Mapping[str, Any] = {}


class Block(NamedTuple):
    """A part of the text that its file sets apart.

    Attributes:
        begin: Its first character.
        end: The character after its last.
        kind: `heading`, `item` (of a list), `note` or `turn` (of a speaker).
        level: The level of a heading or the depth of an item, from 1; else 0.
        speaker: Who speaks in a turn.
    """

    begin: int
    end: int
    kind: str
    level: int = 0
    speaker: str = ""


class Span(NamedTuple):
    start: int
    stop: int


class Word(NamedTuple):
    """One syntactic word of a token that cannot be cut in the text (French du = de + le)."""

    form: str
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    feats: str = ""


class Token(NamedTuple):
    """Tokens never overlap and are never empty. `form` is the text that the token covers."""

    begin: int
    end: int
    form: str
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    feats: str = ""
    head: int | None = None
    deprel: str = ""
    words: tuple[Word, ...] = ()


class Constituent(NamedTuple):
    """A phrase node. The layer is in pre-order, and `parent` is an index into it, or ROOT.

    Preterminals are not stored: they are the tokens' `xpos`.
    """

    start: int
    stop: int
    label: str
    parent: int = ROOT
    function: str = ""


class Chunk(NamedTuple):
    """`kind` is base (innermost, never overlapping), nested or projection."""

    start: int
    stop: int
    label: str
    kind: str = "base"


class Boundary(NamedTuple):
    """One token's bracket class, and the probability of each of BOUNDARY_LABELS.

    `start` is the probability that a flat segment starts at the token, if the model gives one.
    """

    label: str = "nothing"
    nothing: float = 1.0
    left: float = 0.0
    right: float = 0.0
    both: float = 0.0
    start: float | None = None


class Edu(NamedTuple):
    """The hull of an EDU's parts. `label` is its rhetorical function, where a corpus gives one."""

    start: int
    stop: int
    confidence: float | None = None
    label: str = ""


class TreeNode(NamedTuple):
    """A node of the RST tree. The layer is in pre-order, and `parent` is an index into it, or ROOT.

    `nuclearity` (root, nucleus or satellite) and `relation` say what the node is to its parent:
    the root has no relation, and a satellite's only nucleus has `span`.
    """

    start: int
    stop: int
    parent: int
    nuclearity: str
    relation: str
    confidence: float | None = None


class Link(NamedTuple):
    """A discourse dependency. `head` and `dependent` are indices into the document's EDUs."""

    head: int
    dependent: int
    relation: str
    confidence: float | None = None


def _product(confidences: Iterable[float | None]) -> float | None:
    known = [part for part in confidences if part is not None]
    return round(prod(known), 4) if known else None


class Relation(NamedTuple):
    """A relation, possibly still without arguments or senses. Parts are ascending token indices."""

    type: str = "Explicit"
    connective: tuple[int, ...] = ()
    arg1: tuple[int, ...] = ()
    arg2: tuple[int, ...] = ()
    senses: tuple[str, ...] = ()
    implicit_connective: str = ""
    detection_confidence: float | None = None
    argument_confidence: float | None = None
    sense_confidence: float | None = None
    has_unscored_part: bool = False

    @property
    def confidences(self) -> tuple[float | None, float | None, float | None]:
        """Those of its being there, of its arguments and of its sense."""
        return self.detection_confidence, self.argument_confidence, self.sense_confidence

    @property
    def confidence(self) -> float | None:
        """The probability that all of it is right.

        It is None if no part was predicted, or if a part was changed and got no confidence.
        """
        return None if self.has_unscored_part else _product(self.confidences)

    def counted_confidence(self, with_sense: bool) -> float | None:
        """The probability that it is there, and `with_sense` that its sense is right too.

        Counts are filtered by this. Exact arguments are harder to find in some texts than in
        others, so a filter by `confidence` would favour the other texts.
        """
        return _product((self.detection_confidence, self.sense_confidence if with_sense else None))

    @property
    def anchor(self) -> int:
        """The token at which the relation stands in the text."""
        return (self.connective or self.arg2 or self.arg1 or (0,))[0]

    def shifted(self, offset: int) -> "Relation":
        """The same relation, `offset` tokens later."""
        if not offset:
            return self
        parts = (self.connective, self.arg1, self.arg2)
        connective, arg1, arg2 = [tuple([index + offset for index in part]) for part in parts]
        return Relation(self.type, connective, arg1, arg2, *self[4:])

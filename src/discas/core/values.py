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
    """A run of tokens, such as a sentence.

    Attributes:
        start: Its first token.
        stop: The token after its last.
    """

    start: int
    stop: int


class Word(NamedTuple):
    """One syntactic word of a token that cannot be cut in the text (French du = de + le).

    Attributes:
        form: The word as it would be written alone.
        lemma: Its dictionary form.
        upos: Its Universal Dependencies part of speech.
        xpos: Its part of speech in the treebank's own tag set.
        feats: Its morphological features, as in CoNLL-U.
    """

    form: str
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    feats: str = ""


class Token(NamedTuple):
    """A word or punctuation mark. Tokens never overlap and are never empty.

    Attributes:
        begin: Its first character.
        end: The character after its last.
        form: The text that it covers.
        lemma: Its dictionary form.
        upos: Its Universal Dependencies part of speech.
        xpos: Its part of speech in the treebank's own tag set.
        feats: Its morphological features, as in CoNLL-U.
        head: The index of its syntactic head among the document's tokens; -1 for a sentence's root,
            and None if it is not parsed.
        deprel: Its dependency relation to that head.
        words: Its syntactic words, if it has several.
    """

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
    """A phrase of a constituency tree. Preterminals are not stored: they are the tokens' `xpos`.

    Attributes:
        start: Its first token.
        stop: The token after its last.
        label: Its category, such as NP.
        parent: An index into the layer, which is in pre-order; -1 for a tree's top node.
        function: Its function tag, such as SBJ.
    """

    start: int
    stop: int
    label: str
    parent: int = ROOT
    function: str = ""


class Chunk(NamedTuple):
    """A chunk, or the projection of a word.

    Attributes:
        start: Its first token.
        stop: The token after its last.
        label: Its category, such as NP.
        kind: `base` (innermost, never overlapping), `nested` or `projection`.
    """

    start: int
    stop: int
    label: str
    kind: str = "base"


class Boundary(NamedTuple):
    """What a boundary stage decided about one token.

    Attributes:
        label: The likeliest of the four classes below.
        nothing: The probability that it neither opens nor closes an EDU.
        left: The probability that it opens one.
        right: The probability that it closes one.
        both: The probability that it does both.
        start: The probability that a flat segment starts at it, if the model gives one.
    """

    label: str = "nothing"
    nothing: float = 1.0
    left: float = 0.0
    right: float = 0.0
    both: float = 0.0
    start: float | None = None


class Edu(NamedTuple):
    """An elementary discourse unit, with any that are nested inside it.

    Attributes:
        start: Its first token.
        stop: The token after its last.
        confidence: The probability that both edges are right; None if it was not predicted.
        label: Its rhetorical function, where a corpus gives one.
    """

    start: int
    stop: int
    confidence: float | None = None
    label: str = ""


class TreeNode(NamedTuple):
    """A node of the RST tree.

    Attributes:
        start: Its first token.
        stop: The token after its last.
        parent: An index into the layer, which is in pre-order; -1 for the root.
        nuclearity: What it is to its parent: `root`, `nucleus` or `satellite`.
        relation: Its relation to its sisters. The root has none, and a satellite's only nucleus has
            `span`.
        confidence: The probability that it is right; None if it was not predicted.
    """

    start: int
    stop: int
    parent: int
    nuclearity: str
    relation: str
    confidence: float | None = None


class Link(NamedTuple):
    """A discourse dependency between two EDUs.

    Attributes:
        head: The index of the governing EDU in `document.edus`.
        dependent: The index of the other.
        relation: Its RST or SDRT relation.
        confidence: The probability that it is right; None if it was not predicted.
    """

    head: int
    dependent: int
    relation: str
    confidence: float | None = None


class SecondaryEdge(NamedTuple):
    """eRST: a further relation between two nodes of the tree, which are given by their spans.

    `source` is to `target` as a satellite is to its nucleus.
    """

    source: Span
    target: Span
    relation: str


class Signal(NamedTuple):
    """eRST: a cue to a relation. Its `tokens` are ascending indices; layout, for one, has none.

    It signals the relation of the tree's node with the span `source` to its parent or, if it has a
    `target`, the secondary edge between those two. `status` is the corpus's own mark: `gold`.
    """

    type: str
    subtype: str
    tokens: tuple[int, ...]
    source: Span
    target: Span | None = None
    status: str = ""


def _product(confidences: Iterable[float | None]) -> float | None:
    known = [part for part in confidences if part is not None]
    return round(prod(known), 4) if known else None


class Relation(NamedTuple):
    """A relation in the manner of the PDTB, possibly still without arguments or senses.

    Attributes:
        type: Explicit, Implicit, AltLex, AltLexC, EntRel, Hypophora or NoRel.
        connective: The indices of the connective's tokens, ascending; empty if it has none.
        arg1: Those of Arg1.
        arg2: Those of Arg2.
        senses: Its senses, the main one first, such as `Contingency.Cause.Reason`.
        implicit_connective: The connective that could be inserted.
        detection_confidence: The probability that there is a relation here.
        argument_confidence: The probability that both arguments are exact.
        sense_confidence: The probability that the first sense is right.
    """

    type: str = "Explicit"
    connective: tuple[int, ...] = ()
    arg1: tuple[int, ...] = ()
    arg2: tuple[int, ...] = ()
    senses: tuple[str, ...] = ()
    implicit_connective: str = ""
    detection_confidence: float | None = None
    argument_confidence: float | None = None
    sense_confidence: float | None = None

    @property
    def has_unscored_part(self) -> bool:
        """Whether a person or a stage changed a part, and gave it no confidence."""
        return isinstance(self, _PartlyScored)

    def with_unscored_part(self, has_one: bool) -> "Relation":
        """The same relation, marked as having such a part or not.

        Args:
            has_one: What `has_unscored_part` is to say.
        """
        if has_one == self.has_unscored_part:
            return self
        return (_PartlyScored if has_one else Relation)(*self)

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
        """The probability of what a count takes from this relation.

        Exact arguments are harder to find in some texts than in others, so filtering counts by
        `confidence` would favour the other texts.

        Args:
            with_sense: Whether its sense must be right, besides its being there.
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
        return type(self)(self.type, connective, arg1, arg2, *self[4:])


class _PartlyScored(Relation):
    """A class and not a field, since programs unpack and store a relation's nine values."""

    __slots__ = ()

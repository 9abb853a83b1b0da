"""Relations as pairs of roles, such as cause and effect, whichever of them is Arg1."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, Self

from discas.core.document import Document
from discas.core.errors import ConfigurationError, unknown_name
from discas.core.pdtb_senses import canonical
from discas.core.spans import runs
from discas.core.values import Relation
from discas.extracts.sizes import check_analysed

_Cell = str | int | float | None


class _Kind(NamedTuple):
    other_role: str
    as_arg1: tuple[str, ...]
    """The senses in which Arg1 has the role that names the kind."""
    as_arg2: tuple[str, ...]


_KINDS: Final = {
    # Cause+Belief is left out: in "he is in, because the light is on", the reason is the effect.
    "cause": _Kind("effect", ("Contingency.Cause.Result",), ("Contingency.Cause.Reason",)),
    "condition": _Kind(
        "consequence",
        ("Contingency.Condition.Arg1-as-cond",),
        ("Contingency.Condition.Arg2-as-cond", "Contingency.Condition+SpeechAct"),
    ),
    # Among the conditions, "unless you pay" would read as "if you pay".
    "unless": _Kind(
        "consequence",
        ("Contingency.Negative-condition.Arg1-as-negCond",),
        ("Contingency.Negative-condition.Arg2-as-negCond",),
    ),
    "goal": _Kind(
        "means",
        ("Contingency.Purpose.Arg1-as-goal",),
        ("Contingency.Purpose.Arg2-as-goal",),
    ),
    "earlier": _Kind(
        "later",
        ("Temporal.Asynchronous.Precedence",),
        ("Temporal.Asynchronous.Succession",),
    ),
    "claim": _Kind(
        "example",
        ("Expansion.Instantiation.Arg2-as-instance",),
        ("Expansion.Instantiation.Arg1-as-instance",),
    ),
    "concession": _Kind(
        "claim",
        (
            "Comparison.Concession.Arg2-as-denier",
            "Comparison.Concession+SpeechAct.Arg2-as-denier+SpeechAct",
        ),
        ("Comparison.Concession.Arg1-as-denier",),
    ),
}
KIND_NAMES: Final = {
    **{kind.other_role: name for name, kind in reversed(_KINDS.items())},
    **{name: name for name in _KINDS},
}
"""A kind of pair goes by the name of either role."""
_BY_SENSE: Final = {
    sense: (name, is_arg1)
    for name, kind in _KINDS.items()
    for is_arg1, senses in ((True, kind.as_arg1), (False, kind.as_arg2))
    for sense in senses
}


class Excerpt(str):
    """Words of a document, with their place. It is a string, in which ` … ` marks a gap.

    Attributes:
        spans: The first character and the character after the last, for each unbroken part.
    """

    spans: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, document: Document, indices: Sequence[int]) -> Self:
        tokens = document.tokens
        spans = tuple((tokens[start].begin, tokens[stop - 1].end) for start, stop in runs(indices))
        excerpt = cls(" … ".join(document.text[begin:end] for begin, end in spans))
        excerpt.spans = spans
        return excerpt

    @property
    def text(self) -> str:
        """The words as a plain string."""
        return str(self)

    @property
    def begin(self) -> int:
        """Its first character."""
        return self.spans[0][0]

    @property
    def end(self) -> int:
        """The character after its last."""
        return self.spans[-1][1]


@dataclass(frozen=True)
class Pair:
    """Two stretches of text and their roles. Each role is an attribute, as in `pair.cause`.

    Attributes:
        kind: The name of the first role.
        roles: The two excerpts by role. Each is a string with `begin`, `end` and `spans`.
        connective: The words that signal the relation, or "" if it is implicit.
        type: The relation's type, such as `Explicit` or `Implicit`.
        sense: The relation's PDTB-3 sense.
        confidence: The probability that the relation is wholly right, if it was predicted.
    """

    kind: str
    roles: Mapping[str, Excerpt]
    connective: str
    type: str
    sense: str
    confidence: float | None

    def __getattr__(self, role: str) -> Excerpt:
        roles: Mapping[str, Excerpt] = vars(self).get("roles", {})
        if role not in roles:
            raise AttributeError(f"this pair has no role '{role}', but {' and '.join(roles)}")
        return roles[role]

    def __hash__(self) -> int:
        return hash((self.sense, *(excerpt.spans for excerpt in self.roles.values())))

    def to_json(self) -> dict[str, Any]:
        """The pair as dicts and lists, with each role as a key."""
        roles = {
            role: {"text": e.text, "begin": e.begin, "end": e.end, "spans": [*map(list, e.spans)]}
            for role, e in self.roles.items()
        }
        return {"kind": self.kind, **roles, **{name: getattr(self, name) for name in _DETAILS}}


_DETAILS: Final = ("connective", "type", "sense", "confidence")


def pairs(document: Document, kind: str | None = None, *, min_confidence: float = 0) -> list[Pair]:
    """The relations of one kind, with their arguments named by role.

    Args:
        document: An analysed document.
        kind: Either role of a pair: `cause` and `effect`, `condition` and `consequence`, `goal`
            and `means`, `earlier` and `later`, or `claim` and `example`. `concession` gives a
            `concession` and the `claim` that holds in spite of it, and `unless` gives a negative
            condition and its `consequence`. None gives every kind.
        min_confidence: Leave out the predicted pairs that are less sure than this.

    Returns:
        The pairs in the order of the text.

    Raises:
        InputError: The document has not been analysed for the senses of relations.
    """
    wanted = kind and kind_named(kind)
    check_analysed(document, "finding pairs", "relations with senses", "Relation:sense")
    return [
        pair
        for relation in document.relations
        if relation.confidence is None or relation.confidence >= min_confidence
        for pair in _pairs_of(document, relation)
        if wanted in (None, pair.kind)
    ]


def kind_named(name: str) -> str:
    if name.lower() not in KIND_NAMES:
        raise ConfigurationError(unknown_name("kind of pair", name[:80], KIND_NAMES))
    return KIND_NAMES[name.lower()]


def _pairs_of(document: Document, relation: Relation) -> Iterator[Pair]:
    for sense in dict.fromkeys(map(canonical, relation.senses)):
        if sense not in _BY_SENSE or not (relation.arg1 and relation.arg2):
            continue
        kind, is_arg1 = _BY_SENSE[sense]
        parts = (relation.arg1, relation.arg2) if is_arg1 else (relation.arg2, relation.arg1)
        first, second = (Excerpt.of(document, _trimmed(document, part)) for part in parts)
        roles = {kind: first, _KINDS[kind].other_role: second}
        connective = Excerpt.of(document, relation.connective).text
        yield Pair(kind, roles, connective, relation.type, sense, relation.confidence)


def _trimmed(document: Document, argument: Sequence[int]) -> Sequence[int]:
    """Without the commas and full stops at its edges."""
    tokens = document.tokens
    inner = [at for at, index in enumerate(argument) if tokens[index].form.strip(",.;:，。；：、")]
    return argument[inner[0] : inner[-1] + 1] if inner else argument


def pair_columns(kind: str | None) -> tuple[str, ...]:
    """The header of a table of one kind of pair, or of every kind."""
    roles = (name := kind_named(kind), _KINDS[name].other_role) if kind else ("first", "second")
    places = (f"{role}_{edge}" for role in roles for edge in ("begin", "end"))
    return (
        "document",
        *(() if kind else ("first_role", "second_role")),
        *roles,
        *places,
        *_DETAILS,
    )


def pair_row(kind: str | None, pair: Pair) -> list[_Cell]:
    """A row under `pair_columns`, without the first cell."""
    first, second = pair.roles.values()
    return [
        *(() if kind else pair.roles),
        *(first.text, second.text, first.begin, first.end, second.begin, second.end),
        *(getattr(pair, name) for name in _DETAILS),
    ]

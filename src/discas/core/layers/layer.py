"""A kind of annotation, declared once. All else that discas does with it follows from that."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from discas.core.cas import uima
from discas.core.cas.syntax import located
from discas.core.cas.type_system import Declarations
from discas.core.cas.uima import Cas
from discas.core.document_view import DocumentView
from discas.core.layers import plain_spans
from discas.core.layers.confidences import revised_values
from discas.core.layers.retokenisation import Move
from discas.core.values import Span

Value = TypeVar("Value")
Json: TypeAlias = dict[str, Any]


class Part(NamedTuple):
    """What one name in `requires` and `provides` stands for. Most layers are one part."""

    name: str
    derived_from: tuple[str, ...] = ()
    inside: tuple[str, ...] = ()
    """The parts without which it cannot be."""
    in_words: str = ""
    """If given, a stage that requires it refuses a document that is not annotated for it."""
    may_be_empty: bool = True


@dataclass(frozen=True)
class Layer(Generic[Value]):
    """A kind of annotation. `Layer("org.example.Doubt", Doubt)` is all that a plug-in has to write.

    The UIMA type and the JSON form follow from the fields of `value`. A subclass can override any
    method.

    Attributes:
        name: The full name of its UIMA type.
        value: A NamedTuple of `start`, `stop` and further fields that are `str`, `int`, `float` or
            `bool`, or None.
    """

    name: str
    value: type[Value]
    _: KW_ONLY
    depends_on: tuple[str, ...] = ()
    """The layers that its values refer to. It is kept with them, and `moved` when they change."""
    derived_from: tuple[str, ...] = ()
    """Further layers whose replacement by a pipeline makes it stale."""
    may_be_empty: bool = True
    """Whether a text can have none of it. Every text has EDUs; not every one has relations."""
    plural: str = ""
    """What messages call it."""
    metrics: tuple[str, ...] = ()
    """The names of its scores (see `compared`). A plug-in's layer has its own name by default."""

    key: str = ""
    """For a layer of discas itself: its name in JSON, as an attribute and after `--keep`."""
    in_json: Literal["always", "if present", "never"] = "if present"
    json_type: Any = None
    """The TypedDict of one JSON entry, where it does not follow from `value`."""
    is_discourse: bool = True
    """Whether it is hidden from a pipeline unless it is kept, as text and syntax are not."""
    parts: tuple[Part, ...] = ()
    keeps: Mapping[str, tuple[str, ...]] | None = field(default=None, hash=False)
    """Its choices for `--keep`, if other than `key`, each with the parts that it keeps."""

    def __post_init__(self) -> None:
        defaults: dict[str, Any] = {"plural": f"the layer {self.name}"}
        if not self.key:
            self._check()
            defaults["metrics"] = (self.name,)
        in_words = "" if self.may_be_empty else self.plural or self.name
        sources = (*self.depends_on, *self.derived_from)
        defaults["parts"] = (Part(self.name, sources, (), in_words, self.may_be_empty),)
        for name, default in defaults.items():
            object.__setattr__(self, name, getattr(self, name) or default)

    def _check(self) -> None:
        plain_spans.check_names(self.name, plain_spans.fields(self.value))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(part.name for part in self.parts)

    # Holding it.

    def ordered(self, values: Iterable[Value]) -> tuple[Value, ...]:
        """The order in which a document holds them: as in the text, the outer one first."""
        return tuple(sorted(values, key=_outer_first))

    def has(self, values: Sequence[Value], part: str) -> bool:
        return bool(values)

    def without(self, values: Sequence[Value], part: str) -> Iterable[Value]:
        return ()

    def is_complete(self, values: Sequence[Value], part: str) -> bool:
        """Whether a part that is given leaves a stage nothing to fill in."""
        return True

    def revised(self, old: Sequence[Value], new: Sequence[Value]) -> Iterable[Value]:
        """`new`, without the confidences that changed values have carried over from `old`."""
        if "confidence" not in getattr(self.value, "_fields", ()):
            return new
        return revised_values(old, new, self.are_versions)

    def are_versions(self, old: Value, new: Value) -> bool:
        """Whether a new value with an old one's confidence is that one, changed."""
        return _span(old).start == _span(new).start or _span(old).stop == _span(new).stop

    def restored(
        self, before: Sequence[Value], after: Sequence[Value], given: Set[str]
    ) -> Iterable[Value]:
        """What a stage made of the layer, with the `given` parts as they were before."""
        return before

    def faults(self, values: Sequence[Value], document: DocumentView) -> Iterator[str]:
        """A message for each rule that the values break.

        Args:
            values: The layer's values.
            document: The document that holds them.
        """
        count = len(document.tokens)
        for value in values:
            start, stop = _span(value)
            if not 0 <= start < stop <= count:
                yield f"a span is empty or reaches past the {count} tokens: {value}"
            if not are_probabilities(getattr(value, "confidence", None)):
                yield f"a confidence is not between 0 and 1: {value}"

    # Following new tokens, or a change in the layers that it depends on.

    def identity(self, value: Value) -> Hashable:
        """What tells a value from the layer's others, whatever its labels and confidence."""
        return _span(value)

    def moved(self, values: Sequence[Value], move: Move) -> Iterable[Value]:
        """The values on new tokens. A span may come out empty: a score counts that as wrong.

        Args:
            values: The layer's values.
            move: The way from the old tokens and layers to the new ones.
        """
        if any(map(move.renumbers, self.depends_on)):
            return ()
        return [_on(value, move.span(*_span(value))) for value in values]

    def mended(self, values: Iterable[Value], move: Move) -> Iterable[Value]:
        """Moved values, made valid again."""
        return [value for value in values if _span(value).start < _span(value).stop]

    # UIMA.

    def types(self, values: Sequence[Value]) -> Declarations:
        """What it adds to typesystem/TypeSystem.xml, where discas's own layers are declared."""
        if self.key:
            return ()
        return plain_spans.declaration(
            self.name, {f.name: f.kind for f in plain_spans.fields(self.value)}
        )

    def read(self, cas: Cas, document: DocumentView) -> Iterable[Value]:
        if not cas.typesystem.contains_type(self.name, True):
            return ()
        return [
            self._made(span, plain_spans.features(annotation))
            for span, annotation in located(cas, self.name, document.token_offsets)
        ]

    def write(self, cas: Cas, values: Sequence[Value], document: DocumentView) -> None:
        offsets = (document.token_offsets.offsets(*_span(value)) for value in values)
        for annotation, value in zip(uima.place(cas, self.name, offsets), values, strict=True):
            for name, feature in self._fields(value).items():
                setattr(annotation, name, feature)

    # JSON.

    def entry_type(self) -> Any:
        """What pydantic checks each entry against, before `from_json` gets them."""
        return self.json_type or plain_spans.entry_type(self.value)

    def to_json(self, values: Sequence[Value], document: DocumentView) -> list[Json]:
        return [hull(document, *_span(value)) | given(**self._fields(value)) for value in values]

    def character_spans(self, entries: Sequence[Any]) -> Iterable[tuple[int, int]]:
        """Where tokens must be cut, for a file that has none."""
        return [(entry["begin"], entry["end"]) for entry in entries if "begin" in entry]

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> Iterable[Value]:
        """`document` has the layers before this one. A ValueError says what is wrong."""
        return [
            self._made(self.span_at(document, index, entry["begin"], entry["end"]), entry)
            for index, entry in enumerate(entries)
        ]

    def span_at(self, document: DocumentView, index: int, begin: int, end: int) -> Span:
        """The tokens at the characters that the JSON entry of this index gives."""
        span = document.token_offsets.span(begin, end)
        if span.start >= span.stop or not 0 <= begin < end <= len(document.text):
            raise ValueError(
                f"{self.key or self.name}[{index}] has the span {begin}..{end}, which holds no "
                f"token or lies outside the text's {len(document.text):,} characters."
            )
        return span

    # Scoring.

    def compared(
        self, values: Sequence[Value], document: DocumentView
    ) -> Mapping[str, Iterable[Any]]:
        """For each of `metrics`, the hashable items that must equal the gold's to be right.

        By default that is each value but for its floats, which are taken for confidences.

        Args:
            values: The layer's values.
            document: The document that holds them.
        """
        items = [(_span(value), plain_spans.labels(self._fields(value))) for value in values]
        return dict.fromkeys(self.metrics, items)

    def _fields(self, value: Value) -> Json:
        return plain_spans.of_value(value)

    def _made(self, span: Span, fields: Mapping[str, Any]) -> Value:
        return plain_spans.value_of(self.value, span, fields)


def _span(value: Any) -> Span:
    return Span(value.start, value.stop)


def _on(value: Any, span: Span) -> Any:
    return value._replace(start=span.start, stop=span.stop)


def _outer_first(value: Any) -> tuple[int, int]:
    return value.start, -value.stop


def are_probabilities(*values: float | None) -> bool:
    return all(value is None or 0 <= value <= 1 for value in values)


def hull(document: DocumentView, start: int, stop: int) -> Json:
    tokens = document.tokens
    return {"begin": tokens[start].begin, "end": tokens[stop - 1].end}


def given(**fields: object) -> Json:
    """The JSON fields that have something to say."""
    return {name: value for name, value in fields.items() if value is not None and value != ""}

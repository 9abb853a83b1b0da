"""A text with its layers as tuples of plain values, and the record of which are annotated."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, Final, Generic, Self, TypeVar, cast

from discas.core import json_form
from discas.core.cas import graph as cas_graph
from discas.core.cas import record as cas_record
from discas.core.cas import uima
from discas.core.cas.uima import Cas, TokenOffsets
from discas.core.cas.watching import Watch
from discas.core.errors import unknown_name
from discas.core.layers import undeclared
from discas.core.layers.built_in import BUILT_IN, LAYERS
from discas.core.layers.edus import BOUNDARIES, EDUS
from discas.core.layers.layer import Layer, Part
from discas.core.layers.relations import RELATIONS
from discas.core.layers.retokenisation import Move
from discas.core.layers.secondary_edges import SECONDARY_EDGES
from discas.core.layers.signals import SIGNALS
from discas.core.layers.syntax import CHUNKS, CONSTITUENTS, SENTENCES
from discas.core.layers.tokens import TOKENS
from discas.core.layers.tree import LINKS, TREE
from discas.core.spans import edu_parts, runs
from discas.core.structure import checked_blocks
from discas.core.values import Analysis, Block, Edu, Span, TreeNode
from discas.core.worded_tree import WordedTree, Wording

Value = TypeVar("Value")

_BY_NAME: Final = {name: layer for layer in BUILT_IN for name in layer.names}
_INSIDE_OF: Final = {
    name: [part.name for layer in BUILT_IN for part in layer.parts if name in part.inside]
    for name in _BY_NAME
}
_Snapshot = Mapping[str, Sequence[Any]]


class _Attribute(Generic[Value]):
    def __init__(self, layer: Layer[Value]) -> None:
        self.layer, self.name = layer, layer.name

    def __get__(self, document: "LayeredText", owner: type) -> tuple[Value, ...]:
        try:
            return document._values[self.name]
        except KeyError:
            return document.get(self.layer)

    def __set__(self, document: "LayeredText", values: Iterable[Value]) -> None:
        document.set(self.layer, values)


class _TreeAttribute(_Attribute[TreeNode]):
    def __get__(self, document: "LayeredText", owner: type) -> tuple[TreeNode, ...]:
        return document._nodes and document.derived(_worded_tree, "_nodes", *Wording._fields)


class LayeredText:
    """The part of `Document` that holds the layers. It reads its CAS, but writes none."""

    tokens = _Attribute(TOKENS)
    sentences = _Attribute(SENTENCES)
    constituents = _Attribute(CONSTITUENTS)
    chunks = _Attribute(CHUNKS)
    boundaries = _Attribute(BOUNDARIES)
    edus = _Attribute(EDUS)
    relations = _Attribute(RELATIONS)
    _nodes = _Attribute(TREE)
    tree = _TreeAttribute(TREE)
    links = _Attribute(LINKS)
    secondary_edges = _Attribute(SECONDARY_EDGES)
    signals = _Attribute(SIGNALS)

    def __init__(self, text: str, id: str = "document", language: str = "") -> None:
        self.id = id
        self.language = language
        self.metadata: dict[str, str | int | float | bool] = {}
        """What the input says about the text: its path, a table's other columns."""
        self.analysis: Analysis | None = None
        """What predicted its layers; None if no pipeline did."""
        self.unchecked: frozenset[str] = frozenset()
        """In a document that people corrected, the layers that they were not shown."""
        self.notices: list[str] = []
        """Warnings about this document, which the user gets to see."""
        self._text = text
        self._structure: tuple[Block, ...] = ()
        self._cas: Cas = None
        self._editing = False
        self._watch: Watch | None = None
        self._needs_reindexing = False
        self._record_in_cas: cas_record.Record | None = None
        self._type_extensions: tuple[str, ...] = ()
        self._own_layers: dict[str, Layer[Any]] = {}
        self._values: dict[str, tuple[Any, ...]] = {}
        self._unwritten: set[str] = set()
        self._marked: set[str] = set()
        self._unanchored: dict[str, tuple[TokenOffsets, _Snapshot]] = {}
        """Layers that wait for new tokens, each with the tokens and layers that it lay on."""
        self._derived: dict[Callable[..., Any], tuple[list[Any], Any]] = {}
        self._offsets: TokenOffsets | None = None

    @property
    def text(self) -> str:
        return self._text

    @property
    def structure(self) -> tuple[Block, ...]:
        """Its file's headings, list items, notes and speakers' turns, by their characters."""
        return self._structure

    @structure.setter
    def structure(self, blocks: Iterable[Block]) -> None:
        self._structure = checked_blocks(blocks, self._text)

    @property
    def token_offsets(self) -> TokenOffsets:
        """Converts between characters and tokens."""
        if self._offsets is None:
            self._offsets = TokenOffsets(self.tokens)
        return self._offsets

    def covered_text(self, start: int, stop: int) -> str:
        """The text from one token up to another.

        Args:
            start: The index of the first token.
            stop: The index after the last.
        """
        return self._text[self.tokens[start].begin : self.tokens[stop - 1].end]

    def text_of(self, part: Edu | Span | Iterable[int]) -> str:
        """The words of a part of the text. One space stands for each gap.

        Args:
            part: An EDU, which is given without those inside it; a span; or a relation's
                `connective`, `arg1` or `arg2`.
        """
        spans: Sequence[Span]
        if isinstance(part, Edu):
            spans = self.derived(_edu_parts, "edus").get(part[:2], [Span(part.start, part.stop)])
        elif hasattr(part, "start") and hasattr(part, "stop"):
            spans = [Span(part.start, part.stop)]
        else:
            spans = runs(part)
        return " ".join(self.covered_text(start, stop) for start, stop in spans if start < stop)

    def to_json(self) -> dict[str, Any]:
        """What `--to json` writes, as dicts and lists."""
        return dict(json.loads(json.dumps(json_form.to_json(self))))

    def derived(self, build: Callable[[Self], Value], *layers: str) -> Value:
        """A value that is computed once, for as long as what it is made from stays the same.

        Args:
            build: The function that computes it from the document.
            *layers: The attributes that it depends on, such as `"tokens"`.
        """
        inputs = [getattr(self, layer) for layer in layers]
        known = self._derived.get(build)
        if known is None or known[0] != inputs:
            known = self._derived[build] = (inputs, build(self))
        return cast(Value, known[1])

    # Layers.

    @property
    def layers(self) -> tuple[Layer[Any], ...]:
        """discas's own, then the plug-ins' that it holds, whether or not those are installed."""
        flat = (
            n for n in self._foreign_types() if undeclared.is_flat(self._cas, n, self.token_offsets)
        )
        return (*self._declared(), *map(undeclared.stored_layer, flat))

    @property
    def other_types(self) -> list[str]:
        """The types of the annotations that make no layer, which only the CAS holds."""
        layers = {layer.name for layer in self.layers}
        return [name for name in self._foreign_types() if name not in layers]

    def _declared(self) -> tuple[Layer[Any], ...]:
        return (*BUILT_IN, *self._own_layers.values())

    def _foreign_types(self) -> list[str]:
        names = () if self._cas is None else undeclared.foreign_types(self._cas)
        return [name for name in names if name not in self._own_layers]

    def layer(self, name: str) -> Layer[Any] | None:
        """The declared layer that a name in `requires` or `provides` belongs to."""
        return _BY_NAME.get(name) or self._own_layers.get(name)

    def declare(self, layer: Layer[Any]) -> None:
        """Make a plug-in's layer known, and take as its values what a file has brought of it."""
        known = self._own_layers.get(layer.name)
        if layer.key or known is layer or known == layer:
            return
        if known is not None and layer.name in self._values:
            self._values[layer.name] = self._as(layer, known)
        self._own_layers[layer.name] = layer

    def _as(self, layer: Layer[Value], known: Layer[Any]) -> tuple[Value, ...]:
        return layer.ordered(layer.from_json(known.to_json(self.get(known), self), self))

    def get(self, layer: Layer[Value]) -> tuple[Value, ...]:
        """The values of a layer.

        Args:
            layer: A layer of discas or of a plug-in.
        """
        if layer.key and (values := self._values.get(layer.name)) is not None:
            return values
        if layer.value is not undeclared.Stored:
            self.declare(layer)
        elif (known := self._own_layers.get(layer.name)) is None:
            return self._read(layer)
        elif known != layer:
            return self._as(layer, known)
        if layer.name not in self._values:
            self._values[layer.name] = self._read(layer)
        return self._values[layer.name]

    def _read(self, layer: Layer[Value]) -> tuple[Value, ...]:
        if self._cas is None:
            return ()
        self._reindex()
        return layer.ordered(layer.read(self._cas, self))

    def note_read(self, cas: Cas, layer: Layer[Value], values: Iterable[Value]) -> None:
        """Spare `get` the work, for a caller that has just read a layer from this CAS itself."""
        if cas is self._cas and layer.name not in self._values:
            self._values[layer.name] = layer.ordered(values)

    def set(self, layer: Layer[Value], values: Iterable[Value]) -> None:
        """Replace a layer.

        A changed value loses its confidence, unless it comes with a new one. The layers that
        depend on this one follow it, or go if they cannot.

        Args:
            layer: A layer of discas or of a plug-in.
            values: All its values, in any order.
        """
        new, old = layer.ordered(values), self.get(layer)
        self.put_back(layer, layer.revised(old, new) if old and new else new)

    def put_back(self, layer: Layer[Value], values: Iterable[Value]) -> None:
        """`set`, for values that have only moved or were there before: confidences stay."""
        if self._editing:
            raise RuntimeError("assign layers before or after `edit_cas`, not inside it")
        self.declare(layer)
        new, old = layer.ordered(values), self.get(layer)
        self._unanchored.pop(layer.name, None)
        if new == old:
            return
        if layer is TOKENS:
            self._set_tokens(new, old)
            return
        dependents = [
            other
            for other in (self._declared() if old else ())
            if any(name in layer.names for name in other.depends_on) and self.get(other)
        ]
        if dependents and list(map(layer.identity, new)) != list(map(layer.identity, old)):
            move = Move(Span, self._snapshot(), self)
            self._store(layer, new)
            for other in dependents:
                self._follow(other, move)
        else:
            self._store(layer, new)

    def _store(self, layer: Layer[Any], values: tuple[Any, ...]) -> None:
        self._values[layer.name] = values
        self._unwritten.add(layer.name)

    def _snapshot(self) -> _Snapshot:
        return {layer.name: self.get(layer) for layer in self._declared()}

    def _follow(self, layer: Layer[Any], move: Move) -> None:
        self.put_back(layer, layer.mended(layer.moved(move.before[layer.name], move), move))
        if not self.get(layer):
            self._marked.difference_update(layer.names)

    def _set_tokens(self, new: tuple[Any, ...], old: tuple[Any, ...]) -> None:
        if [token[:2] for token in new] != [token[:2] for token in old]:
            if old:
                before = self._snapshot()
                for layer in self._declared():
                    if layer is not TOKENS and before[layer.name]:
                        self._store(layer, ())
                        self._unanchored[layer.name] = (self.token_offsets, before)
            else:
                # A CAS may have had layers but no tokens to find them through.
                self._values = {name: self._values[name] for name in self._unwritten}
            self._offsets = None
        self._store(TOKENS, new)
        for layer in self._declared() if new and self._unanchored else ():
            if layer.name in self._unanchored:
                former, before = self._unanchored[layer.name]
                self._follow(layer, Move(partial(self.token_offsets.span_of, former), before, self))

    # What is there, and what is annotated.

    @property
    def is_blank(self) -> bool:
        """Whether it is a bare text, in which nothing has been annotated."""
        is_used = self._marked or self._unanchored or any(self._values.values())
        return self._cas is None and not is_used

    def has(self, layer: str) -> bool:
        """Whether anything of a layer is present.

        Args:
            layer: A name such as `EDU` or `Relation:sense`, or the full name of a UIMA type.
        """
        cas, name = self._cas, layer.partition(":")[0]
        if known := self.layer(layer) or self._own_layers.get(name):
            return known.has(self.get(known), layer)
        return bool(cas and cas.typesystem.contains_type(name, True) and cas.select(name))

    def is_annotated(self, layer: str) -> bool:
        """Whether someone has looked for a layer here, even if they found none of it.

        Args:
            layer: Its name, as in `requires` and `provides`.
        """
        return self.has(layer) or (layer in self._marked and self._part(layer).may_be_empty)

    def mark_annotated(self, *layers: str) -> None:
        """Record that layers are annotated, so that an empty one means that the text has none.

        Args:
            *layers: Their names, as in `requires` and `provides`.
        """
        for layer in layers:
            if layer not in LAYERS and "." not in layer:
                raise ValueError(unknown_name("layer", layer[:80], LAYERS))
        self._marked.update(layers)

    @property
    def marked_layers(self) -> list[str]:
        """The record that files keep. A layer that holds something is annotated without it."""
        ordered = [*(n for n in LAYERS if n in self._marked), *sorted(self._marked - {*LAYERS})]
        return list(filter(self.is_annotated, ordered))

    def _part(self, name: str) -> Part:
        layer = self.layer(name)
        return layer.parts[layer.names.index(name)] if layer else Part(name)

    def clear(self, *layers: str) -> None:
        """Remove layers, which are then not annotated. With `Connective` go its relations.

        Args:
            *layers: Their names, as in `requires` and `provides`.
        """
        for name in layers:
            if known := self.layer(name):
                self.set(known, known.without(self.get(known), name))
            elif self.has(name) and ":" not in name:
                with self._writing():
                    uima.remove(self._cas, self._cas.select(name))
            self.unmark(name)
            self.unchecked -= {name}

    def unmark(self, layer: str) -> None:
        """Undo `mark_annotated`, also for the parts that cannot be without this one."""
        self._marked.discard(layer)
        self._marked.difference_update(_INSIDE_OF.get(layer, ()))
        for own in self._own_layers.values():
            self._marked.difference_update(p.name for p in own.parts if layer in p.inside)

    def _writing(self) -> AbstractContextManager[None]:
        return self._watch.paused() if self._watch else nullcontext()

    def _reindex(self) -> None:
        if self._needs_reindexing:
            cas_graph.reindex(self._cas)
            self._needs_reindexing = False


def _edu_parts(document: LayeredText) -> dict[tuple[int, int], list[Span]]:
    return dict(zip((edu[:2] for edu in document.edus), edu_parts(document.edus), strict=True))


def _worded_tree(document: LayeredText) -> WordedTree:
    tree = WordedTree(document._nodes)
    tree.wording = Wording.of(document)
    return tree

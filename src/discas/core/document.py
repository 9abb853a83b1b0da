"""Typed access to one document's CAS."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Self, TypeVar, cast

from discas.core import cas_discourse, cas_graph, cas_syntax, retokenising, type_system, uima
from discas.core.errors import InputError
from discas.core.layers import (
    DISCOURSE_LAYERS,
    Boundary,
    Chunk,
    Constituent,
    Edu,
    Relation,
    Span,
    Token,
)
from discas.core.uima import Cas, TokenOffsets

Value = TypeVar("Value")


class _Layer(Generic[Value]):
    """A layer as a tuple of values: read from the CAS once, and written back when it is asked for.

    The delay changes no result. It spares a run that writes no XMI the cost of building
    cassis objects, which is greater than that of most annotators.
    """

    def __init__(
        self,
        read: Callable[[Cas, TokenOffsets], list[Value]],
        write: Callable[[Cas, Sequence[Value], TokenOffsets], None],
        order: Callable[[Value], Any] | None = None,
    ) -> None:
        self.read, self.write, self.order = read, write, order

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def _ordered(self, values: Iterable[Value]) -> tuple[Value, ...]:
        return tuple(sorted(values, key=self.order) if self.order else values)

    def __get__(self, document: "Document", owner: type) -> tuple[Value, ...]:
        if self.name not in document._values:
            cas = document._cas
            values = [] if cas is None else self.read(cas, TokenOffsets(document.tokens))
            document._values[self.name] = self._ordered(values)
        return document._values[self.name]

    def __set__(self, document: "Document", values: Iterable[Value]) -> None:
        ordered = self._ordered(values)
        document._unanchored.pop(self.name, None)
        if ordered != getattr(document, self.name):
            document._values[self.name] = ordered
            document._unwritten.add(self.name)


def _outer_first(span: Edu | Chunk) -> tuple[int, int]:
    return span.start, -span.stop


def _by_anchor(relation: Relation) -> tuple[object, ...]:
    return relation.anchor, relation.connective, relation.arg2, relation.arg1, relation.type


def _with_types(cas: Cas, extensions: Sequence[str]) -> Cas:
    declared = type_system.declarations(cas.typesystem)
    wanted = type_system.merge(declared, uima.declarations(*extensions))
    return cas if wanted == declared else cas_graph.copy_cas(cas, type_system.build(wanted))


def _check_nothing_dangles(cas: Cas, before: Sequence[uima.FeatureStructure]) -> None:
    removed = set(map(id, before)) - set(map(id, cas.select_all_annotations())) if before else ()
    for owner, target in cas_graph.unindexed(cas) if removed else ():
        if id(target) in removed:
            raise InputError(
                f"{uima.describe(owner)} points at the {uima.describe(target)}, which this run "
                "would replace. Keep that layer (see --keep), or delete what points at it."
            )


class Document:
    """One text and its annotations: a typed view of a CAS, and the only channel between stages.

    Each layer reads as a tuple of plain values, and assigning to it replaces the whole layer, so
    nothing is ever doubled. `cas` gives the cassis object itself, for types of your own.
    """

    sentences = _Layer[Span](cas_syntax.read_sentences, cas_syntax.write_sentences)
    constituents = _Layer[Constituent](cas_syntax.read_constituents, cas_syntax.write_constituents)
    chunks = _Layer[Chunk](cas_syntax.read_chunks, cas_syntax.write_chunks, _outer_first)
    boundaries = _Layer[Boundary](cas_discourse.read_boundaries, cas_discourse.write_boundaries)
    edus = _Layer[Edu](cas_discourse.read_edus, cas_discourse.write_edus, _outer_first)
    relations = _Layer[Relation](
        cas_discourse.read_relations, cas_discourse.write_relations, _by_anchor
    )

    def __init__(self, text: str, id: str = "document", language: str = "") -> None:
        self.id = id
        self.language = language
        self.metadata: dict[str, str | int | float | bool] = {}
        """What the input says about the text: its path, a table's other columns."""
        self.notices: list[str] = []
        """Warnings about this document, which the user gets to see."""
        self._text = text
        self._cas: Cas = None
        self._type_extensions: tuple[str, ...] = ()
        self._values: dict[str, tuple[Any, ...]] = {}
        self._unwritten: set[str] = set()
        self._unanchored: dict[str, tuple[TokenOffsets, tuple[Any, ...]]] = {}
        """Layers that wait for new tokens, each with the tokens that it was counted in."""
        self._derived: dict[Callable[..., Any], tuple[list[Any], Any]] = {}

    @classmethod
    def from_cas(cls, cas: Cas, id: str | None = None) -> Self:
        """A view of a CAS, or of a copy of it if its type system lacks some of discas's."""
        cas = _with_types(cas, ())
        metadata = next(iter(cas.select(type_system.DOCUMENT_ANNOTATION)), None)
        language = getattr(metadata, "language", None) or ""
        document = cls(
            cas.sofa_string or "",
            id or getattr(metadata, "documentId", None) or "document",
            "" if language == "x-unspecified" else language,
        )
        document._cas = cas
        return document

    @property
    def text(self) -> str:
        return self._text

    @property
    def tokens(self) -> tuple[Token, ...]:
        if "tokens" not in self._values:
            read = [] if self._cas is None else cas_syntax.read_tokens(self._cas)
            self._values["tokens"] = tuple(read)
        return self._values["tokens"]

    @tokens.setter
    def tokens(self, tokens: Iterable[Token]) -> None:
        new, old = tuple(tokens), self.tokens
        if new == old:
            return
        moved = [token[:2] for token in new] != [token[:2] for token in old]
        if moved and old:
            self.constituents, self.chunks, self.boundaries = (), (), ()
            offsets = TokenOffsets(old)
            for name in retokenising.MOVERS:
                if values := getattr(self, name):
                    setattr(self, name, ())
                    self._unanchored[name] = (offsets, values)
        elif moved:
            # A CAS may have had layers but no tokens to find them through.
            self._values = {name: self._values[name] for name in self._unwritten}
        self._values["tokens"] = new
        self._unwritten.add("tokens")
        if new and self._unanchored:
            offsets = TokenOffsets(new)
            for name, (former, values) in list(self._unanchored.items()):
                setattr(self, name, retokenising.MOVERS[name](values, former, offsets))

    @property
    def cas(self) -> Cas:
        """The CAS, up to date. Take it anew after reading or assigning a layer."""
        fresh = self._cas is None
        if fresh:
            self._cas = uima.new_cas(self._text, self._type_extensions)
        self._write_metadata(self._cas)
        if self._unwritten:
            with uima.paused_gc():
                before = [] if fresh else self._cas.select_all_annotations()
                self._write_layers(self._cas)
                _check_nothing_dangles(self._cas, before)
            self._unwritten.clear()
        self._values.clear()
        return self._cas

    def _write_layers(self, cas: Cas) -> None:
        if "tokens" in self._unwritten:
            cas_syntax.write_tokens(cas, self.tokens)
        offsets = TokenOffsets(self.tokens)
        for name in sorted(self._unwritten - {"tokens"}):
            vars(Document)[name].write(cas, self._values[name], offsets)

    def _write_metadata(self, cas: Cas) -> None:
        # INCEpTION refuses a CAS with two document annotations.
        existing = next(iter(cas.select(type_system.DOCUMENT_ANNOTATION)), None)
        if existing is None or existing.type.name == type_system.DOCUMENT_ANNOTATION:
            metadata = uima.create(cas, uima.METADATA, end=len(self._text), documentTitle=self.id)
            if existing is not None:
                for feature in existing.type.features:
                    setattr(metadata, feature.name, getattr(existing, feature.name))
                cas.remove(existing)
            cas.add(existing := metadata)
        existing.language = self.language or "x-unspecified"
        if hasattr(existing, "documentId"):
            existing.documentId = self.id

    def declare_types(self, typesystem_xml: str) -> None:
        """Make a plug-in's own types available in `cas`."""
        if typesystem_xml not in self._type_extensions:
            self._type_extensions += (typesystem_xml,)
            if self._cas is not None:
                self._cas = _with_types(self._cas, self._type_extensions)

    def derived(self, build: Callable[["Document"], Value], *layers: str) -> Value:
        """`build(self)`, computed once for as long as the named attributes stay the same."""
        inputs = [getattr(self, layer) for layer in layers]
        known = self._derived.get(build)
        if known is None or known[0] != inputs:
            known = self._derived[build] = (inputs, build(self))
        return cast(Value, known[1])

    def covered_text(self, start: int, stop: int) -> str:
        return self._text[self.tokens[start].begin : self.tokens[stop - 1].end]

    def has(self, layer: str) -> bool:
        """Whether anything of a layer (see LAYERS), or of a type by its full name, is present."""
        match layer:
            case "Token" | "Sentence" | "Constituent" | "Chunk" | "EDU":
                return bool(getattr(self, layer.lower() + "s"))
            case "Boundary":
                return bool(self.boundaries)
            case "Token:lemma":
                return any(token.lemma for token in self.tokens)
            case "Token:pos":
                return any(token.upos or token.xpos for token in self.tokens)
            case "Dependency":
                return any(token.head is not None for token in self.tokens)
            case "Connective" | "Arg1" | "Arg2":
                field = layer.lower()
                return any(r.connective and getattr(r, field) for r in self.relations)
            case "NonExplicit":
                return any(not relation.connective for relation in self.relations)
            case "Relation:sense":
                return any(relation.senses for relation in self.relations)
        cas, name = self._cas, layer.partition(":")[0]
        return bool(cas and cas.typesystem.contains_type(name, True) and cas.select(name))

    def clear(self, *layers: str) -> None:
        """Remove layers. Clearing Connective removes the relations that have one."""
        for layer in layers:
            match layer:
                case "Token" | "Sentence" | "Constituent" | "Chunk" | "EDU":
                    setattr(self, layer.lower() + "s", ())
                case "Boundary":
                    self.boundaries = ()
                case "Token:lemma":
                    self.tokens = [token._replace(lemma="") for token in self.tokens]
                case "Token:pos":
                    self.tokens = [t._replace(upos="", xpos="", feats="") for t in self.tokens]
                case "Dependency":
                    self.tokens = [token._replace(head=None, deprel="") for token in self.tokens]
                case "Connective":
                    self.relations = [r for r in self.relations if not r.connective]
                case "NonExplicit":
                    self.relations = [r for r in self.relations if r.connective]
                case "Arg1" | "Arg2":
                    blank: dict[str, Any] = {layer.lower(): (), "argument_confidence": None}
                    self.relations = [
                        r._replace(**blank) if r.connective else r for r in self.relations
                    ]
                case "Relation:sense":
                    self.relations = [
                        r._replace(senses=(), sense_confidence=None) for r in self.relations
                    ]
                case _ if self.has(layer) and ":" not in layer:
                    uima.remove(self._cas, self._cas.select(layer))

    def copy(self) -> "Document":
        """A document with the same text and discas layers, without anyone else's types."""
        twin = Document(self._text, self.id, self.language)
        twin.metadata = dict(self.metadata)
        twin.tokens = self.tokens
        for name, layer in vars(Document).items():
            if isinstance(layer, _Layer):
                setattr(twin, name, getattr(self, name))
        return twin

    def without_discourse(self) -> "Document":
        """A copy with the text and syntax alone."""
        twin = self.copy()
        twin.clear(*DISCOURSE_LAYERS)
        return twin

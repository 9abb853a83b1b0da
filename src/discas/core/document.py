"""One text and its annotations, kept in step with its CAS."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final, Self

from discas.core.cas import graph as cas_graph
from discas.core.cas import record as cas_record
from discas.core.cas import type_system, uima
from discas.core.cas.checksums import accept_new_confidence, drop_void_confidences
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.cas.watching import OUT_OF_DATE, Watch
from discas.core.layered_text import LayeredText
from discas.core.layers import undeclared
from discas.core.layers.built_in import BUILT_IN
from discas.core.layers.layer import Layer
from discas.core.layers.tokens import TOKENS
from discas.core.layers.undeclared import StoredLayer

_UNSHARED: Final[dict[str, Any]] = {"_derived": {}, "_editing": False, "_watch": None}


class Document(LayeredText):
    """One text and its annotations: a typed view of a CAS, and the only channel between stages.

    Each layer reads as a tuple of plain values, and assigning to it replaces the whole layer, so
    nothing is ever doubled. `get` and `set` do the same for a plug-in's layers.

    A layer is read from the CAS once, and written back when the CAS is asked for. That spares a
    run that writes no XMI the cost of cassis objects, which is greater than most annotators'.

    Args:
        text: The text, which is never changed afterwards.
        id: The name under which it is written.
        language: A code such as `en` or `pt-BR`; empty if it is not known.
    """

    @classmethod
    def from_cas(cls, cas: Cas, id: str | None = None) -> Self:
        """A view of a CAS, or of a copy of it if its type system lacks some of discas's.

        Args:
            cas: A cassis CAS.
            id: The document's id; by default the CAS's own.
        """
        document = cls(cas.sofa_string or "")
        document._cas = cas_graph.with_types(cas, uima.declarations())
        document._read_record()
        document.id = id or document.id
        return document

    def _read_record(self) -> None:
        record = cas_record.read(self._cas)
        self.id, self.language = record.id or self.id, record.language
        self.metadata, self._marked = dict(record.metadata), {*record.annotated}
        self.analysis, self._structure = record.analysis, tuple(record.structure)
        self.unchecked = record.unchecked
        self._record_in_cas = self._record()

    def _record(self) -> cas_record.Record:
        about = self.id, self.language, dict(self.metadata), self.marked_layers
        return cas_record.Record(*about, self.analysis, self._structure, self.unchecked)

    @property
    def cas(self) -> Cas:
        """The cassis CAS, up to date. An edit to it shows in the layers at once.

        Take it anew after assigning a layer: an edit that the assignment would undo raises a
        RuntimeError.
        """
        if not self._editing:
            self._write_cas()
            self._watch = self._watch or Watch(self._cas, self._before_edit, self._after_edit)
        return self._cas

    def _write_cas(self) -> None:
        record, fresh, types = self._record(), self._cas is None, self._types_of_own_layers()
        if fresh:
            self._cas = uima.new_cas(self._text, self._type_extensions, types)
        elif types:
            self._add_types(types)
        self._reindex()
        if self._watch and not self._unwritten and record == self._record_in_cas:
            return
        with self._writing(), uima.paused_gc():
            cas_record.write(self._cas, record)
            before = self._cas.select_all_annotations() if self._unwritten and not fresh else []
            for layer in self._declared():
                if layer.name in self._unwritten:
                    layer.write(self._cas, self._values[layer.name], self)
            cas_graph.check_nothing_dangles(self._cas, before)
        self._record_in_cas = record
        self._unwritten.clear()
        self._forget_values()

    def _add_types(self, types: type_system.Declarations) -> None:
        self._cas = cas_graph.with_types(self._cas, types)
        if self._watch and self._watch.cas is not self._cas:
            self._watch.retire()
            self._watch = None

    def _before_edit(self, fs: FeatureStructure, feature: str) -> None:
        if feature == "sofaString" and fs is self._cas.get_sofa():
            raise ValueError("a document's text cannot change; make a new Document")
        if cas_record.holds_record(fs):
            is_out_of_date = not self._editing and self._record() != self._record_in_cas
        else:
            is_out_of_date = fs.type.name in self._unwritten or bool(
                self._unwritten and not undeclared.is_foreign(fs)
            )
        if is_out_of_date:
            raise RuntimeError(OUT_OF_DATE)

    def _after_edit(self, fs: FeatureStructure, feature: str) -> None:
        self._needs_reindexing |= feature in ("begin", "end")
        accept_new_confidence(fs, feature)
        if self._editing:
            return
        if cas_record.holds_record(fs):
            self._read_record()
        elif undeclared.is_foreign(fs):
            self._values.pop(fs.type.name, None)
        elif fs.type.name.startswith("discas.") and fs.type.name != uima.WORD:
            # A loop of edits that looks up tokens would otherwise read them all each time.
            self._values = {TOKENS.name: self.tokens}
        else:
            self._forget_values()

    @property
    def has_cas(self) -> bool:
        """Whether its CAS has been made, and so may hold more than the layers do."""
        return self._cas is not None

    def cas_to_read(self, *left_out: Layer[Any]) -> Cas:
        """`cas`, for a writer. A document that has none stays without, and may leave layers out."""
        source = self if self.has_cas else self.copy()
        if source is not self:
            source._unwritten.difference_update(layer.name for layer in left_out)
        if not source._editing:
            source._write_cas()
        return source._cas

    def _types_of_own_layers(self) -> type_system.Declarations:
        def is_settled(layer: Layer[Any]) -> bool:
            # What a stored layer's values suggest yields to what the CAS declares.
            known = self._cas is not None and self._cas.typesystem.contains_type(layer.name, True)
            return known and isinstance(layer, StoredLayer)

        layers = (layer for layer in self._own_layers.values() if not is_settled(layer))
        return tuple(kind for layer in layers for kind in layer.types(self.get(layer)))

    def _forget_values(self) -> None:
        self._values.clear()
        self._offsets = None

    @contextmanager
    def edit_cas(self) -> Iterator[Cas]:
        """Lend the CAS for many changes. The layers show them all once the block ends."""
        cas, nested = self.cas, self._editing
        self._editing = True
        try:
            yield cas
        finally:
            self._editing = nested
            self._reindex()
            with self._writing():
                drop_void_confidences(cas)
            self._forget_values()
            self._read_record()

    def declare_types(self, typesystem_xml: str) -> None:
        """Make a plug-in's own types available in `cas`."""
        if typesystem_xml not in self._type_extensions:
            if self._editing:
                raise RuntimeError("declare types before `edit_cas`, not inside it")
            self._type_extensions += (typesystem_xml,)
            if self._cas is not None:
                self._add_types(uima.declarations(*self._type_extensions))

    # Copies.

    def __getstate__(self) -> dict[str, Any]:
        plain_cas = None if self._cas is None else cas_graph.flattened(self._cas)
        return vars(self) | {"_cas": plain_cas, **_UNSHARED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value.copy() if isinstance(value, dict | list | set) else value)
        self._cas = self._cas and cas_graph.rebuilt(self._cas)

    def copy(self, *, layers_only: bool = False) -> "Document":
        """A whole copy, other people's UIMA types included.

        Args:
            layers_only: Leave out what only the CAS holds, which is quicker.
        """
        twin = Document(self._text)
        if layers_only:
            layers = self.layers
            values = {layer.name: self.get(layer) for layer in layers}
            twin.__setstate__(vars(self) | {"_cas": None, **_UNSHARED})
            twin._own_layers = {layer.name: layer for layer in layers if not layer.key}
            twin._values, twin._unwritten = values, {*values}
        else:
            twin.__setstate__(self.__getstate__())
        return twin

    def without_discourse(self) -> "Document":
        """A copy with the text, its structure, metadata and syntax alone."""
        twin = Document(self._text, self.id, self.language)
        twin.metadata, twin._structure = dict(self.metadata), self._structure
        for layer in BUILT_IN:
            if not layer.is_discourse:
                twin.set(layer, self.get(layer))
                twin.mark_annotated(*self._marked.intersection(layer.names))
        return twin

"""Running an annotator on copies of documents, as the engine would."""

from collections.abc import Sequence, Set
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from discas.core.annotator import Annotator
from discas.core.cas import type_system
from discas.core.document import Document
from discas.core.layers.built_in import BUILT_IN, LAYERS
from discas.core.reader_writer import ReadOptions, Source
from discas.core.validity import faults, senses_of, unknown_senses
from discas.engine import given_layers
from discas.formats.native.json_input import read_json
from discas.formats.native.json_output import json_line, to_json
from discas.formats.uima.xmi_input import read_xmi
from discas.formats.uima.xmi_output import to_xmi
from discas.testing.snapshots import Snapshot, snapshot


class FailedRun(Exception):
    """The annotator raised an error or left an invalid document."""


class Trial:
    def __init__(
        self,
        pattern: Annotator[Any],
        documents: Sequence[Document],
        optional: Set[str],
        folder: Path,
    ) -> None:
        self.pattern = pattern
        """The author's own instance, which is only ever copied."""
        self.parameters = pattern.parameters
        self.documents = documents
        self.optional = optional
        self.folder = folder
        self.requires, self.provides = pattern.requires, pattern.provides
        self.typesystems = [pattern.typesystem.read_text("utf-8-sig")] if pattern.typesystem else []

    @cached_property
    def annotator(self) -> Annotator[Any]:
        return self.loaded()

    @cached_property
    def expected(self) -> list[Snapshot]:
        return self.results(self.annotator)

    @cached_property
    def needed(self) -> set[str]:
        """What it requires, and the layers without which that cannot be."""
        needed = self.requires | (self.provides & {"Relation:sense"})
        for layer in reversed((*BUILT_IN, *self.pattern.own_layers)):
            for part in layer.parts:
                needed |= {*part.inside, *layer.depends_on} if part.name in needed else set()
        needed -= self.provides & {"Relation:sense"} - self.requires
        return {*needed} | ({"Token"} if needed else set())

    def declares(self, layer: str) -> bool:
        """To provide a type of one's own is to provide its features."""
        own_type = layer.partition(":")[0] if "." in layer else layer
        return layer in self.provides or own_type in self.provides

    def created(self, **changes: Any) -> Any:
        annotator = type(self.pattern)(self.parameters.model_copy(update=changes))
        annotator.resources = self.pattern.resources
        return annotator

    def loaded(self, **changes: Any) -> Annotator[Any]:
        annotator: Annotator[Any] = self.created(**changes)
        annotator.load()
        return annotator

    def copy(self, document: Document) -> Document:
        twin = document.copy(layers_only=(self.requires | self.provides) <= {*LAYERS})
        for layer in self.pattern.own_layers:
            twin.declare(layer)
        for typesystem in self.typesystems:
            twin.declare_types(typesystem)
        return twin

    def input(self, document: Document, only: Set[str] | None = None) -> Document:
        """A copy without what the annotator provides, and if need be with `only` some layers."""
        twin = self.copy(document)
        stale = given_layers.stale_layers(twin, self.provides - self.requires, self.requires)
        given_layers.clear(twin, stale if only is None else stale | (set(LAYERS) - only))
        return twin

    def results(self, annotator: Annotator[Any], only: Set[str] | None = None) -> list[Snapshot]:
        """What it provides for each document."""
        outcomes = (run(annotator, self.input(document, only)) for document in self.documents)
        return [{name: own[name] for name in filter(self.declares, own)} for own in outcomes]


def run(annotator: Annotator[Any], document: Document) -> Snapshot:
    name, identity = document.id, (document.text, document.id, document.language)
    try:
        senses = senses_of(document)
        annotator.process(document)
        unknown = unknown_senses(annotator, senses_of(document) - senses)
        fault = next(chain(faults(document), unknown), None)
        # Invalid layers may not fit into a CAS.
        texts = {
            document.text,
            document.text if fault else document.cas_to_read().sofa_string or "",
        }
        if (*texts, document.id, document.language) != identity:
            fault = "the text, id or language has changed"
    except Exception as error:
        raise FailedRun(f"on '{name}', it fails with {error!r}") from error
    if fault:
        raise FailedRun(f"on '{name}', {fault}")
    return snapshot(document)


def through_json(document: Document) -> Document:
    source = Source(document.id, Path(f"{document.id}.json"), content=json_line(to_json(document)))
    return read_json(source, ReadOptions(gold=True))


def through_xmi(document: Document) -> Document:
    cas = document.cas_to_read()
    types = type_system.declarations(cas.typesystem)
    return read_xmi(to_xmi(cas), types, document.id, f"{document.id}.xmi")

"""What can be evaluated: a pipeline, or documents that are annotated already."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from itertools import product
from pathlib import Path
from typing import Any, Protocol

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.core.layers.built_in import BASIC, DISCOURSE_LAYERS, LAYERS
from discas.core.layers.layer import Layer
from discas.core.layers.relations import RELATIONS
from discas.core.secret import MASK, Secret, without_secrets
from discas.engine import given_layers
from discas.engine.config import registry
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.specs import PipelineSpec
from discas.engine.pipeline import Pipeline
from discas.evaluation.alignment import same_tokens
from discas.evaluation.raw import raw_document
from discas.training.corpus import Entry, layers_of

log = logging.getLogger("discas")


class System(Protocol):
    name: str
    layers: frozenset[str]
    """The layers that are its own work."""
    given: frozenset[str]
    """The gold layers that it builds on."""
    own_layers: tuple[Layer[Any], ...]

    def predictions(self, golds: Iterable[Document]) -> Iterator[Document | Exception | None]:
        """Its version of each document, the reason why it failed, or None if it has none."""


class Predictor:
    """A pipeline, which sees no gold discourse layer but those that are named in `gold`."""

    def __init__(
        self,
        name: str,
        spec: PipelineSpec,
        corpus_layers: Set[str],
        raw: bool = False,
        gold: Collection[str] = (),
    ) -> None:
        self.name, self._spec, self._raw, self._gold = name, spec, raw, gold
        self._given = set() if raw else corpus_layers & (set(LAYERS) - set(DISCOURSE_LAYERS))
        pipeline = self._pipeline()
        self._kept, self.own_layers = pipeline.kept, pipeline.own_layers
        if raw and gold:
            raise ConfigurationError("--gold needs the gold tokens, so it cannot go with --raw.")
        for layer in gold:
            if corpus_layers.isdisjoint(given_layers.KEEP_CHOICES.get(layer, [layer])):
                raise ConfigurationError(f"--gold {layer}: the corpus has no such annotation.")
        made: set[str] = set()
        for stage in pipeline.stages:
            if raw and (lacking := stage.annotator.requires - made):
                raise ConfigurationError(
                    f"it cannot start from raw text: stage '{stage.id}' requires "
                    f"{', '.join(sorted(lacking))}. Leave --raw out, or use a pipeline for raw "
                    "text, such as en or fr.",
                    spec.name,
                )
            made |= stage.annotator.provides
        if "Boundary" in made:
            made.add("EDU")
        # Decisions about other tokens than the gold ones cannot be scored.
        given = set() if raw else self._kept & (corpus_layers | {"Boundary"})
        made -= {"Boundary"} if raw else given
        if gold and not given_layers.needs_gold(made):
            raise ConfigurationError("--gold leaves the pipeline nothing to predict.", spec.name)
        self.layers, self.given = frozenset(made), frozenset(given)

    def _pipeline(self) -> Pipeline:
        return Pipeline(self._spec, keep=self._gold, given=self._given)

    def predictions(self, golds: Iterable[Document]) -> Iterator[Document | Exception | None]:
        # Loaded here, so that only one system's models are in memory at a time.
        pipeline = self._pipeline()
        pipeline.load()
        for gold in golds:
            document = raw_document(gold, self._spec.language) if self._raw else self._input(gold)
            try:
                pipeline.process(document)
            except ConfigurationError:
                raise
            except Exception as error:  # A document that fails costs only itself.
                yield error
            else:
                yield document

    def _input(self, gold: Document) -> Document:
        document = gold.without_discourse()
        document.notices = list(gold.notices)
        # An EDU's rhetorical label and an implicit connective would give the sense away.
        if "EDU" in self._kept:
            document.edus = [edu._replace(label="") for edu in gold.edus]
        document.relations = [r._replace(implicit_connective="") for r in gold.relations]
        given_layers.clear(document, {*RELATIONS.names} - self._kept)
        for layer in gold.layers[len(BASIC) :]:
            if layer.name in self._kept:
                document.set(layer, gold.get(layer))
        document.mark_annotated(*self._kept.intersection(gold.marked_layers))
        return document


class AnnotatedSet:
    """Saved predictions, or another annotator's work. Documents are paired by their ids."""

    def __init__(self, name: str, entries: Sequence[Entry], corpus: Sequence[Entry]) -> None:
        self.name = name
        self._twins = dict(_paired(entries, corpus))
        if not self._twins:
            raise InputError(
                f"none of its documents (such as '{entries[0].document.id}') has the id of one in "
                f"the corpus (such as '{corpus[0].document.id}'). Give both the same file names.",
                name,
            )
        if alone := len(entries) + len(corpus) - 2 * len(self._twins):
            log.warning("%s: %d document(s) are on one side only, and are left out.", name, alone)
        layers = layers_of(self._twins.values()) - {"Boundary"}
        if all(same_tokens(gold, twin) for gold, twin in self._twins.items()):
            layers.discard("Token")
        if all(gold.sentences == twin.sentences for gold, twin in self._twins.items()):
            layers.discard("Sentence")
        self.layers, self.given = frozenset(layers), frozenset[str]()
        self.own_layers: tuple[Layer[Any], ...] = ()

    def predictions(self, golds: Iterable[Document]) -> Iterator[Document | Exception | None]:
        return map(self._twins.get, golds)


def _paired(
    entries: Sequence[Entry], corpus: Sequence[Entry]
) -> Iterator[tuple[Document, Document]]:
    if len(entries) == len(corpus) == 1:
        yield corpus[0].document, entries[0].document
        return
    by_id = defaultdict(list)
    for entry in entries:
        by_id[entry.document.id].append(entry)
    uses = Counter(entry.document.id for entry in corpus)
    for gold in corpus:
        twins = by_id[gold.document.id]
        if len(twins) > 1 or uses[gold.document.id] > 1:
            twins = [twin for twin in twins if twin.folder == gold.folder]
        if len(twins) > 1:
            raise InputError(
                f"the document '{gold.document.id}' is also in {twins[1].path}. Name one of the "
                "files, or keep each format in a folder of its own.",
                twins[0].path,
            )
        yield from ((gold.document, twin.document) for twin in twins)


def starts_from_text(spec: PipelineSpec) -> bool:
    made: set[str] = set()
    for annotator in (stage.create() for stage in spec.stages):
        if annotator.requires - made:
            return False
        made |= annotator.provides
    return True


def is_pipeline(name: str | Path) -> bool:
    """What does not exist counts as one, so that a misspelt name gets the valid choices."""
    path = Path(name)
    return (
        (isinstance(name, str) and name in registry.bundled_pipelines())
        or path.suffix.lower() in (".yaml", ".yml")
        or (path / "pipeline.yaml").is_file()
        or not path.exists()
    )


def variants(
    name: str | Path | None, overrides: Iterable[str]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """A name and the settings for each choice among the values of keys that are set twice."""
    by_key = defaultdict(list)
    for override in dict.fromkeys(overrides):
        by_key[override.partition("=")[0].strip()].append(override)
    for key, values in by_key.items():
        if key.startswith("reader.") and len(values) > 1:
            raise ConfigurationError(
                f"--set {key} is given twice, but there is one gold corpus. For the reader of an "
                f"annotated set, write --set compared.{key.removeprefix('reader.')}=VALUE."
            )
    for settings in product(*by_key.values()):
        yield _label(name, settings), settings


def pipeline_variants(
    name: str | Path | None, overrides: Iterable[str], reader: str | None = None
) -> list[tuple[str, PipelineSpec]]:
    chosen = [settings for _, settings in variants(name, overrides)]
    specs = [load_pipeline(name, settings, reader=reader) for settings in chosen]
    labels = [
        _label(name, [_masked(setting, spec) for setting in settings])
        for settings, spec in zip(chosen, specs, strict=True)
    ]
    return [
        (label if labels.count(label) == 1 else f"{label} ({number})", spec)
        for number, (label, spec) in enumerate(zip(labels, specs, strict=True), 1)
    ]


def _label(name: str | Path | None, settings: Iterable[str]) -> str:
    return " ".join([str(name), *(own for own in settings if not own.startswith("reader."))])


def _masked(setting: str, spec: PipelineSpec) -> str:
    """By its parameter too, since a secret may be typed with escapes that its value lacks."""
    key = setting.partition("=")[0].strip()
    stage, _, name = key.partition(".")
    values = (getattr(own.parameters, name, None) for own in spec.components if own.id == stage)
    is_secret = any(isinstance(value, Secret) for value in values)
    return f"{key}={MASK}" if is_secret else without_secrets(setting)

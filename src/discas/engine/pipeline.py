"""A checked pipeline, which takes documents through its stages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

from discas.core.annotator import Grouping, Resource
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.core.layers.built_in import DISCOURSE_LAYERS, LAYERS
from discas.core.validity import process_checked
from discas.core.values import Analysis
from discas.engine import checks, given_layers
from discas.engine.analysis_record import describe_pipeline, for_document
from discas.engine.checks import Stage
from discas.engine.config.specs import PipelineSpec
from discas.engine.failures import explain, no_exit
from discas.engine.language_detection import check_language, settle_language


@dataclass(eq=False)
class _Run:
    """A document on its way through the stages."""

    document: Document
    error: Exception | None = None
    has_text: bool = False
    was_blank: bool = False
    given: Set[str] = frozenset()
    inherited: Set[str] = frozenset()
    """The layers that it brought and the stages leave."""
    earlier: Analysis | None = None
    language: str | None = None
    """The one that it seems to be in, if that is not the pipeline's."""

    def attempt(self, step: Callable[["_Run"], None]) -> None:
        try:
            step(self)
        except Exception as error:
            self.error = error

    def is_due(self, stage: Stage) -> bool:
        if self.error or not self.has_text:
            return False
        return not _all_given(stage, self.given) or not all(
            given_layers.is_complete(self.document, layer) for layer in stage.annotator.provides
        )


class Pipeline:
    """Creating one checks it and loads nothing. Call `load`, or fit its stages, before `process`.

    `keep` and `replace` take the names of `--keep` and `--replace`. `given` is the layers that the
    input brings besides those of the pipeline's own reader.
    """

    def __init__(
        self,
        spec: PipelineSpec,
        keep: Iterable[str] = (),
        replace: Iterable[str] = (),
        given: Iterable[str] = (),
    ) -> None:
        self.spec = spec
        self.stages = [Stage(stage.id, stage.create()) for stage in spec.stages]
        self.own_layers = tuple(
            dict.fromkeys(layer for stage in self.stages for layer in stage.annotator.own_layers)
        )
        self.kept = given_layers.kept_layers(keep, replace, self.own_layers)
        needed = {need for stage in self.stages for need in stage.annotator.needs}
        self.resources: dict[str, Resource[Any]] = {
            resource.id: resource.create() for resource in spec.resources if resource.id in needed
        }
        self.seconds: dict[str, float] = defaultdict(float)
        """The time that each stage has taken so far."""
        self.analysis: Analysis | None = None
        """What it records in each document. It has none without stages, or before `load`."""
        from_reader = (
            spec.reader.create().provides if spec.reader else set(LAYERS) - set(DISCOURSE_LAYERS)
        )
        from_input = {*from_reader, *given} | (self.kept - {"Token", "Sentence"})
        self.stages = checks.without_idle(self.stages, from_input)
        checks.check_pipeline(spec.name, self.stages, self.resources, from_input)
        for stage in self.stages:
            stage.annotator.resources = {
                need: self.resources[need] for need in stage.annotator.needs
            }
        self._typesystems = list(filter(None, map(_typesystem, self.stages)))
        self._takes_raw_text = False
        self.is_bundled = all(c.factory.__module__.startswith("discas.") for c in spec.components)
        """Whether it has no plug-in, which might keep state from one stage to the next."""

    def load(self) -> None:
        annotators = {stage.id: stage.annotator for stage in self.stages}
        for name, component in (self.resources | annotators).items():
            try:
                with no_exit():
                    component.load()
            except ConfigurationError:
                raise
            except Exception as error:
                raise ConfigurationError(f"'{name}' cannot load: {explain(error)}") from error
        if self.stages:
            running = [c for c in self.spec.components if c.id in self.resources | annotators]
            self.analysis = describe_pipeline(self.spec, running)

    def declare(self, document: Document) -> None:
        """Make the stages' own layers and types known to a document."""
        for typesystem in self._typesystems:
            document.declare_types(typesystem)
        for layer in self.own_layers:
            document.declare(layer)

    def process(self, document: Document) -> None:
        if (error := self.process_together([document])[0]) is not None:
            raise error

    def process_together(self, documents: Sequence[Document]) -> list[Exception | None]:
        """`process` for each, with what it raised. No document's result depends on the others.

        Each stage does them all before the next begins, which only a plug-in might notice.
        """
        runs = [_Run(document) for document in documents]
        for run in runs:
            run.attempt(self._begin)
        provided: set[str] = set()
        for stage in self.stages:
            started = perf_counter()
            due = [run for run in runs if run.is_due(stage)]
            # Only where there is nothing to clear or to put back.
            is_first = provided.isdisjoint(stage.annotator.provides)
            together = _run_together(stage, [run for run in due if is_first and run.was_blank])
            provided |= stage.annotator.provides
            for run in due:
                run.attempt(partial(_take, stage, run in together))
            if due:
                self.seconds[stage.id] += perf_counter() - started
        for run in runs:
            if self.stages and self.analysis and not run.error:
                record = run.inherited, self.kept, run.earlier, run.language
                run.document.analysis = for_document(self.analysis, *record)
        return [run.error for run in runs]

    def _begin(self, run: _Run) -> None:
        document = run.document
        checks.check_size(document)
        earlier = run.earlier = document.analysis
        if self.stages and earlier and "detected_language" in earlier.details:
            document.language = ""  # It is only the language of a pipeline that did not suit it.
        settle_language(document, self.spec.language)
        self.declare(document)
        if not self.stages:
            return
        # If a stage fails, the layers are no longer those of the earlier analysis.
        document.analysis = None
        if document.text.strip():
            run.language = check_language(document, self.spec.language, self.spec.name)
            run.was_blank = document.is_blank
            run.given, run.inherited = self._make_way(document)
            run.has_text = True
        else:
            run.inherited = self.kept & set(DISCOURSE_LAYERS)

    def _make_way(self, document: Document) -> tuple[frozenset[str], frozenset[str]]:
        """Clear what the stages replace. It returns the layers to keep, and all that are left."""
        if document.is_blank:
            if not self._takes_raw_text:
                checks.check_document(document, self.stages)
                self._takes_raw_text = True
            return frozenset(), frozenset()
        given = given_layers.given_layers(document, self.kept)
        # All of it goes first, so that no stage sees what a later one is about to replace.
        replaced: set[str] = set()
        required: set[str] = set()
        for stage in self.stages:
            required |= stage.annotator.requires - replaced
            replaced |= stage.annotator.provides - required
        stale = given_layers.stale_layers(document, replaced, given)
        given_layers.clear(document, stale - (set() if stale & {"Token", "Sentence"} else required))
        checks.check_document(document, (s for s in self.stages if not _all_given(s, given)))
        checks.check_sentences(document)
        names = (name for layer in document.layers for name in layer.names)
        return given, frozenset(filter(document.is_annotated, names))


def _run_together(stage: Stage, runs: Sequence[_Run]) -> Set[_Run]:
    """Those that it has done. After an error that is none, so that each is tried alone."""
    if len(runs) < 2 or not isinstance(annotator := stage.annotator, Grouping):
        return frozenset()
    try:
        annotator.process_many([run.document for run in runs])
    except Exception:
        return frozenset()
    return set(runs)


def _take(stage: Stage, is_done: bool, run: _Run) -> None:
    document, provides = run.document, stage.annotator.provides
    try:
        if not is_done:
            with no_exit():
                _run(stage, document, run.given)
    except StopIteration as error:  # It would pass for the end of the documents.
        raise InputError(f"in stage '{stage.id}': {explain(error)}") from error
    except Exception as error:
        error.add_note(f"in stage '{stage.id}'")
        raise
    document.mark_annotated(*provides)
    if "Sentence" in provides:
        checks.check_sentences(document)


def _all_given(stage: Stage, given: Set[str]) -> bool:
    return bool(stage.annotator.provides) and stage.annotator.provides <= given


def _typesystem(stage: Stage) -> str | None:
    path = stage.annotator.typesystem
    try:
        return path.read_text(encoding="utf-8-sig") if path else None
    except (OSError, ValueError) as error:
        raise ConfigurationError(
            f"cannot read the type system of stage '{stage.id}': {error}", path
        ) from None


def _run(stage: Stage, document: Document, given: Set[str]) -> None:
    annotator = stage.annotator
    # A stage that also requires a layer refines it.
    given_layers.clear(document, annotator.provides - annotator.requires - given)
    if not given or "Token" in annotator.provides - given:
        process_checked(annotator, document)
        return
    tokens, sentences = document.tokens, document.sentences
    before = given_layers.Given(document, given)
    process_checked(annotator, document)
    changed = None
    if "Token" in given and document.tokens is not tokens:
        changed = "tokens" if [t[:2] for t in document.tokens] != [t[:2] for t in tokens] else None
    if "Sentence" in given and document.sentences != sentences:
        changed = changed or "sentences"
    if changed:
        raise InputError(f"it changed the given {changed}. Allow that with --replace {changed}.")
    before.restore()

"""The work on one document, from its source to rendered bytes. It writes nothing."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.layers.built_in import LAYERS
from discas.core.reader_writer import Origin, ReadOptions, Rendered, Writer
from discas.core.version import __version__
from discas.engine.config.specs import PipelineSpec
from discas.engine.failures import explain, no_exit
from discas.engine.fingerprints import components_digest, digest
from discas.engine.given_layers import kept_layers
from discas.engine.inputs.discovery import Found, read_document
from discas.engine.pipeline import Pipeline
from discas.formats.losses import unheld_layers


@dataclass(frozen=True)
class Job:
    """All that a worker needs to know besides the documents."""

    spec: PipelineSpec
    options: ReadOptions
    keep: tuple[str, ...] = ()
    replace: tuple[str, ...] = ()
    given: frozenset[str] = frozenset()
    """The layers that the inputs' readers provide."""
    all_gold: bool = False
    """Whether gold marks stay without being asked for, as in `convert`."""

    def pipeline(self) -> Pipeline:
        return Pipeline(self.spec, self.keep, self.replace, self.given)

    def fingerprint(self) -> str:
        return digest(
            [
                __version__,
                components_digest(self.spec.components + self.spec.writers),
                sorted(kept_layers(self.keep, self.replace)),
                (self.options.gold, self.options.encoding, self.options.language, self.all_gold),
            ]
        )


@dataclass
class Outcome:
    id: str
    error: str | None = None
    rendered: dict[str, Rendered] = field(default_factory=dict)
    """By writer."""
    notices: list[str] = field(default_factory=list)
    words: int = 0
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    @contextmanager
    def timing(self, step: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[step] += time.perf_counter() - started

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Whatever a reader, stage or writer raises costs one document."""
        try:
            with no_exit():
                yield
        except ConfigurationError:
            raise
        except Exception as error:
            stage = "".join(f"{note}: " for note in getattr(error, "__notes__", ()))
            self.error, self.rendered = stage + explain(error), {}


def worker_died(found: Found) -> Outcome:
    return Outcome(
        found.source.id,
        "the worker died each time that it had this document, perhaps for lack of memory.",
    )


class Worker:
    """Holds the models for as long as the job lasts."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.pipeline = job.pipeline()
        self.writers: dict[str, Writer[Any]] = {w.id: w.create() for w in job.spec.writers}
        self._loaded = False
        self._loading_seconds = 0.0

    def load(self) -> None:
        if not self._loaded:
            started = time.perf_counter()
            self.pipeline.load()
            self._loaded, self._loading_seconds = True, time.perf_counter() - started

    def __call__(self, batch: Sequence[Found]) -> list[Outcome]:
        self.load()
        if not self.pipeline.is_bundled:
            return [outcome for found in batch for outcome in self._outcomes([found])]
        return self._outcomes(batch)

    def _outcomes(self, batch: Sequence[Found]) -> list[Outcome]:
        outcomes = [Outcome(found.source.id) for found in batch]
        outcomes[0].seconds["load"], self._loading_seconds = self._loading_seconds, 0.0
        kept = None if self.job.all_gold else self.pipeline.kept
        read: list[tuple[Found, Outcome, Document]] = []
        for found, outcome in zip(batch, outcomes, strict=True):
            with outcome.catching(), outcome.timing("read"):
                document = read_document(found, self.job.options, kept)
                outcome.id, outcome.notices = document.id, document.notices
                read.append((found, outcome, document))
        self.pipeline.seconds.clear()
        errors = self.pipeline.process_together([document for *_, document in read])
        seconds = {f"stage {stage}": own for stage, own in self.pipeline.seconds.items()}
        outcomes[0].seconds.update(seconds)
        scorers = (getattr(each.annotator, "score_links", None) for each in self.pipeline.stages)
        scorer, layers = next(filter(None, scorers), None), frozenset(LAYERS)
        for (found, outcome, document), error in zip(read, errors, strict=True):
            with outcome.catching():
                if error:
                    raise error
                origin = Origin(found.source, layers if kept is None else kept, scorer)
                self._render(document, origin, outcome)
        return outcomes

    def _render(self, document: Document, origin: Origin, outcome: Outcome) -> None:
        outcome.words = len(document.tokens) or len(document.text.split())
        for name, writer in self.writers.items():
            with outcome.timing(f"writer {name}"):
                rendered = writer.render_input(document, origin)
                losses = (*rendered.losses, *unheld_layers(document, writer.holds))
                outcome.rendered[name] = replace(rendered, losses=losses)

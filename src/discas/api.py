"""What the command line does, from Python. `discas` itself exports these names."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace as replaced
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.io import ReadOptions
from discas.core.uima import Cas
from discas.engine.batches.batch import Execution, run_job
from discas.engine.batches.inputs import read_documents
from discas.engine.batches.job import Job
from discas.engine.batches.summary import Summary
from discas.engine.keeping import kept_layers, needs_gold
from discas.engine.loading.descriptors import load_pipeline
from discas.engine.loading.shorthands import shorthand_overrides
from discas.engine.loading.specs import PipelineSpec
from discas.engine.pipeline import Pipeline

Names: TypeAlias = str | Iterable[str]
Location: TypeAlias = str | PathLike[str]
Locations: TypeAlias = Location | Iterable[Location]

log = logging.getLogger("discas")


def _names(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _paths(inputs: Locations) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | PathLike) else list(map(Path, inputs))


def _spec(
    pipeline: Location,
    overrides: Names,
    reader: str | None,
    writers: tuple[str, ...],
    shorthands: tuple[bool, float | None, bool],
) -> PipelineSpec:
    name, overrides = pipeline if isinstance(pipeline, str) else Path(pipeline), _names(overrides)
    spec = load_pipeline(name, overrides, reader=reader, writers=writers)
    if implied := list(shorthand_overrides(spec, *shorthands)):
        return load_pipeline(name, [*implied, *overrides], reader=reader, writers=writers)
    return spec


class Parser:
    """A pipeline with its models loaded. `discas.load` makes one."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    def __repr__(self) -> str:
        stages = ", ".join(stage.id for stage in self._pipeline.stages)
        return f"<discas.Parser {self._pipeline.spec.name}: {stages}>"

    def __call__(self, source: str | PathLike[str] | Document | Cas) -> Cas:
        """The cassis CAS of one document. A string is always text, and never a file's name."""
        return self.document(source).cas

    def document(self, source: str | PathLike[str] | Document | Cas) -> Document:
        """Analyse a text or a file with one document. A Document is annotated in place."""
        if isinstance(source, PathLike):
            found = list(islice(self._read(source, None, "utf-8"), 2))
            if len(found) != 1:
                count = "several documents" if found else "no document"
                raise InputError(f"it holds {count}. Use `documents` for it.", Path(source))
            source = found[0]
        elif isinstance(source, str):
            source = Document(source)
        elif hasattr(source, "sofa_string"):
            source = Document.from_cas(source)
        elif not isinstance(source, Document):
            raise TypeError(f"expected a text, Path, Document or CAS, not {type(source).__name__}")
        document: Document = source
        self._pipeline.process(document)
        for notice in document.notices:
            log.warning("%s: %s", document.id, notice)
        return document

    def documents(
        self, inputs: Locations, *, split: str | None = None, encoding: str = "utf-8"
    ) -> Iterator[Document]:
        """Analyse files, folders or corpora, one document at a time. Here a string is a path."""
        return map(self.document, self._read(inputs, split, encoding))

    def _read(self, inputs: Locations, split: str | None, encoding: str) -> Iterator[Document]:
        spec, kept = self._pipeline.spec, self._pipeline.kept
        options = ReadOptions(needs_gold(kept), split, encoding, spec.language)
        return read_documents(_paths(inputs), options, spec, kept)


def load(
    pipeline: Location,
    *,
    overrides: Names = (),
    reader: str | None = None,
    keep: Names = (),
    replace: Names = (),
    sentence_per_line: bool = False,
    threshold: float | None = None,
    trim_punctuation: bool = False,
) -> Parser:
    """Check a bundled pipeline or a YAML file, and load its models.

    `overrides` and `reader` are the command line's `--set` and `--from`.
    """
    spec = _spec(pipeline, overrides, reader, (), (sentence_per_line, threshold, trim_punctuation))
    checked = Pipeline(spec, _names(keep), _names(replace))
    checked.load()
    return Parser(checked)


def run(
    pipeline: Location,
    inputs: Locations,
    output: Location | None = None,
    *,
    to: Names = (),
    overrides: Names = (),
    reader: str | None = None,
    keep: Names = (),
    replace: Names = (),
    sentence_per_line: bool = False,
    threshold: float | None = None,
    trim_punctuation: bool = False,
    split: str | None = None,
    encoding: str = "utf-8",
    workers: int = 1,
    scheduler: str | None = None,
    resume: bool = False,
    progress: Callable[[Summary], object] | None = None,
) -> Summary:
    """`discas run`. Documents that fail are logged and counted in the summary, not raised."""
    writers = _names(to) or (("text",) if output is None else ())
    shorthands = sentence_per_line, threshold, trim_punctuation
    spec = _spec(pipeline, overrides, reader, writers, shorthands)
    if not spec.writers:
        spec = replaced(spec, writers=load_pipeline(None, writers=["json"]).writers)
    keep, replace = _names(keep), _names(replace)
    options = ReadOptions(needs_gold(kept_layers(keep, replace)), split, encoding, spec.language)
    how = Execution(workers, scheduler, resume, progress)
    folder = None if output is None else Path(output)
    return run_job(Job(spec, options, keep, replace), _paths(inputs), folder, how)


def convert(
    inputs: Locations,
    output: Location | None = None,
    *,
    to: Names,
    overrides: Names = (),
    reader: str | None = None,
    split: str | None = None,
    encoding: str = "utf-8",
    workers: int = 1,
    scheduler: str | None = None,
    resume: bool = False,
    progress: Callable[[Summary], object] | None = None,
) -> Summary:
    """`discas convert`: all that the inputs hold, gold marks included, in other formats."""
    spec = load_pipeline(None, _names(overrides), reader=reader, writers=_names(to))
    job = Job(spec, ReadOptions(True, split, encoding, spec.language), all_gold=True)
    folder = None if output is None else Path(output)
    return run_job(job, _paths(inputs), folder, Execution(workers, scheduler, resume, progress))

"""What the command line does, from Python. `discas` itself exports these names."""

from collections.abc import Callable
from dataclasses import replace as replaced
from pathlib import Path

from discas.core.reader_writer import ReadOptions
from discas.engine.batch import Execution, run_job
from discas.engine.config.descriptors import load_pipeline
from discas.engine.given_layers import kept_layers, needs_gold
from discas.engine.summary import Summary
from discas.engine.workers.job import Job
from discas.keywords import Location, Locations, Names, as_names, as_paths, pipeline_spec
from discas.parser import Parser, load

__all__ = ["Parser", "convert", "load", "run"]


def _path(location: Location | None) -> Path | None:
    return None if location is None else Path(location)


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
    lexicon: Location | None = None,
    split: str | None = None,
    encoding: str = "utf-8",
    metadata: Location | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    prune: bool = False,
    keep_missing: bool = False,
    progress: Callable[[Summary], object] | None = None,
) -> Summary:
    """`discas run`. Documents that fail are logged and counted in the summary, not raised."""
    writers = as_names(to) or (("text",) if output is None else ())
    shorthands = sentence_per_line, threshold, trim_punctuation, lexicon
    spec = pipeline_spec(pipeline, overrides, reader, writers, shorthands)
    if not spec.writers:
        spec = replaced(spec, writers=load_pipeline(None, writers=["json"]).writers)
    keep, replace = as_names(keep), as_names(replace)
    options = ReadOptions(needs_gold(kept_layers(keep, replace)), split, encoding, spec.language)
    how = Execution(workers, scheduler, resume, progress, overwrite, prune, keep_missing)
    job = Job(spec, options, keep, replace)
    return run_job(job, as_paths(inputs), _path(output), how, _path(metadata))


def convert(
    inputs: Locations,
    output: Location | None = None,
    *,
    to: Names,
    overrides: Names = (),
    reader: str | None = None,
    split: str | None = None,
    encoding: str = "utf-8",
    metadata: Location | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    prune: bool = False,
    keep_missing: bool = False,
    progress: Callable[[Summary], object] | None = None,
) -> Summary:
    """`discas convert`: all that the inputs hold, gold marks included, in other formats."""
    spec = load_pipeline(None, as_names(overrides), reader=reader, writers=as_names(to))
    job = Job(spec, ReadOptions(True, split, encoding, spec.language), all_gold=True)
    how = Execution(workers, scheduler, resume, progress, overwrite, prune, keep_missing)
    return run_job(job, as_paths(inputs), _path(output), how, _path(metadata))

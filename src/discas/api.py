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
    """Analyse documents with a pipeline, as `discas run` does.

    Args:
        pipeline: A bundled name such as `en`, a YAML file, or a folder that `train` wrote.
        inputs: Files, folders or corpora.
        output: The folder to write to. Without it, the result is printed.
        to: The formats to write. By default the pipeline's own, or `text` when printing.
        overrides: Changes such as `connective.threshold=0.7`, as `--set` takes them.
        reader: The format of the input files, whatever their extensions, as `--from` takes it.
        keep: The input's own layers to build on, such as `edus`.
        replace: `tokens` or `sentences`, to predict them even where the input has them.
        sentence_per_line: Whether to take each line as one sentence.
        threshold: From 0 to 1. A higher one gives fewer and surer predictions.
        trim_punctuation: Whether to leave punctuation at their edges out of arguments.
        lexicon: A file of connectives to add or forbid, one a line.
        split: The split of a corpus to read, such as `dev`.
        encoding: The encoding of the files that are not Unicode.
        metadata: A table with a row of metadata for each document's id.
        workers: The number of local processes. `None` chooses it as the command does.
        scheduler: The address of a Dask scheduler whose workers do the work.
        resume: Whether to leave the documents that are up to date as they are.
        overwrite: Whether to replace files that discas did not write, or that were edited.
        prune: Whether to remove from the folder the documents whose source is gone.
        keep_missing: Whether to keep those. With neither, such a document stops the call.
        progress: A function that is called with the summary so far, after each document.

    Returns:
        What was done. A document that fails is logged and counted there, and raises nothing.

    Raises:
        ConfigurationError: The call is wrong, or would lose a file or leave a stale one.
    """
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
    """Write all that the inputs hold, gold marks too, in other formats, as `discas convert` does.

    Args:
        inputs: Files, folders or corpora.
        output: The folder to write to. Without it, the result is printed.
        to: The formats to write.
        overrides: Changes such as `reader.text=answer`, as `--set` takes them.
        reader: The format of the input files, whatever their extensions, as `--from` takes it.
        split: The split of a corpus to read, such as `dev`.
        encoding: The encoding of the files that are not Unicode.
        metadata: A table with a row of metadata for each document's id.
        workers: The number of local processes. `None` chooses it as the command does.
        scheduler: The address of a Dask scheduler whose workers do the work.
        resume: Whether to leave the documents that are up to date as they are.
        overwrite: Whether to replace files that discas did not write, or that were edited.
        prune: Whether to remove from the folder the documents whose source is gone.
        keep_missing: Whether to keep those. With neither, such a document stops the call.
        progress: A function that is called with the summary so far, after each document.

    Returns:
        What was done. A document that fails is logged and counted there, and raises nothing.

    Raises:
        ConfigurationError: The call is wrong, or would lose a file or leave a stale one.
    """
    spec = load_pipeline(None, as_names(overrides), reader=reader, writers=as_names(to))
    job = Job(spec, ReadOptions(True, split, encoding, spec.language), all_gold=True)
    how = Execution(workers, scheduler, resume, progress, overwrite, prune, keep_missing)
    return run_job(job, as_paths(inputs), _path(output), how, _path(metadata))

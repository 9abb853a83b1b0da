"""Reading an annotated corpus, for training or scoring."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar, cast

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import ReadOptions
from discas.engine.config.specs import PipelineSpec
from discas.engine.failures import explain
from discas.engine.inputs.discovery import Finder, read_document
from discas.engine.inputs.splits import ALL, NoSplitsError
from discas.formats.corpus_record import infer_annotated

Item = TypeVar("Item", bound=str | Path)
Progress = Callable[[str, int, int], None]
"""Takes the name of a task, the steps done, and the steps in all (0 if not known)."""

log = logging.getLogger("discas")


class Entry(NamedTuple):
    document: Document
    path: Path
    """The file that it was read from."""
    folder: str
    """The sub-folder of the corpus that it is in, or ''."""
    reader: str


def listed(given: Item | Iterable[Item]) -> list[Item]:
    """One name or path may stand for a list of them."""
    return cast(list[Item], [given] if isinstance(given, str | Path) else list(cast(Any, given)))


def no_progress(task: str, done: int, total: int) -> None:
    pass


def read_corpus(
    corpus: Path | str,
    spec: PipelineSpec,
    split: str,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
    failures: list[str] | None = None,
    skip: Path | None = None,
    *,
    must_have_split: bool = False,
) -> list[Entry]:
    """A corpus with its gold annotation.

    One that has no splits is read whole, unless it `must_have_split`, as when the user names one.
    A bad document is an error, unless there is a list of `failures` to note it in. `skip` is a
    folder inside the corpus that is no part of it.
    """
    path = Path(corpus)
    options = ReadOptions(True, None if split == ALL else split, encoding, spec.language)
    entries: list[Entry] = []
    faults: list[str] = []
    with TemporaryDirectory(prefix="discas-") as spool:
        try:
            selected = list(Finder(spec, options, Path(spool), skip).find([path]))
        except NoSplitsError:
            if must_have_split:
                raise
            selected = []
        if not (selected or must_have_split or options.split is None):
            if path.is_dir():
                log.info("%s has no splits, so all of it is read.", path)
            options = replace(options, split=None)
            selected = list(Finder(spec, options, Path(spool), skip).find([path]))
        for found in selected:
            try:
                document = read_document(found, options)
            except (InputError, OSError) as error:
                faults.append(found.locate(explain(error)))
                continue
            for notice in document.notices:
                log.warning("%s: %s", document.id, notice)
            parts = found.folder.parts
            is_split_folder = options.split and parts and parts[0].casefold() == split.casefold()
            folder = "/".join(parts[1:] if is_split_folder else parts)
            reader = found.reader.use if found.reader else ""
            entries.append(Entry(document, found.source.path, folder, reader))
            progress("reading", len(entries), 0)
    if faults and (failures is None or not entries):
        raise InputError("\n".join(faults))
    if not entries:
        of_split = f" of the split '{split}'" if options.split else ""
        raise InputError(f"there are no documents{of_split} in a format that discas reads.", path)
    if failures is not None:
        failures += faults
    infer_annotated([entry.document for entry in entries])
    return entries


def layers_of(documents: Iterable[Document]) -> set[str]:
    """The layers that any of the documents is annotated for."""
    found: set[str] = set()
    for document in documents:
        names = {*document.marked_layers}.union(*(layer.names for layer in document.layers))
        found.update(filter(document.is_annotated, names - found))
    return found

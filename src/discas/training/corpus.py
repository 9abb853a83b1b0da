"""Reading an annotated corpus, for training or scoring."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, NamedTuple, TypeVar, cast

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.core.reader_writer import ReadOptions
from discas.engine.config.specs import PipelineSpec
from discas.engine.failures import explain
from discas.engine.inputs.discovery import Finder, read_document
from discas.formats.corpus_record import infer_annotated

Item = TypeVar("Item", bound=str | Path)
Progress = Callable[[str, int, int], None]
"""Takes the name of a task, the steps done, and the steps in all (0 if not known)."""
ALL: Final = "all"
"""The split that is the whole corpus."""
_READERS_WITH_SPLITS: Final = ("gum", "disrpt")
_SPLIT_FOLDERS: Final = ("train", "dev", "test")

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
) -> list[Entry]:
    """A corpus with its gold annotation. One that has no splits is read whole.

    A bad document is an error, unless there is a list of `failures` to note it in. `skip` is a
    folder inside the corpus that is no part of it.
    """
    path, chosen = _split_folder(Path(corpus), None if split == ALL else split)
    options = ReadOptions(gold=True, split=chosen, encoding=encoding, language=spec.language)
    entries: list[Entry] = []
    faults: list[str] = []
    with TemporaryDirectory(prefix="discas-") as spool:
        for found in Finder(spec, options, Path(spool), skip).find([path]):
            try:
                document = read_document(found, options)
            except (InputError, OSError) as error:
                faults.append(found.locate(explain(error)))
                continue
            for notice in document.notices:
                log.warning("%s: %s", document.id, notice)
            folder, reader = "/".join(found.folder.parts), found.reader.use if found.reader else ""
            entries.append(Entry(document, found.source.path, folder, reader))
            progress("reading", len(entries), 0)
    if faults and (failures is None or not entries):
        raise InputError("\n".join(faults))
    if not entries:
        raise InputError("there are no documents here in a format that discas reads.", path)
    if chosen and path.is_dir() and not any(e.reader in _READERS_WITH_SPLITS for e in entries):
        log.info("%s has no splits, so all of it is read.", path)
    if failures is not None:
        failures += faults
    infer_annotated([entry.document for entry in entries])
    return entries


def _split_folder(path: Path, split: str | None) -> tuple[Path, str | None]:
    """A corpus of one's own may have a sub-folder for each split."""
    if split is None or not path.is_dir():
        return path, split
    if (path / split).is_dir():
        return path / split, None
    if present := [name for name in _SPLIT_FOLDERS if (path / name).is_dir()]:
        raise ConfigurationError(unknown_name("split", split, [*present, ALL]), path)
    return path, split


def layers_of(documents: Iterable[Document]) -> set[str]:
    """The layers that any of the documents is annotated for."""
    found: set[str] = set()
    for document in documents:
        names = {*document.marked_layers}.union(*(layer.names for layer in document.layers))
        found.update(filter(document.is_annotated, names - found))
    return found

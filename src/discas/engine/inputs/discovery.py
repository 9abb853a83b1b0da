"""Finding the documents in files, folders and standard input, each with its reader."""

import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, Final, NamedTuple
from unicodedata import normalize

from discas.core import limits
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, NotDocumentsError
from discas.core.layers.built_in import DISCOURSE_LAYERS
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.engine import given_layers
from discas.engine.checks import check_size
from discas.engine.config.components import bundled_readers, load_component
from discas.engine.config.specs import ComponentSpec, PipelineSpec
from discas.engine.failures import explain
from discas.engine.inputs import splits
from discas.engine.inputs.non_documents import is_by_product, is_paperwork, is_scaffolding
from discas.engine.inputs.plain_copies import (
    NO_ROOM,
    STANDARD_INPUT,
    copy_stream,
    plain_name,
    unpack,
    unzip,
)
from discas.engine.inputs.unread import PassedOver, strays
from discas.engine.language_detection import settle_language
from discas.engine.output.ledger import holds_any_format, holds_results_of, is_output, reports_in
from discas.formats.gold import report_unknown_senses
from discas.formats.markup import recognise
from discas.formats.pdtb.conll_input import parses_file
from discas.formats.sources import head_of, whole
from discas.formats.tables.metadata import MetadataTable
from discas.formats.tables.values import Value
from discas.storage.corrections import CORRECTIONS

REPORT: Final = "discas-failures.log"
_NEVER_DOCUMENTS: Final = (
    "TypeSystem.xml",
    REPORT,
    CORRECTIONS,
    "discas-pages.css",
    "discas-pages.js",
)
_STORED: Final = ("json", "jsonl", "xmi", "cas-json")

log = logging.getLogger("discas")


@dataclass(frozen=True)
class Found:
    """A document that is yet to be read, or a file in which none could be found."""

    source: Source
    """Its paths are absolute, so that another machine can read it."""
    folder: PurePosixPath
    """Where it stands below the folder that the user named."""
    reader: ComponentSpec | None
    error: str | None = None
    original: Path | None = None
    """What the user gave, if the source is a plain copy of it."""
    place: dict[str, Value] = field(default_factory=dict)
    """Its `path` and `folder`, which count unless the document has a path of its own."""
    joined: dict[str, Value] = field(default_factory=dict)
    """Its row in the table of metadata."""

    def locate(self, message: str) -> str:
        """The message, after its file as the user would write it, and with the document's id."""
        source = self.source
        if not message.startswith(tuple(map(str, (source.path, *source.companions)))):
            line = f":{source.line}" if source.content is not None and source.line > 1 else ""
            message = f"{source.path}{line}: {message}"
        if source.id not in source.path.name:
            message += f" [document {source.id}]"
        if self.original:
            message = message.replace(str(source.path), str(self.original))
            message = message.replace(str(source.path.parent), str(self.original.parent))
        return message.removeprefix(f"{Path.cwd()}{os.sep}")


class _Trail(NamedTuple):
    """The way down to a folder."""

    folders: tuple[Path, ...]
    in_output: bool = False
    """Whether it is in a folder of discas's stored analyses, whose names are the user's own."""
    skips_output: bool = False


class Finder:
    """Walks the inputs lazily and in a stable order.

    Streams, .gz files and ZIPs are copied into `spool`. The folder `skip` is not entered.
    Each document is given its row of `table`. A file that `wants` refuses is not opened.
    """

    def __init__(
        self,
        spec: PipelineSpec,
        options: ReadOptions,
        spool: Path,
        skip: Path | None = None,
        table: MetadataTable | None = None,
        wants: Callable[[Path, ComponentSpec], bool] = lambda path, reader: True,
    ) -> None:
        self.table, self.wants = table, wants
        self.spec, self.spool = spec, spool
        self.options = replace(options, split=None) if options.split == splits.ALL else options
        self.skip = skip and skip.resolve()
        self._unknown = PassedOver(
            "Passed over {count} file(s) in no known format, such as {names}. "
            "--from names a format."
        )
        self._empty = PassedOver("Found no document in {count} file(s), such as {names}.")
        self._paperwork = PassedOver(
            "Passed over {count} file(s) about the texts, such as {names}. "
            "Name such a file as an input to have it read."
        )
        self._results = PassedOver(
            "Passed over {count} folder(s) with discas's results for these same texts: {names}."
        )
        self.on_open: Callable[[Path], object] = lambda path: None
        """Told of each file and corpus folder that is searched for documents."""
        self.skips_results = False
        """Whether to pass over the output folders of earlier runs on these same inputs."""
        self._inputs: list[Path] = []
        self._input_folder = ""
        self._zip: Path | None = None
        """The ZIP that is being walked."""

    @cached_property
    def _others(self) -> Sequence[ComponentSpec]:
        return bundled_readers() if self.spec.other_readers is None else self.spec.other_readers

    @property
    def _is_forced(self) -> bool:
        """Whether --from names the reader."""
        return self.spec.other_readers == ()

    def _claimant(self, path: Path) -> ComponentSpec | None:
        def claims(reader: Any) -> bool:
            return bool(
                reader and reader.factory.claims(path if path.is_dir() else plain_name(path))
            )

        # `--from text` also takes a .txt file that looks like a table.
        forced = self.spec.reader if self._is_forced else None
        is_text = forced and forced.use == "text" and plain_name(path).suffix.lower() == ".txt"
        if claims(self.spec.reader) or (is_text and not path.is_dir()):
            return self.spec.reader
        return next(filter(claims, self._others), None)

    def find(self, paths: Iterable[Path]) -> Iterator[Found]:
        for found in self._walk(paths):
            if self.table and found.reader:
                row = self.table.values_for(found.source.id, str(found.place.get("path", "")))
                found = replace(found, joined=row)
            yield found
        for passed_over in (self._unknown, self._paperwork, self._results, self._empty):
            passed_over.report()
        for warning in self.table.warnings() if self.table else ():
            log.warning("%s", warning)

    def _walk(self, paths: Iterable[Path]) -> Iterator[Found]:
        paths = list(dict.fromkeys(paths))
        check_exist(paths)
        self._inputs = [path.resolve() for path in paths]
        companions: set[Path] = set()
        for given in paths:
            path = given.absolute()
            self._input_folder = (path if path.is_dir() else path.parent).resolve().name
            if given == STANDARD_INPUT or not (path.is_dir() or path.is_file()):
                reader = self.spec.reader or load_component("text", "reader")
                suffixes = getattr(reader.factory, "suffixes", None) or ("",)
                copy = copy_stream(given, suffixes[0], self.spool)
                original = Path("stdin") if given == STANDARD_INPUT else given
                for found in self._scan(copy, PurePosixPath(), reader, set()):
                    yield replace(found, original=original, place={})
            elif path.is_dir():
                yield from self._folder(path, PurePosixPath(), _Trail((path.resolve(),)))
            elif self._is_zipped_folder(path):
                yield from self._scan(path, PurePosixPath(), None, companions)
            elif plain_name(path) not in companions:
                yield from self._scan(path, PurePosixPath(), self._claimant(path), companions)

    def _is_zipped_folder(self, path: Path) -> bool:
        if self._zip or path.suffix.lower() != ".zip" or self._claimant(path):
            return False
        return ".zip" not in getattr(self.spec.reader and self.spec.reader.factory, "suffixes", ())

    def _zipped_folder(self, path: Path, below: PurePosixPath) -> Iterator[Found]:
        folder, faults = unzip(path, self.spool)
        for name, fault in faults.items():
            yield Found(Source(PurePosixPath(name).stem, path), below, None, fault)
        self._zip = path
        try:
            for found in self._folder(folder, below, _Trail((folder.resolve(),))):
                inside = found.original or found.source.path
                yield replace(found, original=path / os.path.relpath(inside, folder))
        finally:
            self._zip = None

    def _fallback(self, path: Path) -> ComponentSpec:
        """The reader for a file that the user named, and that none claims."""
        reader = self.spec.reader
        if reader and self._is_forced:
            return reader
        if markup := recognise(head_of(whole(path)), self.options.encoding):
            raise InputError(f"{markup} --from text reads it as it is.", path)
        if reader is None:
            names = ", ".join(other.id for other in self._others)
            raise InputError(f"its format is not known. Name it with --from: {names}.", path)
        return reader

    def _corpus(self, path: Path, below: PurePosixPath, reader: ComponentSpec) -> Iterator[Found]:
        used: set[Path] = set()
        for found in self._scan(path, below, reader, set()):
            used.update((found.source.path, *found.source.companions))
            yield found
        # To name a split is to leave out the rest.
        if self.options.split is None:
            others = PassedOver(
                "passed over {count} file(s) that are not among this corpus's documents, such as "
                "{names}. Name such a file as an input to have it read."
            )
            for stray in strays(path, used, self.skip):
                others.add(stray)
            others.report(path.name)

    def _sub_folder(self, path: Path, below: PurePosixPath, trail: _Trail) -> Iterator[Found]:
        if (real := path.resolve()) in trail.folders or real == self.skip:
            return
        trail = trail._replace(folders=(*trail.folders, real))
        if self.skips_results and holds_results_of(path, self._inputs):
            self._results.add(below)
            # It is still entered, since the user may keep texts of their own there too.
            trail = trail._replace(in_output=True, skips_output=True)
        yield from self._folder(path, below, trail)

    def _folder(self, path: Path, below: PurePosixPath, trail: _Trail) -> Iterator[Found]:
        # Documents named `parses` or `x_dev` do not make a corpus of their folder.
        trail = trail._replace(in_output=trail.in_output or holds_any_format(path, _STORED))
        try:
            reader = None if trail.in_output and not self._is_forced else self._claimant(path)
            split = None if splits.selects_for_itself(reader) else self.options.split
            chosen = split and splits.sub_folder(path, split)
            listed = set() if reader else {*os.listdir(path)} - reports_in(path)  # noqa: PTH208
        except OSError as error:
            yield Found(Source(path.name, path), below, None, explain(error))
            return
        if chosen:
            yield from self._sub_folder(chosen, below / chosen.name, trail)
            return
        companions: set[Path] = set()
        if reader:
            yield from self._corpus(path, below, reader)
        unclaimed, claimed_any = [], False
        for name in sorted(listed, key=_order):
            child = path / name
            if name.startswith(".") or name in _NEVER_DOCUMENTS or plain_name(child) in companions:
                continue
            if self.table and child.resolve() == self.table.path.resolve():
                continue
            if is_scaffolding(child) and not (trail.in_output and child.is_dir()):
                continue
            if trail.skips_output and is_output(child):
                continue
            if (
                name == "raw"
                and trail.in_output
                and parses_file(path)
                and not any(child.rglob("*.*"))
            ):
                continue  # The texts of the CoNLL files, which are read with them.
            if child.is_dir():
                yield from self._sub_folder(child, below / name, trail)
            elif child.exists() and not child.is_file():
                self._unknown.add(below / name)
            elif self._is_zipped_folder(child):
                yield from self._scan(child, below / child.stem, None, companions)
            elif reader := self._claimant(child):
                claimed_any = True
                if is_paperwork(child):
                    self._paperwork.add(below / name)
                elif not is_by_product(child):
                    yield from self._scan(child, below, reader, companions, named=False)
            else:
                unclaimed.append(name)
        for name in unclaimed:
            # --from reads files of any name, unless some beside them have its usual extension.
            if self._is_forced and not claimed_any:
                yield from self._scan(path / name, below, self.spec.reader, companions)
            elif plain_name(path / name) not in companions:
                self._unknown.add(f"{self._zip.name}!{below / name}" if self._zip else below / name)

    def _is_in_split(self, path: Path, below: PurePosixPath, reader: ComponentSpec | None) -> bool:
        split = self.options.split
        if split is None:
            return True
        if path.is_dir() and splits.selects_for_itself(reader):
            return True
        return splits.is_in_split(path, [self._input_folder, *below.parts], split)

    def _scan(
        self,
        path: Path,
        below: PurePosixPath,
        reader: ComponentSpec | None,
        companions: set[Path],
        named: bool = True,
    ) -> Iterator[Found]:
        plain, original = path, None
        try:
            if reader is None and self._is_zipped_folder(path):
                self.on_open(path)
                yield from self._zipped_folder(path, below)
                return
            if (reader and not self.wants(path, reader)) or not self._is_in_split(
                path, below, reader
            ):
                return
            self.on_open(path)
            if path != plain_name(path) and not path.is_dir():
                plain, original = unpack(path, self.spool), path
            reader = reader or self._fallback(plain)
            copy_is_needed, is_empty = False, True
            for source in reader.create().scan(plain, self.options):
                opened = {source.path, *source.companions} - {plain}
                companions.update(
                    path.with_name(c.name) for c in opened if c.parent == plain.parent
                )
                copy_is_needed |= source.content is None or bool(source.companions)
                is_empty = False
                place = _place(source.path, plain, below, reader.use)
                yield Found(source, below, reader, original=original, place=dict(place))
            if is_empty:
                self._empty.add(below / path.name)
            if original and not copy_is_needed:
                shutil.rmtree(plain.parent)
        except Exception as error:
            disk_is_full = isinstance(error, OSError) and error.errno in NO_ROOM
            if disk_is_full or isinstance(error, ConfigurationError):
                raise
            source = Source(plain_name(path).stem, plain)
            found = Found(source, below, None, explain(error), original)
            if named or not isinstance(error, NotDocumentsError):
                yield found
            else:
                log.warning("Passed over %s", found.locate(explain(error)))


def _order(name: str) -> tuple[str, str]:
    """A file comes before its companions, such as X.pipe before X.TXT, in any letter case."""
    stem, dot, suffix = name.rpartition(".")
    return (stem + dot + suffix.lower() if dot else name), name


@lru_cache(maxsize=1)  # A table's rows all have one place.
def _place(file: Path, scanned: Path, below: PurePosixPath, reader: str) -> dict[str, Value]:
    """Where a file lies below the input, and nothing of where the input lies."""
    path = below / (file.relative_to(scanned).as_posix() if scanned in file.parents else file.name)
    # A name that is not UTF-8 could not be written out.
    path = PurePosixPath(normalize("NFC", str(path)).encode(errors="replace").decode())
    if path.parent.name:
        return {"path": str(path), "folder": str(path.parent)}
    # Converting a stored analysis gives back what was stored.
    return {} if reader in _STORED else {"path": str(path)}


def check_exist(paths: Iterable[Path]) -> None:
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise ConfigurationError("there is no such file or folder.", path)


def source_size(source: Source) -> int:
    if source.content is not None:
        return len(source.content)
    return source.path.stat().st_size if source.path.is_file() else 0


def read_document(found: Found, options: ReadOptions, kept: Set[str] | None = None) -> Document:
    """With `kept`, those layers are the only gold marks that are left."""
    if found.reader is None:
        raise InputError(found.error or "")
    if source_size(found.source) > limits.MAX_FILE_BYTES:
        raise InputError(
            f"the document is larger than the limit of {limits.MAX_FILE_BYTES:,} bytes. "
            "Split it into several."
        )
    reader: Reader[Any] = found.reader.create()
    document = reader.read(found.source, options)
    check_size(document)
    if options.gold and kept is not None:
        given_layers.clear(document, set(DISCOURSE_LAYERS) - kept - reader.provides)
    report_unknown_senses(document)
    settle_language(document, options.language)
    place = {} if "path" in document.metadata else found.place
    document.metadata = place | document.metadata | found.joined
    return document


def read_documents(
    paths: Iterable[Path | str],
    options: ReadOptions,
    reader: str | PipelineSpec | None = None,
    kept: Set[str] | None = None,
) -> Iterator[Document]:
    """The documents of files, folders and corpora. The first bad one raises InputError.

    `reader` is a name as `--from` takes it, or a pipeline whose choice of readers to follow.
    """
    if isinstance(reader, str):
        reader = PipelineSpec("", reader=load_component(reader, "reader"), other_readers=())
    with TemporaryDirectory(prefix="discas-") as spool:
        finder = Finder(reader or PipelineSpec(""), options, Path(spool))
        finder.skips_results = kept is not None
        for found in finder.find(map(Path, paths)):
            try:
                document = read_document(found, options, kept)
            except (InputError, OSError) as error:
                raise InputError(found.locate(explain(error))) from None
            yield document

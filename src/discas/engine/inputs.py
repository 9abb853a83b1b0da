"""Finding the documents in files, folders and standard input, each with its reader."""

import gzip
import logging
import os
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, Final

from discas.core import limits
from discas.core.document import Document
from discas.core.errors import ConfigurationError, DiscasError, InputError
from discas.core.io import Reader, ReadOptions, Source
from discas.engine.checks import check_size
from discas.engine.components import bundled_readers, load_component
from discas.engine.specs import ComponentSpec, PipelineSpec

STANDARD_INPUT: Final = Path("-")

log = logging.getLogger("discas")


@dataclass(frozen=True)
class Found:
    """A document that is yet to be read, or a file in which none could be found."""

    path: Path
    """The input as the user knows it. `source.path` differs for .gz and standard input."""
    folder: PurePosixPath
    """Where it stands below the folder that the user named."""
    reader: ComponentSpec | None
    source: Source
    error: str | None = None


class Finder:
    """Walks the inputs lazily and in a stable order. Unpacked copies of them go into `spool`."""

    def __init__(
        self, spec: PipelineSpec, options: ReadOptions, spool: Path, skip: Path | None = None
    ) -> None:
        self.spec, self.options, self.spool = spec, options, spool
        self.skip = skip and skip.resolve()
        """A folder not to descend into: the output."""
        self.passed_over = 0
        self._copies = count()

    @cached_property
    def _others(self) -> Sequence[ComponentSpec]:
        return bundled_readers() if self.spec.other_readers is None else self.spec.other_readers

    def _claimant(self, path: Path) -> ComponentSpec | None:
        def claims(reader: Any) -> bool:
            return bool(reader and reader.factory.claims(path))

        if claims(self.spec.reader):
            return self.spec.reader
        return next(filter(claims, self._others), None)

    def find(self, paths: Iterable[Path]) -> Iterator[Found]:
        paths = list(dict.fromkeys(paths))
        for path in paths:
            if path != STANDARD_INPUT and not path.exists():
                raise ConfigurationError("there is no such file or folder.", path)
        companions: set[Path] = set()
        for path in paths:
            if path.is_dir():
                yield from self._folder(path, PurePosixPath(), (path.resolve(),))
            elif path not in companions:
                reader = self._claimant(_unpacked_name(path)) or self.spec.reader
                if reader is None and path == STANDARD_INPUT:
                    reader = load_component("text", "reader")
                yield from self._scan(path, PurePosixPath(), reader, companions)
        if self.passed_over:
            log.warning(
                "%d file(s) in no known format were passed over. To read them, name them and "
                "their format (--from).",
                self.passed_over,
            )

    def _folder(self, path: Path, below: PurePosixPath, trail: tuple[Path, ...]) -> Iterator[Found]:
        try:
            reader = self._claimant(path)
            names = [] if reader else sorted(os.listdir(path))  # noqa: PTH208
        except OSError as error:
            yield _unreadable(path, below, error)
            return
        companions: set[Path] = set()
        if reader:
            yield from self._scan(path, below, reader, companions)
        forced = self.spec.other_readers == ()
        unclaimed, claimed_any = [], False
        for child in (path / name for name in names if not name.startswith(".")):
            if child.is_dir():
                if (real := child.resolve()) not in trail and real != self.skip:
                    yield from self._folder(child, below / child.name, (*trail, real))
            elif child not in companions:
                if reader := self._claimant(_unpacked_name(child)):
                    claimed_any = True
                    yield from self._scan(child, below, reader, companions)
                else:
                    unclaimed.append(child)
        for child in unclaimed:
            # --from reads files of any name, unless some beside them have its usual extension.
            if forced and not claimed_any:
                yield from self._scan(child, below, self.spec.reader, companions)
            elif child not in companions and child.name != "TypeSystem.xml":
                self.passed_over += 1

    def _scan(
        self, path: Path, below: PurePosixPath, reader: ComponentSpec | None, companions: set[Path]
    ) -> Iterator[Found]:
        try:
            if reader is None:
                names = ", ".join(other.id for other in self._others)
                raise InputError(f"its format is not known. Name it with --from: {names}.", path)
            if path.is_dir() or (path.is_file() and path == _unpacked_name(path)):
                plain = path
            else:
                plain = self._unpack(path, reader)
            for source in reader.create().scan(plain, self.options):
                companions.update(c for c in source.companions if c.parent == path.parent)
                yield Found(path if plain != path else source.path, below, reader, source)
        except ConfigurationError:
            raise
        except Exception as error:
            yield _unreadable(path, below, error)

    def _unpack(self, path: Path, reader: ComponentSpec) -> Path:
        """A plain copy of a .gz file, standard input or a pipe."""
        suffixes = getattr(reader.factory, "suffixes", None) or ("",)
        name = f"stdin{suffixes[0]}" if path == STANDARD_INPUT else _unpacked_name(path).name
        copy = self.spool / str(next(self._copies)) / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("wb") as target:
            if path == STANDARD_INPUT:
                shutil.copyfileobj(sys.stdin.buffer, target)
                return copy
            with path.open("rb") if path.name == name else gzip.open(path) as packed:
                unbroken = 0
                while block := packed.read(1 << 20):
                    target.write(block)
                    unbroken = 0 if b"\n" in block else unbroken + len(block)
                    _check_unpacked(path, target.tell(), unbroken)
        return copy


def _check_unpacked(path: Path, size: int, unbroken: int) -> None:
    allowed = max(limits.MAX_GZIP_RATIO * path.stat().st_size, limits.MAX_DOCUMENT_CHARACTERS)
    if path.is_file() and size > allowed:
        raise InputError(
            f"it unpacks to more than the limit of {limits.MAX_GZIP_RATIO} times its size. "
            "Unpack it first if that is right.",
            path,
        )
    _check_bytes(unbroken, path)


def _check_bytes(size: int, path: Path) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError(
            f"the document is larger than the limit of {limits.MAX_FILE_BYTES:,} bytes. "
            "Split it into several.",
            path,
        )


def _unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _unreadable(path: Path, below: PurePosixPath, error: Exception) -> Found:
    source = Source(_unpacked_name(path).stem, path)
    return Found(path, below, None, source, explain(error))


def explain(error: Exception) -> str:
    """The cause of a failure in one line."""
    if isinstance(error, DiscasError):
        return str(error)
    if isinstance(error, gzip.BadGzipFile | zlib.error | EOFError):
        return f"the compressed file is damaged ({error})."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"{type(error).__name__}: {error}"


def located(found: Found, cause: str) -> str:
    """A message that names the input as the user knows it."""
    cause = cause.replace(str(found.source.path), str(found.path))
    if cause.startswith((str(found.path), *map(str, found.source.companions))):
        return cause
    line = f":{found.source.line}" if found.source.content is not None else ""
    return f"{found.path}{line}: {cause}"


def read_document(found: Found, options: ReadOptions) -> Document:
    source = found.source
    if found.reader is None:
        raise InputError(found.error or "")
    if source.content is not None:
        _check_bytes(len(source.content), found.path)
    elif source.path.is_file():
        _check_bytes(source.path.stat().st_size, found.path)
    reader: Reader[Any] = found.reader.create()
    document = reader.read(source, options)
    check_size(document)
    document.language = document.language or options.language
    return document


def read_documents(
    paths: Iterable[Path | str], options: ReadOptions, reader: str | PipelineSpec | None = None
) -> Iterator[Document]:
    """The documents of files, folders and corpora. The first bad one raises InputError.

    `reader` is a name as `--from` takes it, or a pipeline whose choice of readers to follow.
    """
    if isinstance(reader, str):
        reader = PipelineSpec("", reader=load_component(reader, "reader"), other_readers=())
    with TemporaryDirectory(prefix="discas-") as spool:
        for found in Finder(reader or PipelineSpec(""), options, Path(spool)).find(
            map(Path, paths)
        ):
            try:
                document = read_document(found, options)
            except (InputError, OSError) as error:
                raise InputError(located(found, explain(error))) from None
            yield document

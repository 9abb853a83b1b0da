"""The contract of readers and writers. Neither opens an output file: the engine does that."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Final, TypeAlias

from discas.core.annotator import Component, Settings
from discas.core.document import Document
from discas.core.values import Link

EVERY_LAYER: Final = "every layer"
OTHER_TYPES: Final = "other types"

LinkScorer: TypeAlias = Callable[[Document, Sequence[Link]], list[dict[str, float]]]
"""For each link between a document's EDUs, the probability of each relation."""


@dataclass(frozen=True)
class ReadOptions:
    """What the user asked of all readers.

    Attributes:
        encoding: That of the files which have no byte order mark and are not valid UTF-8.
        language: The language of documents that name none.
    """

    gold: bool = False
    """Whether to read a corpus's discourse marks as well as its text and syntax."""
    split: str | None = None
    """The split of a corpus folder to read; None is all that is there."""
    encoding: str = "utf-8"
    language: str = ""


@dataclass(frozen=True)
class Source:
    """One document, found but not yet parsed. It is cheap to make and can go to another process.

    Attributes:
        id: The document's id.
        path: The file that it is in.
        line: The line at which it starts.
    """

    id: str
    path: Path
    line: int = 1
    content: bytes | None = None
    """The document's own part of a file that holds several; None if it is all of `path`."""
    companions: tuple[Path, ...] = ()
    """Other files that reading it opens, such as its trees."""


class Reader(Component[Settings]):
    """Turns files into documents in two steps, so that a bad document costs only itself."""

    provides: frozenset[str] = frozenset()
    """The layers that it can give without `gold`."""
    suffixes: ClassVar[tuple[str, ...]] = ()
    holds_annotation: ClassVar[bool] = True
    """False for a format of bare texts, which `stats` and `find` need not open."""

    @classmethod
    def claims(cls, path: Path) -> bool:
        """Whether a file, or a whole corpus folder, is in this reader's format.

        Args:
            path: The file or folder.
        """
        return path.name.lower().endswith(cls.suffixes) and not path.is_dir()

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        """The documents of a file or corpus folder, lazily and in a stable order.

        Args:
            path: The file or folder.
            options: The split, the encoding and the rest.
        """
        yield Source(path.stem, path)

    @abstractmethod
    def read(self, source: Source, options: ReadOptions) -> Document:
        """Parse one document, or raise `InputError` with file, line and fix.

        Args:
            source: What `scan` gave for it.
            options: Discourse annotation is read only if `options.gold`.
        """


@dataclass(frozen=True)
class Rendered:
    """What a writer makes of one document."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    """By name pattern, in which `{name}` is the document's safe output name: `{name}.json`."""
    part: bytes | None = None
    """The document's share of the files that `collect` makes."""
    losses: tuple[str, ...] = ()
    """What the format could not hold, as phrases that are the same for every document."""


@dataclass(frozen=True)
class Origin:
    """Where a document comes from."""

    source: Source
    kept: frozenset[str] = frozenset()
    """The layers that stay as the input has them."""
    link_scorer: LinkScorer | None = None
    """The `score_links` of the pipeline's stage that has one, for a format that gives pairs."""


class Writer(Component[Settings]):
    """A pure function from documents to bytes."""

    holds: frozenset[str] = frozenset()
    """The layers besides syntax, EDUs and relations that its format holds, or EVERY_LAYER. With
    OTHER_TYPES, it holds all of a CAS. The user is told of any other that a document has."""
    batch_size: int = 0
    """The number of documents in the run. It is set before `placed` and `collect` are called."""

    @abstractmethod
    def render(self, document: Document) -> Rendered:
        """Turn one document into bytes.

        Args:
            document: The analysed document.
        """

    def render_input(self, document: Document, origin: Origin) -> Rendered:
        """What a batch calls. Override it for a format that mirrors its input."""
        return self.render(document)

    def announce(self, source: Source) -> Iterable[str]:
        """The files that `collect` will make for a source, in the folder of its documents."""
        return ()

    def placed(self, content: bytes, name: str) -> bytes:
        """One of a document's own files as it enters a folder, for links that depend on `name`."""
        return content

    def collect(self, parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
        """The files for the whole collection, each as its name and its content in pieces.

        Args:
            parts: Each document's output name and `part`, in input order. It streams from disk, and
                may be iterated more than once.
        """
        return iter(())

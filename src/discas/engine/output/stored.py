"""The rows of a folder's record."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from discas.engine.fingerprints import digest


class StoredDocument(NamedTuple):
    name: str
    """Its output name: a path below the folder, without an extension."""
    id: str
    place: str
    """Its input file's path below the input folder."""
    source_id: str
    """What it goes by in that file before it is read."""
    origin: str | None
    """The way from the output folder to that file. Empty for a pipe; discas 0.1 kept none."""
    content: str
    """A digest of its input."""
    position: int = 0
    """Its place in the collection files."""


class StoredOutput(NamedTuple):
    """One document in one format."""

    format: str
    name: str
    files: Sequence[str]
    """Its own, which hold no other document."""
    source: str
    """From `source_state`."""
    analysis: str = ""
    """A digest of that, the reader and the stages."""
    writer: str = ""
    """A digest of the writer."""
    is_analysed: bool = True
    """False if `convert` wrote it."""
    losses: Sequence[str] = ()


class StoredFormat(NamedTuple):
    id: str
    use: str
    parameters: str
    """Those that the user set, as JSON."""
    is_outdated: bool
    """Whether its collection files are yet to be written again."""


def source_state(content: str, metadata: Mapping[str, object]) -> str:
    """What changes when the user edits a document or its row of metadata."""
    return digest([content, metadata]) if metadata else content

"""Reading the records of discas 0.1 and 0.2, which were JSON Lines.

Both kept a journal of the documents, in which a later line replaces an earlier one of the same
key. 0.2 also kept a list of the files.
"""

import json
import zlib
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, Final

from discas.engine.output.names import file_name, own_patterns
from discas.engine.output.released import COLLECTION_FILES, JOURNAL, released_files
from discas.engine.output.stored import StoredDocument, StoredOutput
from discas.storage.files import checksum

_FILE_LIST: Final = ".discas-files"
OLD_RECORDS: Final = (JOURNAL, _FILE_LIST)

_FORMAT_OF_COLLECTION: Final = {
    name: format for format, names in COLLECTION_FILES.items() for name in names
} | {"edus.csv": "edus-csv", ".conllu": "disrpt", ".tok": "disrpt", ".rels": "disrpt"}
# 0.1 did not note which writer made a file. Any other format is named like its extension.
_FORMAT_OF_PATTERN: Final = {
    "{name}.analysis.txt": "text",
    "{name}.cas.json": "cas-json",
    "{name}.pipe": "pdtb",
    "{name}.ptb": "conllu",
    "{name}.txt": "pdtb",
    "raw/{name}": "conll",
}

Outputs = list[tuple[StoredOutput, bytes | None]]


def files(folder: Path) -> Iterator[tuple[str, str, str, str]]:
    """Each file's name, SHA-256 and command, and the format of a collection file."""
    has_journal = (folder / JOURNAL).is_file()
    for name, sum, command in _listed(folder):
        # Without the journal, there is no telling which documents these files hold.
        if has_journal or command not in ("run", "collection"):
            by_suffix = _FORMAT_OF_COLLECTION.get(PurePosixPath(name).suffix, "")
            format = _FORMAT_OF_COLLECTION.get(name, by_suffix)
            yield name, sum, command, format if command == "collection" else ""


def _listed(folder: Path) -> Iterator[tuple[str, str, str]]:
    if not (folder / _FILE_LIST).is_file():
        for path, command, is_intact in released_files(folder):
            yield path.relative_to(folder).as_posix(), checksum(path) if is_intact else "", command
        return
    with (folder / _FILE_LIST).open("rb") as lines:
        for line in lines:
            with suppress(ValueError, TypeError):  # A kill may have torn it.
                name, sum, command = json.loads(line)
                yield str(name), str(sum), str(command)


def documents(folder: Path) -> Iterator[tuple[StoredDocument, Outputs]]:
    """Each document with its outputs, and each of those with its part of the collection files."""
    if not (folder / JOURNAL).is_file():
        return
    with (folder / JOURNAL).open("rb") as journal:
        latest, offset = {}, 0
        for line in journal:
            with suppress(ValueError, LookupError, TypeError):
                latest[json.loads(line)["key"]] = offset
            offset += len(line)
        for offset in latest.values():
            journal.seek(offset)
            with suppress(ValueError, LookupError, TypeError, AttributeError, zlib.error):
                yield _document(json.loads(journal.readline()))


def _document(entry: dict[str, Any]) -> tuple[StoredDocument, Outputs]:
    place, source_id = json.loads(entry["key"].rstrip("0123456789"))
    name, content, parts = entry["name"], entry.get("content", ""), entry.get("parts", {})
    written = entry.get("written", {})
    patterns: dict[str, list[str]] = {format: [] for format in parts}
    for pattern in own_patterns(entry["patterns"]):
        guess = _FORMAT_OF_PATTERN.get(pattern, pattern.rpartition(".")[2])
        format = next((format for format in written if pattern in written[format]), guess)
        patterns.setdefault(format, []).append(pattern)
    outputs = [
        (
            StoredOutput(format, name, [file_name(pattern, name) for pattern in own], content),
            zlib.decompress(b64decode(parts[format])) if format in parts else None,
        )
        for format, own in patterns.items()
    ]
    document = StoredDocument(name, entry["id"], place, source_id, entry.get("origin"), content)
    return document, outputs


def remove_old_records(folder: Path) -> None:
    for name in OLD_RECORDS:
        (folder / name).unlink(missing_ok=True)

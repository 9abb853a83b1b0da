"""The one record of what a folder holds: its files, their documents, and where those came from.

It is the SQLite file `.discas-record`. A file is entered before it appears and after the one that
it replaces has gone, so that whenever a command is killed, each file is absent or as recorded.
"""

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Final, NamedTuple

from discas.core.errors import ConfigurationError
from discas.engine.output import migration
from discas.engine.output.database import Database
from discas.engine.output.stored import StoredDocument, StoredFormat, StoredOutput
from discas.storage.files import PARTIAL_SUFFIX, atomic_file

RECORD: Final = ".discas-record"
FORMAT_VERSION: Final = 1

# A file's `command` is `run` for a document's own, and `collection` for one that holds many.
# `unfinished` has the input files of the runs that began and did not end.
_SCHEMA: Final = """
    PRAGMA {0}.page_size = 1024;
    BEGIN;
    PRAGMA {0}.user_version = {1};
    CREATE TABLE {0}.files (name PRIMARY KEY, sum, command, format) WITHOUT ROWID;
    CREATE TABLE {0}.documents (name UNIQUE, id, place, source_id, origin, content, position);
    CREATE INDEX {0}.in_order ON documents (position);
    CREATE TABLE {0}.outputs (
        document, format, name, files, source, analysis, writer, is_analysed, losses, part,
        UNIQUE (document, format)
    );
    CREATE TABLE {0}.formats (id PRIMARY KEY, use, parameters, is_outdated) WITHOUT ROWID;
    CREATE TABLE {0}.unfinished (origin UNIQUE);
"""
_COPY: Final = """
    INSERT INTO fresh.files SELECT * FROM record.files ORDER BY name;
    INSERT INTO fresh.documents
        SELECT name, id, place, source_id, origin, content, row_number() OVER (ORDER BY position)
        FROM record.documents ORDER BY position;
    INSERT INTO fresh.outputs
        SELECT outputs.* FROM record.documents CROSS JOIN record.outputs
        ON document = documents.name ORDER BY position, documents.rowid, format;
    INSERT INTO fresh.formats SELECT * FROM record.formats ORDER BY id;
    INSERT INTO fresh.unfinished SELECT * FROM record.unfinished ORDER BY origin;
    COMMIT;
"""
_DOCUMENT: Final = ", ".join(StoredDocument._fields)
_OUTPUT: Final = ", ".join(StoredOutput._fields)
_WAITING_SECONDS: Final = 30

Content = bytes | Iterable[bytes]


class StoredFile(NamedTuple):
    sum: str
    """Its SHA-256."""
    command: str
    format: str


class Record:
    """Opening one writes nothing: a folder of an earlier release is migrated by `make_lasting`.

    Args:
        folder: The folder.
        scratch: A file for the caller's own tables, which can be joined with the record's.
    """

    def __init__(self, folder: Path, scratch: Path | None = None) -> None:
        self.folder, self.file = folder, folder.absolute() / RECORD
        # Without a name, SQLite keeps on disk what outgrows its cache.
        self.database = sqlite3.connect(
            scratch or "", _WAITING_SECONDS, check_same_thread=False, factory=Database
        )
        self.database.executescript(
            "PRAGMA main.journal_mode = OFF; PRAGMA main.synchronous = OFF;"
            "PRAGMA trusted_schema = OFF;"
        )
        self._opened: os.stat_result | None = None
        if self.file.is_file():
            self._attach()
        else:
            self.database.executescript(f"ATTACH '' AS record; {_schema('record')} COMMIT;")
            self._migrate()

    def _attach(self) -> None:
        try:
            self._opened = self.file.stat()
            self.database.run("ATTACH ? AS record", os.fsencode(self.file))
            version = self.database.value("PRAGMA record.user_version")
            if version > FORMAT_VERSION:
                raise ConfigurationError("a newer discas wrote this. Upgrade discas.", self.file)
            self.database.value("SELECT 1 FROM files, documents, outputs, formats, unfinished")
            # The files are not synchronised with the disk one by one either.
            self.database.executescript(
                "PRAGMA record.synchronous = OFF; PRAGMA record.secure_delete = ON;"
            )
        except sqlite3.DatabaseError as error:
            raise unreadable(self.folder, error) from None

    def _migrate(self) -> None:
        for name, *facts in migration.files(self.folder):
            self.database.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", name, *facts)
        for position, (document, outputs) in enumerate(migration.documents(self.folder), 1):
            self.put_document(document._replace(position=position))
            for output, part in outputs:
                self.put_output(document.name, output, part)
                statement = "INSERT OR IGNORE INTO formats VALUES (?1, ?1, '{}', 0)"
                self.database.run(statement, output.format)
        self.database.commit()

    def make_lasting(self) -> None:
        """Call it before a change. Another command may have replaced the record meanwhile."""
        if not self.file.is_file():
            self.rewrite()
        elif not (self._opened and os.path.samestat(self._opened, self.file.stat())):
            self.database.executescript("DETACH record")
            self._attach()

    def rewrite(self) -> None:
        """Write it anew: with no trace of what was removed, and the same however the runs went."""
        self.folder.mkdir(parents=True, exist_ok=True)
        fresh = self.file.with_name(f".{os.urandom(8).hex()}{PARTIAL_SUFFIX}")
        self.database.commit()
        try:
            self.database.run("ATTACH ? AS fresh", os.fsencode(fresh))
            self.database.executescript(
                f"PRAGMA fresh.journal_mode = OFF; {_schema('fresh')} {_COPY} "
                "DETACH fresh; DETACH record;"
            )
            self.file.with_name(f"{RECORD}-journal").unlink(missing_ok=True)
            fresh.replace(self.file)
        finally:
            with suppress(OSError):
                fresh.unlink()
        self._attach()
        migration.remove_old_records(self.folder)

    def close(self) -> None:
        self.database.close()

    # Files.

    def path(self, name: str) -> Path:
        return _below(self.folder, name)

    def stored_file(self, name: str) -> StoredFile | None:
        rows = self.database.rows("SELECT sum, command, format FROM files WHERE name = ?", name)
        return StoredFile(*rows[0]) if rows else None

    def has_files_at(self, name: str) -> bool:
        """Whether a run wrote this file, or any below this folder."""
        query = (
            "SELECT 1 FROM files WHERE (name = ?1 OR name > ?1 || '/' AND name < ?1 || '0') "
            "AND command IN ('run', 'collection')"
        )
        return bool(self.database.value(query, name))

    def files_of(self, command: str, format: str | None = None) -> list[str]:
        """Their names, be they still there or not. It is not for `run`, which may have millions."""
        query = "SELECT name FROM files WHERE command = ? AND format = coalesce(?, format)"
        return [name for (name,) in self.database.rows(query, command, format)]

    def write(self, files: Mapping[str, Content], command: str, format: str = "") -> None:
        """Write files, each whole or not at all, and commit them with all earlier changes."""
        with self.writing(files, command, format):
            pass

    @contextmanager
    def writing(
        self, files: Mapping[str, Content], command: str, format: str = ""
    ) -> Iterator[None]:
        """`write`, with a block for the changes that hold only if the files can be written."""
        with ExitStack() as appearing:
            sums = {}
            for name, content in files.items():
                file, digest = (
                    appearing.enter_context(atomic_file(self.path(name))),
                    hashlib.sha256(),
                )
                for piece in [content] if isinstance(content, bytes) else content:
                    digest.update(piece)
                    file.write(piece)
                file.flush()
                sums[name] = digest.hexdigest()
            yield
            for name, sum in sums.items():
                if self.stored_file(name) != (sum, command, format):
                    statement = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)"
                    self.database.run(statement, name, sum, command, format)
                    self.path(name).unlink(missing_ok=True)
            self.database.commit()

    def remove(self, name: str) -> None:
        """Remove a file, and the folders that it leaves empty, which may bear someone's name."""
        self.path(name).unlink(missing_ok=True)
        self.database.run("DELETE FROM files WHERE name = ?", name)
        with suppress(OSError):
            for parent in PurePath(name).parents[:-1]:
                (self.folder / parent).rmdir()

    # Documents and their outputs.

    def document(self, name: str) -> StoredDocument | None:
        rows = self.database.rows(f"SELECT {_DOCUMENT} FROM documents WHERE name = ?", name)
        return StoredDocument(*rows[0]) if rows else None

    def documents(self, where: str = "1") -> Iterator[StoredDocument]:
        rows = self.database.pages(_DOCUMENT, "documents", where, key="position")
        return map(StoredDocument._make, rows)

    def put_document(self, document: StoredDocument) -> None:
        self.database.run("INSERT OR REPLACE INTO documents VALUES (?,?,?,?,?,?,?)", *document)

    def rename_document(self, name: str, new_name: str) -> None:
        self.database.run("UPDATE documents SET name = ? WHERE name = ?", new_name, name)
        self.database.run("UPDATE outputs SET document = ? WHERE document = ?", new_name, name)

    def forget_document(self, name: str) -> None:
        for format in self.outputs(name):
            self.forget_output(name, format)
        self.database.run("DELETE FROM documents WHERE name = ?", name)

    def outputs(self, document: str) -> dict[str, StoredOutput]:
        """By format."""
        rows = self.database.rows(f"SELECT {_OUTPUT} FROM outputs WHERE document = ?", document)
        return {
            output.format: output._replace(files=json.loads(row[2]), losses=json.loads(row[-1]))
            for row in rows
            for output in [StoredOutput(*row)]
        }

    def put_output(self, document: str, output: StoredOutput, part: bytes | None) -> None:
        """`part` is its share of the format's collection files."""
        files, losses = json.dumps(output.files), json.dumps(output.losses)
        self.database.run(
            "INSERT OR REPLACE INTO outputs VALUES (?,?,?,?,?,?,?,?,?,?)",
            document,
            *output[:2],
            files,
            *output[3:-1],
            losses,
            None if part is None else zlib.compress(part, 1),
        )

    def forget_output(self, document: str, format: str) -> None:
        self.database.run("DELETE FROM outputs WHERE document = ? AND format = ?", document, format)
        self.database.run("UPDATE formats SET is_outdated = 1 WHERE id = ?", format)

    def has_part(self, document: str, format: str) -> bool:
        query = "SELECT part IS NOT NULL FROM outputs WHERE document = ? AND format = ?"
        return bool(self.database.value(query, document, format))

    def parts(self, format: str) -> Iterator[tuple[str, list[str], bytes]]:
        """Each document's output name, own files and part, in the order of the documents."""
        joined = "documents CROSS JOIN outputs ON document = documents.name"
        where = "format = ? AND part IS NOT NULL"
        columns = "outputs.rowid, outputs.name, files"
        for row, name, files in self.database.pages(columns, joined, where, format, key="position"):
            part = self.database.blob("SELECT part FROM outputs WHERE rowid = ?", row)
            yield name, json.loads(files), zlib.decompress(part or b"")

    # Formats and runs.

    def formats(self) -> dict[str, StoredFormat]:
        rows = self.database.rows("SELECT * FROM formats ORDER BY id")
        return {row[0]: StoredFormat(*row) for row in rows}

    def put_format(self, format: StoredFormat) -> None:
        self.database.run("INSERT OR REPLACE INTO formats VALUES (?, ?, ?, ?)", *format)

    def is_finished(self) -> bool:
        return not self.database.value("SELECT 1 FROM unfinished")


@lru_cache(maxsize=16)
def _below(folder: Path, name: str) -> Path:
    if (way := PurePath(name)).anchor or ".." in way.parts:
        raise unreadable(folder, f"it names {name}, which is outside the folder")
    return folder / way


def _schema(name: str) -> str:
    return _SCHEMA.format(name, FORMAT_VERSION)


def unreadable(folder: Path, cause: object) -> ConfigurationError:
    return ConfigurationError(
        f"the folder's record cannot be read ({cause}). If it is damaged, write the results anew "
        "to an empty folder.",
        folder / RECORD,
    )


def has_record(folder: Path) -> bool:
    """Whether any release of discas keeps a record here."""
    return any(os.path.isfile(folder / name) for name in (RECORD, *migration.OLD_RECORDS))  # noqa: PTH113

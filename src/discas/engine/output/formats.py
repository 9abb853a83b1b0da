"""The formats that a folder holds from earlier runs, which a later run keeps up to date."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from discas.core.errors import ConfigurationError
from discas.core.secret import MASK
from discas.engine.config.components import load_component
from discas.engine.config.registry import bundled_descriptors
from discas.engine.config.specs import ComponentSpec, portable
from discas.engine.output.record import Record
from discas.engine.output.stored import StoredDocument, StoredFormat, StoredOutput


def stored_format(writer: ComponentSpec) -> StoredFormat:
    values = writer.parameters.model_dump()
    given = {name: portable(values[name], Path.as_posix) for name in writer.customised}
    return StoredFormat(writer.id, writer.use, json.dumps(given, sort_keys=True), True)


def writer_of(format: StoredFormat) -> ComponentSpec | None:
    """None unless it is bundled or installed, since a folder must not be able to name code."""
    if re.fullmatch(r"[\w-]+", format.use) and MASK not in format.parameters:
        with suppress(ConfigurationError, ValidationError):
            writer = load_component(format.use, "writer")
            return replace(writer.with_parameters(**json.loads(format.parameters)), id=format.id)
    return None


class HeldFormats:
    """What is left of the recorded formats. The user gives one up by deleting its files."""

    def __init__(self, record: Record) -> None:
        self._record = record
        formats = record.formats()
        # A run that was killed may not have written them yet.
        self.unwritten = {id for id, format in formats.items() if format.is_outdated}
        self._collections = {id for id in formats if self._any_exist(collection_files(record, id))}

    def _any_exist(self, files: Sequence[str]) -> bool:
        return any(self._record.path(file).exists() for file in files)

    def has_collection(self, format: str) -> bool:
        return format in self._collections or format in self.unwritten

    def holds(self, output: StoredOutput) -> bool:
        if output.files and output.format not in self.unwritten:
            return self._any_exist(output.files)
        return self.has_collection(output.format)

    def shows(self, document: StoredDocument) -> bool:
        """Whether any file still has something of a document."""
        outputs = self._record.outputs(document.name).values()
        own = [file for output in outputs for file in output.files]
        # A piped text has no source to delete, so the user deletes its own files.
        if self._any_exist(own) or (own and document.origin == ""):
            return self._any_exist(own)
        return any(
            self.has_collection(output.format)
            and self._record.has_part(document.name, output.format)
            for output in outputs
        )


def collection_files(record: Record, format: str) -> list[str]:
    """discas 0.2 did not note which of its plug-ins wrote such a file."""
    is_plugin = format not in bundled_descriptors("writer")
    return record.files_of("collection", format) or (record.files_of("collection", "") * is_plugin)

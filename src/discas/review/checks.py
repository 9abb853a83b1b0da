"""Reading what people have checked."""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.core.reader_writer import ReadOptions, Source
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.specs import ComponentSpec
from discas.engine.failures import explain
from discas.engine.inputs.discovery import Finder, read_document
from discas.formats.native.json_input import document_of, fields_of
from discas.review.coverage import TASKS, checked_ranges
from discas.storage.corrections import CORRECTIONS, checkers
from discas.storage.files import read_text

REVIEW: Final = "review"
"""The field of a correction's JSON that only the editor needs; `model` in it is the analysis."""
_GOLD: Final = ReadOptions(gold=True)

log = logging.getLogger("discas")


class Check(NamedTuple):
    """One person's version of one document. `checked_ranges` says how much of it counts."""

    corrected: Document
    model: Document | None
    """The analysis that the person started from; None if it was corrected in another tool."""
    checker: str
    """Empty if unknown."""


def read_checks(
    path: Path, checker: str | None = None, overrides: Sequence[str] = ()
) -> list[Check]:
    """The documents of which a person has checked something, each of them once.

    Args:
        path: A folder that `discas review` has worked on, one checker's folder inside it, or any
            file or folder of documents whose metadata has `checked`, such as an INCEpTION export.
        checker: Whose corrections to take. By default everyone's, provided that no two people
            have checked the same document.
        overrides: Settings of the reader, such as `reader.annotator=anna` for a project.

    Returns:
        The checked documents. Those that nobody has checked are left out.
    """
    people = checkers(path)
    if checker is not None:
        if checker not in people:
            known = ", ".join(people) or "nobody"
            raise ConfigurationError(f"{checker} has checked nothing here; {known} has.", path)
        return list(filter(_counts, _corrections(people[checker]).values()))
    if path.absolute().parent.name == CORRECTIONS:
        return list(filter(_counts, _corrections(path).values()))
    checks: dict[str, Check] = {}
    for person, folder in people.items():
        for name, check in _corrections(folder).items():
            if _counts(check) and checks.setdefault(name, check) is not check:
                raise ConfigurationError(
                    f"{checks[name].checker} and {person} have both checked {name}. Give the "
                    f"folder of the one whose work is to count, such as {folder}.",
                    path,
                )
    taken = {(check.corrected.id, check.corrected.text) for check in checks.values()}
    in_place = (
        Check(own, None, str(own.metadata.get("checker", "")))
        for own in _documents(path, overrides)
    )
    others = (own for own in in_place if (own.corrected.id, own.corrected.text) not in taken)
    return [*checks.values(), *filter(_counts, others)]


def read_correction(path: Path) -> tuple[Check, dict[str, object]]:
    """A file that the editor wrote, and the editor's own record in it."""
    text = read_text(path)
    fields = fields_of(text, Source(path.stem, path))
    record = fields.pop(REVIEW, None)
    record = record if isinstance(record, dict) else {}
    source = Source(str(fields.get("id") or path.stem), path)
    corrected, model = document_of(fields, source, _GOLD), None
    if "model" in record:
        model = document_of(fields_of(json.dumps(record.pop("model")), source), source, _GOLD)
    return Check(corrected, model, str(corrected.metadata.get("checker", ""))), record


def holds_annotation(path: Path, reader: ComponentSpec) -> bool:
    return bool(getattr(reader.factory, "holds_annotation", False))


def _counts(check: Check) -> bool:
    return any(checked_ranges(check.corrected, task) for task in TASKS)


def _corrections(folder: Path) -> dict[str, Check]:
    return {
        path.relative_to(folder).as_posix(): read_correction(path)[0]._replace(checker=folder.name)
        for path in sorted(folder.rglob("*.json"))
        if not path.name.startswith(".")
    }


def _documents(path: Path, overrides: Sequence[str]) -> Iterator[Document]:
    """Each document once, though the folder may have it in several formats."""
    seen = set()
    with TemporaryDirectory(prefix="discas-") as spool:
        skipped = path / CORRECTIONS
        finder = Finder(
            load_pipeline(None, overrides), _GOLD, Path(spool), skipped, wants=holds_annotation
        )
        for found in finder.find([path]):
            try:
                document = read_document(found, _GOLD)
            except (InputError, OSError) as error:
                raise InputError(found.locate(explain(error))) from None
            for notice in document.notices:
                log.warning("%s: %s", document.id, notice)
            key = found.folder, document.id, hash(document.text)
            if key not in seen and _counts(Check(document, None, "")):
                seen.add(key)
                yield document

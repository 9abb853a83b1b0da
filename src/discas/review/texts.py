"""The documents of a folder as one person checks them, each saved whole after every edit."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Final, NamedTuple, Self

from discas.core.document import Document
from discas.core.layers.edus import EDUS
from discas.core.layers.relations import RELATIONS
from discas.core.reader_writer import ReadOptions
from discas.core.values import Edu, Relation, Span
from discas.engine.config.specs import PipelineSpec
from discas.engine.inputs.discovery import Finder, Found, read_document
from discas.engine.output.names import safe_name
from discas.formats.native.json_output import json_line, to_json
from discas.review import coverage
from discas.review.checks import REVIEW, holds_annotation, read_correction
from discas.review.coverage import Range, Task
from discas.review.errors import RefusedEdit
from discas.storage.corrections import CORRECTIONS, correction_path
from discas.storage.files import atomic_file

_GOLD: Final = ReadOptions(gold=True)
_FULLEST_FIRST: Final = ("json", "jsonl", "xmi", "cas-json")


class Work(NamedTuple):
    """Everything about a document that an edit can change. Sentences go by their numbers."""

    relations: tuple[Relation, ...]
    edus: tuple[Edu, ...]
    accepted: frozenset[Relation] = frozenset()
    checked_relations: frozenset[int] = frozenset()
    checked_edus: frozenset[int] = frozenset()

    def checked(self, task: Task) -> frozenset[int]:
        return self.checked_relations if task == "relations" else self.checked_edus

    @property
    def revision(self) -> str:
        """The same for the same work, also after a restart."""
        parts = (sorted(map(repr, part)) for part in self)
        return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:16]


@dataclass
class Text:
    """A document that is open for checking."""

    model: Document
    """The analysis that the person started from."""
    work: Work
    is_blind: bool
    is_outdated: bool = False
    """Whether the folder has had another text under its name since the person started."""

    @classmethod
    def starting_from(cls, model: Document, blind: bool) -> Self:
        text = cls(model, Work(model.relations, model.edus), blind)
        if blind:
            text.work = Work((), tuple(Edu(*sentence) for sentence in text.all_sentences))
        return text

    @cached_property
    def all_sentences(self) -> list[Span]:
        """Every token is in one."""
        edges = sorted({0, len(self.model.tokens)}.union(*self.model.sentences))
        return [Span(start, stop) for start, stop in pairwise(edges)]

    @cached_property
    def sentences(self) -> list[Span]:
        """Those to check."""
        if not coverage.is_sample(self.model):
            return self.all_sentences
        drawn = [coverage.range_to_check(self.model)]
        own = [at for at, t in enumerate(self.model.tokens) if coverage.covers(drawn, t.begin)]
        return [Span(own[0], own[-1] + 1)] if own else []

    def characters(self, number: int) -> Range:
        if coverage.is_sample(self.model):
            return coverage.range_to_check(self.model)
        start, stop = self.sentences[number]
        return self.model.tokens[start].begin, self.model.tokens[stop - 1].end

    def corrected(self, work: Work, checker: str) -> Document:
        """The model's tree stays for as long as it agrees with the EDUs."""
        document = self.model.copy(layers_only=True)
        document.put_back(EDUS, work.edus)
        document.put_back(RELATIONS, work.relations)
        if self.is_blind:
            document.clear("Tree", "Link")
        if work.checked_relations and not any(map(self.model.is_annotated, RELATIONS.names)):
            document.mark_annotated(*RELATIONS.names)
        unseen = ["Tree", "Link", *(() if work.checked_edus else ("EDU",))]
        unseen += () if work.checked_relations else RELATIONS.names
        document.unchecked = frozenset(filter(document.is_annotated, unseen))
        main = work.checked_relations or work.checked_edus
        document.metadata |= {
            "checker": checker,
            "checked": len(main) == len(self.sentences),
            "checked_blind": self.is_blind,
        }
        for task in coverage.TASKS:
            ranges = map(self.characters, work.checked(task))
            document.metadata[f"checked_{task}"] = coverage.as_metadata(ranges)
        return document

    @cached_property
    def model_json(self) -> dict[str, Any]:
        return to_json(self.model)


class Entry:
    """A document of the folder, and the file with one person's correction of it."""

    def __init__(self, found: Found, name: str, folder: Path, checker: str) -> None:
        self.name, self._found, self._checker = name, found, checker
        self._path = correction_path(folder, checker, name)

    def locate(self, message: str) -> str:
        return self._found.locate(message)

    def stamp(self) -> tuple[int, ...]:
        """It changes when another program writes or removes the correction."""
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def load(self, blind: bool) -> Text:
        current = read_document(self._found, _GOLD)
        if not self._path.exists():
            return Text.starting_from(current, blind)
        (corrected, model, _), record = read_correction(self._path)
        text = Text(
            model or corrected,
            Work(corrected.relations, corrected.edus),
            corrected.metadata.get("checked_blind") is True,
            corrected.text != current.text,
        )
        starts = [text.characters(number)[0] for number in range(len(text.sentences))]
        done = (coverage.checked_ranges(corrected, task) for task in coverage.TASKS)
        relations, edus = (
            frozenset(at for at, start in enumerate(starts) if coverage.covers(ranges, start))
            for ranges in done
        )
        listed = record.get("accepted")
        numbers = set(listed) if isinstance(listed, list) else set()
        accepted = frozenset(r for at, r in enumerate(corrected.relations) if at in numbers)
        text.work = Work(corrected.relations, corrected.edus, accepted, relations, edus)
        return text

    def save(self, text: Text, work: Work) -> None:
        """When this returns, the work is on the disk. If it fails, the earlier work is."""
        if not (self._found.original or self._found.source.path).exists():
            raise RefusedEdit("This document has been removed from the folder.")
        document = text.corrected(work, self._checker)
        accepted = [at for at, own in enumerate(document.relations) if own in work.accepted]
        record = {"accepted": accepted, "model": text.model_json}
        with atomic_file(self._path) as file:
            file.write(json_line(to_json(document) | {REVIEW: record}))
            file.flush()
            os.fsync(file.fileno())
        text.work = work

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


def entries_of(folder: Path, checker: str, spool: Path) -> Iterator[Entry]:
    """Each document once, in its fullest format, named as `--to json` would name it."""
    finder = Finder(PipelineSpec(""), _GOLD, spool, folder / CORRECTIONS, wants=holds_annotation)
    everything = list(finder.find([folder]))

    def rank(found: Found) -> int:
        use = found.reader.use if found.reader else ""
        return _FULLEST_FIRST.index(use) if use in _FULLEST_FIRST else len(_FULLEST_FIRST)

    # By id alone: output.jsonl lies at the top, whichever sub-folders its documents are from.
    best = {found.source.id: rank(found) for found in sorted(everything, key=rank, reverse=True)}
    taken: set[str] = set()
    for found in (own for own in everything if rank(own) == best[own.source.id]):
        has_own_file = rank(found) == 0 and found.source.content is None
        stem = found.source.path.stem if has_own_file else safe_name(found.source.id)
        name, copies = (found.folder / stem).as_posix(), 1
        while name.casefold() in taken:
            copies += 1
            name = (found.folder / f"{stem}-{copies}").as_posix()
        taken.add(name.casefold())
        yield Entry(found, name, folder, checker)

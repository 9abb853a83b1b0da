"""The analysed documents of files and folders, each of them once, and one at a time."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Final

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.limits import MAX_FILE_BYTES
from discas.core.reader_writer import Reader, ReadOptions
from discas.engine.config.components import bundled_readers, load_component
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.specs import ComponentSpec, PipelineSpec
from discas.engine.failures import explain
from discas.engine.inputs.discovery import Finder, Found, read_document, source_size
from discas.engine.inputs.plain_copies import STANDARD_INPUT
from discas.engine.output.ledger import is_output
from discas.findings.corpus.comparability import Comparability
from discas.findings.corpus.conditions import Conditions
from discas.findings.corpus.deferred_reading import Waiting
from discas.findings.corpus.duplicates import Place, Twins, content, stem
from discas.findings.corpus.json_outline import skim
from discas.findings.corpus.outline import Outline
from discas.findings.corpus.passages import passages
from discas.findings.corpus.required_layers import Annotation
from discas.formats.sources import bytes_of
from discas.formats.tables.metadata import MetadataTable

_OUR_JSON: Final = ("json", "jsonl")
_FULLEST_FIRST: Final = (*_OUR_JSON, "xmi", "cas-json", "inception", "disrpt", "pdtb")
_DOUBTFUL: Final = ""
"""The queue of the documents that may not have been annotated."""

log = logging.getLogger("discas")


@dataclass(eq=False, slots=True)
class Entry:
    found: Found
    outline: Outline
    document: Document | None = None
    """Unless the outline was skimmed from its file."""
    passages: Sequence[Outline] = ()
    """The parts of it that were chosen: the outline itself, unless it has a structure."""

    @property
    def name(self) -> str:
        """Its id, after its sub-folder."""
        return "/".join([*self.found.folder.parts, self.outline.id])

    def page(self) -> str:
        """The web page that was written with it, or ''."""
        file = self.found.original or self.found.source.path
        name = stem(file) if self.found.source.content is None else self.outline.id
        page = file.parent / f"{name}.html"
        is_there = os.path.isfile(page) and is_output(page)  # noqa: PTH113
        return str(page).removeprefix(f"{Path.cwd()}{os.sep}") if is_there else ""


def _readers(paths: Sequence[Path], reader: str | None, overrides: Sequence[str]) -> PipelineSpec:
    spec = load_pipeline(None, overrides, reader=reader)
    if spec.reader is None and STANDARD_INPUT in paths:
        spec = replace(spec, reader=load_component("jsonl", "reader"))
    others = bundled_readers() if spec.other_readers is None else spec.other_readers
    # Asking every reader about every file takes longer than reading a short one.
    return replace(spec, other_readers=tuple(sorted(others, key=lambda r: r.use != "json")))


class Corpus:
    """Iterate it once. A document that cannot be read is logged, and counted in `failed`.

    With `whole`, every entry has its document. Otherwise an outline has only the layers that are
    needed and those in `also`. With a `comparability`, documents that must not be counted together
    are refused or left out.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        needs: Annotation,
        *,
        where: Sequence[str] = (),
        without_notes: bool = False,
        comparability: Comparability | None = None,
        table: Path | None = None,
        reader: str | None = None,
        overrides: Sequence[str] = (),
        split: str | None = None,
        encoding: str = "utf-8",
        whole: bool = False,
        also: Sequence[str] = (),
    ) -> None:
        self.paths, self.needs, self.failed = paths, needs, 0
        self._conditions = Conditions(where, without_notes)
        self._comparability = comparability
        self._table = MetadataTable(table, encoding) if table else None
        self._spec = _readers(paths, reader, overrides)
        self._options = ReadOptions(True, split, encoding, self._spec.language)
        self._layers = (*needs.layers, *also)
        self._skims = not whole
        self._twins = Twins()
        self._texts: list[str] = []
        self._ids: set[str] = set()
        self._lacking: dict[int, str] = {}
        self._seen: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Entry]:
        if self._comparability:
            self._comparability.check_runs(path for path in self.paths if path != STANDARD_INPUT)
        with TemporaryDirectory(prefix="discas-") as spool, TemporaryFile(dir=spool) as file:
            for entry in self._annotated(Path(spool), Waiting(file)):
                self._seen["annotated"] += 1
                entry.passages = list(filter(self._conditions.hold, passages(entry.outline)))
                self._seen["chosen"] += bool(entry.passages)
                if entry.passages and self._is_comparable(entry):
                    yield entry
        self._account()

    def whole(self, entry: Entry) -> Document:
        """The document of the entry that was given last."""
        entry.document = entry.document or read_document(entry.found, self._options)
        return entry.document

    def _is_comparable(self, entry: Entry) -> bool:
        return not self._comparability or self._comparability.admits(entry.name, entry.outline)

    def _annotated(self, spool: Path, waiting: Waiting) -> Iterator[Entry]:
        for place, entry in self._unseen(self._fullest_first(spool, waiting)):
            outline = entry.outline
            if not outline.annotated.isdisjoint(self.needs.layers):
                self._seen["without a record"] += not outline.has_record
                yield self._taken(place, entry)
                continue
            self._seen["with other annotation"] += bool(outline.annotated)
            self._lacking[content(outline)] = outline.id
            is_analysed = outline.annotated or (place.format in _OUR_JSON and outline.word_begins)
            if is_analysed and self.needs.may_be_empty and not outline.has_record:
                waiting.add(_DOUBTFUL, entry.found)
        # Among files that keep no record, an analysed document without relations has none.
        if self._seen["without a record"]:
            yield from (self._taken(*each) for each in self._unseen(waiting.take(_DOUBTFUL)))

    def _fullest_first(self, spool: Path, waiting: Waiting) -> Iterator[Found]:
        for found in Finder(self._spec, self._options, spool, wants=self._wants).find(self.paths):
            if found.reader is None or found.reader.use == _FULLEST_FIRST[0]:
                yield found
            else:
                waiting.add(found.reader.use, found)
        for queue in filter(None, [*_FULLEST_FIRST, *waiting.queues]):
            yield from waiting.take(queue)

    def _wants(self, path: Path, reader: ComponentSpec) -> bool:
        if issubclass(reader.factory, Reader) and reader.factory.holds_annotation:
            return True
        if not (self._table and path.resolve() == self._table.path.resolve()):
            self._texts.append(str(path))
        return False

    def _unseen(self, candidates: Iterator[Found]) -> Iterator[tuple[Place, Entry]]:
        for found in candidates:
            if self._twins.has_place(place := Place(found)):
                continue
            try:
                entry = self._read(found, place.format)
            except (InputError, OSError) as error:
                log.error("failed: %s", found.locate(explain(error)))
                self.failed += 1
                continue
            if not self._twins.has_content(place, entry.outline):
                yield place, entry

    def _read(self, found: Found, format: str) -> Entry:
        source = found.source
        is_quick = self._skims and format in _OUR_JSON and source_size(source) <= MAX_FILE_BYTES
        if is_quick and (outline := skim(bytes_of(source), source.id, self._layers)):
            outline.language = outline.language or self._options.language
            if "path" not in outline.metadata:
                outline.metadata = found.place | outline.metadata
            return Entry(found, outline)
        document = read_document(found, self._options)
        return Entry(found, Outline.of(document), document)

    def _taken(self, place: Place, entry: Entry) -> Entry:
        outline = entry.outline
        self._twins.add(place, outline)
        self._ids.add(outline.id)
        self._lacking.pop(content(outline), None)
        for notice in entry.document.notices if entry.document else ():
            log.warning("%s: %s", outline.id, notice)
        if self._table:
            path = str(outline.metadata.get("path", ""))
            outline.metadata.update(self._table.values_for(outline.id, path))
        return entry

    def _account(self) -> None:
        """Say what was left out, or why there was nothing."""
        texts = (text for text in map(Path, self._texts) if stem(text) not in self._ids)
        left_out = [*self._lacking.values(), *(text.name for text in texts if not is_output(text))]
        if not self._seen["annotated"]:
            place = self.paths[0] if len(self.paths) == 1 else None
            raise InputError(self._why_nothing(bool(left_out)), place)
        if left_out:
            message = "Left out %d text(s) that nobody has analysed for %s, such as %s."
            log.warning(message, len(left_out), self.needs.name, left_out[0])
        for warning in self._table.warnings() if self._table else ():
            log.warning("%s", warning)
        self._conditions.report()
        if self._comparability:
            self._comparability.report()
        if not self._seen["chosen"]:
            log.warning("None of the %d documents meets --where.", self._seen["annotated"])

    def _why_nothing(self, has_texts: bool) -> str:
        if self.failed and not has_texts:
            return "no document could be read."
        if self._seen["with other annotation"]:
            return (
                f"these documents have no {self.needs.name}. Run a pipeline that finds them "
                "(`discas list` shows what each does), or ask for what they have."
            )
        if has_texts:
            return (
                "these texts have not been analysed. Run a pipeline first, as in `discas run en "
                "INPUT -o DIR`, and then give DIR here."
            )
        return "found no analysed documents. Give a folder that `discas run --to json` wrote."

"""Finding, before any work, the files that a run would replace or remove and may not.

What cannot be foreseen is still checked when it is written.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path, PurePosixPath

from discas.core.document import Document
from discas.core.values import Span, Token
from discas.engine.inputs.discovery import read_document
from discas.engine.output.folder import FolderOutput
from discas.engine.output.formats import collection_files
from discas.engine.output.ledger import refuse
from discas.engine.output.names import companions, file_name, own_patterns
from discas.engine.output.worklist import Task


def refuse_obstacles(output: FolderOutput, resume: bool) -> None:
    """Raise ConfigurationError, naming the first few."""
    if any(not path.name.startswith(".discas-") for path in output.folder.iterdir()):
        output.pruning.refuse_copies()
        refuse(_Search(output, resume).obstacles())
        output.start_naming()


class _Search:
    def __init__(self, output: FolderOutput, resume: bool) -> None:
        self.output, self.resume = output, resume
        self.patterns = _patterns(output)
        self.changing = set(output.requested)
        """The formats whose collection files will be written. It grows as documents are seen."""
        self.announced: dict[str, str] = {}
        self._has_strangers = lru_cache(maxsize=64)(self._any_stranger_in)

    def obstacles(self) -> Iterator[str]:
        output = self.output
        yield from output.ledger.obstacles(chain(self._pruned_files(), self._own_files()))
        yield from output.shared_ledger.obstacles(self._collection_files())
        for ledger, path in output.pruning.reports():
            ledger.overwrite = output.ledger.overwrite
            yield from ledger.obstacles([path])

    def _pruned_files(self) -> Iterator[Path]:
        for document in self.output.pruning.documents():
            for stored in self.output.record.outputs(document.name).values():
                self.changing.add(stored.format)
                yield from self.output.own_paths(stored.files)

    def _own_files(self) -> Iterator[Path]:
        output = self.output
        for task in output.worklist:
            self.announced |= output.announced(task)
            if self.resume and output.up_to_date(task) is not None:
                continue
            stored = output.stored_outputs(task)
            formats = dict.fromkeys([*output.writers, *stored])
            changing = [id for id in formats if not output.leaves_alone(task, id, stored.get(id))]
            self.changing.update(changing)
            files = self._foreseen(task, [p for id in changing for p in self.patterns.get(id, ())])
            earlier = (file for id in changing if id in stored for file in stored[id].files)
            yield from output.own_paths(
                dict.fromkeys([*files, *companions(files), *earlier]), files
            )

    def _foreseen(self, task: Task, patterns: list[str]) -> list[str]:
        found = task.found
        if found.reader is None or not patterns:
            return []
        earlier = self.output.record.document(task.document) if task.document else None
        document_id = earlier.id if earlier else found.source.id
        if not earlier and self._has_strangers(found.folder):
            # The id inside a file may not be its name. One that cannot be read fails later.
            try:
                document_id = read_document(found, self.output.job.options).id
            except Exception:
                return []
        name = self.output.name(task, document_id, own_patterns(patterns))
        return [file_name(pattern, name) for pattern in patterns]

    def _any_stranger_in(self, below: PurePosixPath) -> bool:
        patterns = list(chain(*self.patterns.values()))
        globs = (file_name(p, "*") for p in own_patterns([*patterns, *companions(patterns)]))
        there = (path for glob in globs for path in (self.output.folder / below).glob(glob))
        return any(not self.output.ledger.lists(path) for path in there)

    def _collection_files(self) -> Iterator[Path]:
        output = self.output
        known = (output.collection_files | self.announced).items()
        names = [name for name, format in known if format in self.changing]
        names += [
            name for id in sorted(self.changing) for name in collection_files(output.record, id)
        ]
        paths = map(output.record.path, dict.fromkeys([*names, *companions(names)]))
        return (path for path in paths if not output.worklist.is_input(path))


def _patterns(output: FolderOutput) -> dict[str, list[str]]:
    """What each writer names the files of a small document."""
    document = Document("Yes")
    document.tokens, document.sentences = [Token(0, 3, "Yes")], [Span(0, 1)]
    patterns: dict[str, list[str]] = {}
    for id, writer in output.writers.items():
        with suppress(Exception):  # A writer may need layers that only the stages give.
            patterns[id] = list(writer.render(document).files)
    return patterns

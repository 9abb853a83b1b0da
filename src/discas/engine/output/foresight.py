"""Finding, before any work, the files that a run would replace and may not.

What cannot be foreseen is still checked when it is written.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path, PurePosixPath

from discas.core.document import Document
from discas.core.reader_writer import ReadOptions
from discas.core.values import Span, Token
from discas.engine.inputs.discovery import read_document
from discas.engine.output.folder import FolderOutput, companions
from discas.engine.output.ledger import refuse
from discas.engine.output.names import file_name, own_patterns
from discas.engine.output.plan import Planned


def refuse_obstacles(
    output: FolderOutput, options: ReadOptions, is_done: Callable[[Planned], bool]
) -> None:
    shown = (path for path in output.folder.iterdir() if not path.name.startswith(".discas-"))
    if any(shown):
        own = output.ledger.obstacles(_own_files(output, options, is_done))
        refuse(chain(own, output.shared_ledger.obstacles(_collection_files(output))))


def _collection_files(output: FolderOutput) -> Iterator[Path]:
    names = dict.fromkeys(output.collection_files)
    for planned in output.plan:
        names |= dict.fromkeys(output.announced(planned))
    paths = (output.folder / name for name in [*names, *companions(names)])
    return (path for path in paths if not output.plan.is_input(path))


def _patterns(output: FolderOutput) -> list[str]:
    """What the writers name the files of a small document."""
    document = Document("Yes")
    document.tokens, document.sentences = [Token(0, 3, "Yes")], [Span(0, 1)]
    patterns: list[str] = []
    for writer in output.writers.values():
        with suppress(Exception):  # A writer may need layers that only the stages give.
            patterns += writer.render(document).files
    return list(dict.fromkeys(patterns))


def _own_files(
    output: FolderOutput, options: ReadOptions, is_done: Callable[[Planned], bool]
) -> Iterator[Path]:
    patterns, ledger = _patterns(output), output.ledger
    beside = companions(patterns)

    @lru_cache(maxsize=64)
    def has_strangers(below: PurePosixPath) -> bool:
        globs = (file_name(pattern, "*") for pattern in own_patterns([*patterns, *beside]))
        there = (path for glob in globs for path in (output.folder / below).glob(glob))
        return any(not ledger.lists(path) for path in there)

    for planned in output.plan if patterns else ():
        found, earlier = planned.found, output.journal.get(planned.key)
        if found.reader is None or is_done(planned):
            continue
        document_id = earlier.id if earlier else found.source.id
        if not earlier and has_strangers(found.folder):
            # The id inside a file may not be its name. One that cannot be read fails later.
            try:
                document_id = read_document(found, options).id
            except Exception:
                continue
        name = output.name(planned, document_id, own_patterns(patterns))
        paths = (output.folder / file_name(pattern, name) for pattern in [*patterns, *beside])
        yield from (path for path in paths if not output.plan.is_input(path))

"""One annotator's version of a document, and how much of it is that person's work."""

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

from discas.core.document import Document
from discas.core.values import Token
from discas.review import coverage

Task: TypeAlias = Literal["relations", "edus", "links"]
TASKS: Final[tuple[Task, ...]] = ("relations", "edus", "links")


class Version(NamedTuple):
    document: Document
    pre_annotation: Document | None = None
    """What the annotator was shown to start from, if that is known."""
    hidden: frozenset[str] = frozenset()
    """The layers that the editor did not show. They are the same for all, and say nothing."""

    def has_seen(self, layers: Sequence[str]) -> bool:
        return (self.hidden | self.document.unchecked).isdisjoint(layers)

    def worked_on(self, task: Task, tokens: Sequence[Token]) -> frozenset[int]:
        """All of the `tokens`, unless only some sentences were checked."""
        if not coverage.is_for_checking(self.document):
            return frozenset(range(len(tokens)))
        ranges = [] if task == "links" else coverage.checked_ranges(self.document, task)
        return frozenset(n for n, own in enumerate(tokens) if coverage.covers(ranges, own.begin))


Versions: TypeAlias = dict[str, Version]
"""One document, by annotator."""

"""How much of the pre-annotation an annotator changed. Two who change nothing agree perfectly."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.evaluation.relation_metrics import comparable
from discas.findings.agreement.versions import Task


class Changes(NamedTuple):
    shown: int = 0
    changed: int = 0
    deleted: int = 0
    added: int = 0

    def plus(self, other: "Changes") -> "Changes":
        return Changes(*map(sum, zip(self, other, strict=True)))


class _Item(NamedTuple):
    token: int
    """Where it stands."""
    signs: tuple[Hashable, ...]
    """By any of these, it is still known after a change. The surest comes first."""
    content: Hashable


def _relations(document: Document) -> Iterator[_Item]:
    for own in comparable(document, "pdtb", 3):
        words, has_words = own.connective or own.arg2, bool(own.connective)
        signs = (has_words, words[:1]), (has_words, words[-1:]), own.arg2 or own[1:3]
        yield _Item(own.anchor, signs, (*own[:4], frozenset(own.senses)))


def _edus(document: Document) -> Iterator[_Item]:
    return (_Item(edu.start, (edu.start, edu.stop), edu[:2]) for edu in document.edus)


def _links(document: Document) -> Iterator[_Item]:
    for link in document.links:
        head, dependent = (document.edus[index].start for index in link[:2])
        yield _Item(dependent, (dependent,), (head, dependent, link.relation))


_ITEMS: Final[dict[Task, Callable[[Document], Iterator[_Item]]]] = {
    "relations": _relations,
    "edus": _edus,
    "links": _links,
}


def changes(before: Document, after: Document, task: Task, compared: Container[int]) -> Changes:
    """Among what stands on the `compared` tokens. The two documents have the same tokens."""
    old, new = (
        [item for item in _ITEMS[task](own) if item.token in compared] for own in (before, after)
    )
    count = len(old)
    old, new = _unpaired(old, new, lambda item: item.content)
    touched = len(old)
    for number in range(len(old[0].signs) if old else 0):
        old, new = _unpaired(old, new, lambda item, number=number: item.signs[number])
    return Changes(count, touched - len(old), len(old), len(new))


def _unpaired(
    old: list[_Item], new: list[_Item], key: Callable[..., Hashable]
) -> tuple[list[_Item], list[_Item]]:
    def rest(items: list[_Item], others: list[_Item]) -> Iterator[_Item]:
        partners = Counter(map(key, others))
        for item in items:
            partners[key(item)] -= 1
            if partners[key(item)] < 0:
                yield item

    return list(rest(old, new)), list(rest(new, old))

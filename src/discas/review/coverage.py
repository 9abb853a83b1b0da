"""Which parts of a document a person has checked, as its metadata says.

`checked` is true once a person has been through the whole of it: for a drawn sentence, from
`check_begin` to `check_end`. `discas review` also records the checked sentences of each layer in
`checked_relations` and `checked_edus`, as character ranges such as `0-50 51-113`.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Final, Literal, TypeAlias

from discas.core.document import Document
from discas.core.errors import InputError

Task: TypeAlias = Literal["relations", "edus"]
Range: TypeAlias = tuple[int, int]
"""Characters, end exclusive."""

TASKS: Final[tuple[Task, ...]] = ("relations", "edus")
_LAYERS: Final = {"relations": "Connective", "edus": "EDU"}
_RANGE: Final = re.compile(r"(\d{1,12})-(\d{1,12})")


def is_sample(document: Document) -> bool:
    """Whether it is a drawn sentence with its context."""
    return "check_begin" in document.metadata and "check_end" in document.metadata


def is_for_checking(document: Document) -> bool:
    """Whether it is a drawn sentence or a correction, in which only checked parts are gold."""
    return is_sample(document) or any(f"checked_{task}" in document.metadata for task in TASKS)


def range_to_check(document: Document) -> Range:
    """The drawn sentence, or the whole text."""
    if not is_sample(document):
        return 0, len(document.text)
    try:
        return int(document.metadata["check_begin"]), int(document.metadata["check_end"])
    except (ValueError, OverflowError):
        message = f"check_begin and check_end of the document {document.id} must be whole numbers."
        raise InputError(message) from None


def checked_ranges(document: Document, task: Task = "relations") -> list[Range]:
    """The ascending character ranges in which a person has checked the relations or the EDUs."""
    metadata = document.metadata
    if any(f"checked_{own}" in metadata for own in TASKS):
        found = _RANGE.findall(str(metadata.get(f"checked_{task}", "")))
        return sorted((int(begin), int(end)) for begin, end in found)
    was_shown = _LAYERS[task] not in document.unchecked
    is_checked = was_shown and str(metadata.get("checked")).lower() == "true"
    return [range_to_check(document)] if is_checked else []


def as_metadata(ranges: Iterable[Range]) -> str:
    return " ".join(f"{begin}-{end}" for begin, end in sorted(ranges))


def covers(ranges: Sequence[Range], character: int) -> bool:
    before = bisect_right(ranges, character, key=lambda own: own[0])
    return before > 0 and character < ranges[before - 1][1]

"""Many feature structures of one type at once, a feature at a time.

cassis takes several calls in Python to make and index one structure. These loops run in C, and
this is the only module that relies on cassis's private members.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, repeat
from operator import attrgetter, lt
from typing import Any, Final

WIDE: Final = re.compile("[\U00010000-\U0010ffff]")
"""The characters that take two UTF-16 units."""

_INDEX_KEY: Final = attrgetter("begin", "end", "xmiID")


def column(structures: Iterable[Any], feature: str) -> list[Any]:
    return list(map(attrgetter(feature), structures))


def assign(structures: Iterable[Any], feature: str, values: Iterable[Any]) -> None:
    deque(map(setattr, structures, repeat(feature), values), maxlen=0)


def by_type(structures: Iterable[Any]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = defaultdict(list)
    for name, run in groupby(structures, attrgetter("type.name")):
        groups[name] += run
    return groups


def begin_in_turn(annotations: Sequence[Any]) -> bool:
    """Whether each begins after the one before it, so that any order by offsets is this one."""
    begins = column(annotations, "begin")
    return all(map(lt, begins, begins[1:]))


def made(kind: Any, count: int, columns: Mapping[str, Iterable[Any]]) -> list[Any]:
    """New structures of a cassis type, in no index. Features without a column are unset."""
    blank = kind()
    arguments = (
        columns[name] if name in columns else repeat(getattr(blank, name), count)
        for name in blank.__match_args__
    )
    return list(map(type(blank), *arguments))


def index(cas: Any, structures: Sequence[Any]) -> None:
    """Put structures of one type, which have their ids and their sofa, in the view's index."""
    from cassis.typesystem import is_annotation

    indexes, name = cas._current_view.type_index, structures[0].type.name
    if not indexes[name] and is_annotation(structures[0]):
        indexes[name] = type(indexes[name])(key=_INDEX_KEY)
    indexes[name].update(structures)


def add(cas: Any, type_name: str, **columns: Sequence[Any]) -> list[Any]:
    """New annotations in the view, one for each row of `begin` and the other columns."""
    if not (count := len(columns["begin"])):
        return []
    first = cas._get_next_xmi_id()
    number_from(cas, first + count)
    placing = {"xmiID": range(first, first + count), "sofa": repeat(cas.get_sofa())}
    annotations = made(cas.typesystem.get_type(type_name), count, placing | columns)
    index(cas, annotations)
    return annotations


def number_from(cas: Any, next_id: int) -> None:
    cas._xmi_id_generator._next_id = next_id


def empty_cas(system: Any, text: str, mime_type: str | None = "text/plain") -> Any:
    import cassis

    cas = cassis.Cas(system)
    cas.sofa_mime = mime_type
    if WIDE.search(text):
        cas.sofa_string = text
    else:
        # The setter fills two dicts with every offset. Without them, offsets stay as they are.
        cas.get_sofa()._sofaString = text
    return cas

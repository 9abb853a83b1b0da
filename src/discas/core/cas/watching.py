"""Noticing the edits to a CAS that is in a user's hands, so that none is lost.

cassis has no hook for this. So each structure becomes an instance of a subclass that reports.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Final

from discas.core.cas import graph
from discas.core.cas.uima import Cas, FeatureStructure

_LIST_EDITS: Final = (
    *("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"),
    *("__setitem__", "__delitem__", "__iadd__", "__imul__"),
)
OUT_OF_DATE: Final = (
    "the document has changed since this CAS was taken, so the edit would be lost. Take "
    "`document.cas` again, and select from it anew."
)

Listener = Callable[[FeatureStructure, str], None]
"""Takes a structure and one of its features, or "" if it is added or removed."""


class Watch:
    """Calls `before` and `after` around each edit. The first may refuse it by raising."""

    def __init__(self, cas: Cas, before: Listener, after: Listener) -> None:
        self.cas, self._before, self._after = cas, before, after
        self._is_paused = False
        self._subclasses: dict[type, type] = {}
        self._watched: dict[int, FeatureStructure] = {}
        self._replaced: dict[int, FeatureStructure] = {}
        self._references = graph.References(cas.typesystem)
        for view in cas.views:
            for method in ("add_fs_to_indexes", "remove_fs_from_indexes"):
                setattr(view, method, self._reporting(getattr(type(view), method), view))
        self._follow([*cas.sofas, *graph.walk(cas)])

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For the document's own writing. What that takes out of the CAS can be edited no more."""
        before, self._is_paused = graph.walk(self.cas), True
        try:
            yield
        finally:
            self._is_paused = False
            self._follow(after := graph.walk(self.cas))
            present = set(map(id, after))
            self._replaced |= {id(fs): fs for fs in before if id(fs) not in present}

    def retire(self) -> None:
        """The document has gone on to another CAS."""
        self._before = _refuse

    def _edit(self, fs: FeatureStructure, feature: str, change: Callable[[], Any]) -> Any:
        if self._is_paused or feature == "xmiID":
            return change()
        if id(fs) in self._replaced:
            _refuse(fs, feature)
        self._before(fs, feature)
        result = change()
        if not feature or not isinstance(getattr(fs, feature), str | int | float | None):
            self._follow([fs])
        self._after(fs, feature)
        return result

    def _reporting(self, method: Callable[..., None], view: Any) -> Callable[..., None]:
        return lambda fs: self._edit(fs, "", lambda: method(view, fs))

    def _follow(self, structures: Iterable[FeatureStructure]) -> None:
        """Watch these, and all that they lead to."""
        pending = list(structures)
        while pending:
            fs = pending.pop()
            if id(fs) not in self._watched:
                self._watched[id(fs)] = fs
                object.__setattr__(fs, "__class__", self._subclass(type(fs)))
            if type(elements := getattr(fs, "elements", None)) is list:
                object.__setattr__(fs, "elements", _Elements(elements, fs, self._edit))
            if not hasattr(fs, "sofaID"):
                pending += (t for t in self._references(fs) if id(t) not in self._watched)

    def _subclass(self, plain: type) -> type:
        plain = vars(plain).get("_unwatched", plain)
        if plain not in self._subclasses:

            def assign(fs: FeatureStructure, feature: str, value: Any) -> None:
                self._edit(fs, feature, lambda: object.__setattr__(fs, feature, value))

            members = {"__slots__": (), "__setattr__": assign, "_unwatched": plain}
            self._subclasses[plain] = type(plain.__name__, (plain,), members)
        return self._subclasses[plain]


def _refuse(fs: FeatureStructure, feature: str) -> None:
    raise RuntimeError(OUT_OF_DATE)


class _Elements(list[Any]):
    """The values of an array, which can be changed in place."""

    def __init__(self, values: list[Any], array: FeatureStructure, edit: Callable[..., Any]):
        super().__init__(values)
        self.array, self.edit = array, edit

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return list, (list(self),)


def _reported(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def edit(self: _Elements, *arguments: Any, **options: Any) -> Any:
        return self.edit(self.array, "elements", lambda: method(self, *arguments, **options))

    return edit


for _name in _LIST_EDITS:
    setattr(_Elements, _name, _reported(getattr(list, _name)))

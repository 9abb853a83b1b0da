"""Loading plain, faultless XMI a feature at a time, which is several times as fast as cassis.

It takes what discas and INCEpTION write: one text, and no lists or separate arrays. It explains
nothing. Any other file is left to the audit, which names the line of a fault, and to cassis.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from keyword import iskeyword
from typing import Any, Final
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from discas.core.cas import columns as cas_columns
from discas.core.cas import graph as cas_graph
from discas.core.cas.columns import assign, column
from discas.core.cas.type_system import STRING, TypeSystem, uima_name
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.limits import MAX_DOCUMENT_CHARACTERS
from discas.formats.uima.utf16 import Utf16Offsets

XMI: Final = "{http://www.omg.org/XMI}"
_ID: Final = XMI + "id"
_SOFA: Final = "{http:///uima/cas.ecore}Sofa"
_VIEW: Final = "{http:///uima/cas.ecore}View"
_TAG: Final = re.compile(r"\{http:///[\w/]+\.ecore\}\w+")
# With the root right after the declaration, there is no DTD, and so no entity to expand.
_START: Final = re.compile(
    rb"""(\xef\xbb\xbf)?(<\?xml version=["']1\.0["']( encoding=["']utf-8["'])?"""
    rb"""( standalone=["']\w+["'])?\s*\?>)?\s*<xmi:XMI\s""",
    re.IGNORECASE,
)
_PIECE_BYTES: Final = 1 << 18
_PRIMITIVES: Final[dict[str, Callable[[str], object]]] = {
    "uima.cas.Boolean": {"true": True, "false": False}.__getitem__,
    **{f"uima.cas.{name}": int for name in ("Byte", "Short", "Integer", "Long")},
    **{f"uima.cas.{name}": float for name in ("Float", "Double")},
}


def type_name(tag: str) -> str:
    namespace, _, name = tag.rpartition("}")
    package = namespace.removeprefix("{http:///").removesuffix(".ecore").replace("/", ".")
    return name if package in ("", "uima.noNamespace") else f"{package}.{name}"


def load_plain_xmi(content: bytes, system: TypeSystem) -> Cas | None:
    """The CAS that cassis would load, or None."""
    loader = _Loader(system)
    try:
        for elements in _pieces(content):
            loader.take(elements)
        return loader.finish()
    except (ParseError, ValueError, LookupError, TypeError):
        return None


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _pieces(content: bytes) -> Iterator[list[Element]]:
    """The root's children, some at a time, so that the whole tree is never in memory."""
    _require(_START.match(content))
    builder = TreeBuilder()
    above_root, parser = builder.start("", {}), XMLParser(target=builder)
    start, size = 0, _PIECE_BYTES
    while start < len(content):
        parser.feed(content[start : start + size])
        start += size
        root = above_root[0] if len(above_root) else above_root
        closed = root[:-1]
        del root[:-1]
        # expat reads an unfinished tag anew with every piece, and one tag holds the whole text.
        size = _PIECE_BYTES if closed else 2 * size
        yield closed
    parser.close()
    _require(above_root[0].tag == XMI + "XMI")
    yield above_root[0][:]


def _converted(convert: Callable[[str], object], values: list[Any]) -> list[Any]:
    if None in values:
        return [None if value is None else convert(value) for value in values]
    return list(map(convert, values))


def _numbers(values: list[Any]) -> list[int]:
    _require("".join(values).isdecimal())
    return list(map(int, values))


class _Loader:
    def __init__(self, system: TypeSystem) -> None:
        self.system = system
        self.heads: dict[str, list[dict[str, str]]] = {_SOFA: [], _VIEW: []}
        self.by_id: dict[str | None, FeatureStructure] = {None: None}
        self.numbers: list[int] = []
        self.sofa_ids: set[str] = set()
        self.with_sofa: list[FeatureStructure] = []
        self.annotations: list[FeatureStructure] = []
        self.furthest = 0
        self.pointers: list[tuple[list[FeatureStructure], Any, list[Any]]] = []
        """Structures, one of their features, and the ids that it has for each."""

    def take(self, elements: Sequence[Element]) -> None:
        groups = defaultdict(list)
        for element in elements:
            groups[element.tag].append(element)
        for tag, group in groups.items():
            if tag in self.heads:
                _require(not any(map(len, group)))
                self.heads[tag] += column(group, "attrib")
            else:
                _require(_TAG.fullmatch(tag) and self.system.contains_type(type_name(tag), True))
                self._make(self.system.get_type(type_name(tag)), group)

    def _make(self, kind: Any, elements: list[Element]) -> None:
        system, rows = self.system, column(elements, "attrib")
        features = {uima_name(feature.name): feature for feature in kind.all_features}
        _require(not system.is_array(kind) and not any(map(iskeyword, features)))
        given = {name: list(map(dict.get, rows, repeat(name))) for name in set[str]().union(*rows)}
        ids: list[Any] = given.pop(_ID)
        columns: dict[str, list[Any]] = {"xmiID": _numbers(ids)}
        if has_sofa := system.subsumes("uima.cas.AnnotationBase", kind):
            self.sofa_ids.update(map(str, set(given.pop("sofa"))))
        if is_annotation := system.subsumes("uima.tcas.Annotation", kind):
            columns |= {edge: _numbers(given.pop(edge)) for edge in ("begin", "end")}
            self.furthest = max(self.furthest, max(columns["begin"]), max(columns["end"]))
        # cassis takes these three for a place in the text, whatever their type.
        _require(is_annotation or features.keys().isdisjoint(("begin", "end")))
        _require(has_sofa or "sofa" not in features)
        pointing = []
        for name, values in given.items():
            feature = features[name]
            held = feature.rangeType.name
            if held == STRING:
                columns[feature.name] = values
            elif held in _PRIMITIVES:
                columns[feature.name] = _converted(_PRIMITIVES[held], values)
            else:
                pointing.append((feature, values))
        structures = cas_columns.made(kind, len(rows), columns)
        if any(map(len, elements)):
            for fs, element in zip(structures, elements, strict=True):
                self._take_strings(fs, element)
        self.pointers += [(structures, *pair) for pair in pointing]
        self.by_id.update(zip(ids, structures, strict=True))
        self.numbers += columns["xmiID"]
        self.with_sofa += structures if has_sofa else ()
        self.annotations += structures if is_annotation else ()

    def _take_strings(self, fs: FeatureStructure, element: Element) -> None:
        strings = defaultdict(list)
        for child in element:
            _require(not len(child) and child.tag not in element.attrib)
            strings[child.tag].append(child.text)
        for name, texts in strings.items():
            feature = fs.type.get_feature(name)
            _require(feature and uima_name(name) == name)
            _require(feature.rangeType.name == "uima.cas.StringArray")
            _require(cas_graph.is_inline(self.system, feature))
            setattr(fs, name, feature.rangeType(elements=texts))

    def _resolve(self, structures: list[FeatureStructure], feature: Any, ids: list[Any]) -> None:
        find, held = self.by_id.__getitem__, feature.rangeType
        if not (self.system.is_array(held) or self.system.is_list(held)):
            assign(structures, feature.name, map(find, ids))
            return
        _require(cas_graph.is_inline(self.system, feature))
        owners = [fs for fs, own in zip(structures, ids, strict=True) if own is not None]
        items = [list(map(find, own.split())) for own in ids if own is not None]
        is_empty = held.name == "uima.cas.StringArray" and not any(ids)
        _require(held.name == "uima.cas.FSArray" or is_empty)
        assign(owners, feature.name, cas_columns.made(held, len(items), {"elements": items}))

    def finish(self) -> Cas:
        [sofa], [view] = self.heads[_SOFA], self.heads[_VIEW]
        text, sofa_id = sofa["sofaString"], sofa[_ID]
        _require(sofa.keys() <= {_ID, "sofaNum", "sofaID", "mimeType", "sofaString"})
        _require((sofa["sofaNum"], sofa["sofaID"]) == ("1", "_InitialView"))
        _require(len(text) <= MAX_DOCUMENT_CHARACTERS)
        _require(self.sofa_ids | {view["sofa"]} == {sofa_id})
        numbers = [*self.numbers, *_numbers([sofa_id])]
        _require(len(set(numbers)) == len(numbers))
        cas = cas_columns.empty_cas(self.system, text, sofa.get("mimeType"))
        cas.get_sofa().xmiID = numbers[-1]
        cas_columns.number_from(cas, max(numbers) + 1)
        assign(self.with_sofa, "sofa", repeat(cas.get_sofa()))
        if cas_columns.WIDE.search(text):
            self._count_characters(Utf16Offsets(text))
        else:
            _require(self.furthest <= len(text))
        for pointer in self.pointers:
            self._resolve(*pointer)
        members = view.get("members", "").split()
        _require(len(set(members)) == len(members))
        for group in cas_columns.by_type(map(self.by_id.__getitem__, members)).values():
            cas_columns.index(cas, group)
        return cas

    def _count_characters(self, offsets: Utf16Offsets) -> None:
        for edge in ("begin", "end"):
            in_java = column(self.annotations, edge)
            _require(offsets.are_valid(in_java))
            assign(self.annotations, edge, offsets.all_from_java(in_java))

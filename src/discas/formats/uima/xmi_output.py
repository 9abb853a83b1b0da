"""Writing UIMA XMI in linear time.

cassis's `to_xmi` is quadratic twice over: it takes structures from the front of a list, and gives
every element a namespace of its own that lxml then has to merge. So this writes the text itself.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any, Final, TypeAlias, cast

from discas.core.cas import graph as cas_graph
from discas.core.cas import uima
from discas.core.cas.columns import column
from discas.core.cas.type_system import uima_name
from discas.core.cas.uima import Cas, FeatureStructure
from discas.formats.uima.cas_output import Numbering, Run, Table, java_float
from discas.formats.xml import FORBIDDEN, xml_safe

_ESCAPES: Final = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
    | {character: f"&#{ord(character)};" for character in "\t\n\r\x85\u2028"}
)
_SPECIAL: Final = re.compile(f'[&<>"\t\n\r\x85\u2028]|{FORBIDDEN.pattern}')
_STRINGS: Final = ("uima.cas.StringArray", "uima.cas.StringList")
_BATCH: Final = 2048

_Spelling: TypeAlias = Callable[[list[Any]], Sequence[object]]
"""Makes attribute values of a feature's values, none of which is None."""
# A feature's name in cassis and in XMI, and its spelling; None for child elements.
_Field: TypeAlias = tuple[str, str, _Spelling | None]


def _escape(value: object) -> str:
    return _SPECIAL.sub(lambda match: xml_safe(match[0]).translate(_ESCAPES), str(value))


def _texts(values: list[Any]) -> list[str]:
    texts = list(map(str, values))
    special = {text: _escape(text) for text in filter(_SPECIAL.search, set(texts))}
    return list(map(special.get, texts, texts)) if special else texts


def _floats(values: list[Any]) -> list[str]:
    # Spelling a float is slow, and most are 0 or 1. Their bits tell -0.0 from 0.0.
    bits = memoryview(array("d", values)).cast("B").cast("q").tolist()
    spelt = {key: java_float(value) for key, value in dict(zip(bits, values, strict=True)).items()}
    return list(map(spelt.__getitem__, bits))


def _primitive(type_name: str) -> _Spelling:
    """The spelling of primitives, or of the items of a primitive array or list."""
    kind = type_name.removeprefix("uima.cas.").removesuffix("Array").removesuffix("List")
    if kind == "Boolean":
        return lambda values: ["true" if value else "false" for value in values]
    return _floats if kind in ("Float", "Double") else _texts


class _Serialiser:
    """Writes the structures of one type together, a feature at a time."""

    def __init__(self, cas: Cas, numbering: Numbering) -> None:
        self.system, self.numbering, self.sofas = cas.typesystem, numbering, cas.sofas
        self.prefixes = {"uima.cas": "cas"}
        self.runs: dict[str, list[Run]] = defaultdict(list)
        for run in numbering.runs:
            self.runs[run.type_name].append(run)
        self.tags = {name: self._tag(name) for name in self.runs}

    def _tag(self, type_name: str) -> str:
        package, _, name = type_name.rpartition(".")
        package = package or "uima.noNamespace"
        # The number keeps apart the many packages that end in `type`.
        prefix = f"{package.rpartition('.')[2]}_{len(self.prefixes)}"
        return f"{self.prefixes.setdefault(package, prefix)}:{name}"

    def _items(self, type_name: str) -> _Spelling | None:
        if type_name in _STRINGS:
            return None
        if type_name == "uima.cas.ByteArray":
            return lambda arrays: ["".join(f"{item & 0xFF:02X}" for item in a) for a in arrays]
        spell = (
            self.numbering.ids if type_name in cas_graph.FS_COLLECTIONS else _primitive(type_name)
        )
        return lambda arrays: [" ".join(map(str, spell(each))) for each in arrays]

    def _fields(self, kind: Any) -> list[_Field]:
        if self.system.is_array(kind):
            return [("elements", "elements", self._items(kind.name))]
        placed = {"sofa"} if self.system.subsumes("uima.cas.AnnotationBase", kind) else set()
        if self.system.subsumes("uima.tcas.Annotation", kind):
            placed |= {"begin", "end"}
        return [
            (feature.name, uima_name(feature.name), self._spelling(feature))
            for feature in kind.all_features
            if feature.name not in placed
        ]

    def _spelling(self, feature: Any) -> _Spelling | None:
        name = feature.rangeType.name
        if self.system.is_primitive(feature.rangeType):
            return _primitive(name)
        if not cas_graph.is_inline(self.system, feature):
            return self.numbering.ids
        spell = self._items(name)
        return spell and (lambda collections: spell(list(map(cas_graph.items, collections))))

    def elements(self) -> Iterator[str]:
        """One for each structure, in the order of their numbers."""
        lines = {name: chain.from_iterable(self._batches(name)) for name in self.runs}
        runs = self.numbering.runs
        return chain.from_iterable(islice(lines[run.type_name], len(run.rows)) for run in runs)

    def _batches(self, name: str) -> Iterator[Iterator[str]]:
        """Each has one sofa, and is short enough for the processor's cache."""
        kind, runs = self.system.get_type(name), self.runs[name]
        numbers = [n for _, rows, first in runs for n in range(first, first + len(rows))]
        cuts = {*range(0, len(numbers), _BATCH), len(numbers)}
        if isinstance(table := runs[0].rows, Table):
            for start, stop in pairwise(sorted(cuts)):
                values = partial(self._cells, table, slice(start, stop))
                yield self._elements(
                    kind, numbers[start:stop], self.sofas[0], values, table.targets
                )
            return
        group = list(chain.from_iterable(cast(list[FeatureStructure], run.rows) for run in runs))
        if len(self.sofas) > 1 and hasattr(group[0], "sofa"):
            cuts.update(n for n in range(1, len(group)) if group[n].sofa is not group[n - 1].sofa)
        for start, stop in pairwise(sorted(cuts)):
            sofa = getattr(group[start], "sofa", None) or self.sofas[0]
            yield self._elements(
                kind, numbers[start:stop], sofa, partial(column, group[start:stop])
            )

    def _cells(self, table: Table, rows: slice, feature: str) -> list[Any]:
        cells = table.columns.get(feature, [])[rows]
        if not (cells and feature in table.targets):
            return cells
        first = self.runs[table.targets[feature]][0].first
        return [None if row is None else first + row for row in cells]

    def _elements(
        self,
        kind: Any,
        numbers: list[int],
        sofa: FeatureStructure,
        values_of: Callable[[str], list[Any]],
        numbered: Container[str] = (),
    ) -> Iterator[str]:
        """`numbered` are the features whose values are the numbers of their targets already."""
        tag = self.tags[kind.name]
        template = f'<{tag} xmi:id="%s"'
        columns: list[Sequence[object]] = [numbers]
        if self.system.subsumes("uima.cas.AnnotationBase", kind):
            template += f' sofa="{self.numbering.id(sofa)}"'
        if self.system.subsumes("uima.tcas.Annotation", kind):
            template += ' begin="%s" end="%s"'
            offsets = self.numbering.offsets_in(sofa)
            columns += [offsets.all_to_java(values_of(edge)) for edge in ("begin", "end")]
        children: dict[int, str] = defaultdict(str)
        for attribute, name, spell in self._fields(kind):
            values, spell = values_of(attribute), list if attribute in numbered else spell
            if not (present := [value for value in values if value is not None]):
                continue
            if spell and len(present) == len(values):
                template += f' {name}="%s"'
                columns.append(spell(values))
                continue
            template += "%s"
            if spell:
                spelt = iter(spell(present))
                columns.append(["" if v is None else f' {name}="{next(spelt)}"' for v in values])
            else:
                columns.append(_nest(name, values, children))
        if not children:
            return map(f"{template}/>\n".__mod__, zip(*columns, strict=True))
        ends = [f">{children[n]}</{tag}>" if n in children else "/>" for n in range(len(numbers))]
        return map(f"{template}%s\n".__mod__, zip(*columns, ends, strict=True))


def _nest(name: str, values: list[Any], children: dict[int, str]) -> list[str]:
    """Add each row's strings to its children. Returns the attributes, which say "none"."""
    attributes = [""] * len(values)
    for row, value in enumerate(values):
        if value is None:
            continue
        if strings := value if isinstance(value, list) else cas_graph.items(value):
            children[row] += "".join(f"<{name}>{_escape(s or '')}</{name}>" for s in strings)
        else:
            attributes[row] = f' {name}=""'
    return attributes


def _lines(cas: Cas, text: str | None, numbering: Numbering) -> Iterator[str]:
    serialiser = _Serialiser(cas, numbering)
    number = numbering.id
    namespaces = "".join(
        f' xmlns:{prefix}="http:///{package.replace(".", "/")}.ecore"'
        for package, prefix in serialiser.prefixes.items()
    )
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<xmi:XMI xmlns:xmi="http://www.omg.org/XMI"{namespaces} xmi:version="2.0">\n'
    yield '<cas:NULL xmi:id="0"/>\n'
    elements = serialiser.elements()
    while lines := "".join(islice(elements, _BATCH)):
        yield lines
    for count, sofa in enumerate(cas.sofas, 1):
        fields = {
            "sofaID": sofa.sofaID,
            "mimeType": sofa.mimeType,
            "sofaURI": sofa.sofaURI,
            "sofaString": text if text is not None and sofa is cas.get_sofa() else sofa.sofaString,
        }
        attributes = "".join(f' {k}="{_escape(v)}"' for k, v in fields.items() if v is not None)
        yield f'<cas:Sofa xmi:id="{number(sofa)}" sofaNum="{count}"{attributes}/>\n'
    for view in cas.views:
        members = repr(list(numbering.members(view)))[1:-1].replace(",", "")
        yield f'<cas:View sofa="{number(view.sofa)}" members="{members}"/>\n'
    yield "</xmi:XMI>\n"


@uima.paused_gc()
def to_xmi(cas: Cas, text: str | None = None, numbering: Numbering | None = None) -> bytes:
    """XML 1.0, one structure a line. `text`, of the same length, replaces the CAS's own."""
    return b"".join(map(str.encode, _lines(cas, text, numbering or Numbering(cas, inline=True))))

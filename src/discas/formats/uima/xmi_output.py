"""Writing UIMA XMI in linear time.

cassis's `to_xmi` is quadratic twice over: it takes structures from the front of a list, and gives
every element a namespace of its own that lxml then has to merge. So this writes the text itself.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, Final, TypeAlias

from discas.core import cas_graph, uima
from discas.core.type_system import STRING, uima_name
from discas.core.uima import Cas, FeatureStructure
from discas.formats.uima.cas_output import Numbering, java_float
from discas.formats.xml import FORBIDDEN, xml_safe

_ESCAPES: Final = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
    | {character: f"&#{ord(character)};" for character in "\t\n\r\x85\u2028"}
)
_SPECIAL: Final = re.compile(f'[&<>"\t\n\r\x85\u2028]|{FORBIDDEN.pattern}')
_STRINGS: Final = ("uima.cas.StringArray", "uima.cas.StringList")

# A feature's name in cassis and in XMI, and what makes its attribute; None for child elements.
_Field: TypeAlias = tuple[str, str, Callable[[Any], object] | None]


def _escape(value: object) -> str:
    text = str(value)
    return xml_safe(text).translate(_ESCAPES) if _SPECIAL.search(text) else text


def _primitive(type_name: str) -> Callable[[Any], object]:
    """The spelling of a primitive, or of one item of a primitive array or list."""
    kind = type_name.removeprefix("uima.cas.").removesuffix("Array").removesuffix("List")
    if kind == "Boolean":
        return lambda value: "true" if value else "false"
    return java_float if kind in ("Float", "Double") else _escape


class _Serialiser:
    def __init__(self, cas: Cas) -> None:
        self.system = cas.typesystem
        self.numbering = Numbering(cas, inline=True)
        self.prefixes = {"uima.cas": "cas"}
        self.plans: dict[str, tuple[str, list[_Field]]] = {}
        for fs in self.numbering.structures:
            if fs.type.name not in self.plans:
                self.plans[fs.type.name] = self._tag(fs.type.name), self._fields(fs.type)

    def _tag(self, type_name: str) -> str:
        package, _, name = type_name.rpartition(".")
        package = package or "uima.noNamespace"
        # The number keeps apart the many packages that end in `type`.
        prefix = f"{package.rpartition('.')[2]}_{len(self.prefixes)}"
        return f"{self.prefixes.setdefault(package, prefix)}:{name}"

    def _items(self, type_name: str) -> Callable[[list[Any]], str] | None:
        if type_name in _STRINGS:
            return None
        if type_name == "uima.cas.ByteArray":
            return lambda items: "".join(f"{item & 0xFF:02X}" for item in items)
        spell = (
            self.numbering.id if type_name in cas_graph.FS_COLLECTIONS else _primitive(type_name)
        )
        return lambda items: " ".join(str(spell(item)) for item in items)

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

    def _spelling(self, feature: Any) -> Callable[[Any], object] | None:
        name = feature.rangeType.name
        if self.system.is_primitive(feature.rangeType):
            return _escape if name == STRING else _primitive(name)
        if not cas_graph.is_inline(self.system, feature):
            return self.numbering.id
        spell = self._items(name)
        return spell and (lambda collection: spell(cas_graph.items(collection)))

    def element(self, fs: FeatureStructure) -> str:
        tag, fields = self.plans[fs.type.name]
        opening, children = f'<{tag} xmi:id="{self.numbering.id(fs)}"', ""
        if hasattr(fs, "sofa"):
            opening += f' sofa="{self.numbering.sofa_id(fs)}"'
            if uima.is_annotation(fs):
                begin, end = self.numbering.java_offsets(fs)
                opening += f' begin="{begin}" end="{end}"'
        for attribute, name, spell in fields:
            if (value := getattr(fs, attribute)) is None:
                continue
            if spell:
                opening += f' {name}="{spell(value)}"'
            elif strings := value if isinstance(value, list) else cas_graph.items(value):
                children += "".join(f"<{name}>{_escape(s or '')}</{name}>" for s in strings)
            else:
                opening += f' {name}=""'
        return f"{opening}>{children}</{tag}>\n" if children else f"{opening}/>\n"


def _lines(cas: Cas, text: str | None) -> Iterator[str]:
    serialiser = _Serialiser(cas)
    number = serialiser.numbering.id
    namespaces = "".join(
        f' xmlns:{prefix}="http:///{package.replace(".", "/")}.ecore"'
        for package, prefix in serialiser.prefixes.items()
    )
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<xmi:XMI xmlns:xmi="http://www.omg.org/XMI"{namespaces} xmi:version="2.0">\n'
    yield '<cas:NULL xmi:id="0"/>\n'
    yield from map(serialiser.element, serialiser.numbering.structures)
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
        members = " ".join(str(number(fs)) for fs in cas_graph.members(view))
        yield f'<cas:View sofa="{number(view.sofa)}" members="{members}"/>\n'
    yield "</xmi:XMI>\n"


@uima.paused_gc()
def to_xmi(cas: Cas, text: str | None = None) -> bytes:
    """XML 1.0, one structure a line. `text`, of the same length, replaces the CAS's own."""
    return b"".join(line.encode() for line in _lines(cas, text))

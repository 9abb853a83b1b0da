"""OpenDocument texts, as they read with every tracked change accepted."""

from pathlib import Path
from typing import Final
from zipfile import ZipFile

from odfdo import Document, Element

from discas.core import limits
from discas.core.errors import InputError
from discas.formats.documents.packages import PASSWORD, Kind, library_faults, open_package
from discas.formats.documents.prose import Prose, properties
from discas.formats.xml import parse_xml

_ODT: Final = Kind("an OpenDocument text", ".odt")
_PARAGRAPHS: Final = ("text:p", "text:h")
_SPACES: Final = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}
_NOT_TEXT: Final = frozenset(
    {
        "draw:image",
        "draw:object",
        "office:annotation",
        "office:forms",
        "svg:desc",
        "svg:title",
        "text:alphabetical-index",
        "text:hidden-text",
        "text:illustration-index",
        "text:note-citation",
        "text:number",
        "text:ruby-text",
        "text:table-index",
        "text:table-of-content",
        "text:tracked-changes",
    }
)
_CODE_STYLES: Final = ("Preformatted_20_Text", "Source_20_Code")


def read_odt(content: bytes, path: Path) -> Prose:
    def check(name: str, part: bytes) -> bytes:
        if name == "META-INF/manifest.xml" and b"encryption-data" in part:
            raise InputError(PASSWORD, path)
        return part

    package = open_package(content, path, _ODT, limits.MAX_MARKUP_BYTES, check)
    prose = Prose()
    with library_faults(path, _ODT):
        # Only now, since the manifest that tells of encryption may come last.
        with ZipFile(package) as parts:
            for name in sorted({"content.xml", "meta.xml"}.intersection(parts.namelist())):
                parse_xml(parts.read(name), f"{path}!{name}")
        document = Document(package)
        if not document.get_type().startswith("text"):
            raise ValueError(f"it is of the type {document.get_type()}")
        own_styles = document.content.get_elements("//style:style")
        code = {*_CODE_STYLES} | {
            style.get_attribute_string("style:name")
            for style in own_styles
            if style.get_attribute_string("style:parent-style-name") in _CODE_STYLES
        }
        _Walk(prose, code).blocks(document.body, prose.paragraphs)
        if "meta.xml" in document.get_parts():
            meta = document.meta
            created = meta.get_element("//meta:creation-date")
            prose.metadata = properties(
                {
                    "title": meta.title,
                    "author": meta.initial_creator or meta.creator,
                    "subject": meta.subject,
                    "keywords": "; ".join(e.text for e in meta.get_elements("//meta:keyword")),
                    "created": None if created is None else created.text[:10],
                }
            )
    return prose


class _Walk:
    def __init__(self, prose: Prose, code_styles: set[str | None]) -> None:
        self.prose, self.code_styles = prose, code_styles

    def blocks(self, element: Element, into: list[str]) -> None:
        if element.tag in _PARAGRAPHS:
            if element.get_attribute_string("text:style-name") not in self.code_styles:
                boxes: list[str] = []
                into += [self._inline(element, boxes), *boxes]
        elif element.tag not in _NOT_TEXT:
            for child in element.children:
                self.blocks(child, into)

    def _inline(self, element: Element, boxes: list[str]) -> str:
        parts = [element.text.replace("\n", " ")]
        for child in element.children:
            if child.tag in _SPACES:
                parts.append(_SPACES[child.tag])
            elif child.tag == "text:note":
                self.blocks(child, self.prose.notes)
            elif child.tag.startswith("draw:"):
                self.blocks(child, boxes)
            elif child.tag not in _NOT_TEXT:
                parts.append(self._inline(child, boxes))
            parts.append((child.tail or "").replace("\n", " "))
        return "".join(parts)

"""OpenDocument texts, as they read with every tracked change accepted."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple
from zipfile import ZipFile

from odfdo import Document, Element

from discas.core import limits
from discas.core.errors import InputError
from discas.formats.documents.packages import PASSWORD, Kind, library_faults, open_package
from discas.formats.documents.prose import Paragraph, Prose, properties, raised
from discas.formats.documents.transcripts import as_transcript
from discas.formats.xml import parse_xml

_ODT: Final = Kind("an OpenDocument text", ".odt")
_PARAGRAPHS: Final = ("text:p", "text:h")
_SPACES: Final = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}
_NOT_TEXT: Final = frozenset(
    {
        "draw:image",
        "office:annotation",
        "office:forms",
        "svg:desc",
        "svg:title",
        "text:alphabetical-index",
        "text:bibliography",
        "text:illustration-index",
        "text:note-citation",
        "text:number",
        "text:object-index",
        "text:ruby-text",
        "text:table-index",
        "text:table-of-content",
        "text:tracked-changes",
        "text:user-index",
    }
)
_OBJECTS: Final = ("draw:object", "draw:object-ole")
_LEFT_OUT_STYLES: Final = re.compile(r"Preformatted_20_Text|Source_20_Code|Contents_20_\d+")
_HEADING_STYLES: Final = {"Title": 1, "Subtitle": 2} | {f"Heading_20_{n}": n for n in range(1, 11)}
_RAISED: Final = re.compile(r"super|[1-9]")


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
            for name in sorted(
                {"content.xml", "meta.xml", "styles.xml"}.intersection(parts.namelist())
            ):
                parse_xml(parts.read(name), f"{path}!{name}")
        document = Document(package)
        if not document.get_type().startswith("text"):
            raise ValueError(f"it is of the type {document.get_type()}")
        walk = _Walk(_styles(document))
        walk.blocks(document.body, Paragraph(""))
        prose.paragraphs = as_transcript(walk.paragraphs)
        prose.report_unread({"equation(s), chart(s) or other embedded object(s)": walk.objects})
        if "meta.xml" in document.get_parts():
            meta = document.meta
            created = meta.get_element("//meta:creation-date")
            prose.metadata = properties(
                {
                    "title": meta.title,
                    "author": meta.initial_creator or meta.creator,
                    "editor": meta.creator,
                    "subject": meta.subject,
                    "keywords": "; ".join(e.text for e in meta.get_elements("//meta:keyword")),
                    "created": None if created is None else created.text[:10],
                }
            )
    return prose


class _Style(NamedTuple):
    is_hidden: bool = False
    is_raised: bool = False
    level: int = 0


def _styles(document: Document) -> Callable[[Element], _Style]:
    """What an element's style, with those that it builds on, says about its text."""
    parts = [document.content]
    if "styles.xml" in document.get_parts():
        parts.insert(0, document.styles)  # type: ignore[arg-type]
    defined = {
        (each.get_attribute_string("style:family"), each.get_attribute_string("style:name")): each
        for part in parts
        for each in part.get_elements("//style:style")
    }

    @cache
    def style(family: str, name: str | None, depth: int = 0) -> _Style:
        if name is None or depth > 30:
            return _Style()
        found = _Style()
        if (own := defined.get((family, name))) is not None:
            found = style(family, own.get_attribute_string("style:parent-style-name"), depth + 1)
            if (text := own.get_element("style:text-properties")) is not None:
                if display := text.get_attribute_string("text:display"):
                    found = found._replace(is_hidden=display == "none")
                if position := text.get_attribute_string("style:text-position"):
                    found = found._replace(is_raised=bool(_RAISED.match(position)))
        if _LEFT_OUT_STYLES.fullmatch(name):
            return found._replace(is_hidden=True)
        return found._replace(level=_HEADING_STYLES.get(name, found.level))

    return lambda element: style(
        "paragraph" if element.tag in _PARAGRAPHS else "text",
        element.get_attribute_string("text:style-name"),
    )


class _Walk:
    def __init__(self, style_of: Callable[[Element], _Style]) -> None:
        self.style_of = style_of
        self.paragraphs: list[Paragraph] = []
        self.objects = 0

    def blocks(self, element: Element, like: Paragraph) -> None:
        """`like` has the kind of the list item or note that the element is in."""
        tag = element.tag
        if tag in _PARAGRAPHS:
            self._paragraph(element, like)
        elif tag in _OBJECTS:
            self.objects += 1
        elif tag not in _NOT_TEXT and element.get_attribute_string("text:display") != "none":
            opens = tag == "text:note-body" or (tag == "text:list-item" and like.kind != "note")
            if opens:
                is_item = tag == "text:list-item"
                like = Paragraph("", "item", like.level + 1) if is_item else Paragraph("", "note")
            for index, child in enumerate(element.children):
                self.blocks(child, like._replace(continues=index > 0) if opens else like)

    def _paragraph(self, element: Element, like: Paragraph) -> None:
        style = self.style_of(element)
        if style.is_hidden:
            return
        level = style.level
        if element.tag == "text:h":
            level = element.get_attribute_integer("text:outline-level") or level or 1
        if level > 0 and like.kind != "note":
            like = Paragraph("", "heading", level)
        anchored: list[Element] = []
        text = self._inline(element, anchored)
        if not any(map(_is_hidden_field, element.get_elements("text:hidden-paragraph"))):
            self.paragraphs.append(like._replace(text=text))
        for each in anchored:
            self.blocks(each, like if like.kind == "note" else Paragraph(""))

    def _inline(self, element: Element, anchored: list[Element]) -> str:
        parts = [element.text.replace("\n", " ")]
        for child in element.children:
            tag = child.tag
            if tag in _SPACES:
                parts.append(_SPACES[tag])
            elif tag == "text:note" or (tag.startswith("draw:") and tag != "draw:a"):
                anchored.append(child)
            elif tag == "text:span":
                if not (style := self.style_of(child)).is_hidden:
                    text = self._inline(child, anchored)
                    parts.append(raised(text) if style.is_raised else text)
            elif tag not in _NOT_TEXT and not (
                tag == "text:hidden-text" and _is_hidden_field(child)
            ):
                parts.append(self._inline(child, anchored))
            parts.append((child.tail or "").replace("\n", " "))
        return "".join(parts)


def _is_hidden_field(field: Element) -> bool:
    return field.get_attribute("text:is-hidden") is True

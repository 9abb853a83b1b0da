"""Word files, as they read with every tracked change accepted."""

from pathlib import Path
from typing import Final

import mammoth
from lxml import etree

from discas.core import limits
from discas.formats.documents.html import read_fragment
from discas.formats.documents.packages import Kind, library_faults, open_package
from discas.formats.documents.prose import Prose, properties
from discas.formats.xml import Element, parse_xml

_WORD: Final = Kind("a Word document", ".docx")
_STYLES: Final = """
p[style-name^='toc '] => !
p[style-name='table of figures'] => !
p[style-name='Source Code'] => !
p[style-name='Code'] => !
p[style-name='HTML Preformatted'] => !
p[style-name='Preformatted Text'] => !
p => p:fresh
br[type='page'] => br
br[type='column'] => br
"""
_PROPERTIES: Final = {
    "title": "title",
    "author": "creator",
    "subject": "subject",
    "keywords": "keywords",
    "created": "created",
}


def read_docx(content: bytes, path: Path) -> Prose:
    found: dict[str, str] = {}

    def prepare(name: str, part: bytes) -> bytes:
        if name == "docProps/core.xml":
            root = parse_xml(part, f"{path}!{name}")
            found.update({k: root.findtext(f"{{*}}{tag}", "") for k, tag in _PROPERTIES.items()})
            found["created"] = found["created"][:10]
        elif name.startswith("word/"):
            return etree.tostring(_as_shown(parse_xml(part, f"{path}!{name}")))
        return part

    package = open_package(content, path, _WORD, limits.MAX_MARKUP_BYTES, prepare)
    with library_faults(path, _WORD):
        converted = mammoth.convert_to_html(
            package,
            style_map=_STYLES,
            include_default_style_map=False,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
    prose = read_fragment(converted.value, path)
    prose.metadata = properties(found)
    return prose


def _as_shown(root: Element) -> Element:
    """Mend what mammoth would misread: hidden text, and text in elements that it does not know."""
    if not (namespace := root.nsmap.get(root.prefix)):
        return root
    w = f"{{{namespace}}}"
    for hidden in root.findall(f".//{w}r/{w}rPr/{w}vanish"):
        if hidden.get(f"{w}val") not in ("0", "false", "off"):
            next(hidden.iterancestors(f"{w}r")).tag = f"{w}del"
    for moved_mark in root.findall(f".//{w}pPr/{w}rPr/{w}moveFrom"):
        moved_mark.tag = f"{w}del"
    for line_end in root.findall(f".//{w}cr"):
        line_end.tag = f"{w}br"
    etree.strip_elements(root, f"{w}rt", f"{w}rubyPr")
    etree.strip_tags(root, *(w + tag for tag in ("fldSimple", "dir", "bdo", "ruby", "rubyBase")))
    return root

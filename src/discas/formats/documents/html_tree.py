"""From the bytes of HTML to the tree that a browser would build."""

import re
from pathlib import Path
from typing import Final

import webencodings
from lxml import etree, html
from selectolax.lexbor import LexborHTMLParser

from discas.core.errors import InputError
from discas.formats.xml import FORBIDDEN, Element
from discas.storage.files import decode

VOID: Final = re.compile(r"(?i)area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_NEVER_SHOWN: Final = (
    "script:not([type='application/ld+json']), style, template, svg, noscript, noembed, noframes"
)
_CHARSET: Final = re.compile(r"charset\s*=\s*[\"']?\s*([\w:.-]+)", re.IGNORECASE)
_XML_ENCODING: Final = re.compile(r"\s*<\?xml[^<>]*encoding\s*=\s*[\"']([\w.-]+)")
_SELF_CLOSED: Final = re.compile(r"<([A-Za-z][\w:-]*+)([^<>]*)/>")
_HEAD_BYTES: Final = 20_000
# As the standards have them: GBK is decoded as GB 18030, and a page cannot declare UTF-16.
_DECODERS: Final = {
    "gbk": "gb18030",
    "utf-16-le": "utf-8",
    "utf-16-be": "utf-8",
    "x-user-defined": "cp1252",
}
_MANY_TAGS: Final = 20_000


def page_text(content: bytes, path: Path, encoding: str) -> str:
    """A page's markup. A few bytes that fit no character become U+FFFD, as in a browser."""
    declared = _declared_encoding(content[:_HEAD_BYTES].decode("latin-1"))
    as_utf8 = content.decode(errors="replace")
    faults = as_utf8.count("\ufffd")
    others = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - faults
    # Servers cut descriptions in the middle of a character.
    if faults and (others > 3 * faults or (declared == "utf-8" and others >= faults)):
        return decode(content, path, errors="replace")
    if declared in (None, "utf-8"):
        return decode(content, path, encoding)
    return decode(content, path, declared, errors="replace")


def _declared_encoding(head: str) -> str | None:
    labels = []
    for meta in LexborHTMLParser(head).css("meta[charset], meta[http-equiv][content]"):
        in_content = _CHARSET.search(meta.attributes.get("content") or "")
        labels.append(meta.attributes.get("charset") or (in_content[1] if in_content else ""))
    if declaration := _XML_ENCODING.match(head):
        labels.append(declaration[1])
    known = (each.codec_info.name for each in map(webencodings.lookup, labels) if each)
    return next((_DECODERS.get(name, name) for name in known if name != "replacement"), None)


def parse_html(markup: str, path: Path) -> Element:
    """The tree as HTML5 builds it, without what no browser shows, as lxml's elements."""
    if "\0" in markup[:1000]:
        raise InputError("it is not text. If it is UTF-16, add --encoding utf-16-le.", path)
    # To HTML5, XHTML's <title/> or <script/> would swallow the rest of the page.
    if path.suffix.lower() == ".xhtml" or "www.w3.org/1999/xhtml" in markup[:2000]:
        markup = _SELF_CLOSED.sub(_opened_and_closed, markup)
    if markup.count("<") > _MANY_TAGS:
        # HTML5's time grows with the square of the depth, whereas libxml2 stops at its limit.
        _lxml_tree(markup, path)
    tree = LexborHTMLParser(markup)
    for node in reversed(tree.css(_NEVER_SHOWN)):
        node.decompose()
    return _lxml_tree(tree.html or "", path)


def _opened_and_closed(tag: re.Match[str]) -> str:
    return tag[0] if VOID.fullmatch(tag[1]) else f"<{tag[1]}{tag[2]}></{tag[1]}>"


def _lxml_tree(markup: str, path: Path) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    root = etree.fromstring(FORBIDDEN.sub(_stand_in, markup).encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(
            f"the HTML cannot be read to its end ({error.message.split(',')[0].strip()}). "
            "Open it in a browser, and save it as text.",
            path,
        )
    return root


def _stand_in(forbidden: re.Match[str]) -> str:
    return " " if forbidden[0].isspace() else ""

"""The prose of HTML: of a web page, and of what Word files and Markdown are turned into."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from lxml import etree

from discas.core.errors import InputError
from discas.formats.documents.prose import Prose, properties
from discas.formats.xml import Element
from discas.storage.files import decode


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HEADINGS: Final = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS: Final = _HEADINGS | _names(
    "address article aside blockquote body caption center dd details div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li main nav ol p pre section summary "
    "table td th tr ul"
)
_NOT_TEXT: Final = _names(
    "audio button canvas datalist del dialog iframe math noscript object pre rp rt script select "
    "style svg template textarea title video"
)
_AROUND_ROLES: Final = _names(
    "alertdialog banner complementary contentinfo dialog doc-pagebreak doc-toc menu menubar "
    "navigation search"
)
# What pages without roles commonly call the same parts.
_AROUND_NAMES: Final = _names(
    "breadcrumb breadcrumbs cookie-banner cookie-consent cookie-notice footer headerlink menu "
    "mw-editsection nav navbar navbox navigation sidebar site-footer site-header skip-link "
    "sr-only toc"
)
_HIDDEN: Final = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|mso-list\s*:\s*ignore", re.I
)
_NOTE: Final = re.compile(r"(?:footnote|endnote)-\d+|footnotes|doc-(?:endnotes|footnote)")
_NOTE_MARK: Final = re.compile(r"\[\w{1,4}\]|[↑↩][\ufe0e\ufe0f]?|\^")
_CHARSET: Final = re.compile(rb"<meta\s[^>]{0,200}?charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)


def read_page(content: bytes, path: Path, encoding: str) -> Prose:
    """A web page without its navigation: its <main> alone, if it has one."""
    root = _parse(decode(content, path, _declared_encoding(content, encoding)), path)
    mains = (e for e in root.iter(etree.Element) if e.tag == "main" or e.get("role") == "main")
    main = next((each for each in mains if not _is_not_text(each) and _text(each)), root)
    prose = _prose(main, lambda e: _is_not_text(e) or (e is not main and _is_around(e)))
    meta = {each.get("name", "").lower(): each.get("content") for each in root.iter("meta")}
    named = {name: meta.get(name) for name in ("author", "description", "keywords", "date")}
    prose.metadata = properties({"title": root.findtext("head/title"), **named})
    return prose


def read_fragment(html: str, path: Path) -> Prose:
    return _prose(_parse(html, path), _is_not_text)


def _declared_encoding(content: bytes, asked: str) -> str:
    """The page's own, unless --encoding or a byte order mark says otherwise."""
    declared = _CHARSET.search(content[:4096])
    if declared and codecs.lookup(asked).name == "utf-8" and content[:3] != codecs.BOM_UTF8:
        with suppress(LookupError):
            name = codecs.lookup(declared[1].decode()).name
            "".encode(name)
            # As the HTML standard reads these names.
            return {"iso8859-1": "cp1252", "ascii": "cp1252", "utf-16": asked}.get(name, name)
    return asked


def _parse(html: str, path: Path) -> Element:
    if "\0" in html[:1000]:
        raise InputError("it is not text. If it is UTF-16, add --encoding utf-16-le.", path)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # Browsers show what follows these end tags, and libxml2 drops it.
    html = re.sub(r"</(?:body|html)\s*>", "", html, flags=re.IGNORECASE)
    root = etree.fromstring(html.encode() or b" ", parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(
            f"the HTML cannot be read to its end ({error.message.split(',')[0].strip()}). "
            "Open it in a browser, and save it as text.",
            path,
            error.line,
        )
    return etree.Element("html") if root is None else root


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def _labels(element: Element) -> list[str]:
    return " ".join(element.get(name, "") for name in ("class", "id", "role")).lower().split()


def _is_note(element: Element) -> bool:
    return element.tag not in _HEADINGS and any(map(_NOTE.fullmatch, _labels(element)))


def _is_note_mark(element: Element) -> bool:
    if element.tag == "sup":
        return any(link.get("href", "").startswith("#") for link in element.iterchildren("a"))
    is_inner_link = element.tag == "a" and element.get("href", "").startswith("#")
    return is_inner_link and (
        element.find("sup") is not None or bool(_NOTE_MARK.fullmatch(_text(element)))
    )


def _is_not_text(element: Element) -> bool:
    # A page may hide its whole body until its scripts have run.
    return element.tag not in ("html", "body") and (
        element.tag in _NOT_TEXT
        or element.get("hidden") not in (None, "until-found")
        or bool(_HIDDEN.search(element.get("style", "")))
        or _is_note_mark(element)
    )


def _is_around(element: Element) -> bool:
    """Whether it belongs to the site, and not to the text."""
    tag = element.tag
    if tag in ("html", "body", "article", "section") or tag in _HEADINGS or _is_note(element):
        return False
    if tag == "header":
        in_text = next(element.iterancestors("article", "main", "section"), None) is not None
        return not in_text and (element.find(".//h1") is None or element.find(".//a") is not None)
    if tag == "ul" and len(element) > 2 and all(map(_is_link_alone, element)):
        return True
    return (
        tag in ("nav", "aside", "footer", "label")
        or element.get("role") in _AROUND_ROLES
        or element.get("aria-hidden") == "true"
        or not _AROUND_NAMES.isdisjoint(_labels(element))
    )


def _is_link_alone(item: Element) -> bool:
    if len(item) != 1 or item[0].tag != "a":
        return False
    return not f"{item.text or ''}{item[0].tail or ''}".strip()


def _prose(root: Element, is_left_out: Callable[[Element], bool]) -> Prose:
    body: list[str] = []
    notes: list[str] = []
    note: Element | None = None
    walk = etree.iterwalk(root, events=("start", "end", "pi"))
    for event, element in walk:
        if event == "start" and note is None and element.tag in _BLOCKS and _is_note(element):
            note = element
        parts = body if note is None else notes
        if element.tag in _BLOCKS:
            parts.append("\n\n")
        if event != "start":
            if element is note:
                note, parts = None, body
            text = None if element is root else element.tail
        elif is_left_out(element):
            walk.skip_subtree()
            continue
        elif element.tag == "br":
            parts.append("\n")
            continue
        else:
            text = element.text
        parts.append(re.sub(r"[\r\n]", " ", text or ""))
    return Prose(["".join(body)], ["".join(notes)])

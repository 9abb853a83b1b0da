"""Safe XML parsing with errors that name file and line, and the characters that XML forbids."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Final, TypeAlias

from lxml import etree

from discas.core.errors import InputError
from discas.core.limits import MAX_XML_DEPTH

Element: TypeAlias = etree._Element

FORBIDDEN: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """The text with one stand-in for each character that XML 1.0 forbids, so no offset moves."""
    return FORBIDDEN.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def closed_elements(content: bytes, path: Path | str) -> Iterator[tuple[int, Element]]:
    """Each element as it closes, with its depth; the root comes last, at depth 0.

    No DTD, outside entity or network address is ever opened. Comments are left out.
    """
    events = etree.iterparse(
        BytesIO(content),
        events=("start", "end"),
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        # XMI holds a whole text in one attribute. libxml2 still bounds the growth of entities.
        huge_tree=True,
    )
    depth = 0
    try:
        for event, element in events:
            if event == "end":
                depth -= 1
                yield depth, element
            elif (depth := depth + 1) > MAX_XML_DEPTH:
                raise InputError(
                    f"the XML nests deeper than the limit of {MAX_XML_DEPTH} elements.",
                    path,
                    element.sourceline,
                )
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        hint = " Entities from outside the file are never read." if "Entity" in cause else ""
        raise InputError(f"not well-formed XML: {cause}.{hint}", path, error.lineno or 1) from None


def parse_xml(content: bytes, path: Path | str) -> Element:
    """The root element of a file's bytes, whose encoding is the one that the XML declares."""
    *_, (_, root) = closed_elements(content, path)
    return root

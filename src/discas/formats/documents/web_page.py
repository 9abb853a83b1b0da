"""Web pages: the article without the site around it, or a plain page whole."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Final, Literal, TypeAlias

from discas.core.errors import InputError
from discas.formats.documents.articles import (
    SITE_NAMES,
    SITE_ROLES,
    SITE_TAGS,
    article_and_comments,
    length_of_prose,
    names_of,
)
from discas.formats.documents.html import Passage, Walk
from discas.formats.documents.html_tree import page_text, parse_html
from discas.formats.documents.prose import Prose, properties
from discas.formats.xml import Element

Part: TypeAlias = Literal["article", "comments", "all"]

_EXPORTERS: Final = re.compile(
    r"(?i)microsoft word|libreoffice|openoffice|pandoc|cocoa html writer|abiword|asciidoc"
    r"|docutils|latexml|tex4ht|calibre|ebookmaker"
)
_ADDRESS: Final = re.compile(r"\s*(?:https?://|www\.|doi:|\S+@)")
_CONTENTS: Final = re.compile(r"(?i)(?<!\S)(?:toc|doc-toc|MsoToc\d)(?!\S)|Table of Contents")
_MOST_PARAGRAPHS: Final = 20_000
_WHOLE: Final = "--set reader.page=all reads the whole page."


def read_page(content: bytes, path: Path, encoding: str, part: Part = "article") -> Prose:
    root = parse_html(page_text(content, path, encoding), path)
    walk = Walk(root)
    meta = {each.get("name", "").lower(): each.get("content") for each in root.iter("meta")}
    named = {name: meta.get(name) for name in ("author", "description", "keywords", "date")}
    metadata = properties({"title": root.findtext("head/title"), **named})
    is_export = _EXPORTERS.match(meta.get("generator") or "")
    if part == "all":
        prose = walk.prose(walk.passages)
    elif part == "article" and (is_export or not _is_on_a_site(root, walk.passages)):
        prose = walk.prose(_without_contents(walk.passages))
    else:
        prose = _extracted(root, walk, part, path)
    prose.metadata = metadata
    if faults := sum(each.text.count("\ufffd") for each in prose.paragraphs):
        prose.notices.append(f"{faults:,} damaged character(s) were read as \ufffd.")
    if not prose.paragraphs and re.search(rb"(?i)<(?:script|i?frame)\b", content):
        prose.notices.append(
            "its text may come from scripts or frames. Save it from a browser as a complete page."
        )
    return prose


def _is_on_a_site(root: Element, passages: Sequence[Passage]) -> bool:
    """Whether there are menus, controls or the like, which a plain document does not have."""
    links = (each for each in passages if each.linked > 0.8)
    if sum(not _ADDRESS.match(each.paragraph.text) for each in links) >= 3:
        return True
    main = root.find(".//main")
    if main is not None and sum(map(len, main.itertext())) * 2 > sum(
        len(each.paragraph.text) for each in passages
    ):
        return True
    for element in root.iter("*"):
        tag, role = element.tag, element.get("role", "")
        if tag in ("form", "button", "select") or SITE_ROLES.search(role):
            return True
        if SITE_NAMES.search(names_of(element)):
            return True
        if tag in SITE_TAGS and any(
            not link.get("href", "#").startswith("#") for link in element.iter("a")
        ):
            return True
    return False


def _without_contents(passages: Iterable[Passage]) -> list[Passage]:
    @cache
    def is_contents(element: Element) -> bool:
        names = " ".join(element.get(name, "") for name in ("class", "id", "role"))
        return element.tag == "nav" or bool(_CONTENTS.search(names))

    return [passage for passage in passages if not any(map(is_contents, passage.around))]


def _extracted(root: Element, walk: Walk, part: Part, path: Path) -> Prose:
    passages = walk.passages
    if len(passages) > _MOST_PARAGRAPHS:
        raise InputError(
            f"an article is looked for in at most {_MOST_PARAGRAPHS:,} paragraphs. {_WHOLE}", path
        )
    try:
        article, comments = article_and_comments(root, walk)
    except RecursionError:
        raise InputError(f"it nests too deeply to find its article. {_WHOLE}", path) from None
    if part == "comments":
        return walk.prose([passages[index] for index in sorted(comments)])
    prose = walk.prose(_once(passages[index] for index in sorted(article)))
    kept = length_of_prose(passages[index] for index in article)
    rest = length_of_prose(
        each for index, each in enumerate(passages) if not (index in article or index in comments)
    )
    if rest > max(3 * kept, 1000) or (passages and not article):
        prose.notices.append(f"most of its prose was not taken for the article. {_WHOLE}")
    return prose


def _once(passages: Iterable[Passage]) -> list[Passage]:
    """Sites hold a paragraph twice, for wide screens and narrow ones. A refrain is shorter."""
    seen: set[str] = set()
    kept: list[Passage] = []
    for passage in passages:
        text = passage.paragraph.text.strip()
        is_title = len(kept) == 1 and kept[0].paragraph.kind == "heading"
        if text not in seen or (len(text) < 80 and not is_title) or "\n" in text:
            kept.append(passage)
        seen.add(text)
    return kept

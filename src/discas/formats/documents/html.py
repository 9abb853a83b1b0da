"""The paragraphs of HTML: of a web page, and of what Word files and Markdown are turned into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, NamedTuple

from lxml import etree

from discas.formats.documents.html_tree import parse_html
from discas.formats.documents.prose import Paragraph, Prose, raised, unwrapped
from discas.formats.xml import Element


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS: Final = _names("h1 h2 h3 h4 h5 h6")
BLOCKS: Final = HEADINGS | _names(
    "address article aside blockquote body caption center dd details div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li main menu nav ol p pre section "
    "summary table td th tr ul"
)
_NOT_TEXT: Final = _names(
    "audio button canvas datalist del dialog head iframe object rp rt script select textarea "
    "title video"
)
# Words for screen readers, and the links that sites put beside headings.
_UNSEEN_CLASSES: Final = _names(
    "headerlink mw-editsection screen-reader-text sr-only visually-hidden visuallyhidden"
)
_HIDDEN: Final = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|mso-list\s*:\s*ignore", re.IGNORECASE
)
_CODE: Final = re.compile(r"code|highlight|brush|lang|prettyprint|syntax|listing", re.IGNORECASE)
_NOTES: Final = re.compile(r"(?<!\S)(?:footnotes?|doc-(?:endnotes?|footnote))(?!\S)")
_NOTE_MARK: Final = re.compile(r"\[\w{1,4}\]|\(\d{1,3}\)|[*†‡]{1,3}")
_BACK_LINK: Final = re.compile(r"[↑↩^][\ufe0e\ufe0f]?")
_WORD_ITEM: Final = re.compile(r"mso-list\s*:\s*l\d+\s+level(\d)")
_PLAIN_MATH: Final = _names("math mi mn mo mrow mspace mstyle mtext semantics annotation")
_LINE_BREAK: Final = "\0"


class Passage(NamedTuple):
    """A paragraph, and where its longest run of text stands: in `holder` or after it."""

    paragraph: Paragraph
    around: tuple[Element, ...]
    """The blocks that it stands in, from the innermost."""
    holder: Element
    is_tail: bool
    linked: float
    """The share of its text that links to other pages."""

    @property
    def block(self) -> Element:
        return self.around[0]


def read_fragment(markup: str, path: Path) -> Prose:
    walk = Walk(parse_html(markup, path))
    return walk.prose(walk.passages)


def text_in(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()


class _Context(NamedTuple):
    around: tuple[Element, ...]
    owner: Element | None = None
    """The heading, item or note that the text belongs to."""
    kind: str = ""
    level: int = 0
    depth: int = 0
    keeps_lines: bool = False


@dataclass
class _Runs:
    texts: list[str] = field(default_factory=list)
    linked: int = 0
    size: int = 0
    longest: tuple[int, Element, bool] | None = None


class Walk:
    """Every paragraph that a browser would show, in `passages`."""

    def __init__(self, root: Element) -> None:
        self.passages: list[Passage] = []
        self.notes: list[tuple[Element, Element]] = []
        """Each mark with the note that it points to."""
        self.equations: list[Element] = []
        self._root, self._runs = root, _Runs()
        self._last_owner: Element | None = None
        self._marks: set[Element] = set()
        self._size = sum(len(text_in(body)) for body in root.iterchildren("body"))
        self._find_notes()
        self._notes = {note for _, note in self.notes}
        self._walk()

    def prose(self, passages: list[Passage]) -> Prose:
        prose = Prose([passage.paragraph for passage in passages])
        blocks = {passage.block for passage in passages}
        unread = sum(not blocks.isdisjoint(each.iterancestors()) for each in self.equations)
        is_whole = len(passages) == len(self.passages)
        prose.report_unread({"equation(s)": len(self.equations) if is_whole else unread})
        return prose

    def _find_notes(self) -> None:
        """A note is what a mark points down to. A link back up from it is no text either."""
        waiting: dict[str, list[Element]] = {}
        seen: set[str] = set()
        for element in self._root.xpath("//*[@id or @name or starts-with(@href, '#')]"):  # type: ignore[union-attr]
            assert isinstance(element, etree._Element)
            for name in filter(None, (element.get("id"), element.get("name"))):
                seen.add(name)
                for mark in waiting.pop(name, ()):
                    if (note := _note_at(element, mark)) is not None:
                        self.notes.append((mark, note))
            if element.tag == "a" and (address := element.get("href", "")).startswith("#"):
                text = text_in(element)
                leads_back = address[1:] in seen and len(text) < 7 and _opens_block(element)
                if _BACK_LINK.fullmatch(text) or (leads_back and not text.isalpha()):
                    self._marks.add(element)
                elif (own := _as_mark(element, text)) is not None:
                    self._marks.add(own)
                    waiting.setdefault(address[1:], []).append(own)

    def _is_left_out(self, element: Element) -> bool:
        tag = element.tag
        if tag in _NOT_TEXT or element in self._marks:
            return True
        if tag == "pre":
            around = (element, *list(element.iterancestors("div"))[:2])
            named = any(_CODE.search(each.get("class", "")) for each in around)
            return named or element.find(".//code") is not None
        if not element.attrib:
            return False
        is_hidden = (
            element.get("hidden") not in (None, "until-found")
            or _HIDDEN.search(element.get("style", ""))
            or (
                not _UNSEEN_CLASSES.isdisjoint(element.get("class", "").split())
                # It may be all that parts two halves of a headline.
                and text_in(element) not in (":", "-", "–", ".")
            )
        )
        # A page may hide all that it has until its scripts have run.
        return bool(is_hidden) and not (
            tag in ("html", "body", "div", "main", "article", "section")
            and len(text_in(element)) > 0.9 * self._size
        )

    def _inside(self, block: Element, outer: _Context) -> _Context:
        tag = str(block.tag)
        context = outer._replace(
            around=(block, *outer.around), keeps_lines=outer.keeps_lines or tag == "pre"
        )
        named = f"{block.get('class', '')} {block.get('role', '')}"
        if outer.kind == "note":
            return context._replace(owner=block) if tag == "li" or block in self._notes else context
        if tag in HEADINGS:
            return context._replace(owner=block, kind="heading", level=int(tag[1]))
        if block in self._notes or _NOTES.search(named):
            return context._replace(owner=block, kind="note", level=0)
        if tag == "li":
            return context._replace(
                owner=block, kind="item", level=outer.depth + 1, depth=outer.depth + 1
            )
        if listed := _WORD_ITEM.search(block.get("style", "")):
            return context._replace(owner=block, kind="item", level=int(listed[1]))
        if tag == "p" and block.get("class") in ("MsoTitle", "title"):
            return context._replace(owner=block, kind="heading", level=1)
        return context

    def _walk(self) -> None:
        contexts, links = [_Context((self._root,))], list[Element]()
        walk = etree.iterwalk(self._root, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            if tag in BLOCKS and self._runs.texts:
                self._end_paragraph(contexts[-1])
            if event == "end":
                if contexts[-1].around[0] is element and len(contexts) > 1:
                    contexts.pop()
                if links and links[-1] is element:
                    links.pop()
                self._add(element.tail, element, True, bool(links))
            elif self._is_left_out(element):
                walk.skip_subtree()
            elif tag == "br":
                self._runs.texts.append(_LINE_BREAK)
            elif tag == "math":
                walk.skip_subtree()
                self._add(self._equation(element), element, False, False)
            elif tag == "sup" and not len(element):
                self._add(raised(element.text or ""), element, False, bool(links))
            else:
                if tag in BLOCKS:
                    contexts.append(self._inside(element, contexts[-1]))
                elif tag == "a" and not element.get("href", "#").startswith("#"):
                    links.append(element)
                self._add(element.text, element, False, bool(links))
        self._end_paragraph(contexts[-1])

    def _equation(self, math: Element) -> str:
        """The text of an equation that has no fractions, indices or the like."""
        if all(part.tag in _PLAIN_MATH for part in math.iter()):
            return "".join(part.text or "" for part in math.iter("mi", "mn", "mo", "mtext"))
        self.equations.append(math)
        return ""

    def _add(self, text: str | None, holder: Element, is_tail: bool, is_linked: bool) -> None:
        runs = self._runs
        if not text or not ((size := len(text.strip())) or runs.texts):
            return
        runs.texts.append(text)
        runs.size += size
        runs.linked += size * is_linked
        if size and (runs.longest is None or size > runs.longest[0]):
            runs.longest = size, holder, is_tail

    def _end_paragraph(self, context: _Context) -> None:
        runs, self._runs = self._runs, _Runs()
        if runs.longest is None:
            return
        lines = "".join(runs.texts).split(_LINE_BREAK)
        text = "\n".join(lines if context.keeps_lines else map(unwrapped, lines))
        continues = context.owner is not None and context.owner is self._last_owner
        paragraph = Paragraph(text, context.kind, context.level, continues=continues)
        place = context.around, *runs.longest[1:]
        self.passages.append(Passage(paragraph, *place, runs.linked / runs.size))
        self._last_owner = context.owner


def _texts_before(element: Element) -> Iterator[str]:
    """The runs of text before an element in its block, from the nearest."""
    while element.tag not in BLOCKS and (parent := element.getparent()) is not None:
        for sibling in element.itersiblings(preceding=True):
            yield sibling.tail or ""
            if sibling.tag in BLOCKS:
                return
            yield text_in(sibling)
        yield parent.text or ""
        element = parent


def _opens_block(element: Element) -> bool:
    return not any(text.strip() for text in _texts_before(element))


def _as_mark(link: Element, text: str) -> Element | None:
    """A link that is raised or clings to a word is a note's mark. "As [3] shows" has none."""
    parent = link.getparent()
    if parent is not None and parent.tag == "sup" and len(text) < 20:
        between = (parent.text or "") + "".join(each.tail or "" for each in parent)
        return link if re.search(r"\w", between) or len(parent) > 20 else parent
    if link.find(".//sup") is not None and text == text_in(link.findall(".//sup")[0]):
        return link
    if _NOTE_MARK.fullmatch(text):
        before = next(filter(None, _texts_before(link)), " ")
        names_note = re.search(r"ftn|edn|fn|note|nb", link.get("href", ""))
        return link if names_note or not before[-1].isspace() else None
    return None


def _note_at(target: Element, mark: Element) -> Element | None:
    note = next(each for each in (target, *target.iterancestors()) if each.tag in BLOCKS | {"html"})
    if note is not target and not _opens_block(target):
        return None
    # Word processors put the paragraphs of one note into a <div>.
    parent = note.getparent()
    if note.tag == "p" and parent is not None and parent.tag == "div" and parent[0] is note:
        note = parent if re.match(r"ftn|edn|sd(?:foot|end)note", parent.get("id", "")) else note
    is_around = any(note is each for each in mark.iterancestors())
    return None if note.tag in HEADINGS or is_around else note

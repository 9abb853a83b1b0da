"""Rewrites the XML of a Word file into the plain part of it that mammoth reads right."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Final, NamedTuple

from lxml import etree

from discas.formats.xml import Element

STYLE_MAP: Final = "\n".join(
    [
        "p.omitted => !",
        *(f"p.heading{level} => h{level}:fresh" for level in range(1, 7)),
        *(f"p.item{level} => {'ul > li > ' * (level - 1)}ul > li:fresh" for level in range(1, 10)),
        "p => p:fresh",
        "br[type='page'] => br",
        "br[type='column'] => br",
    ]
)
_OMITTED_STYLE: Final = re.compile(
    r"(?:toc|index) (?:\d|heading)|table of (?:figures|authorities)"
    r"|(?:source )?code|html preformatted|preformatted text"
)
_TITLES: Final = {"title": 1, "subtitle": 2} | {f"heading {n}": n for n in range(1, 10)}
_OFF: Final = ("0", "false", "off")
_DRAWINGS: Final = ("drawing", "pict", "object")


class _Format(NamedTuple):
    hidden: bool | None = None
    raised: bool | None = None
    omitted: bool = False
    heading: int = 0
    listed: bool = False
    depth: int = 1


class Rewriter:
    """`unread` counts what is lost. `embed` gives the text that stands for another part."""

    def __init__(
        self, namespace: str, styles: Element | None, embed: Callable[[Element], list[str]]
    ) -> None:
        self.w = f"{{{namespace}}}"
        self.unread: Counter[str] = Counter()
        self._embed = embed
        found = () if styles is None else styles.iterchildren(f"{self.w}style")
        self._styles = {style.get(f"{self.w}styleId"): style for style in found}
        self._style = cache(self._resolved)

    def rewrite(self, root: Element) -> None:
        w = self.w
        for alternatives in list(root.iter("{*}AlternateContent")):
            self._choose(alternatives)
        etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback")
        for control in list(root.iter(f"{w}sdt")):
            gallery = self._value(control.find(f"{w}sdtPr/{w}docPartObj"), "docPartGallery")
            is_prompt = control.find(f"{w}sdtPr/{w}showingPlcHdr") is not None
            if is_prompt or gallery == "Table of Contents":
                control.tag = f"{w}del"
        for paragraph in list(root.iter(f"{w}p")):
            self._paragraph(paragraph)
        marks = {*root.iterfind(f".//{w}pPr/{w}rPr/{w}del"), *root.iterfind(f".//{w}trPr/{w}del")}
        for gone in root.iter(f"{w}del", f"{w}moveFrom"):
            if gone not in marks:
                gone.tag = f"{w}gone"
        unused = ("gone", "rt", "rubyPr", "instrText", "fldChar", "bookmarkStart", "tcPr")
        etree.strip_elements(root, *(w + tag for tag in unused), with_tail=False)
        for drawing in reversed(list(root.iter(*(w + tag for tag in _DRAWINGS)))):
            self._drawing(drawing)
        for equation in list(root.iter("{*}oMath")):
            self._equation(equation)
        for chunk in list(root.iter(f"{w}altChunk")):
            chunk[:], chunk.tag = self._paragraphs(self._embed(chunk)), f"{w}customXml"
        for each in list(root.iter(f"{w}cr", f"{w}ptab")):
            each.tag = f"{w}br" if each.tag == f"{w}cr" else f"{w}tab"
        wrappers = ("fldSimple", "dir", "bdo", "ruby", "rubyBase", "hyperlink")
        etree.strip_tags(root, "{*}oMathPara", *(w + tag for tag in wrappers))

    def _value(self, properties: Element | None, name: str) -> str | None:
        found = None if properties is None else properties.find(self.w + name)
        return None if found is None else found.get(f"{self.w}val", "true")

    def _resolved(self, name: str | None, depth: int = 0) -> _Format:
        style = self._styles.get(name) if name and depth < 30 else None
        if style is None:
            return _Format(heading=_TITLES.get(re.sub(r"(?=\d)", " ", name or "").lower(), 0))
        found = self._style(self._value(style, "basedOn"), depth + 1)
        title = (self._value(style, "name") or "").lower()
        found = found._replace(
            omitted=bool(_OMITTED_STYLE.fullmatch(title)), heading=_TITLES.get(title, found.heading)
        )
        found = self._with_paragraph(found, style.find(f"{self.w}pPr"))
        found = found._replace(heading=_TITLES.get(title, found.heading))
        return self._with_run(found, style.find(f"{self.w}rPr"))

    def _with_paragraph(self, found: _Format, properties: Element | None) -> _Format:
        if (outline := self._value(properties, "outlineLvl") or "").isdecimal():
            found = found._replace(heading=int(outline) + 1 if int(outline) < 9 else 0)
        numbering = None if properties is None else properties.find(f"{self.w}numPr")
        if (number := self._value(numbering, "numId")) is not None:
            found = found._replace(listed=number != "0")
        if (level := self._value(numbering, "ilvl") or "").isdecimal():
            found = found._replace(depth=min(int(level) + 1, 9))
        return found

    def _with_run(self, found: _Format, properties: Element | None) -> _Format:
        if (vanish := self._value(properties, "vanish")) is not None:
            found = found._replace(hidden=vanish not in _OFF)
        if (position := self._value(properties, "vertAlign")) is not None:
            found = found._replace(raised=position == "superscript")
        return found

    def _paragraph(self, paragraph: Element) -> None:
        """Leaves it one of the map's styles, and whether it runs on into the next."""
        w = self.w
        old = paragraph.find(f"{w}pPr")
        found = self._with_paragraph(self._style(self._value(old, "pStyle")), old)
        for run in list(self._runs(paragraph)):
            self._run(run, found)
        new = etree.Element(f"{w}pPr")
        if found.omitted or found.heading or found.listed:
            name = f"heading{min(found.heading, 6)}" if found.heading else f"item{found.depth}"
            etree.SubElement(new, f"{w}pStyle", {f"{w}val": "omitted" if found.omitted else name})
        if old is not None:
            siblings = paragraph.itersiblings(f"{w}p", f"{w}tbl", f"{w}sdt", f"{w}altChunk")
            if self._runs_on(old) and getattr(next(siblings, None), "tag", "") == f"{w}p":
                etree.SubElement(etree.SubElement(new, f"{w}rPr"), f"{w}del")
            paragraph.remove(old)
        if len(new):
            paragraph.insert(0, new)

    def _runs(self, parent: Element) -> Iterator[Element]:
        """Without those of the text boxes in them."""
        for child in parent:
            if child.tag == f"{self.w}r":
                yield child
            else:
                yield from self._runs(child)

    def _runs_on(self, properties: Element) -> bool:
        """Whether its mark is deleted or hidden, or it is the next paragraph's drop capital."""
        frame, mark = properties.find(f"{self.w}framePr"), properties.find(f"{self.w}rPr")
        if frame is not None and frame.get(f"{self.w}dropCap") in ("drop", "margin"):
            return True
        if self._value(mark, "del") or self._value(mark, "moveFrom"):
            return True
        is_hidden = self._with_run(_Format(), mark).hidden
        return bool(is_hidden) and not self._value(mark, "specVanish")

    def _run(self, run: Element, around: _Format) -> None:
        w = self.w
        found = around
        if (properties := run.find(f"{w}rPr")) is not None:
            style = self._style(self._value(properties, "rStyle"))
            hidden = around.hidden if style.hidden is None else style.hidden
            found = self._with_run(style._replace(hidden=hidden), properties)
            run.remove(properties)
        if found.hidden:
            run.tag = f"{w}del"
        elif any(each.get(f"{w}customMarkFollows", "0") not in _OFF for each in run):
            etree.strip_elements(run, f"{w}t", f"{w}sym")
        elif found.raised:
            run.insert(0, properties := etree.Element(f"{w}rPr"))
            etree.SubElement(properties, f"{w}vertAlign", {f"{w}val": "superscript"})

    def _choose(self, alternatives: Element) -> None:
        """The version with the most text, and of equals the last, which is the plainest."""
        if len(alternatives):
            best = max(reversed(alternatives), key=lambda each: len(each.findall(".//{*}t")))
            alternatives[:] = [best]

    def _paragraphs(self, texts: list[str]) -> list[Element]:
        paragraphs = [etree.Element(f"{self.w}p") for _ in texts]
        for paragraph, text in zip(paragraphs, texts, strict=True):
            etree.SubElement(etree.SubElement(paragraph, f"{self.w}r"), f"{self.w}t").text = text
        return paragraphs

    def _drawing(self, drawing: Element) -> None:
        """Leaves only its text, whatever shape holds it."""
        w = self.w
        content = [block for box in drawing.iter(f"{w}txbxContent") for block in box]
        content += self._paragraphs([art.get("string", "") for art in drawing.iter("{*}textpath")])
        for diagram in drawing.iter("{*}relIds"):
            content += self._paragraphs(self._embed(diagram))
        self.unread["chart(s)"] += len(drawing.findall(".//{*}chart"))
        for embedded in drawing.iter("{*}OLEObject"):
            is_equation = embedded.get("ProgID", "").startswith("Equation")
            self.unread["equation(s)" if is_equation else "embedded file(s)"] += 1
        drawing[:], drawing.tag = content, f"{w}pict"

    def _equation(self, equation: Element) -> None:
        """One without fractions, indices or the like is text."""
        is_plain = all(etree.QName(part).localname in ("r", "ins", "ctrlPr") for part in equation)
        text = "".join(each.text or "" for each in equation.iter("{*}t")) if is_plain else ""
        self.unread["equation(s)"] += not is_plain
        equation.clear()
        equation.tag = f"{self.w}r"
        etree.SubElement(equation, f"{self.w}t").text = text

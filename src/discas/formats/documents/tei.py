"""TEI: the body of a text as its editor gives it to be read, with the header as metadata."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple, cast

from lxml import etree

from discas.core.errors import InputError, NotDocumentsError
from discas.core.reader_writer import Source
from discas.formats.documents.prose import Paragraph, Prose, properties, raised, unwrapped
from discas.formats.sources import bytes_of
from discas.formats.tables.values import Value, tidy, typed
from discas.formats.xml import Element, parse_xml
from discas.text.hyphenation import Unbroken


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_XML: Final = "{http://www.w3.org/XML/1998/namespace}"
_TEXTS: Final = ("TEI", "TEI.2")
_DIVISIONS: Final = _names("div div0 div1 div2 div3 div4 div5 div6 div7")
_CONTAINERS: Final = _DIVISIONS | _names("body front back")
_BLOCKS: Final = _CONTAINERS | _names(
    "ab argument byline castItem cell closer dateline docAuthor docImprint docTitle epigraph "
    "floatingText head item lg list listBibl opener p postscript row salute signed sp table "
    "titlePart trailer u"
)
# These are paragraphs where they stand between paragraphs.
_MAY_BE_BLOCKS: Final = _names("bibl cit label q quote said")
_NOT_TEXT: Final = _names(
    "am binaryObject certainty del desc egXML figDesc fs fw graphic incident index interp "
    "interpGrp kinesic linkGrp listPerson media metamark precision respons rt shift spanGrp "
    "speaker surplus teiHeader timeline vocal witDetail"
)
_SILENCES: Final = _names("gap incident kinesic pause space vocal")
_LINE_ENDS: Final = _names("cb lb pb")
_APART: Final = _names("figure note stage")
_EDITED: Final = ("corr", "reg", "expan", "supplied", "lem")
_ORIGINAL: Final = ("sic", "orig", "abbr", "am", "lem")
_GLUE, _VERSE, _LINE_END = "\x01", "\x02", "\x03"
_GLUED: Final = re.compile(rf"[\s{_LINE_END}]*+(?:{_GLUE}[\s{_LINE_END}]*+)+|(\s+)")
_HYPHENATED: Final = re.compile(
    rf"(?<=\w)(?:[\xad¬]\s*+{_LINE_END}|[-\xad¬⸗]\s*+{_GLUE}{_LINE_END})"
)
_BROKEN: Final = re.compile(rf"(?<=\w)- ?{_LINE_END}[\s{_LINE_END}]*")
_CLOSING: Final = re.compile(r"[,.;:!?)\]…”]+")
_DATES: Final = (
    "profileDesc/creation//date",
    "profileDesc/correspDesc//date",
    "profileDesc/settingDesc//date",
    "fileDesc/sourceDesc//date",
    "fileDesc/publicationStmt/date",
)


class Choices(NamedTuple):
    original: bool = False
    """Whether to take the source's spelling where the editor also gives another."""
    front_and_back: bool = False
    personal: bool = False


def parse_tei(content: bytes, path: Path) -> Element:
    """The root, with TEI's namespace taken off all elements."""
    root = parse_xml(content, path)
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
    if root.tag not in (*_TEXTS, "teiCorpus", "teiCorpus.2"):
        raise InputError(f"it is not TEI: its root is <{root.tag}>, not <TEI>.", path)
    return root


def _members(corpus: Element) -> list[Element]:
    return [text for text in corpus.iter(*_TEXTS) if text.find("text") is not None]


def corpus_texts(corpus: Source) -> Iterator[Source]:
    """The texts of a <teiCorpus>. Those that it includes from other files are not opened."""
    root = parse_tei(bytes_of(corpus), corpus.path)
    if not (texts := _members(root)) and root.find("include") is not None:
        raise NotDocumentsError(
            "it only includes other files. Give the folder that holds them.", corpus.path
        )
    for number, text in enumerate(texts, 1):
        id = text.get(f"{_XML}id") or f"{corpus.id}-{number}"
        yield Source(
            id, corpus.path, cast(int, text.sourceline), etree.tostring(text, with_tail=False)
        )


def read_tei(content: bytes, path: Path, choices: Choices) -> Prose:
    root = parse_tei(content, path)
    if root.tag not in _TEXTS and (count := len(_members(root))) > 1:
        raise InputError(f"it is a corpus of {count:,} texts. Give one <TEI> at a time.", path)
    walk, passed_over = _Walk(root, choices), 0
    for part in root.iter("front", "body", "back"):
        if next(part.iterancestors("front", "body", "back", "teiHeader"), None) is not None:
            continue
        if part.tag == "body" or choices.front_and_back:
            walk.read(part, Paragraph(""))
            continue
        for note in part.iter("note"):
            if part.tag == "back" and next(note.iterancestors("note"), None) is None:
                walk.read(note, Paragraph(""))
        passed_over += len(part.xpath(".//p[not(ancestor::note)]"))  # type: ignore[arg-type]
    language = next((e.get(f"{_XML}lang", "") for e in root.iter("text")), "")
    prose = Prose(_unbroken(walk.paragraphs, language or root.get(f"{_XML}lang", "")))
    prose.metadata = _metadata(next(root.iter(*_TEXTS), root).find("teiHeader"))
    included = len(root.findall(".//text//include"))
    prose.report_unread({"formula(s)": walk.formulas, "included file(s)": included})
    if passed_over:
        prose.notices.append(
            f"{passed_over:,} paragraph(s) of <front> and <back> were left out. "
            "--set reader.front_and_back=true reads them."
        )
    return prose


def _text(element: Element | None) -> str:
    return "" if element is None else tidy(" ".join(map(str, element.itertext())))


def _metadata(header: Element | None) -> dict[str, Value]:
    if header is None:
        return {}

    def joined(path: str) -> str:
        return "; ".join(filter(None, map(_text, header.iterfind(path))))

    dates = (each.get("when") or _text(each) for path in _DATES for each in header.iterfind(path))
    found = properties(
        {
            "title": _text(header.find("fileDesc/titleStmt/title")),
            "author": joined("fileDesc/titleStmt/author"),
            "editor": joined("fileDesc/titleStmt/editor"),
            "date": next(filter(None, dates), None),
            "publisher": joined("fileDesc/publicationStmt/publisher"),
            "keywords": joined("profileDesc/textClass/keywords//term"),
        }
    )
    return found | {key: typed(str(found[key])) for key in found.keys() & {"date"}}


def _unbroken(paragraphs: list[Paragraph], language: str) -> list[Paragraph]:
    """Joins the words that a hyphen breaks at a line's end, where the markup does not say."""
    text = "\0".join(each.text for each in paragraphs)
    text = Unbroken(_BROKEN.sub("-\n", text.replace("\n", _VERSE)), language).text
    text = unwrapped(text.replace(_LINE_END, "\n")).replace(_VERSE, "\n")
    return [
        each._replace(text=own) for each, own in zip(paragraphs, text.split("\0"), strict=False)
    ]


class _Walk:
    def __init__(self, root: Element, choices: Choices) -> None:
        self.choices = choices
        self.paragraphs: list[Paragraph] = []
        self.formulas = 0
        self._pieces: list[str] = []
        self._waiting: list[Element] = []
        self._owner, self._last_owner = root, root
        self._notes = {f"#{note.get(f'{_XML}id')}" for note in root.iter("note")}
        self._labels: dict[str, str] = {}
        self._declared = {
            person.get(f"{_XML}id"): _text(next(person.iter("persName", "name", "role"), None))
            for person in root.iter("person", "personGrp", "role", "castItem")
        }

    def read(self, element: Element, like: Paragraph) -> None:
        """A part of the text, and then the notes and figures that were anchored in it."""
        if element.tag in _APART:
            is_note = element.tag != "figure" or like.kind == "note"
            like, self._owner = Paragraph("", "note" if is_note else ""), element
        self._content(element, like)
        self._end_paragraph(like)

    def _content(self, element: Element, like: Paragraph) -> None:
        self._pieces.append(element.text or "")
        for child in element:
            self._element(child, like)
            self._pieces.append(child.tail or "")

    def _element(self, element: Element, like: Paragraph) -> None:
        tag, parent = element.tag, element.getparent()
        assert parent is not None
        if tag in _SILENCES:
            # A gap in a manuscript may fall inside a word.
            self._pieces.append(
                "" if tag == "gap" and element.get("unit", "").startswith("char") else " "
            )
        elif tag in _LINE_ENDS or (tag == "milestone" and element.get("break") == "no"):
            self._pieces.append(_GLUE * (element.get("break") == "no") + _LINE_END)
        elif self._is_left_out(element, parent):
            return
        elif tag in _APART:
            self._waiting.append(element)
        elif tag in ("choice", "app", "rdgGrp", "subst"):
            self._choose(element, like)
        elif tag in _BLOCKS or (tag in _MAY_BE_BLOCKS and parent.tag in _CONTAINERS):
            self._end_paragraph(like)
            outer, inner = self._owner, self._kind(element, parent, like)
            self._owner = outer if inner is like else element
            self._content(element, inner)
            self._end_paragraph(inner)
            self._owner = outer
        elif tag == "formula" and (len(element) or "\\" in (element.text or "")):
            self.formulas += 1
        elif (
            tag == "hi"
            and "sup" in element.get("rend", element.get("rendition", ""))
            and not len(element)
        ):
            self._pieces.append(raised(element.text or ""))
        else:
            before, after = self._edges(element)
            self._pieces.append(before)
            self._content(element, like)
            self._pieces.append(after)

    def _is_left_out(self, element: Element, parent: Element) -> bool:
        tag = element.tag
        if tag in ("ref", "ptr"):
            is_mark = element.get("target") in self._notes or element.get("type") == "noteAnchor"
            return is_mark and not re.search(r"[^\W\d]{3}", _text(element))
        if tag == "label" and parent.tag in ("list", "item", "note"):
            return not re.search(r"[^\W\d]{3}", _text(element))
        if tag == "div":
            return element.get("type") in ("contents", "toc", "index")
        if tag in ("am", "ex"):
            return (tag == "ex") == self.choices.original
        if tag == "del":
            return parent.tag != "restore"
        return tag in _NOT_TEXT

    def _edges(self, element: Element) -> tuple[str, str]:
        """What stands on each side of a verse, a label, or a token of a tokenised text."""
        tag = element.tag
        if tag == "l":
            return _VERSE, _VERSE
        if tag not in ("w", "pc"):
            return (" ", " ") if tag in ("label", "addrLine") else ("", "")
        join = element.get("join", "")
        if tag == "pc" and not join and _CLOSING.fullmatch(element.text or ""):
            join = "left"
        return _GLUE * (join in ("left", "both")), _GLUE * (join in ("right", "both"))

    def _choose(self, element: Element, like: Paragraph) -> None:
        """One of the alternatives. The spaces between them are only the file's layout."""
        readings = [each for each in element if each.tag not in ("note", "wit", "witDetail")]
        if element.tag != "subst":
            wanted = _ORIGINAL if self.choices.original else _EDITED
            preferred = (
                each for each in readings if each.tag in wanted or each.find("lem") is not None
            )
            readings = [next(preferred, readings[0])] if readings else []
        for each in (*readings, *element.iterchildren("note")):
            self._element(each, like)

    def _kind(self, element: Element, parent: Element, like: Paragraph) -> Paragraph:
        tag = element.tag
        if like.kind in ("note", "turn"):
            return like
        if tag in ("sp", "u"):
            return Paragraph("", "turn", speaker=self._speaker(element))
        if tag == "item":
            return Paragraph("", "item", like.level + 1)
        if tag == "head" and parent.tag not in ("figure", "table"):
            depth = sum(each.tag in _DIVISIONS for each in element.iterancestors())
            return Paragraph("", "heading", max(depth + (parent.tag not in _CONTAINERS), 1))
        return like

    def _speaker(self, turn: Element) -> str:
        """`who` tells speakers apart, however each speech is labelled."""
        label = _text(turn.find("speaker")).rstrip(".: ")
        ids = [pointer.rpartition("#")[2] for pointer in turn.get("who", "").split()]
        if len(ids) == 1 and label:
            self._labels.setdefault(ids[0], label)
        # The people of a recording are real, and their ids are often what hides their names.
        declared = self._declared if turn.tag == "sp" or self.choices.personal else {}
        return "; ".join(declared.get(id) or self._labels.get(id, id) for id in ids) or label

    def _end_paragraph(self, like: Paragraph) -> None:
        text, self._pieces = "".join(self._pieces), []
        text = _GLUED.sub(lambda gap: gap[1] or "", _HYPHENATED.sub(_GLUE, text))
        verses = (unwrapped(verse).strip(f" \t{_LINE_END}") for verse in text.split(_VERSE))
        if text := "\n".join(filter(None, verses)):
            self.paragraphs.append(
                like._replace(text=text, continues=self._owner is self._last_owner)
            )
            self._last_owner = self._owner
        waiting, self._waiting = self._waiting, []
        owners = self._owner, self._last_owner
        for element in waiting:
            self.read(element, like)
        self._owner, self._last_owner = owners

"""Word files, as they read with every tracked change accepted."""

import email
import email.policy
import posixpath
import re
from collections import Counter
from io import BytesIO
from pathlib import Path
from typing import Final
from urllib.parse import unquote
from zipfile import ZipFile

import mammoth
from lxml import etree

from discas.core import limits
from discas.core.errors import InputError
from discas.formats.documents.html import read_fragment
from discas.formats.documents.html_tree import page_text
from discas.formats.documents.packages import Kind, library_faults, open_package
from discas.formats.documents.prose import Paragraph, Prose, properties
from discas.formats.documents.transcripts import as_transcript
from discas.formats.documents.word_markup import STYLE_MAP, Rewriter
from discas.formats.xml import Element, parse_xml
from discas.storage.files import decode

_WORD: Final = Kind("a Word document", ".docx")
_PROPERTIES: Final = {
    "title": "title",
    "author": "creator",
    "editor": "lastModifiedBy",
    "subject": "subject",
    "keywords": "keywords",
    "created": "created",
}
_NEVER_TEXT: Final = re.compile(
    r"(?i)(?:^|/)(?:media|embeddings|fonts)/|vba[^/]*$|\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg)$"
)
_CHUNK: Final = re.compile("\U000f0000(\\d+)")
_SKIPPED: Final = re.compile(r"An unrecognised element was ignored: .*?(\w+)$")
_DEEPEST_CHUNK: Final = 3


def read_docx(content: bytes, path: Path) -> Prose:
    with library_faults(path, _WORD):
        package = _Package(content, path, [limits.MAX_MARKUP_BYTES])
        prose = package.prose()
        prose.paragraphs = as_transcript(prose.paragraphs)
        prose.report_unread(package.unread)
        if (core := package.xml("docProps/core.xml")) is not None:
            found = {key: core.findtext(f"{{*}}{tag}", "") for key, tag in _PROPERTIES.items()}
            prose.metadata = properties(found | {"created": found["created"][:10]})
    return prose


class _Package:
    """`room` holds the bytes that it and the documents embedded in it may still unpack to."""

    def __init__(self, content: bytes, path: Path, room: list[int], depth: int = 0) -> None:
        self.path, self.room, self.depth = path, room, depth
        self.unread: Counter[str] = Counter()
        self.chunks: list[Prose] = []
        copy = open_package(
            content, path, _WORD, room[0], is_needed=lambda name: not _NEVER_TEXT.search(name)
        )
        with ZipFile(copy) as archive:
            names = archive.namelist()
            self.parts = {name.replace("\\", "/").lower(): archive.read(name) for name in names}
        room[0] -= sum(map(len, self.parts.values()))
        self.main = self._related("").get("officeDocument", "word/document.xml")
        self.related = self._related(self.main)

    def xml(self, name: str) -> Element | None:
        part = self.parts.get(name.lower())
        return parse_xml(part, f"{self.path}!{name}") if part else None

    def _related(self, name: str) -> dict[str, str]:
        """The parts that one points to, by the id and by the type of the pointer."""
        folder, file = posixpath.split(name)
        listed = self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
        return {
            key: posixpath.normpath(posixpath.join(folder, unquote(each.get("Target", "")))).lstrip(
                "/"
            )
            for each in (() if listed is None else listed)
            for key in (each.get("Id", ""), each.get("Type", "").rpartition("/")[2])
        }

    def _part(self, type: str) -> Element | None:
        return self.xml(self.related.get(type, f"word/{type}.xml"))

    def prose(self) -> Prose:
        document = self.xml(self.main)
        if document is None or etree.QName(document).localname != "document":
            raise ValueError("it has no main part")
        namespace = etree.QName(document).namespace or ""
        rewriter = Rewriter(namespace, self._part("styles"), self._embedded)
        roots = {"document": document}
        for kind in ("footnote", "endnote"):
            notes = self._part(f"{kind}s")
            known = {note.get(f"{rewriter.w}id") for note in (() if notes is None else notes)}
            for mark in document.iter(f"{rewriter.w}{kind}Reference"):
                if mark.get(f"{rewriter.w}id") not in known:
                    mark.tag = f"{rewriter.w}del"
                    self.unread["note(s) that the file lacks"] += 1
            if notes is not None:
                roots[f"{kind}s"] = notes
        with ZipFile(plain := BytesIO(), "w") as archive:
            for name, root in roots.items():
                rewriter.rewrite(root)
                archive.writestr(f"word/{name}.xml", etree.tostring(root))
        converted = mammoth.convert_to_html(
            plain,
            style_map=STYLE_MAP,
            include_default_style_map=False,
            include_embedded_style_map=False,
        )
        self.unread += rewriter.unread
        self._count_skipped({each.message for each in converted.messages}, list(roots.values()))
        return self._with_chunks(read_fragment(converted.value, self.path))

    def _count_skipped(self, warnings: set[str], roots: list[Element]) -> None:
        for warning in sorted(warnings):
            if warning.startswith("A w:sym element"):
                self.unread["kind(s) of symbol"] += 1
            elif skipped := _SKIPPED.match(warning):
                name = skipped[1]
                found = (each for root in roots for each in root.iter(f"{{*}}{name}"))
                self.unread[f"passage(s) in <{name}>"] += sum(
                    name in ("subDoc", "contentPart") or bool(each.findtext(".//{*}t"))
                    for each in found
                )

    def _with_chunks(self, prose: Prose) -> Prose:
        paragraphs = []
        for paragraph in prose.paragraphs:
            found = _CHUNK.fullmatch(paragraph.text)
            is_chunk = found and int(found[1]) < len(self.chunks)
            paragraphs += (
                self.chunks[int(found[1])].paragraphs if found and is_chunk else [paragraph]
            )
        notices = [notice for each in (prose, *self.chunks) for notice in each.notices]
        return Prose(paragraphs, notices=notices)

    def _embedded(self, pointer: Element) -> list[str]:
        """The text of a SmartArt diagram, or a stand-in for an embedded chunk."""
        ids = {etree.QName(key).localname: str(value) for key, value in pointer.items()}
        name = self.related.get(ids.get("id") or ids.get("dm", ""), "")
        # Each part is read once, so that a small file cannot make a huge text.
        content = self.parts.pop(name.lower(), b"")
        if content and "dm" in ids:
            found = parse_xml(content, f"{self.path}!{name}").iter("{*}p")
            return ["".join(run.text or "" for run in each.iter("{*}t")) for each in found]
        if (chunk := self._chunk(content, name.lower())) is None:
            self.unread["embedded part(s), which Word takes in when it saves the file"] += 1
            return []
        self.chunks.append(chunk)
        return [f"\U000f0000{len(self.chunks) - 1}"]

    def _chunk(self, content: bytes, name: str) -> Prose | None:
        if not content or content.startswith(b"{\\rtf") or name.endswith(".xml"):
            return None
        if content.startswith(b"PK"):
            if self.depth >= _DEEPEST_CHUNK:
                return None
            inner = _Package(content, self.path, self.room, self.depth + 1)
            prose = inner.prose()
            self.unread += inner.unread
            return prose
        encoding = "cp1252"
        if re.search(rb"(?im)^MIME-Version:", content[:1000]):
            message = email.message_from_bytes(content.lstrip(), policy=email.policy.default)
            page = next((p for p in message.walk() if p.get_content_maintype() == "text"), None)
            if page is None or not isinstance(payload := page.get_payload(decode=True), bytes):
                return None
            content, encoding = payload, page.get_content_charset(encoding)
        try:
            if name.endswith(".txt"):
                return Prose(list(map(Paragraph, decode(content, name, encoding).splitlines())))
            return read_fragment(page_text(content, self.path, encoding), self.path)
        except InputError:
            return None

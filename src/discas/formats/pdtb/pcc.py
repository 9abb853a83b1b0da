"""The Potsdam Commentary Corpus 2.2: standoff relations, with the text and tree beside them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, cast
from unicodedata import normalize

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import ReadOptions, Source
from discas.core.spans import paragraph_starts
from discas.core.tree_shape import pieces_notice
from discas.core.values import Relation, Token
from discas.formats.alignment import TokenFinder
from discas.formats.gold import TYPES_BY_LOWER_CASE, complete_relations, mark_relations, merged
from discas.formats.pdtb.pcc_text import spaced_as_in, spaced_by_rule
from discas.formats.rst.segments import add_segmentation
from discas.formats.sources import bytes_of, head_of, lines_of, whole
from discas.text.sentences import punctuated_starts, spans_from_starts

if TYPE_CHECKING:
    from discas.formats.xml import Element


def standoff_files(folder: Path) -> list[Path]:
    return sorted((folder / "connectives").glob("[!.]*.xml"))


def is_pcc(folder: Path) -> bool:
    """A folder of other XML may be named connectives too."""
    if (folder / "primary-data").is_dir():
        return bool(standoff_files(folder))
    files = filter(Path.is_file, standoff_files(folder))
    return any(b"<discourse>" in head_of(whole(file)) for file in files)


def _layer_files(standoff: Path) -> tuple[Path, Path]:
    root, name = standoff.parent.parent, standoff.stem
    return root / "primary-data" / f"{name}.txt", root / "rst" / f"{name}.rs3"


def scan_pcc(path: Path) -> Iterator[Source]:
    for file in standoff_files(path) if path.is_dir() else [path]:
        yield Source(file.stem, file, companions=tuple(filter(Path.is_file, _layer_files(file))))


def read_commentary(source: Source, options: ReadOptions) -> Document:
    from discas.formats.xml import parse_xml

    root = parse_xml(bytes_of(source), source.path)
    if root.tag != "discourse" or root.find("tokens") is None:
        raise InputError(
            "a PCC file needs <tokens> inside its root element, <discourse>. "
            "Give a file from the folder connectives/ of PCC 2.2.",
            source.path,
            _line(root),
        )
    words = _words(root, source.path)
    forms = list(words.values())
    primary, tree = _layer_files(source.path)
    if primary in source.companions:
        text = "\n".join(line for _, line in lines_of(whole(primary), options.encoding))
        commentary = spaced_as_in(forms, normalize("NFC", text), primary)
    else:
        commentary = spaced_by_rule(forms, source.path)
    document = Document(commentary.text, source.id, "de")
    if commentary.author:
        document.metadata["author"] = commentary.author
    tokens = document.tokens = tuple(commentary.tokens)
    starts = punctuated_starts(tokens) + paragraph_starts(document.text, tokens)
    document.sentences = spans_from_starts(starts, len(tokens))
    if options.gold:
        indices = {name: index for index, name in enumerate(words)}
        elements = root.iterfind("relations/relation")
        document.relations = merged(_relation(each, indices, source.path) for each in elements)
        complete_relations(document)
        mark_relations(document)
        if tree in source.companions:
            _add_tree(document, forms, tree, options.encoding)
    return document


def _line(element: "Element") -> int:
    return cast(int, element.sourceline)


def _clean(text: str | None) -> str:
    return " ".join(normalize("NFC", text or "").split())


def _words(root: "Element", path: Path) -> dict[str, str]:
    words: dict[str, str] = {}
    for token in root.iterfind("tokens/token"):
        name, form = token.get("id", ""), _clean(token.text)
        if not name or name in words:
            raise InputError("give this token an id that no other has.", path, _line(token))
        if not form:
            raise InputError("the token is empty. Give it its word.", path, _line(token))
        words[name] = form
    return words


def _relation(element: "Element", indices: Mapping[str, int], path: Path) -> Relation:
    def part(tag: str) -> tuple[int, ...]:
        found = set()
        for token in element.iter(tag):
            if (name := token.get("id", "")) not in indices:
                message = f"no token has the id '{name[:20]}'. Use an id from <tokens>."
                raise InputError(message, path, _line(token))
            found.add(indices[name])
        return tuple(sorted(found))

    name = element.get("type", "")
    if not (kind := (TYPES_BY_LOWER_CASE | {"norel": "NoRel"}).get(name.lower())):
        raise InputError(
            f"'{name[:20]}' is no type of relation. "
            "Use explicit, implicit, AltLex, EntRel or NoRel.",
            path,
            _line(element),
        )
    return Relation(
        kind,
        part("connective_token"),
        part("ext_arg_token"),
        part("int_arg_token"),
        (element.get("pdtb3_sense", ""),),
        _clean(element.findtext(".//implicit_connective")) if kind == "Implicit" else "",
    )


def _add_tree(document: Document, forms: list[str], path: Path, encoding: str) -> None:
    from discas.formats.rst.rs3 import parse_rs3

    found = parse_rs3(whole(path), encoding)
    found.texts = list(map(_clean, found.texts))
    tokens = [Token(0, 0, form) for form in forms]
    add_segmentation(document, found, TokenFinder.in_other_spacing(tokens, found.text, path))
    # The corpus leaves a heading outside the tree by design, which is worth no warning.
    if (notice := pieces_notice(document.tree)) in document.notices:
        document.notices.remove(notice)

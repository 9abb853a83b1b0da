"""CoNLL-U and DISRPT .tok files with what stands beside them, and folders with a file a split."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.core.reader_writer import ReadOptions, Source
from discas.formats.disrpt.marks import add_gold, marks_connectives
from discas.formats.disrpt.rels import parse_rows, rels_by_document
from discas.formats.gold import is_masked, mark_relations, report_masked
from discas.formats.sources import Excerpt, bytes_of, sibling, split_at_newdoc, stream_text, text_of
from discas.formats.treebanks import penn
from discas.formats.treebanks.conllu import parse_conllu

log = logging.getLogger("discas")

_CORPUS_NAME = re.compile(r"([a-z]{3})\.(\w+)\.[\w.-]+_[a-z0-9]+")
_SPLIT = re.compile(r"(?:.*[_-])?((?:train|dev|test)\d*)")
_NON_EXPLICIT = re.compile(rb"\t(?:implicit|entrel|hypophora|norel)\t", re.IGNORECASE)
PDTB_FRAMEWORKS = ("pdtb", "iso")
_LANGUAGES = {
    "ces": "cs", "deu": "de", "eng": "en", "eus": "eu", "fas": "fa", "fra": "fr", "ita": "it",
    "nld": "nl", "pol": "pl", "por": "pt", "rus": "ru", "spa": "es", "tha": "th", "tur": "tr",
    "zho": "zh",
}  # fmt: skip


@dataclass(frozen=True)
class Entry(Excerpt):
    """A document of a file, and the masked ones next to it, which DISRPT's scorer counts too."""

    masked: tuple[Excerpt, ...] = ()
    has_non_explicit: bool = False
    """Whether its file's table has non-explicit relations, for whichever document."""


def framework(path: Path) -> str | None:
    """What a file's name says, as in eng.pdtb.gum_dev."""
    name = _CORPUS_NAME.fullmatch(path.stem)
    return name[2] if name else None


def points_from_head(path: Path) -> bool:
    """Whether a file's direction is ANNODIS's, the reverse of the other corpora's."""
    return "annodis" in path.name.lower()


def beside(source: Source, suffix: str) -> Excerpt | None:
    """A document's share of the file with this suffix."""
    shares = source.beside if isinstance(source, Excerpt) else ()
    return next((share for share in shares if share.path.suffix.lower() == suffix), None)


def has_table(source: Source) -> bool:
    return any(path.suffix.lower() == ".rels" for path in source.companions)


def split_files(folder: Path) -> dict[str, list[Path]]:
    """A corpus's files by split, or nothing if the folder holds other documents too."""
    entries = sorted(folder.glob("[!.]*"))
    files = {
        path.stem: path for kind in (".tok", ".conllu") for path in entries if path.suffix == kind
    }
    others = [
        path
        for path in entries
        if path.stem not in files
        and path.suffix not in ("", ".md", ".log")
        and not path.stem.upper().startswith(("LICEN", "README"))
    ]
    if not all(map(_CORPUS_NAME.fullmatch, files)) and (others or any(map(Path.is_dir, entries))):
        return {}
    splits: dict[str, list[Path]] = {}
    for name, path in sorted(files.items()):
        if not (match := _SPLIT.fullmatch(name)):
            return {}
        splits.setdefault(match[1], []).append(path)
    return splits


def scan_folder(folder: Path, options: ReadOptions) -> Iterator[Source]:
    splits = split_files(folder)
    if options.split is not None and options.split not in splits:
        raise ConfigurationError(unknown_name("split", options.split, splits), folder)
    for split, paths in splits.items():
        for path in paths if options.split in (None, split) else ():
            yield from scan_file(path, options)
            if (tokens := sibling(path, ".tok")) and not _same_words(path, tokens, options):
                log.warning("%s: passed over, for its words are not %s's.", tokens, path.name)


def _words(path: Path, encoding: str) -> Iterator[str]:
    rows = (line.split(maxsplit=2) for line in stream_text(path, encoding))
    return (row[1] for row in rows if len(row) > 1 and row[0].isdecimal())


def _same_words(one: Path, other: Path, options: ReadOptions) -> bool:
    pairs = zip_longest(_words(one, options.encoding), _words(other, options.encoding))
    # The masking of licensed texts misses a few words, and not the same ones in both files.
    return one == other or all(
        a == b or (a and b and "" in (a.strip("_"), b.strip("_"))) for a, b in pairs
    )


def _companions(path: Path, options: ReadOptions) -> tuple[Path | None, ...]:
    """A file's trees, its table, and the .tok file that has its documents a second time."""
    rels = sibling(path, ".rels")
    if path.suffix.lower() == ".tok":
        parsed = sibling(path, ".conllu")
        return None, rels if not parsed or _same_words(path, parsed, options) else None, None
    tokens = sibling(path, ".tok")
    is_twin = tokens and _same_words(path, tokens, options)
    return sibling(path, ".ptb"), rels, tokens if is_twin else None


def scan_file(path: Path, options: ReadOptions) -> Iterator[Source]:
    if path.suffix.lower() == ".rels":
        words = sibling(path, ".conllu", ".tok")
        if words is None:
            raise InputError(
                f"a .rels file points into the words of {path.stem}.conllu or {path.stem}.tok. "
                "Put one of them beside it.",
                path,
            )
        path = words
    trees, rels, twin = _companions(path, options)
    companions = tuple(filter(None, (trees, rels, twin)))
    rows = rels_by_document(rels, options.encoding) if rels and options.gold else {}
    non_explicit = any(_NON_EXPLICIT.search(bytes_of(share)) for share in rows.values())
    sources = split_at_newdoc(path, options.encoding)
    if trees:
        sources = penn.with_trees(sources, trees, options.encoding)
    seen: set[str] = set()
    # A document waits for the next, so that the last one can take the masked ones after it.
    waiting: Entry | None = None
    masked: list[Excerpt] = []
    masked_count = 0
    for source in sources:
        seen.update(rows.keys() & {source.id})
        shares = source.beside + ((rows[source.id],) if source.id in rows else ())
        entry = Entry(
            source.id, path, source.line, source.content, companions, shares, (), non_explicit
        )
        if is_masked(entry):
            masked.append(entry)
            masked_count += 1
        else:
            yield from [waiting] if waiting else ()
            waiting, masked = replace(entry, masked=tuple(masked)), []
    yield from [replace(waiting, masked=(*waiting.masked, *masked))] if waiting else ()
    report_masked(masked_count, path)
    if strays := sorted(rows.keys() - seen):
        log.warning(
            "%s: left out the rows of %d document(s) that are not in %s, such as %r.",
            rels,
            len(strays),
            path.name,
            strays[0],
        )


def read_excerpt(source: Source, options: ReadOptions) -> Document:
    if name := _CORPUS_NAME.fullmatch(source.path.stem):
        options = replace(options, language=_LANGUAGES.get(name[1], name[1]))
    parsed = parse_conllu(source, options)
    document = parsed.document
    if source.path.suffix.lower() == ".tok":
        document.sentences = ()
    if trees := beside(source, ".ptb"):
        penn.add_trees(
            document, penn.parse_trees(text_of(trees), trees.path, trees.line), trees.path
        )
    if options.gold:
        table = beside(source, ".rels")
        rows = parse_rows(table, parsed.token_of) if table else []
        add_gold(parsed, rows, points_from_head(source.path))
        if framework(source.path) == "pdtb" or marks_connectives(parsed):
            document.mark_annotated("Connective")
            if has_table(source):
                mark_relations(document, isinstance(source, Entry) and source.has_non_explicit)
    return document

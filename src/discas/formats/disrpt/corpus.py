"""CoNLL-U and DISRPT .tok files with what stands beside them, and folders with a file a split."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.core.io import ReadOptions, Source
from discas.formats.disrpt.marks import add_gold
from discas.formats.disrpt.rels import parse_links, rels_by_document
from discas.formats.gold import without_masked
from discas.formats.sources import Excerpt, sibling, split_at_newdoc, text_of
from discas.formats.treebanks import penn
from discas.formats.treebanks.conllu import parse_conllu

_CORPUS_NAME = re.compile(r"([a-z]{3})\.\w+\.[\w.-]+_[a-z0-9]+")
_SPLIT = re.compile(r"(?:.*[_-])?((?:train|dev|test)\d*)")
_LANGUAGES = {
    "ces": "cs", "deu": "de", "eng": "en", "eus": "eu", "fas": "fa", "fra": "fr", "ita": "it",
    "nld": "nl", "pol": "pl", "por": "pt", "rus": "ru", "spa": "es", "tha": "th", "tur": "tr",
    "zho": "zh",
}  # fmt: skip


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
    trees = None if path.suffix.lower() == ".tok" else sibling(path, ".ptb")
    rels = sibling(path, ".rels")
    # A .tok file has the same documents, which should not be read a second time.
    companions = tuple(filter(None, (trees, rels, sibling(path, ".tok"))))
    rows = rels_by_document(rels, options.encoding) if rels and options.gold else {}
    sources = split_at_newdoc(path, options.encoding)
    if trees:
        sources = penn.with_trees(sources, trees, options.encoding)
    seen: set[str] = set()

    def noted(source: Excerpt) -> Excerpt:
        seen.update(rows.keys() & {source.id})
        return source

    for source in without_masked(map(noted, sources), path):
        own_rows = (rows[source.id],) if source.id in rows else ()
        yield replace(source, companions=companions, beside=source.beside + own_rows)
    if strays := sorted(rows.keys() - seen):
        logging.getLogger("discas").warning(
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
    shares = source.beside if isinstance(source, Excerpt) else ()
    beside = {share.path.suffix.lower(): share for share in shares}
    if source.path.suffix.lower() == ".tok":
        document.sentences = ()
    if trees := beside.get(".ptb"):
        penn.add_trees(
            document, penn.parse_trees(text_of(trees), trees.path, trees.line), trees.path
        )
    if options.gold:
        add_gold(parsed, parse_links(beside[".rels"], parsed.token_of) if ".rels" in beside else [])
    return document

"""A checkout of GUM (github.com/amir-zeldes/gum), with its PDTB-style relations, GDTB."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import ConfigurationError, unknown_name
from discas.core.reader_writer import ReadOptions, Source
from discas.formats.alignment import TokenFinder
from discas.formats.gold import complete_relations, mark_relations, without_masked
from discas.formats.pdtb import pipe
from discas.formats.rst import rsd, segments
from discas.formats.rst.erst import add_erst
from discas.formats.rst.rs3 import parse_rs4
from discas.formats.sources import lines_of, text_of, whole
from discas.formats.treebanks import penn
from discas.formats.treebanks.conllu import parse_conllu


def _splits(folder: Path) -> dict[str, set[str]]:
    splits: dict[str, set[str]] = {}
    names: set[str] = set()
    for _, line in lines_of(whole(folder / "splits.md")):
        if line.startswith("## "):
            names = splits.setdefault(line[3:].strip().lower(), set())
        elif line.strip().startswith("* "):
            names.add(line.strip()[2:].strip())
    return splits


def _annotation_files(root: Path, name: str) -> tuple[Path, ...]:
    pdtb = root / "rst" / "gdtb" / "pdtb"
    return (
        root / "const" / f"{name}.ptb",
        root / "rst" / "dependencies" / f"{name}.rsd",
        root / "rst" / "rstweb" / f"{name}.rs4",
        pdtb / "gold" / "00" / name,
        pdtb / "raw" / "00" / name,
    )


def scan_gum(folder: Path, options: ReadOptions) -> Iterator[Source]:
    paths = sorted((folder / "dep").glob("[!.]*.conllu"))
    if options.split is not None:
        present = {path.stem for path in paths}
        splits = {name: ids for name, ids in _splits(folder).items() if ids & present}
        if options.split not in splits:
            raise ConfigurationError(unknown_name("split", options.split, splits), folder)
        paths = [path for path in paths if path.stem in splits[options.split]]
    sources = []
    for path in paths:
        files = _annotation_files(folder, path.stem)[: None if options.gold else 1]
        sources.append(Source(path.stem, path, companions=tuple(filter(Path.is_file, files))))
    return without_masked(sources, folder)


def read_gum_document(source: Source, options: ReadOptions) -> Document:
    document = parse_conllu(source, replace(options, language="en")).document
    trees, edus, erst, pipes, raw = _annotation_files(source.path.parent.parent, source.path.stem)
    if trees in source.companions:
        penn.add_trees(document, penn.parse_trees(text_of(whole(trees)), trees), trees)
    if erst in source.companions:
        found, further = parse_rs4(whole(erst))
        finder = TokenFinder.in_other_spacing(document.tokens, found.text, erst)
        segments.add_segmentation(document, found, finder)
        add_erst(document, further, finder)
    elif edus in source.companions:
        found = rsd.parse_rsd(whole(edus))
        finder = TokenFinder.in_other_spacing(document.tokens, found.text, edus)
        segments.add_segmentation(document, found, finder)
    if pipes in source.companions:
        text = text_of(whole(raw))
        finder = TokenFinder.in_other_spacing(document.tokens, text, raw)
        document.relations = pipe.relations_of(pipe.parse_pipes(whole(pipes), len(text)), finder)
        complete_relations(document)
        mark_relations(document)
    return document

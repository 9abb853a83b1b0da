"""Reading the files of the DISRPT shared tasks: .conllu or .tok, with .rels beside it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import ConfigurationError, unknown_name
from discas.core.io import ReadOptions
from discas.core.layers import Edu, Relation, Span
from discas.core.spans import runs
from discas.formats.conllu import Parsed, misc_value, parse_conllu
from discas.formats.gold import CONNECTIVE_TYPES, TYPES_BY_LOWER_CASE, merged, nested_edus
from discas.formats.rels import Link, parse_links, rels_by_document
from discas.formats.sources import Excerpt, sibling, split_at_newdoc, suffix

_NAME = re.compile(r"([a-z]{3})\.\w+\.[\w.-]+?_([a-z0-9]+)\.(?:conllu|tok)(?:\.gz)?", re.I)
_LANGUAGES = {"eng": "en", "fra": "fr", "nld": "nl"}


def split_files(folder: Path) -> dict[str, Path]:
    return {m[2]: p for p in sorted(folder.glob("*.conllu")) if (m := _NAME.fullmatch(p.name))}


def add_gold(parsed: Parsed, links: Sequence[Link]) -> None:
    document = parsed.document
    starts = [
        token
        for token, misc in zip(parsed.token_of, parsed.misc, strict=True)
        if misc_value(misc, "Seg") == "B-seg" or misc_value(misc, "BeginSeg") == "Yes"
    ]
    if starts:
        document.edus = _edus(starts, len(document.tokens), links)
    document.relations = _relations(_connectives(parsed), links)


def _edus(starts: list[int], token_count: int, links: Sequence[Link]) -> list[Edu]:
    edges = sorted({0, *starts, token_count})
    segments = [Span(*pair) for pair in pairwise(edges)]
    labels, same_unit = [""] * len(segments), []
    for link in links:
        for unit in (link.first, link.second):
            parts = [bisect_right(edges, part.start) - 1 for part in runs(unit)]
            same_unit += pairwise(parts)
        dependent = bisect_right(edges, (link.first if link.forward else link.second)[0]) - 1
        labels[dependent] = labels[dependent] or link.label
    return nested_edus(segments, same_unit, labels)


def _connectives(parsed: Parsed) -> list[tuple[int, ...]]:
    found: list[list[int]] = []
    for token, misc in zip(parsed.token_of, parsed.misc, strict=True):
        mark = (misc_value(misc, "Conn") or misc_value(misc, "Seg") or "").lower()
        if mark == "i-conn" and found and token - found[-1][-1] <= 1:
            found[-1].append(token)
        elif mark in ("b-conn", "i-conn"):
            found.append([token])
    return list(dict.fromkeys(tuple(dict.fromkeys(tokens)) for tokens in found))


def _relations(connectives: list[tuple[int, ...]], links: Sequence[Link]) -> list[Relation]:
    return [Relation("Explicit", c) for c in connectives]


def read_disrpt(folder: Path | str, split: str) -> Iterator[Document]:
    path = split_files(Path(folder))[split]
    options = ReadOptions(True, split, language=_LANGUAGES[path.name[:3]])
    rels = rels_by_document(sibling(path, ".rels"), "utf-8")
    for source in split_at_newdoc(path):
        parsed = parse_conllu(source, options)
        add_gold(parsed, parse_links(rels[source.id], parsed.token_of))
        yield parsed.document

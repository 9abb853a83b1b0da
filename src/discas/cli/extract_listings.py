"""The documents that `summary`, `chunks` and `pairs` read, and their output in each form."""

import logging
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import typer

from discas.cli.findings_options import Destination, Form, json_array
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.core.reader_writer import ReadOptions
from discas.engine.config.descriptors import load_pipeline
from discas.engine.failures import explain
from discas.engine.inputs.discovery import Finder, check_exist, read_document
from discas.engine.pipeline import Pipeline
from discas.extracts.chunks import Piece, chunks
from discas.extracts.pairs import Pair, pair_columns, pair_row, pairs
from discas.extracts.summaries import summary
from discas.findings.corpus.documents import Corpus
from discas.findings.corpus.required_layers import SENSES, Annotation
from discas.formats.tables.rows import Row, csv_lines, with_metadata
from discas.system.terminal_text import printable

log = logging.getLogger("discas")


@dataclass(frozen=True)
class Listing:
    """How to get a document's items, and how to show one."""

    needs: Annotation
    items: Callable[[Document], Sequence[Any]]
    columns: Sequence[str]
    row: Callable[[Any], Row]
    json: Callable[[Any], dict[str, Any]]
    text: Callable[[Any], str]


def summary_listing(words: int) -> Listing:
    def items(document: Document) -> list[str]:
        if not (text := summary(document, words)) and document.tokens:
            log.warning("%s: no claim fits whole into %d words. Raise --words.", document.id, words)
        return [text]

    needs = Annotation("an RST tree", ("Tree", "Link"), may_be_empty=False)
    columns = ("document", "summary")
    return Listing(needs, items, columns, lambda text: [text], lambda text: {"summary": text}, str)


def chunk_listing(words: int) -> Listing:
    def text(piece: Piece) -> str:
        place = " > ".join([f"[{piece.begin}–{piece.end}]", *piece.headings])
        return f"{place}\n{piece.text.strip()}"

    return Listing(
        Annotation("EDUs or relations", ("EDU", "Connective"), may_be_empty=False),
        partial(chunks, words=words),
        ("document", *Piece._fields),
        lambda piece: [*piece[:-1], " > ".join(piece.headings)],
        Piece._asdict,
        text,
    )


def pair_listing(kind: str | None, min_confidence: float) -> Listing:
    def text(pair: Pair) -> str:
        sure = "" if pair.confidence is None else f", {pair.confidence:.2f}"
        roles = (f"  {role}: {' '.join(words.split())}" for role, words in pair.roles.items())
        return "\n".join([f"{pair.connective or pair.type.lower()}{sure}", *roles])

    items = partial(pairs, kind=kind, min_confidence=min_confidence)
    return Listing(SENSES, items, pair_columns(kind), partial(pair_row, kind), Pair.to_json, text)


@dataclass
class Documents:
    """Stored analyses, or what a pipeline makes of the inputs. A failed one is named."""

    paths: Sequence[Path]
    pipeline: str | None
    reader: str | None
    overrides: Sequence[str]
    encoding: str
    failed: int = 0

    def write(self, listing: Listing, destination: Destination) -> None:
        check_exist(self.paths)
        documents = self._analysed(listing.needs) if self.pipeline else self._stored(listing.needs)
        found = ((name, each.metadata, listing.items(each)) for name, each in documents)
        if destination.form == Form.csv:
            destination.write(csv_lines(_rows(listing, found)))
        elif destination.form == Form.json:
            destination.write(
                json_array(
                    {"document": name, **listing.json(item), "metadata": metadata}
                    for name, metadata, items in found
                    for item in items
                )
            )
        else:
            destination.write_lines(
                printable(text.replace("\r\n", "\n"))
                for name, _, items in found
                for text in (f"# {name}", *(f"{listing.text(item)}\n" for item in items))
            )
        if self.failed:
            raise typer.Exit(1)

    def _stored(self, needs: Annotation) -> Iterator[tuple[str, Document]]:
        corpus = Corpus(
            self.paths,
            needs,
            reader=self.reader,
            overrides=self.overrides,
            encoding=self.encoding,
            whole=True,
        )
        try:
            for entry in corpus:
                yield entry.name, corpus.whole(entry)
        except InputError as error:
            raise InputError(f"{error} Or add --pipeline en to analyse them now.") from None
        self.failed = corpus.failed

    def _analysed(self, needs: Annotation) -> Iterator[tuple[str, Document]]:
        spec = load_pipeline(self.pipeline, self.overrides, reader=self.reader)
        pipeline = Pipeline(spec)
        if all(stage.annotator.provides.isdisjoint(needs.layers) for stage in pipeline.stages):
            raise ConfigurationError(f"it does not find {needs.name}. Try `en`.", spec.name)
        pipeline.load()
        options = ReadOptions(encoding=self.encoding, language=spec.language)
        with TemporaryDirectory(prefix="discas-") as spool:
            for found in Finder(spec, options, Path(spool)).find(self.paths):
                try:
                    document = read_document(found, options, frozenset())
                    pipeline.process(document)
                except Exception as error:
                    log.error("failed: %s", found.locate(explain(error)))
                    self.failed += 1
                    continue
                for notice in document.notices:
                    log.warning("%s: %s", document.id, notice)
                yield "/".join([*found.folder.parts, document.id]), document


def _rows(
    listing: Listing, found: Iterable[tuple[str, dict[str, Any], Sequence[Any]]]
) -> Iterator[Row]:
    """The header names every metadata key, so the rows wait on disk until the last is known."""
    keys: dict[str, None] = {}
    count = 0
    with TemporaryFile(prefix="discas-") as spool:
        for name, metadata, items in found:
            keys |= dict.fromkeys(metadata)
            pickle.dump((metadata, [[name, *listing.row(item)] for item in items]), spool)
            count += 1
        spool.seek(0)
        yield from with_metadata(
            listing.columns, [*keys], (pickle.load(spool) for _ in range(count))
        )

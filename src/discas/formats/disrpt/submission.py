"""A document's share of the three files that DISRPT's scorer compares with the gold ones."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from discas.core.document import Document
from discas.core.reader_writer import ReadOptions, Source
from discas.formats.disrpt import corpus, marks, rels_output
from discas.formats.disrpt.rels import Row, cells_of, parse_rows
from discas.formats.plain import in_sentences
from discas.formats.treebanks.conllu import Parsed, parse_conllu
from discas.formats.treebanks.conllu_output import format_conllu, format_tok


class Share(NamedTuple):
    line: int
    """Where the document starts in its input file."""
    conllu: str
    tok: str
    rels: str


def has_links(document: Document, source: Source) -> bool:
    """Whether the rows are links between EDUs, as in the input's corpus, rather than relations."""
    if framework := corpus.framework(source.path):
        return framework not in corpus.PDTB_FRAMEWORKS
    return bool(document.links) and not document.relations


def shares(document: Document, source: Source, kept: Set[str]) -> Iterator[Share]:
    """The document's, and those of the masked documents next to it, which get no prediction."""
    yield _share(document, source, kept)
    options = ReadOptions(gold="Relation:sense" in kept)
    for masked in source.masked if isinstance(source, corpus.Entry) else ():
        yield _share(corpus.read_excerpt(masked, options), masked, kept)


def _share(document: Document, source: Source, kept: Set[str]) -> Share:
    document = in_sentences(document)
    table = corpus.beside(source, ".rels")
    names_rows = False
    if corpus.has_table(source) and {"Token", "Arg1"} <= kept:
        rows = _gold_rows(document, source, table, "Relation:sense" in kept) if table else iter(())
    elif has_links(document, source):
        rows = rels_output.link_rows(document, corpus.points_from_head(source.path))
    else:
        document, names_rows = document.copy(), True
        document.relations = [r for r in document.relations if r.type != "EntRel"]
        rows = rels_output.relation_rows(document)
    conllu, tok = (write(document, names_rows) for write in (format_conllu, format_tok))
    return Share(source.line, conllu, tok, "".join(rows))


def _gold_rows(document: Document, source: Source, table: Source, as_given: bool) -> Iterator[str]:
    """The input's rows, in its order. Unless senses were kept, the labels are the document's."""
    rows = [cells for _, cells in cells_of(table)]
    if as_given:
        labels: Sequence[Sequence[str]] = [row["orig_label"].split(";") for row in rows]
    else:
        parsed = parse_conllu(source, ReadOptions())
        labels = _predicted(document, parsed, parse_rows(table, parsed.token_of))
    known = {row["orig_label"].lower().split(";")[0]: row.get("label", "") for row in rows}
    known.pop("_", None)
    for row, own in zip(rows, labels, strict=True):
        cells = [row.get(column, "_") for column in rels_output.COLUMNS[:-2]]
        yield "\t".join([*cells, *rels_output.label_cells(own, known)]) + "\n"


def _predicted(document: Document, parsed: Parsed, rows: Sequence[Row]) -> list[Sequence[str]]:
    senses = {relation[:4]: relation.senses[:1] for relation in document.relations}
    starts = [edu.start for edu in document.edus]
    linked = {frozenset(starts[end] for end in link[:2]): link.relation for link in document.links}
    relations = iter(marks.relations_by_row(parsed, list(filter(marks.is_relation, rows))))
    return [
        senses.get(next(relations)[:4], ())
        if marks.is_relation(row)
        else [linked.get(frozenset((row.first[0], row.second[0])), "")]
        for row in rows
    ]

"""A document's share of the three files that DISRPT's scorer compares with the gold ones."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from discas.core.document import Document
from discas.core.reader_writer import Origin, ReadOptions, Source
from discas.formats.disrpt import corpus, marks, rels_output
from discas.formats.disrpt.given_rows import predicted_relations, predicted_senses
from discas.formats.disrpt.labels import UNIFIED_LABELS, unified
from discas.formats.disrpt.rels import cells_of, parse_rows
from discas.formats.plain import in_sentences
from discas.formats.treebanks.conllu import parse_conllu
from discas.formats.treebanks.conllu_output import format_conllu, format_tok


class Share(NamedTuple):
    line: int
    """Where the document starts in its input file."""
    conllu: str
    tok: str
    rels: str
    is_labelled: bool
    """Whether each of its rows has a label."""


def has_links(document: Document, source: Source) -> bool:
    """Whether the rows are links between EDUs, as in the input's corpus, rather than relations."""
    if framework := corpus.framework(source.path):
        return framework not in corpus.PDTB_FRAMEWORKS
    return bool(document.links) and not document.relations


def shares(document: Document, origin: Origin) -> Iterator[Share]:
    """The document's, and those of the masked documents next to it, which get no prediction."""
    yield _share(document, origin)
    options = ReadOptions(gold="Relation:sense" in origin.kept)
    for masked in origin.source.masked if isinstance(origin.source, corpus.Entry) else ():
        share = _share(corpus.read_excerpt(masked, options), Origin(masked, origin.kept))
        yield share._replace(is_labelled=True)


def _share(document: Document, origin: Origin) -> Share:
    document, source = in_sentences(document), origin.source
    table = corpus.beside(source, ".rels")
    names_rows = False
    if corpus.has_table(source) and {"Token", "Arg1"} <= origin.kept:
        rows = _gold_rows(document, origin, table) if table else iter(())
    elif has_links(document, source):
        rows = rels_output.link_rows(document, corpus.points_from_head(source.path))
    else:
        document, names_rows = document.copy(), True
        document.relations = [r for r in document.relations if r.type != "EntRel"]
        rows = rels_output.relation_rows(document)
    conllu, tok = (write(document, names_rows) for write in (format_conllu, format_tok))
    rels = "".join(rows)
    return Share(source.line, conllu, tok, rels, "\t_\n" not in rels)


def _gold_rows(document: Document, origin: Origin, table: Source) -> Iterator[str]:
    """The input's rows, in its order. Unless senses were kept, the labels are the document's."""
    rows = [cells for _, cells in cells_of(table)]
    known = {row["orig_label"].lower().split(";")[0]: row.get("label", "_") for row in rows}
    known = {name: label for name, label in known.items() if "_" not in (name, label)}
    if "Relation:sense" in origin.kept:
        labels = [row["orig_label"] for row in rows]
    else:
        labels = _predicted(document, origin, table, known)
    for row, own in zip(rows, labels, strict=True):
        cells = [row.get(column, "_") for column in rels_output.COLUMNS[:-2]]
        yield "\t".join([*cells, *rels_output.label_cells(own.split(";"), known)]) + "\n"


def _predicted(
    document: Document, origin: Origin, table: Source, known: Mapping[str, str]
) -> list[str]:
    parsed = parse_conllu(origin.source, ReadOptions())
    rows = parse_rows(table, parsed.token_of)
    links = [row for row in rows if not marks.is_relation(row)]
    if corpus.points_from_head(origin.source.path):
        links = list(map(marks.from_dependent, links))
    # Which labels the gold uses in this document must not sway the choice.
    is_unified = set(known.values()).issubset(UNIFIED_LABELS)
    scored_as = (lambda name: unified(name) or name) if is_unified else str
    senses = iter(predicted_senses(document, parsed, list(filter(marks.is_relation, rows))))
    relations = iter(predicted_relations(document, links, origin.link_scorer, scored_as))
    return [next(senses if marks.is_relation(row) else relations) for row in rows]

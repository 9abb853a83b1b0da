"""A document's tree, or a passage of it, as a figure for a paper."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.core.spans import flat_segments
from discas.core.values import Relation, Span
from discas.engine.output.ledger import save_picture
from discas.evaluation.plot import check_plot
from discas.figures.arcs import draw_arcs, has_room
from discas.figures.branches import branches_over
from discas.figures.passage import draw_passage
from discas.figures.rows import draw_links, draw_tree_rows
from discas.figures.sheet import QUIET, Sheet, Style, sheet_for
from discas.figures.typesetting import Run, lines_within, write_line
from discas.views import wording
from discas.views.direction import Direction

KINDS: Final = ("tree", "rows", "passage")
_POINTS_PER_CM: Final = 72 / 2.54
_MOST_TOKENS: Final = 3000


def figure(
    document: Document,
    path: str | Path,
    *,
    of: str | None = None,
    sentences: int | tuple[int, int] | None = None,
    relation: int | None = None,
    width: float = 16,
    overwrite: bool = False,
) -> Path:
    """Draw a document's tree, or a passage with its EDUs and relations, for a paper.

    Args:
        document: An analysed document.
        path: The file to write. Its extension is `.svg`, `.pdf` or `.png`.
        of: `tree`, `passage`, or `rows` for a tree with a row for each segment however small it
            is. By default the tree, if the document has one and no `relation` is chosen.
        sentences: One sentence, or the first and the last, counted from 1. By default all, or
            those that `relation` reaches. A document without sentences goes by its segments.
        relation: The only relation to show in a passage, by its number on the document's page.
        width: In centimetres, from 5 to 50.
        overwrite: Whether to replace a file that discas did not write.

    Returns:
        The file's path.
    """
    if not isinstance(document, Document):
        raise TypeError(
            f"figure takes a Document, not {type(document).__name__}. Use parser.document(text), "
            "or Document.from_cas(cas)."
        )
    path, kind = Path(path), _kind(document, of, relation)
    check_plot(path, overwrite)
    if not 5 <= width <= 50:
        raise ConfigurationError("the width is in centimetres, from 5 to 50.")
    relations = _chosen_relations(document, relation)
    lines = _chosen_lines(document, sentences, relations[0] if relation else None)
    passage, suffix = Span(lines[0].start, lines[-1].stop), path.suffix.lower()
    if passage.stop - passage.start > _MOST_TOKENS:
        raise ConfigurationError(
            f"a figure takes {_MOST_TOKENS:,} tokens at most. Choose a passage with --sentences."
        )
    relations = [own for own in relations if passage.start <= own.anchor < passage.stop]
    if relation and not relations:
        raise ConfigurationError(f"relation {relation} is not in these sentences.")
    letters = [document.covered_text(*passage), *(own.speaker for own in document.structure)]
    letters += (document.text_of((*own.arg1, *own.arg2)) for own in relations)
    letters += (own.relation for own in document.tree)
    with sheet_for("".join(letters), width * _POINTS_PER_CM, suffix) as sheet:
        if kind == "passage":
            height = draw_passage(sheet, document, lines, relations)
        else:
            height = _draw_structure(sheet, document, passage, in_rows=kind == "rows")
        save_picture(path, sheet.content(height, suffix), overwrite)
    return path


def _kind(document: Document, of: str | None, relation: int | None) -> str:
    has_structure = bool(document.tree or document.links)
    kind = of or ("tree" if has_structure and relation is None else "passage")
    if kind not in KINDS:
        raise ConfigurationError(unknown_name("kind of figure", kind, KINDS))
    if kind != "passage" and relation is not None:
        raise ConfigurationError("--relation is for a passage, and not for a tree.")
    if not (document.edus or document.relations):
        raise InputError(f"{document.id} has no EDUs or relations. Analyse it with `discas run`.")
    if kind != "passage" and not has_structure:
        raise InputError(f"{document.id} has no tree. Use a pipeline that builds one, such as en.")
    return kind


def _chosen_relations(document: Document, number: int | None) -> Sequence[Relation]:
    if number is None:
        return document.relations
    if not 1 <= number <= len(document.relations):
        count = len(document.relations)
        raise ConfigurationError(f"there is no relation {number}: {document.id} has {count}.")
    return document.relations[number - 1 : number]


def _chosen_lines(
    document: Document, sentences: int | tuple[int, int] | None, relation: Relation | None
) -> list[Span]:
    """Whole EDUs, though one may run across the edge of a sentence."""
    start, stop = 0, len(document.tokens)
    if sentences is not None:
        # An RST file has no sentences.
        units = document.sentences or flat_segments(document.edus, stop)
        first, last = (sentences, sentences) if isinstance(sentences, int) else sentences
        if not 1 <= first <= last <= len(units):
            raise ConfigurationError(
                f"{document.id} has the {'sentences' if document.sentences else 'segments'} 1 to "
                f"{len(units)}. Choose one of them, or the first and the last of a passage."
            )
        start, stop = units[first - 1].start, units[last - 1].stop
    elif relation:
        reached = (relation.anchor, *relation.connective, *relation.arg1, *relation.arg2)
        start, stop = min(reached), max(reached) + 1
    if not document.sentences:
        met = (edu[:2] for edu in document.edus if edu.start < stop and start < edu.stop)
        spans = [(start, stop), *met]
        return [Span(min(spans)[0], max(own[1] for own in spans))]
    lines = wording.lines(document, document.edus)
    return [line for line in lines if line.start < stop and start < line.stop]


def _draw_structure(sheet: Sheet, document: Document, passage: Span, in_rows: bool) -> float:
    sheet.is_mirrored = Direction(document).of(document.covered_text(*passage)) == "rtl"
    if not document.tree:
        return draw_links(sheet, document, passage)
    branches = branches_over(document, passage)
    draw = draw_tree_rows if in_rows or not has_room(sheet, branches) else draw_arcs
    height = draw(sheet, branches)
    sheet.is_mirrored = False
    for line in lines_within(sheet, [_secondary_edges(document, passage)], sheet.width):
        height += 11
        write_line(sheet, 0, height + 2, line)
    return height + 4


def _secondary_edges(document: Document, passage: Span) -> Run:
    segments = wording.segment_numbers(document)
    listed = "; ".join(
        f"{segments(source)} → {segments(target)} {wording.one_line(name)}"
        for source, target, name in document.secondary_edges
        if passage.start <= source.start < passage.stop
    )
    return Run(listed and f"Secondary edges: {listed}", Style(8, QUIET))

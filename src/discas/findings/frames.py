"""Documents as a pandas DataFrame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Final, NamedTuple

from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, missing_extra, unknown_name
from discas.extracts.pairs import KIND_NAMES, pair_columns, pair_row, pairs
from discas.findings.corpus import required_layers
from discas.findings.corpus.comparability import Comparability, short_fingerprint
from discas.findings.corpus.documents import Corpus
from discas.findings.corpus.outline import Outline
from discas.findings.counts.items import Question
from discas.findings.counts.per_document import MEASURES, measures, per_document_rows
from discas.findings.search.concordance import CONFIDENCE_COLUMNS
from discas.findings.search.selection import Selection
from discas.formats.tables import edus, relations
from discas.formats.tables.rows import DocumentRows, Row, with_metadata


class _Source(NamedTuple):
    name: str
    document: Document
    outline: Outline


class _Table(NamedTuple):
    columns: Sequence[str]
    rows: Callable[[_Source, Selection], Iterable[Row]]
    needs: required_layers.Annotation


def _relation_rows(source: _Source, selection: Selection) -> Iterator[Row]:
    outline = source.outline
    for number, relation, confidence in selection.candidates(outline):
        if selection.is_sure_enough(confidence):
            yield [
                *relations.relation_row(outline.text, relation),
                *outline.confidences[number][:2],
            ]


def _edu_rows(source: _Source, selection: Selection) -> Iterator[Row]:
    rows = zip(source.document.edus, edus.edu_rows(source.document), strict=True)
    return (row for edu, row in rows if selection.is_sure_enough(edu.confidence))


def _link_rows(source: _Source, selection: Selection) -> Iterator[Row]:
    document = source.document
    for link in document.links:
        if selection.is_sure_enough(link.confidence):
            yield [*link, *(document.text_of(document.edus[index]) for index in link[:2])]


def _document_rows(source: _Source, selection: Selection) -> Iterator[Row]:
    yield [source.outline.language, *measures([source.outline], selection.min_confidence)]


def _pair_rows(kind: str | None, source: _Source, selection: Selection) -> Iterator[Row]:
    found = pairs(source.document, kind, min_confidence=selection.min_confidence)
    return (pair_row(kind, pair) for pair in found)


_TABLES: Final = {
    "relations": _Table(
        (*relations.COLUMNS, *CONFIDENCE_COLUMNS), _relation_rows, required_layers.RELATIONS
    ),
    "edus": _Table(edus.COLUMNS, _edu_rows, required_layers.EDUS),
    "links": _Table(
        ("document", "head", "dependent", "relation", "confidence", "head_text", "dependent_text"),
        _link_rows,
        required_layers.LINKS,
    ),
    "documents": _Table(
        ("document", "language", *MEASURES), _document_rows, required_layers.DISCOURSE
    ),
    **{
        kind or "pairs": _Table(
            pair_columns(kind), partial(_pair_rows, kind), required_layers.SENSES
        )
        for kind in (None, *KIND_NAMES)
    },
}
_COUNTED: Final = ("connectives", "senses", "types")
# A column's type does not depend on whether these documents happen to have values for it.
_TYPES: Final = {
    **dict.fromkeys(("confidence", "link_confidence", *CONFIDENCE_COLUMNS), "float64"),
    **dict.fromkeys(("parent", "head"), "Int64"),
}


def table(
    documents: Document | str | PathLike[str] | Iterable[Document | Cas | str | PathLike[str]],
    of: str = "relations",
    *,
    connective: str | Iterable[str] = (),
    sense: str | Iterable[str] = (),
    type: str | Iterable[str] = (),
    min_confidence: float = 0,
    allow_mixed: bool = False,
    any_language: bool = False,
) -> Any:
    """Analysed documents as a pandas DataFrame, with their metadata as further columns.

    Args:
        documents: Analysed documents or CASes, or the paths of files and folders that hold them.
        of: `relations`, `edus`, `links` or `documents` gives a row for each of those.
            `connectives`, `senses` or `types` gives a row for each document with a count and a
            rate for each item, as `discas stats --per-document` does. A role such as `cause`
            gives a row for each pair that `discas.pairs` finds, and `pairs` gives every kind.
        connective: Only relations with this connective, or one of these.
        sense: Only relations with this sense at any level, or one of these.
        type: Only relations of this type, or one of these.
        min_confidence: Leave out what is less sure. A relation is judged by the confidence that
            it is there, and by that of its sense too if `sense` is given or senses are counted.
            Its arguments play no part, except in a pair, which is made of them.
        allow_mixed: Take documents of one language that were analysed in different ways. The
            columns `pipeline` and `fingerprint` then tell them apart.
        any_language: Keep texts that are not in the language that they were analysed as. By
            default they are left out, and named in the log.

    Returns:
        A `pandas.DataFrame`.

    Raises:
        ConfigurationError: The documents were not analysed alike, or their run has not finished.
    """
    if of not in (*_TABLES, *_COUNTED):
        raise ConfigurationError(unknown_name("table", of, (*_TABLES, *_COUNTED)))
    try:
        import pandas
    except ImportError:
        raise missing_extra("discas.table", "pandas") from None
    names = [[own] if isinstance(own, str) else list(own) for own in (connective, sense, type)]
    if any(names) and of not in ("relations", *_COUNTED):
        raise ConfigurationError(f"connective, sense and type do not apply to a table of {of}.")
    selection = Selection(names[0], names[1], names[2], min_confidence)
    comparability = Comparability(allow_mixed, any_language, "or pass allow_mixed=True")
    if of in _COUNTED:
        question = Question(of, selection)
        sources = _sources(documents, question.needs, comparability)
        named = ((source.name, [source.outline]) for source in sources)
        header, *body = per_document_rows(
            named, question, ["pipeline", "fingerprint"] * allow_mixed
        )
        return pandas.DataFrame(body, columns=header)
    columns, rows, needs = _TABLES[of]
    gathered: list[DocumentRows] = [
        (_metadata(source, allow_mixed), [[source.name, *row] for row in rows(source, selection)])
        for source in _sources(documents, needs, comparability)
    ]
    selection.check()
    keys = list(dict.fromkeys(key for metadata, _ in gathered for key in metadata))
    header, *body = with_metadata(columns, keys, gathered)
    types = {name: kind for name, kind in _TYPES.items() if name in columns}
    return pandas.DataFrame(body, columns=header).astype(types)


def _metadata(source: _Source, with_pipeline: bool) -> dict[str, Any]:
    outline = source.outline
    if not (with_pipeline and outline.analysis):
        return dict(outline.metadata)
    made_by = {"pipeline": outline.analysis.pipeline, "fingerprint": short_fingerprint(outline)}
    return outline.metadata | made_by


def _sources(
    documents: Any, needs: required_layers.Annotation, comparability: Comparability
) -> Iterator[_Source]:
    is_one = isinstance(documents, Document | str | PathLike) or hasattr(documents, "sofa_string")
    paths = []
    for each in [documents] if is_one else documents:
        if isinstance(each, str | PathLike):
            paths.append(Path(each))
            continue
        document = Document.from_cas(each) if hasattr(each, "sofa_string") else each
        if not isinstance(document, Document):
            raise TypeError(f"expected a Document, CAS or path, not {each.__class__.__name__}")
        if comparability.admits(document.id, outline := Outline.of(document)):
            yield _Source(document.id, document, outline)
    if paths:
        corpus = Corpus(paths, needs, comparability=comparability, whole=True)
        yield from (_Source(entry.name, corpus.whole(entry), entry.outline) for entry in corpus)
        if corpus.failed:
            raise InputError(f"{corpus.failed} document(s) cannot be read. The log names them.")
    comparability.report()

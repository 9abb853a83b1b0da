"""Documents as a pandas DataFrame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Final, NamedTuple

from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, missing_extra, unknown_name
from discas.findings.corpus import required_layers
from discas.findings.corpus.documents import Corpus
from discas.formats.tables import edus, relations
from discas.formats.tables.rows import DocumentRows, Row, with_metadata
from discas.text.word_counts import word_count


class _Table(NamedTuple):
    columns: Sequence[str]
    rows: Callable[[Document], Iterable[Row]]
    needs: required_layers.Annotation


def _link_rows(document: Document) -> Iterator[Row]:
    for link in document.links:
        yield [*link, *(document.text_of(document.edus[index]) for index in link[:2])]


def _document_rows(document: Document) -> Iterator[Row]:
    layers = document.sentences, document.edus, document.relations
    yield [document.language, word_count(document), *map(len, layers)]


_TABLES: Final = {
    "relations": _Table(relations.COLUMNS, relations.relation_rows, required_layers.RELATIONS),
    "edus": _Table(edus.COLUMNS, edus.edu_rows, required_layers.EDUS),
    "links": _Table(
        ("document", "head", "dependent", "relation", "confidence", "head_text", "dependent_text"),
        _link_rows,
        required_layers.LINKS,
    ),
    "documents": _Table(
        ("document", "language", "words", "sentences", "edus", "relations"),
        _document_rows,
        required_layers.DISCOURSE,
    ),
}
# A column's type does not depend on whether these documents happen to have values for it.
_TYPES: Final = {
    "confidence": "float64",
    "link_confidence": "float64",
    "parent": "Int64",
    "head": "Int64",
}


def table(
    documents: Document | str | PathLike[str] | Iterable[Document | Cas | str | PathLike[str]],
    of: str = "relations",
) -> Any:
    """A DataFrame with a row for each of the relations, edus, links or documents, and the metadata.

    It takes analysed documents or CASes, or the paths of files and folders that hold them.
    """
    if of not in _TABLES:
        raise ConfigurationError(unknown_name("table", of, _TABLES))
    try:
        import pandas
    except ImportError:
        raise missing_extra("discas.table", "pandas") from None
    columns, rows, needs = _TABLES[of]
    gathered: list[DocumentRows] = [
        (dict(document.metadata), [[name, *row] for row in rows(document)])
        for name, document in _named(documents, needs)
    ]
    keys = list(dict.fromkeys(key for metadata, _ in gathered for key in metadata))
    header, *body = with_metadata(columns, keys, gathered)
    types = {name: kind for name, kind in _TYPES.items() if name in columns}
    return pandas.DataFrame(body, columns=header).astype(types)


def _named(documents: Any, needs: required_layers.Annotation) -> Iterator[tuple[str, Document]]:
    is_one = isinstance(documents, Document | str | PathLike) or hasattr(documents, "sofa_string")
    paths = []
    for each in [documents] if is_one else documents:
        if isinstance(each, str | PathLike):
            paths.append(Path(each))
            continue
        document = Document.from_cas(each) if hasattr(each, "sofa_string") else each
        if not isinstance(document, Document):
            raise TypeError(f"expected a Document, CAS or path, not {type(each).__name__}")
        yield document.id, document
    if paths:
        corpus = Corpus(paths, needs, whole=True)
        yield from ((entry.name, entry.document) for entry in corpus if entry.document)
        if corpus.failed:
            raise InputError(f"{corpus.failed} document(s) cannot be read. The log names them.")

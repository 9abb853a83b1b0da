"""A pipeline with its models loaded, to call on texts."""

import logging
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, starmap
from os import PathLike
from pathlib import Path
from typing import Any, Final

from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.layers.plain_spans import is_plain
from discas.core.reader_writer import ReadOptions
from discas.engine.given_layers import needs_gold
from discas.engine.inputs.discovery import read_documents
from discas.engine.pipeline import Pipeline
from discas.keywords import Location, Locations, Names, as_names, as_paths, pipeline_spec

_GROUP_DOCUMENTS: Final = 64
_GROUP_CHARACTERS: Final = 16_000

log = logging.getLogger("discas")


class Parser:
    """A pipeline with its models loaded. `discas.load` makes one."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    def __repr__(self) -> str:
        stages = ", ".join(stage.id for stage in self._pipeline.stages)
        return f"<discas.Parser {self._pipeline.spec.name}: {stages}>"

    def __call__(self, source: str | PathLike[str] | Document | Cas) -> Cas:
        """Analyse one document, as `document` does, and return its cassis CAS.

        Args:
            source: A text, the `Path` of a file with one document, a `Document` or a CAS.
        """
        document = self.document(source)
        # Only a Document that the caller holds has to follow later edits of its CAS.
        return document.cas if document is source else document.cas_to_read()

    def document(self, source: str | PathLike[str] | Document | Cas) -> Document:
        """Analyse one document.

        Args:
            source: A text, the `Path` of a file with one document, a `Document` or a CAS. A string
                is never taken for a file's name. A `Document` is annotated in place.
        """
        if isinstance(source, PathLike):
            found = list(islice(self._read(source, None, "utf-8"), 2))
            if len(found) != 1:
                count = "several documents" if found else "no document"
                raise InputError(f"it holds {count}. Use `documents` for it.", Path(source))
            source = found[0]
        elif isinstance(source, str):
            source = Document(source)
        elif hasattr(source, "sofa_string"):
            source = Document.from_cas(source)
        elif not isinstance(source, Document):
            raise TypeError(f"expected a text, Path, Document or CAS, not {type(source).__name__}")
        document: Document = source
        self._pipeline.process(document)
        return _finished(document)

    def documents(
        self, inputs: Locations, *, split: str | None = None, encoding: str = "utf-8"
    ) -> Iterator[Document]:
        """Analyse files, folders or corpora, one document at a time.

        Args:
            inputs: One path or several. Here a string is a path.
            split: The split of a corpus to read, such as `dev`.
            encoding: The encoding of the files that are not Unicode.
        """
        return map(self.document, self._read(inputs, split, encoding))

    def pipe(
        self, texts: Iterable[str | Document | tuple[str, Mapping[str, Any]]]
    ) -> Iterator[Document]:
        """Analyse many texts, lazily and in order. Of short ones, it reads up to 64 ahead.

        Args:
            texts: Strings, `(text, metadata)` pairs or documents. A document's id is the `id` of
                its metadata, or else its position, counted from 0.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call `document`.")
        return map(_finished, self._analysed(starmap(_given_document, enumerate(texts))))

    def _analysed(self, documents: Iterator[Document]) -> Iterator[Document | Exception]:
        """Each document, or in its place what went wrong. Short ones are analysed together."""
        most = 1
        while True:
            group, last = _next_group(documents, most)
            distinct = {id(document): document for document in group}
            found = self._pipeline.process_together(list(distinct.values()))
            errors = dict(zip(distinct, found, strict=True))
            yield from (errors[id(document)] or document for document in group)
            if isinstance(last, StopIteration):
                return
            yield from filter(None, [last])
            # The first results of a slow source come without a wait.
            most = min(2 * most, _GROUP_DOCUMENTS) if self._pipeline.is_bundled else 1

    def _read(self, inputs: Locations, split: str | None, encoding: str) -> Iterator[Document]:
        spec, kept = self._pipeline.spec, self._pipeline.kept
        options = ReadOptions(needs_gold(kept), split, encoding, spec.language)
        return read_documents(as_paths(inputs), options, spec, kept)


def _next_group(
    documents: Iterator[Document], most: int
) -> tuple[list[Document], Exception | None]:
    """The next few, and what the source raised after them."""
    group: list[Document] = []
    characters = 0
    try:
        while len(group) < most and characters < _GROUP_CHARACTERS:
            group.append(document := next(documents))
            characters += len(document.text)
    except Exception as error:
        return group, error
    return group, None


def _finished(result: Document | Exception) -> Document:
    if isinstance(result, Exception):
        raise result
    for notice in result.notices:
        log.warning("%s: %s", result.id, notice)
    return result


def _given_document(position: int, given: object) -> Document:
    match given:
        case Document():
            return given
        case str():
            return Document(given, str(position))
        case (str(text), metadata) if hasattr(metadata, "items"):
            plain = ((str(key), _plain(value)) for key, value in metadata.items())
            values = {key: value for key, value in plain if value is not None}
            document = Document(text, str(values.pop("id", position)))
            document.metadata = values
            return document
    raise TypeError(
        f"item {position} is {reprlib.repr(given)}, but pipe takes strings or (text, metadata) "
        "pairs, with the metadata as a dict."
    )


def _plain(value: Any) -> str | int | float | None:
    """What a row of pandas may hold, as JSON can. Missing values are None."""
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, str | int | float):
        return value if is_plain(value) else None
    return str(value)


def load(
    pipeline: Location,
    *,
    overrides: Names = (),
    reader: str | None = None,
    keep: Names = (),
    replace: Names = (),
    sentence_per_line: bool = False,
    threshold: float | None = None,
    trim_punctuation: bool = False,
    lexicon: Location | None = None,
) -> Parser:
    """Check a pipeline and load its models.

    Args:
        pipeline: A bundled name such as `en`, a YAML file, or a folder that `train` wrote.
        overrides: Changes such as `connective.threshold=0.7`, as `--set` takes them.
        reader: The format of the input files, whatever their extensions, as `--from` takes it.
        keep: The input's own layers to build on, such as `edus`.
        replace: `tokens` or `sentences`, to predict them even where the input has them.
        sentence_per_line: Whether to take each line as one sentence.
        threshold: From 0 to 1. A higher one gives fewer and surer predictions.
        trim_punctuation: Whether to leave punctuation at their edges out of arguments.
        lexicon: A file of connectives to add or forbid, one a line.

    Returns:
        A parser to call on texts.

    Raises:
        ConfigurationError: The pipeline, a setting or a model is wrong.
    """
    spec = pipeline_spec(
        pipeline, overrides, reader, (), (sentence_per_line, threshold, trim_punctuation, lexicon)
    )
    checked = Pipeline(spec, as_names(keep), as_names(replace))
    checked.load()
    return Parser(checked)

"""A worker's loaded pipeline, and how it does a task."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Final

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.json_form import Json
from discas.core.limits import MAX_DOCUMENT_CHARACTERS
from discas.engine.checks import Stage
from discas.engine.config.specs import PipelineSpec
from discas.engine.failures import explain
from discas.engine.pipeline import Pipeline
from discas.formats.native.json_output import json_line
from discas.server.messages import Answer, Documents, Task, TooLong
from discas.server.operations import Query
from discas.server.reading import Unread, documents_of
from discas.server.recommender import Recommender

SHORT_CHARACTERS: Final = 10_000
"""The most that a short request has: about three pages."""
_OVERHEAD_CHARACTERS: Final = 100
"""What a document costs besides its text."""


class Analyst:
    """It gives up between two stages once `is_dropped` says so."""

    def __init__(self, spec: PipelineSpec, scratch: Path, is_dropped: Callable[[], bool]) -> None:
        self.pipeline, self._scratch = Pipeline(spec), scratch
        self.pipeline.load()
        self.logged = _Logged()
        check = _Check(is_dropped)
        stages = self.pipeline.stages
        self.pipeline.stages = [each for s in stages for each in (Stage(s.id, check), s)]
        self._recommender = Recommender(self.pipeline)

    def __call__(self, task: Task, must_be_short: bool) -> Answer | TooLong:
        self.logged.notices.clear()
        try:
            if isinstance(task, Documents):
                return self._documents(task, must_be_short)
            return Answer(200, json_line({"document": self._recommender.predict(task)}))
        except Exception as error:
            return Answer(422 if isinstance(error, InputError) else 500, explain(error))

    def _documents(self, task: Documents, must_be_short: bool) -> Answer | TooLong:
        documents: list[Document | Unread] = []
        size = -_OVERHEAD_CHARACTERS
        try:
            for each in documents_of(task.uploads, self.pipeline.spec, self._scratch):
                documents.append(each)
                size += _OVERHEAD_CHARACTERS + (len(each.text) if isinstance(each, Document) else 0)
                if len(documents) > 1 and not task.is_batch:
                    return Answer(
                        400, "the body holds several documents. Put /batch before the path."
                    )
                if must_be_short and size > SHORT_CHARACTERS:
                    return TooLong()
                if size > MAX_DOCUMENT_CHARACTERS:
                    limit = f"{MAX_DOCUMENT_CHARACTERS:,} characters"
                    return Answer(
                        413, f"the texts are longer than the limit of {limit}. Split them."
                    )
        except InputError as error:
            return Answer(400, str(error))
        first = documents[0] if documents else None
        if isinstance(first, Unread) and not (task.is_batch and (task.is_form or first.is_part)):
            return Answer(400, first.error)
        if task.is_batch:
            # Each document is let go as soon as it has its answer.
            documents.reverse()
            answers = [self._in_batch(documents.pop(), task.query) for _ in range(len(documents))]
            parts = b",".join(answers), json_line(self.logged.notices)
            return Answer(200, b'{"documents":[%b],"notices":%b}\n' % parts)
        if not isinstance(first, Document):
            return Answer(400, "the body holds no document.")
        first.notices += self.logged.notices
        return Answer(200, json_line(self._answer(first, task.query)))

    def _in_batch(self, document: Document | Unread, query: Query) -> bytes:
        if isinstance(document, Unread):
            return json_line({"id": document.id, "error": document.error})
        try:
            return json_line(self._answer(document, query))
        except CancelledError:
            raise
        except Exception as error:
            return json_line({"id": document.id, "error": explain(error)})

    def _answer(self, document: Document, query: Query) -> Json:
        self.pipeline.process(document)
        answer = query.answer(document)
        return answer | ({"notices": document.notices} if document.notices else {})


class _Logged(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.notices: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.notices.append(record.getMessage())


class _Check(Annotator[Parameters]):
    def __init__(self, is_dropped: Callable[[], bool]) -> None:
        super().__init__(Parameters())
        self._is_dropped = is_dropped

    def process(self, document: Document) -> None:
        if self._is_dropped():
            raise CancelledError

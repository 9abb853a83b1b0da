"""Requests take turns at the pipeline, and one that nobody waits for any more is dropped."""

import asyncio
import copy
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event
from typing import Final, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.core.errors import InputError
from discas.engine.checks import Stage
from discas.engine.failures import explain
from discas.engine.pipeline import Pipeline

Answer = TypeVar("Answer")

_LOOK_SECONDS: Final = 0.1


class Turns:
    def __init__(self) -> None:
        self.is_stopping: Callable[[], bool] = lambda: False
        self._thread = ThreadPoolExecutor(1)
        self._dropped = Event()

    def stoppable(self, pipeline: Pipeline) -> Pipeline:
        """The same pipeline, but it gives up between two stages once its request is dropped."""
        check = _Check(lambda: self._dropped.is_set())
        checked = copy.copy(pipeline)
        checked.stages = [each for s in pipeline.stages for each in (Stage(s.id, check), s)]
        return checked

    async def take(self, request: Request, work: Callable[[], Answer]) -> Answer:
        """The result of `work`, or an HTTPException. The request's body must have been read."""
        dropped = Event()

        def turn() -> Answer:
            self._dropped = dropped
            return work()

        result = asyncio.wrap_future(self._thread.submit(turn))
        try:
            while not (await asyncio.wait([result], timeout=_LOOK_SECONDS))[0]:
                if self.is_stopping():
                    raise HTTPException(503, "the server is stopping.")
                if await request.is_disconnected():
                    raise HTTPException(400, "the client left, so its request was dropped.")
        finally:
            dropped.set()
            result.cancel()
        try:
            return result.result()
        except Exception as error:
            status = 422 if isinstance(error, InputError) else 500
            raise HTTPException(status, explain(error)) from None


class _Check(Annotator[Parameters]):
    def __init__(self, is_dropped: Callable[[], bool]) -> None:
        super().__init__(Parameters())
        self._is_dropped = is_dropped

    def process(self, document: Document) -> None:
        if self._is_dropped():
            raise CancelledError

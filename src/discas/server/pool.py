"""The worker processes, and the bounded queue in front of them.

Short and long requests wait in lanes of their own. Each lane may use `workers` processes and there
is one more than that, so books never take them all.
"""

import asyncio
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Final

from starlette.exceptions import HTTPException

from discas.core.errors import ConfigurationError
from discas.core.values import Analysis
from discas.engine.config.specs import PipelineSpec
from discas.engine.workers.executors import threads_each
from discas.server.messages import DROP, LENGTH, Answer, Task, TooLong, framed
from discas.system.processes import deaf_to_ctrl_c

_RETRY_SECONDS: Final = 1
_RETRY_SECONDS_IF_LONG: Final = 10
_DIED: Final = (EOFError, OSError)


class _Process:
    def __init__(self, spec: PipelineSpec, environment: dict[str, str]) -> None:
        self._spec, self._environment = spec, environment
        self._child: asyncio.subprocess.Process | None = None
        self.is_broken = False
        """Whether its last start failed."""

    @property
    def is_running(self) -> bool:
        return self._child is not None and self._child.returncode is None

    async def start(self) -> Analysis | None:
        await self.stop()
        self._child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "discas.server.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=self._environment,
            # Ctrl-C is for the server, which then stops its workers.
            **deaf_to_ctrl_c(),
        )
        try:
            ready: Analysis | ConfigurationError | None = await self.ask(self._spec)
        except _DIED:
            ready = ConfigurationError(
                "a worker died while it loaded the models. If memory is short, use fewer --workers."
            )
        self.is_broken = isinstance(ready, ConfigurationError)
        if isinstance(ready, ConfigurationError):
            await self.stop()
            raise ready
        return ready

    def tell(self, message: object) -> None:
        if self._child and self._child.stdin and not self._child.stdin.is_closing():
            self._child.stdin.write(framed(message))

    async def ask(self, message: object) -> Any:
        assert self._child and self._child.stdout
        self.tell(message)
        [length] = LENGTH.unpack(await self._child.stdout.readexactly(LENGTH.size))
        return pickle.loads(await self._child.stdout.readexactly(length))

    async def stop(self) -> None:
        child, self._child = self._child, None
        if child and child.stdin:
            # At the end of its input, a worker removes its files and exits.
            child.stdin.close()
            try:
                await asyncio.wait_for(child.wait(), 2)
            except TimeoutError:
                child.kill()
                await child.wait()


class Pool:
    def __init__(self, spec: PipelineSpec, workers: int, queue: int) -> None:
        environment = {
            "DISCAS_THREADS": threads_each(workers),
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": threads_each(workers),
            **os.environ,
            "PYTHONPATH": os.pathsep.join(path or "." for path in sys.path),
        }
        self.workers = workers
        self.analysis: Analysis | None = None
        self.requests = 0
        """Those that are being received, are waiting or are in hand."""
        self._long_requests = 0
        self._room, self._long_room = workers + 1 + queue, workers + queue // 2
        self._processes = [_Process(spec, environment) for _ in range(workers + 1)]
        # The one that worked last comes first: INCEpTION asks many times about one document.
        self._idle = asyncio.LifoQueue[_Process]()
        self._lanes = {is_long: asyncio.Semaphore(workers) for is_long in (False, True)}
        self._turns: set[asyncio.Task[Any]] = set()

    @property
    def is_healthy(self) -> bool:
        return not any(process.is_broken for process in self._processes)

    async def start(self) -> None:
        starts = (process.start() for process in self._processes)
        for ready in await asyncio.gather(*starts, return_exceptions=True):
            if isinstance(ready, BaseException):
                raise ready
            self.analysis = ready
        for process in self._processes:
            self._idle.put_nowait(process)

    async def stop(self) -> None:
        for turn in self._turns:
            turn.cancel()
        await asyncio.gather(*(process.stop() for process in self._processes))

    @contextmanager
    def place(self) -> Iterator[None]:
        """A place in the queue. It is taken before a body is read, so that memory is bounded."""
        if self.requests >= self._room:
            raise _busy("the queue is full", _RETRY_SECONDS)
        self.requests += 1
        try:
            yield
        finally:
            self.requests -= 1

    async def answer(self, task: Task, is_long: bool) -> Answer:
        """Cancelling this drops the task, at the latest when the stage in hand ends."""
        if not is_long and isinstance(answer := await self._turn(task, False), Answer):
            return answer
        if self._long_requests >= self._long_room:
            raise _busy("the queue for long texts is full", _RETRY_SECONDS_IF_LONG)
        self._long_requests += 1
        try:
            answer = await self._turn(task, True)
        finally:
            self._long_requests -= 1
        assert isinstance(answer, Answer)
        return answer

    async def _turn(self, task: Task, is_long: bool) -> Answer | TooLong:
        lane = self._lanes[is_long]
        await lane.acquire()
        try:
            process = await self._idle.get()
        except asyncio.CancelledError:
            lane.release()
            raise

        def give_back(turn: asyncio.Task[Any]) -> None:
            self._turns.discard(turn)
            self._idle.put_nowait(process)
            lane.release()

        # The process stays taken until it has answered, so no later request gets that answer.
        turn = asyncio.create_task(_ask(process, task, is_long))
        self._turns.add(turn)
        turn.add_done_callback(give_back)
        try:
            return await asyncio.shield(turn)
        finally:
            if not turn.done():
                process.tell(DROP)


async def _ask(process: _Process, task: Task, is_long: bool) -> Answer | TooLong:
    try:
        if not process.is_running:
            await process.start()
        answer: Answer | TooLong = await process.ask((task, not is_long))
    except ConfigurationError as error:
        return Answer(500, str(error))
    except _DIED:
        with suppress(OSError):
            await process.stop()
        return Answer(500, "the worker died over this request, perhaps for lack of memory.")
    return answer


def _busy(cause: str, seconds: int) -> HTTPException:
    return HTTPException(
        503, f"{cause}. Try again shortly (see --queue).", {"Retry-After": str(seconds)}
    )

"""Threads for the gateway's calls into the service.

Every chat makes two such calls. A ThreadPoolExecutor would wrap each in a second, locked future and
pass it to the thread that has slept longest, whose caches are cold.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class _Job(NamedTuple):
    work: Callable[[], Any]
    done: asyncio.Future[Any]
    even_if_cancelled: bool


_Inbox = SimpleQueue[_Job | None]


class Threads:
    """Called from the event loop only, which is why nothing here needs a lock."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._loop = asyncio.get_running_loop()
        self._inboxes: list[_Inbox] = []
        self._idle: list[_Inbox] = []
        self._backlog: deque[_Job] = deque()

    def run(self, work: Callable[[], T], *, even_if_cancelled: bool = False) -> asyncio.Future[T]:
        job = _Job(work, self._loop.create_future(), even_if_cancelled)
        if self._idle:
            self._idle.pop().put(job)
        elif len(self._inboxes) < self._most:
            self._inboxes.append(inbox := _Inbox())
            inbox.put(job)
            threading.Thread(target=self._serve, args=(inbox,), name="gateway", daemon=True).start()
        else:
            self._backlog.append(job)
        return job.done

    async def close(self) -> None:
        """Waits for what is running or queued."""
        while len(self._idle) < len(self._inboxes):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        for inbox in self._inboxes:
            inbox.put(None)

    def _serve(self, inbox: _Inbox) -> None:
        while self._do(inbox, inbox.get()):
            pass

    def _do(self, inbox: _Inbox, job: _Job | None) -> bool:
        """A frame of its own, so that an idle thread keeps no request's body alive."""
        if job is None:
            return False
        outcome: tuple[object, Exception | None]
        try:
            outcome = job.work(), None
        except Exception as error:
            outcome = None, error
        self._loop.call_soon_threadsafe(self._settle, inbox, job.done, *outcome)
        return True

    def _settle(
        self, inbox: _Inbox, done: asyncio.Future[Any], result: object, error: Exception | None
    ) -> None:
        with suppress(asyncio.InvalidStateError):
            if error:
                done.set_exception(error)
            else:
                done.set_result(result)
        while self._backlog:
            job = self._backlog.popleft()
            if job.even_if_cancelled or not job.done.cancelled():
                inbox.put(job)
                return
        self._idle.append(inbox)

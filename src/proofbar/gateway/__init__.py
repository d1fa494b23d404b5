"""The door for chat apps: /v1/… and /quiet/v1/…, relayed to the calling agent's upstream."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.types import Receive, Scope, Send

from proofbar.gateway.budget import Budget
from proofbar.gateway.caller import Caller
from proofbar.gateway.exchange import Exchange, Shared
from proofbar.gateway.headers import preflight
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.threads import Threads
from proofbar.service.upstream.calls import Connections

_THREADS = 8
_FAREWELL_SECONDS = 3


class Gateway:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._open: set[asyncio.Task[object]] = set()

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        # Threads of its own, so that no other door's slow work can queue ahead of a chat.
        pools = [Threads(size, "gateway") for size in (_THREADS, 1)]
        self._shared = shared = Shared(self._ctx, Connections(), Budget(), *pools)
        try:
            yield
        finally:
            # The server has just cancelled these. They still owe their clients an error.
            if self._open:
                await asyncio.wait(self._open, timeout=_FAREWELL_SECONDS)
            await asyncio.gather(
                shared.connections.close(), *(asyncio.to_thread(pool.shutdown) for pool in pools)
            )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller = Caller(scope, receive, send)
        if caller.method == "OPTIONS":
            await caller.answer(204, preflight(caller.headers), b"")
            return
        task = asyncio.current_task()
        assert task is not None
        self._open.add(task)
        try:
            await Exchange(self._shared, caller).run()
        finally:
            self._open.discard(task)

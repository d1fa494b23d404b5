"""The doors, wired into one ASGI app."""

import asyncio
import importlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from starlette.responses import JSONResponse
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from proofbar.app.guard import guarded, route_of
from proofbar.refusal import Refusal
from proofbar.service import housekeeping
from proofbar.service.context import Context

# The first segment of a path names its door. The web app takes the rest.
_DOORS = {"api": "api", "mcp": "mcp_server", "oauth": "mcp_server", ".well-known": "mcp_server"}


class App:
    """Doors other than the gateway load on first use: together they double start-up time and idle memory."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._doors: dict[str, ASGIApp] = {}
        self._opening = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await Router(lifespan=self._lifespan)(scope, receive, send)
            return
        route = route_of(scope, self._ctx.settings.base_path)
        if route.startswith(("/v1/", "/quiet/v1/")):
            await (await self._door("gateway"))(scope, receive, send)
        elif route == "/healthz":
            await (await asyncio.to_thread(self._health))(scope, receive, send)
        else:
            door = await self._door(_DOORS.get(route[1:].partition("/")[0], "web"))
            await guarded(door, self._ctx.settings, scope, receive, send)

    def _health(self) -> JSONResponse:
        try:
            housekeeping.check_store(self._ctx)
        except Refusal:
            return JSONResponse(
                {"error": {"code": "unavailable", "message": "The database is not answering."}}, 503
            )
        return JSONResponse({"status": "ok"})

    async def _door(self, name: str) -> ASGIApp:
        if name not in self._doors:
            async with self._opening:
                if name not in self._doors:
                    self._doors[name] = await self._open(name)
        return self._doors[name]

    async def _open(self, name: str) -> ASGIApp:
        module = await asyncio.to_thread(importlib.import_module, f"proofbar.{name}")
        door: ASGIApp
        if name == "gateway":
            door = module.Gateway(self._ctx)
            await self._stack.enter_async_context(door.lifespan())
        elif name == "mcp_server":
            door = module.McpDoor(self._ctx)
            self._tasks.append(await door.start())
        else:
            door = await asyncio.to_thread(getattr(module, f"create_{name}"), self._ctx)
        return door

    @asynccontextmanager
    async def _lifespan(self, _app: object) -> AsyncIterator[None]:
        async with housekeeping.running(self._ctx), AsyncExitStack() as self._stack:
            try:
                yield
            finally:
                for task in self._tasks:
                    task.cancel()
                await asyncio.gather(*self._tasks, return_exceptions=True)

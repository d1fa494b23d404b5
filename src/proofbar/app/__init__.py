"""The doors, wired into one ASGI app."""

import asyncio
import importlib
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

from starlette.responses import JSONResponse
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from proofbar.app.callers import OVERHEARD, Callers
from proofbar.app.guard import Guard, route_of
from proofbar.gateway.routes import is_for_gateway
from proofbar.packs.model import DEFAULT
from proofbar.refusal import Refusal
from proofbar.service import agents, housekeeping
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.threads import Threads

# /healthz sends these, so that a check of a tunnel can tell this server from another.
PROCESS_HEADER = "X-Proof-Process"
PROCESS_ID = secrets.token_hex(8)

_GATEWAY = "proofbar.gateway:Gateway"
_API = "proofbar.api:create_api"
_MCP = "proofbar.mcp_server:McpDoor"
_WEB = "proofbar.web:create_web"
# By the first segment of the path. The web app takes the rest.
_OAUTH = ("oauth", ".well-known", "authorize", "register", "token", "revoke")
_DOORS = {"api": _API, "mcp": _MCP} | dict.fromkeys(_OAUTH, _MCP)


class App:
    """Only the gateway loads before the server listens: the other doors would double its start-up time."""

    def __init__(self, ctx: Context, tunnel: tuple[str, int] | None = None) -> None:
        self._ctx = ctx
        self._callers = Callers(ctx.settings, tunnel)
        self._guard = Guard(ctx.settings)
        self._doors: dict[str, ASGIApp] = {}
        self._opening = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await Router(lifespan=self._lifespan)(scope, receive, send)
            return
        route = route_of(scope, self._ctx.settings.base_path)
        self._callers.identify(scope)
        if self._callers.is_overheard(scope):
            await OVERHEARD(scope, receive, send)
        elif is_for_gateway(route):
            await (await self._door(_GATEWAY))(scope, receive, send)
        elif route == "/healthz":
            await (await asyncio.to_thread(self._health))(scope, receive, send)
        else:
            door = await self._door(_DOORS.get(route[1:].partition("/")[0], _WEB))
            await self._guard.admit(door, scope, receive, send)

    def _health(self) -> JSONResponse:
        try:
            housekeeping.check_store(self._ctx)
        except Refusal:
            return JSONResponse(
                {"error": {"code": "unavailable", "message": "The database is not answering."}}, 503
            )
        return JSONResponse({"status": "ok"}, headers={PROCESS_HEADER: PROCESS_ID})

    async def _door(self, name: str) -> ASGIApp:
        if name not in self._doors:
            async with self._opening:
                if name not in self._doors:
                    self._doors[name] = await self._open(name)
        return self._doors[name]

    async def _open(self, name: str) -> ASGIApp:
        module, _, maker = name.partition(":")
        create = getattr(await asyncio.to_thread(importlib.import_module, module), maker)
        door: ASGIApp = await asyncio.to_thread(create, self._ctx)
        if lifespan := getattr(door, "lifespan", None):
            started = asyncio.Event()
            self._tasks.append(asyncio.create_task(_hold(lifespan, started)))
            await started.wait()
        return door

    async def _warm_up(self) -> None:
        """A hook waits for less than a second. MCP costs idle memory, so it loads only where it is used."""
        with suppress(Refusal):
            await asyncio.to_thread(self._ctx.packs.get, DEFAULT)
            await self._door(_API)
            if await asyncio.to_thread(agents.any_uses_tools, self._ctx):
                await self._door(_MCP)

    @asynccontextmanager
    async def _lifespan(self, _app: object) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(Threads())
        async with housekeeping.running(self._ctx):
            await self._door(_GATEWAY)
            self._tasks.append(asyncio.create_task(self._warm_up()))
            try:
                yield
            finally:
                for task in self._tasks:
                    task.cancel()
                await asyncio.gather(*self._tasks, return_exceptions=True)


async def _hold(lifespan: Callable[[], AbstractAsyncContextManager[None]], started: asyncio.Event) -> None:
    """A lifespan must be entered and left by one task."""
    async with lifespan():
        started.set()
        await asyncio.Future()

"""MCP over streamable HTTP and stdio, and the OAuth endpoints in front of it."""

import asyncio
from urllib.parse import urlsplit

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from proofbar.mcp_server.authorization import oauth_routes
from proofbar.mcp_server.handlers import local_server
from proofbar.refusal import Refusal
from proofbar.service import agents, tools
from proofbar.service.agents import arrivals, keys, oauth
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent


class McpDoor:
    def __init__(self, ctx: Context) -> None:
        endpoint = _Endpoint(ctx)
        self.lifespan = endpoint.manager.run
        # Any page may call, since only a key opens it and never a cookie.
        for_any_page = CORSMiddleware(
            endpoint,
            allow_origins=["*"],
            allow_methods=["*"],
            allow_headers=["*"],
            allow_private_network=True,
            expose_headers=["WWW-Authenticate", "Mcp-Protocol-Version"],
        )
        routes = [Route("/mcp", for_any_page), Route("/mcp/", for_any_page), *oauth_routes(ctx)]
        self._router = Router(routes, redirect_slashes=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._router(scope, receive, send)
        except Refusal as refusal:
            await _refused(refusal)(scope, receive, send)


class _Endpoint:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        server = local_server(ctx, lambda request: request.scope["proofbar.agent"])
        self.manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        self._check_origin(headers)
        try:
            scope["proofbar.agent"] = await asyncio.to_thread(self._caller, headers)
        except Refusal as refusal:
            metadata = f"{self._ctx.settings.url}/.well-known/oauth-protected-resource/mcp"
            challenge = {"WWW-Authenticate": f'Bearer resource_metadata="{metadata}"'}
            await _refused(refusal, challenge if refusal.status == 401 else None)(scope, receive, send)
            return
        await self.manager.handle_request(scope, receive, send)

    def _caller(self, headers: Headers) -> Agent:
        key = agents.key_in(headers)
        agent = (oauth.agent_of(self._ctx, key) if key else None) or agents.by_key(self._ctx, key)
        if agent is None:
            # OAuth clients come first with no key, and later with a token that has run out.
            if key and not key.startswith(oauth.TOKEN_PREFIX):
                arrivals.note_unknown_key(self._ctx, key)
            raise keys.unknown_key()
        # The doctor's own visit is not an app connecting.
        if "x-proof-quiet" not in headers:
            tools.mark_used(self._ctx, agent)
        return agent

    def _check_origin(self, headers: Headers) -> None:
        """A page that rebinds its own name to this server is refused."""
        host = headers.get("host", "")
        if urlsplit(headers.get("origin", "")).netloc == host:
            self._ctx.settings.check_host(host)


def _refused(refusal: Refusal, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": refusal.problem()}, refusal.status, headers)

"""The web app: pages rendered on the server, with small scripts and nothing from other hosts."""

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.web import assets
from proofbar.web.pages import ROUTES
from proofbar.web.visit import Visit

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "font-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "manifest-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def create_web(ctx: Context) -> ASGIApp:
    app = Starlette(
        routes=[*ROUTES, Route("/static/{version}/{name:path}", assets.serve)],
        exception_handlers={404: _not_found, 405: _not_found},
    )
    # Its redirect names the scheme and host that it saw, which behind a proxy may not be the public ones.
    app.router.redirect_slashes = False
    app.state.ctx = ctx
    return _with_headers(GZipMiddleware(app, compresslevel=6))


def _not_found(request: Request, _error: Exception) -> Response:
    visit = Visit(request.app.state.ctx, request)
    if request.scope["path"] == visit.path(""):
        return visit.redirect("/")
    return visit.refuse(Refusal("not_found", "There is no page at this address.", "这个地址没有页面。"))


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, send_with_headers)

    return serve

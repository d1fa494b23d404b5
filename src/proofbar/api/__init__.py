"""The HTTP API under /api."""

from functools import cache
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from proofbar.api import agents, bodies, drinks, keys, kitchen, links, outbox, owner, people, tools, traffic
from proofbar.api.routing import CONTEXT, language_of
from proofbar.refusal import Refusal
from proofbar.service.forms import mistake
from proofbar.service.runtime import faults
from proofbar.service.runtime.context import Context

_TOPICS = (agents, keys, bodies, drinks, kitchen, links, tools, owner, people, traffic, outbox)
_HTTP_CODES = {404: "not_found", 405: "method_not_allowed"}


def create_api(ctx: Context) -> ASGIApp:
    routes = _routes()

    async def api(scope: Scope, receive: Receive, send: Send) -> None:
        await routes({**scope, CONTEXT: ctx}, receive, send)

    return api


@cache
def _routes() -> FastAPI:
    api = FastAPI(
        title="Proofbar",
        version=version("proofbar"),
        openapi_url="/api/openapi.json",
        # Their pages load scripts from another host.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={
            Refusal: _refused,
            RequestValidationError: _invalid,
            HTTPException: _unrouted,
            Exception: _broken,
        },
    )
    routers = [topic.router for topic in _TOPICS]
    for router in (*routers, keys.agent_router, people.agent_router, links.public_router):
        api.include_router(router, prefix="/api")
    return api


async def _refused(request: Request, refusal: Refusal) -> JSONResponse:
    error = refusal.problem(language_of(request))
    if refusal.field:
        error["field"] = refusal.field
    headers = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else None
    return JSONResponse({"error": error}, refusal.status, headers)


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    return await _refused(request, mistake(error.errors()))


async def _broken(request: Request, error: Exception) -> JSONResponse:
    """Starlette raises the error again afterwards, and the app's guard logs it."""
    return await _refused(request, faults.internal(error))


async def _unrouted(_request: Request, error: HTTPException) -> JSONResponse:
    problem = {
        "code": _HTTP_CODES.get(error.status_code, "bad_request"),
        "message": f"{error.detail}. /api/openapi.json describes every route.",
    }
    return JSONResponse({"error": problem}, error.status_code, error.headers)

"""What every API route shares: who may call it, and the Idempotency-Key."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from contextvars import ContextVar
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from proofbar.refusal import Refusal
from proofbar.service import agents
from proofbar.service.access import owner, sessions, wrong_guesses
from proofbar.service.forms import Shape
from proofbar.service.runtime import idempotency
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.program import program
from proofbar.store.tables.agents import Agent

CONTEXT = "proofbar.context"
_SAFE_METHODS = ("GET", "HEAD")
bearer_scheme = Depends(HTTPBearer(auto_error=False))


T = TypeVar("T")


class Items(Shape, Generic[T]):
    items: list[T]


class Problem(Shape):
    code: str
    message: str
    field: str | None = None


class ErrorAnswer(Shape):
    error: Problem


async def _context(request: Request) -> Context:
    ctx: Context = request.scope[CONTEXT]
    return ctx


Ctx = Annotated[Context, Depends(_context)]


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def language_of(request: Request) -> str:
    """An agent is answered in its own language, and anyone else in the one they ask for."""
    asked = "zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en"
    return getattr(request.state, "language", asked)


async def _wait_turn(request: Request, ctx: Ctx) -> None:
    await wrong_guesses.wait_turn(ctx, request, agents.key_in(request.headers) or "")


def _owner(request: Request, ctx: Ctx) -> None:
    key, session = agents.key_in(request.headers), request.cookies.get(sessions.COOKIE)
    if key and owner.is_key(ctx, key):
        return
    if not key and session and sessions.is_live(ctx, session):
        if request.method not in _SAFE_METHODS:
            sessions.check_csrf(ctx, session, request.headers.get("x-csrf-token", ""))
        return
    if key and agents.by_key(ctx, key):
        raise Refusal(
            "forbidden",
            "That is a companion's key, and this route is the owner's.",
            "这是伙伴的密钥，而这个接口只对主人开放。",
        )
    if key:
        wrong_guesses.count(ctx, "owner", address_of(request))
    raise Refusal(
        "unauthorized",
        "Sign in, or send the owner's key as a bearer token. To replace a lost key, run: "
        f"{program('unsaid')} owner key",
        f"请先登录，或用 Bearer 方式带上主人密钥。密钥丢了可以运行：{program('unsaid')} owner key",
    )


def _agent(request: Request, ctx: Ctx, _scheme: Any = bearer_scheme) -> Agent:
    agent = agents.authenticate(ctx, agents.key_in(request.headers))
    request.state.language = agent.language
    return agent


CallingAgent = Annotated[Agent, Depends(_agent)]
Language = Annotated[str, Depends(language_of)]
IdempotencyKey = Annotated[str | None, Header(max_length=255)]


class _Repeatable(NamedTuple):
    ctx: Context
    key: str
    request: bytes


_repeatable: ContextVar[_Repeatable | None] = ContextVar("repeatable", default=None)


async def _declare_key(idempotency_key: IdempotencyKey = None) -> None:
    """Puts the header into the OpenAPI description and checks its length."""


def _once(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(endpoint)
    def run(**arguments: Any) -> Any:
        if (repeatable := _repeatable.get()) is None:
            return endpoint(**arguments)
        return idempotency.once(*repeatable, lambda: jsonable_encoder(endpoint(**arguments)))

    return run


class _Route(APIRoute):
    """A plain `def` endpoint that changes something runs once per Idempotency-Key.

    An `async def` endpoint may wait on the network, which a transaction must not, so it handles
    repeats itself.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        changes = not set(options.get("methods") or ["GET"]) <= set(_SAFE_METHODS)
        if changes and not inspect.iscoroutinefunction(endpoint):
            endpoint = _once(endpoint)
            options["dependencies"] = [*(options.get("dependencies") or []), Depends(_declare_key)]
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_repeatably(request: Request) -> Response:
            _repeatable.set(await _repeatable_of(request))
            return await handle(request)

        return handle_repeatably


async def _repeatable_of(request: Request) -> _Repeatable | None:
    if not (key := request.headers.get("idempotency-key")):
        return None
    caller = agents.key_in(request.headers) or request.cookies.get(sessions.COOKIE) or address_of(request)
    target = f"{request.method} {request.url.path}?{request.url.query}\n".encode()
    return _Repeatable(request.scope[CONTEXT], f"{caller}\n{key}", target + await request.body())


def open_router(tag: str, *dependencies: Any) -> APIRouter:
    """For routes that check their own caller, through `CallingAgent` or a link."""
    errors: dict[int | str, dict[str, Any]] = {"4XX": {"model": ErrorAnswer}, "5XX": {"model": ErrorAnswer}}
    return APIRouter(tags=[tag], route_class=_Route, responses=errors, dependencies=list(dependencies))


def owner_router(tag: str) -> APIRouter:
    return open_router(tag, bearer_scheme, Depends(_wait_turn), Depends(_owner))

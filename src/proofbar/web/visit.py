"""One request to a page: who asks, in which language, and how to answer."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from proofbar.packs.model import Pack, Words
from proofbar.refusal import Refusal
from proofbar.service import agents, time_zone
from proofbar.service.access import owner, sessions
from proofbar.service.access.this_machine import is_from_this_machine
from proofbar.service.addresses import is_exposed, is_loopback, is_online, is_private
from proofbar.service.bar import menu
from proofbar.service.forms import F, fill
from proofbar.service.runtime import idempotency
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.program import as_typed
from proofbar.store.tables.agents import Agent
from proofbar.web.language import language_of
from proofbar.web.templating import templates
from proofbar.web.times import Times

Who = Literal["anyone", "owner", "adult"]

_MOST_LISTED = 30


@dataclass(frozen=True)
class Visit:
    ctx: Context
    request: Request
    body: bytes = b""

    @cached_property
    def language(self) -> str:
        return language_of(self.request)

    @cached_property
    def session(self) -> str | None:
        cookie = self.request.cookies.get(sessions.COOKIE)
        return cookie if cookie and sessions.is_live(self.ctx, cookie) else None

    @property
    def was_revoked(self) -> bool:
        cookie = self.request.cookies.get(sessions.COOKIE)
        return cookie is not None and sessions.was_revoked(self.ctx, cookie)

    @cached_property
    def csrf_token(self) -> str:
        return sessions.csrf_token(self.ctx, self.session) if self.session else ""

    @cached_property
    def agents(self) -> list[Agent]:
        """Those offered as a choice: the oldest, and the favourite. The rest are found by name."""
        oldest = agents.oldest(self.ctx, _MOST_LISTED)
        return [*oldest, self.favourite] if self.favourite and self.favourite not in oldest else oldest

    @property
    def has_many_agents(self) -> bool:
        return len(self.agents) >= _MOST_LISTED

    def agent_called(self, name: str) -> Agent:
        if agent := agents.called(self.ctx, name.strip()) if name.isprintable() else None:
            return agent
        raise Refusal("not_found", "No companion has that name.", "没有叫这个名字的伙伴。", field="name")

    @cached_property
    def agent(self) -> Agent:
        """The one that the path names."""
        return agents.get(self.ctx, self.request.path_params["agent"])

    @cached_property
    def favourite(self) -> Agent | None:
        """The agent on this page, else the last one visited, else the oldest."""
        wanted = self.request.path_params.get("agent") or self.request.cookies.get("proofbar_agent", "")
        known = agents.called(self.ctx, wanted) if wanted.isalnum() else None
        return known or next(iter(agents.oldest(self.ctx, 1)), None)

    @cached_property
    def pack(self) -> Pack:
        """The favourite's pack, with the owner's own drinks."""
        return menu.pack_of(self.ctx, self.favourite)

    @property
    def words(self) -> Words:
        return self.pack.words_in(self.language)

    @cached_property
    def times(self) -> Times:
        return Times(self.ctx.now(), time_zone.get(self.ctx), self.language)

    @property
    def address(self) -> str:
        return self.request.client.host if self.request.client else ""

    @cached_property
    def reached_at(self) -> str:
        """The URL in the browser's bar. A proxy that ends TLS need not say so."""
        url, public = self.request.url, self.ctx.settings.url
        through_proxy = public.startswith("https:") and urlsplit(public).hostname == url.hostname
        return public if through_proxy else f"{url.scheme}://{url.netloc}{self.ctx.settings.base_path}"

    @property
    def public_url(self) -> str:
        """With none configured, the address that got this browser here beats the one listened on."""
        return self.ctx.settings.public_url or self.reached_at

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.public_url).hostname or "")

    @property
    def is_indoors(self) -> bool:
        return is_private(urlsplit(self.public_url).hostname or "") and not self.is_online

    @property
    def is_online(self) -> bool:
        """Whether an app in the cloud can call this bar."""
        return is_online(self.public_url)

    def as_typed(self, command: str) -> str:
        """Only the owner may see the folder that Proofbar is in."""
        is_owner = self.session or is_from_this_machine(self.request)
        return as_typed(command, "anywhere" if is_owner else "unsaid")

    def as_reached(self, link: str) -> str:
        return self.public_url + link.removeprefix(self.ctx.settings.url)

    @property
    def is_exposed(self) -> bool:
        return is_exposed(self.reached_at)

    def json(self) -> Any:
        # A form on another site cannot send this type, which guards the routes that need no session.
        if self.request.headers.get("content-type", "").startswith("application/json"):
            try:
                return json.loads(self.body)
            except (ValueError, RecursionError):
                pass
        raise Refusal(
            "bad_request",
            "That was not sent as JSON. These pages need JavaScript switched on.",
            "请求不是 JSON 格式。这些页面需要开启 JavaScript。",
        )

    def form(self, kind: type[F]) -> F:
        return fill(kind, self.json())

    def path(self, path: str) -> str:
        return self.ctx.settings.base_path + path

    def redirect(self, path: str) -> Response:
        return RedirectResponse(self.path(path), 303)

    def go_next(self, path: str) -> Response:
        return JSONResponse({"next": self.path(path)})

    def render(self, template: str, status: int = 200, /, **values: Any) -> Response:
        page = templates(self.language).get_template(template)
        return HTMLResponse(page.render(values, visit=self, base=self.ctx.settings.base_path), status)

    def refuse(self, refusal: Refusal) -> Response:
        message = refusal.message(self.language)
        if "text/html" in self.request.headers.get("accept", ""):
            # The store may be what failed, so this page asks it nothing.
            return self.render("error.html", refusal.status, code=refusal.code, message=message)
        error = {"code": refusal.code, "message": message, "field": refusal.field}
        return JSONResponse({"error": error}, refusal.status)


Page = Callable[[Visit], Response]


def route(
    method: str,
    path: str,
    page: Page,
    who: Who = "adult",
    *,
    once: bool = True,
    first: Callable[[Visit], Awaitable[None]] | None = None,
) -> Route:
    """A form's page runs in one transaction, and once however often its request is repeated.

    Pass `once=False` for one that changes nothing or waits on the network, which a transaction must not.
    `first` is for waiting without holding a thread.
    """
    if once and method != "GET":
        page = partial(answer_once, page=page)

    async def endpoint(request: Request) -> Response:
        visit = Visit(request.app.state.ctx, request, await request.body())
        try:
            if first:
                await first(visit)
        except Refusal as refusal:
            return visit.refuse(refusal)
        return await run_in_threadpool(_answer, visit, page, who)

    return Route(path, endpoint, methods=[method])


def answer_once(visit: Visit, page: Page) -> Response:
    request = visit.request
    if not (key := request.headers.get("idempotency-key")):
        return page(visit)

    def answer() -> tuple[str, int, dict[str, str]]:
        response = page(visit)
        return bytes(response.body).decode(), response.status_code, dict(response.headers)

    asked = f"{request.method} {request.url.path}?{request.url.query}\n".encode() + visit.body
    return Response(*idempotency.once(visit.ctx, f"page\n{key}", asked, answer))


def _answer(visit: Visit, page: Page, who: Who) -> Response:
    try:
        return page(visit) if who == "anyone" else _answer_owner(visit, page, who)
    except Refusal as refusal:
        return visit.refuse(refusal)


def _answer_owner(visit: Visit, page: Page, who: Who) -> Response:
    headers = visit.request.headers
    reads = visit.request.method in ("GET", "HEAD")
    if visit.session is None:
        if reads and "application/json" not in headers.get("accept", ""):
            # In place, not by redirect: signing in then reloads whatever was asked for.
            return visit.render("signin.html")
        raise Refusal("unauthorized", "You are signed out. Reload the page.", "登录已失效，请刷新页面。")
    if not reads:
        sessions.check_csrf(visit.ctx, visit.session, headers.get("x-csrf-token", ""))
    if who == "adult" and not owner.is_adult(visit.ctx):
        return visit.redirect("/setup")
    return page(visit)

"""Signing in and out, and letting an app in through OAuth."""

from typing import Any, Literal

from pydantic import Field
from starlette.responses import JSONResponse, Response

from proofbar.service.access import owner, sessions, wrong_guesses
from proofbar.service.agents import oauth
from proofbar.service.forms import Form
from proofbar.web.visit import Visit, route


class SignIn(Form):
    key: str = Field(max_length=2000, repr=False)


class Consent(Form):
    request: str = Field(max_length=20_000)
    agent_id: str = ""
    name: str | None = Field(None, max_length=80)
    answer: Literal["allow", "deny"]


def _cookie_rules(visit: Visit) -> dict[str, Any]:
    # The browser knows how it came, whatever a proxy passes on.
    secure = visit.request.headers.get("origin", visit.reached_at).startswith("https:")
    # Lax, because the owner reaches the consent page from another site.
    return {"path": visit.path("") or "/", "httponly": True, "samesite": "lax", "secure": secure}


def sign_in_page(visit: Visit) -> Response:
    # Without a fragment of its own, a redirect carries the link's unspent token into the bar's address.
    return visit.redirect("/#") if visit.session else visit.render("signin.html")


async def _wait_turn(visit: Visit) -> None:
    await wrong_guesses.wait_turn(visit.ctx, visit.request, visit.form(SignIn).key)


def sign_in(visit: Visit) -> Response:
    browser, try_id = (visit.request.headers.get(name, "") for name in ("user-agent", "idempotency-key"))
    session = owner.sign_in(visit.ctx, visit.form(SignIn).key, visit.address, browser, try_id)
    response = visit.go_next("/")
    life = int(sessions.COOKIE_LIFE.total_seconds())
    response.set_cookie(sessions.COOKIE, session, max_age=life, **_cookie_rules(visit))
    return response


def session(visit: Visit) -> Response:
    """Lets a page that has stood open go on under a newer session. Other sites cannot read it."""
    return JSONResponse({"csrf": visit.csrf_token, "revoked": visit.was_revoked})


def sign_out(visit: Visit) -> Response:
    """It also succeeds when the session has already ended, so that the browser erases its chats."""
    response = visit.go_next("/signin")
    if visit.session:
        sessions.check_csrf(visit.ctx, visit.session, visit.request.headers.get("x-csrf-token", ""))
        sessions.end(visit.ctx, visit.session)
        response.delete_cookie(sessions.COOKIE, **_cookie_rules(visit))
    return response


def consent_page(visit: Visit) -> Response:
    sealed = visit.request.query_params.get("request", "")
    return visit.render("consent.html", asked=oauth.pending(visit.ctx, sealed), sealed=sealed)


def consent(visit: Visit) -> Response:
    form = visit.form(Consent)
    if form.answer == "deny":
        return JSONResponse({"next": oauth.deny(visit.ctx, form.request)})
    agent_id = visit.agent_called(form.name).id if form.name else form.agent_id
    return JSONResponse({"next": oauth.approve(visit.ctx, form.request, agent_id)})


ROUTES = [
    route("GET", "/signin", sign_in_page, "anyone"),
    route("POST", "/signin", sign_in, "anyone", once=False, first=_wait_turn),
    route("GET", "/session", session, "anyone"),
    route("POST", "/signout", sign_out, "anyone", once=False),
    route("GET", "/consent", consent_page, "owner"),
    route("POST", "/consent", consent, "owner"),
]

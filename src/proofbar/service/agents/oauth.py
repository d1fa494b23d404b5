"""OAuth grants: the owner lets one app act as one agent, on /mcp and nowhere else."""

import dataclasses
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlencode, urlsplit

import msgspec
from cryptography.fernet import InvalidToken

from proofbar.refusal import Refusal
from proofbar.service.agents import finding
from proofbar.service.forms import Shape
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id, new_token
from proofbar.store.tables import oauth
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.agents import lock as lock_agent
from proofbar.store.tables.oauth import Kind, Token

TOKEN_PREFIX = "pbt_"
LIFE: dict[Kind, timedelta] = {
    "code": timedelta(minutes=5),
    "access": timedelta(hours=1),
    "refresh": timedelta(days=180),
    "spent": timedelta(days=7),
}
# Within this time, a used refresh token that comes back is taken for a retry and not for a theft.
RETRY_GRACE = timedelta(minutes=1)
CONSENT_LIFE = timedelta(minutes=30)
UNAPPROVED_LIFE = timedelta(days=1)
MOST_UNAPPROVED = 500


@dataclass(frozen=True)
class Request:
    """What an app asked for. It travels sealed, so nothing is stored until the owner agrees."""

    client_id: str
    client_name: str
    redirect_uri: str
    redirect_uri_was_given: bool
    code_challenge: str
    state: str | None
    scopes: list[str]
    asked_at: datetime

    @property
    def returns_to(self) -> str:
        """The one thing about an app that it cannot make up: where its code is sent."""
        parts = urlsplit(self.redirect_uri)
        return parts.hostname or "" if parts.scheme in ("http", "https") else f"{parts.scheme}://"


class Grant(Shape):
    id: str
    client_name: str
    returns_to: str
    granted_at: datetime


def register_client(ctx: Context, client_id: str, registration: str) -> None:
    with ctx.store.write() as tx:
        oauth.add_client(
            tx, client_id, ctx.vault.seal(registration), ctx.now() + UNAPPROVED_LIFE, MOST_UNAPPROVED
        )


def registration_of(ctx: Context, client_id: str) -> str | None:
    with ctx.store.read() as tx:
        sealed = oauth.find_client(tx, client_id, ctx.now()) if client_id.isprintable() else None
    return sealed and ctx.vault.unseal(sealed)


def consent_url(ctx: Context, request: Request) -> str:
    sealed = ctx.vault.seal(msgspec.json.encode(request).decode())
    return f"{ctx.settings.url}/consent?{urlencode({'request': sealed})}"


def unseal(ctx: Context, sealed: str) -> Request:
    return msgspec.json.decode(ctx.vault.unseal(sealed), type=Request)


def pending(ctx: Context, sealed: str) -> Request:
    try:
        request = unseal(ctx, sealed)
    except (InvalidToken, ValueError, msgspec.DecodeError):
        raise _expired() from None
    if ctx.now() - request.asked_at > CONSENT_LIFE:
        raise _expired()
    return request


def approve(ctx: Context, sealed: str, agent_id: str) -> str:
    """Where to send the owner's browser, with the code."""
    request = pending(ctx, sealed)
    with ctx.store.write() as tx:
        grant = Token(new_id(), request.client_id, finding.get(ctx, agent_id).id, sealed, ctx.now())
        lock_agent(tx, agent_id)
        return _answer(request, code=_issue(ctx, "code", grant))


def deny(ctx: Context, sealed: str) -> str:
    return _answer(pending(ctx, sealed), error="access_denied")


def find(ctx: Context, kind: Kind, secret: str) -> Token | None:
    """A refresh token that comes back long after its use has two holders, and ends its grant."""
    digest, now = _digest(ctx, secret), ctx.now()
    with ctx.store.read() as tx:
        token = oauth.find_token(tx, digest, kind, now)
        spent = oauth.find_token(tx, digest, "spent", now) if kind == "refresh" and not token else None
    if spent and now - (spent.expires_at - LIFE["spent"]) > RETRY_GRACE:
        with ctx.store.write() as tx:
            lock_agent(tx, spent.agent_id)
            oauth.revoke(tx, spent.agent_id, spent.grant_id)
    return token


def exchange(ctx: Context, kind: Kind, secret: str) -> tuple[str, str] | None:
    """A code or refresh token, used up in return for new access and refresh tokens."""
    digest, now = _digest(ctx, secret), ctx.now()
    with ctx.store.write() as tx:
        token = oauth.find_token(tx, digest, kind, now)
        # Locked as a revocation is, which would otherwise miss the tokens issued here.
        if not (token and lock_agent(tx, token.agent_id) and oauth.take_token(tx, digest, kind)):
            return None
        if kind == "refresh":
            oauth.add_token(tx, digest, "spent", dataclasses.replace(token, expires_at=now + LIFE["spent"]))
        return _issue(ctx, "access", token), _issue(ctx, "refresh", token)


def agent_of(ctx: Context, access_token: str) -> Agent | None:
    token = find(ctx, "access", access_token)
    return finding.get(ctx, token.agent_id) if token else None


def grants_of(ctx: Context, agent_id: str) -> list[Grant]:
    with ctx.store.read() as tx:
        tokens = oauth.refresh_tokens(tx, finding.get(ctx, agent_id).id, ctx.now())
    requests = {token.grant_id: unseal(ctx, token.sealed_request) for token in tokens}
    return [
        Grant(id=id_, client_name=asked.client_name, returns_to=asked.returns_to, granted_at=asked.asked_at)
        for id_, asked in requests.items()
    ]


def revoke(ctx: Context, agent_id: str, grant_id: str) -> None:
    with ctx.store.write() as tx:
        lock_agent(tx, finding.get(ctx, agent_id).id)
        if not (grant_id.isalnum() and oauth.revoke(tx, agent_id, grant_id)):
            raise Refusal("not_found", "That app is not connected.", "这个应用没有连接。")


def _issue(ctx: Context, kind: Kind, grant: Token) -> str:
    secret, now = new_token(TOKEN_PREFIX), ctx.now()
    with ctx.store.write() as tx:
        if not oauth.keep_client(tx, grant.client_id, now + LIFE["refresh"]):
            raise _expired()
        oauth.add_token(
            tx, _digest(ctx, secret), kind, dataclasses.replace(grant, expires_at=now + LIFE[kind])
        )
    return secret


def _digest(ctx: Context, secret: str) -> bytes:
    return ctx.vault.digest("oauth token", secret)


def _answer(request: Request, **answer: str) -> str:
    parts = urlsplit(request.redirect_uri)
    query = urlencode(answer | ({"state": request.state} if request.state else {}))
    return f"{request.redirect_uri}{'&' if parts.query else '?'}{query}"


def _expired() -> Refusal:
    return Refusal(
        "link_expired",
        "This request has expired. Go back to the app and connect again.",
        "这个授权请求已过期。请回到应用里重新连接。",
    )

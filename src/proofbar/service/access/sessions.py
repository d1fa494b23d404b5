"""Signing in, and the browsers that are signed in."""

import hmac
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_token
from proofbar.store.tables import access

COOKIE = "proofbar_session"
LIFE = timedelta(days=30)
# The most that browsers allow. The cookie outlasts its session, so that a browser which comes back late
# still learns that it was revoked.
COOKIE_LIFE = timedelta(days=400)
_USE_NOTED_EVERY = timedelta(minutes=1)

# The first sign that a User-Agent holds gives the name. Most browsers also claim to be those after them.
_BROWSERS = {
    "MicroMessenger": "WeChat",
    "Edg": "Edge",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "CriOS": "Chrome",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Harmony": "HarmonyOS",
    "Android": "Android",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "CrOS": "Chromebook",
    "Linux": "Linux",
}


@dataclass(frozen=True)
class Device:
    id: str
    name: str | None
    created_at: datetime | None
    last_used_at: datetime | None
    current: bool


def digest_of(ctx: Context, token: str) -> bytes:
    """Of a session, or of a sign-in link's token."""
    return ctx.vault.digest("owner token", token)


def short_id(digest: bytes) -> str:
    """Names a key or a session in a list, and opens nothing."""
    return digest[:6].hex()


def begin(ctx: Context, user_agent: str = "") -> str:
    session, now = new_token(), ctx.now()
    names = (
        next((name for sign, name in table.items() if sign in user_agent), None)
        for table in (_BROWSERS, _SYSTEMS)
    )
    device = access.Session(digest_of(ctx, session), " · ".join(filter(None, names)) or None, now, now)
    with ctx.store.write() as tx:
        access.add_session(tx, device, now + LIFE)
    return session


def is_live(ctx: Context, session: str) -> bool:
    now = ctx.now()
    with ctx.store.read() as tx:
        found = access.session(tx, digest_of(ctx, session), now)
    if found and (found.last_used_at is None or abs(now - found.last_used_at) > _USE_NOTED_EVERY):
        # A full disk should not stop the pages that only read.
        with suppress(Refusal), ctx.store.write(flush=False) as tx:
            access.mark_used(tx, found.digest, now)
    return found is not None


def devices(ctx: Context, current: str | None = None) -> list[Device]:
    """The one used last comes first."""
    with ctx.store.read() as tx:
        listed = access.sessions(tx, ctx.now())
    own = digest_of(ctx, current or "")
    return [
        Device(short_id(each.digest), each.name, each.created_at, each.last_used_at, each.digest == own)
        for each in listed
    ]


def end(ctx: Context, session: str) -> None:
    with ctx.store.write() as tx:
        access.take_token(tx, digest_of(ctx, session), "session", ctx.now())


def revoke(ctx: Context, device_id: str) -> None:
    with ctx.store.write() as tx:
        for each in access.sessions(tx, ctx.now()):
            if short_id(each.digest) == device_id:
                return _revoke(ctx, each.digest)
    raise Refusal("not_found", "That device is not signed in.", "这台设备没有登录。")


def revoke_all(ctx: Context) -> None:
    with ctx.store.write() as tx:
        for each in access.sessions(tx, ctx.now()):
            _revoke(ctx, each.digest)


def _revoke(ctx: Context, digest: bytes) -> None:
    with ctx.store.write() as tx:
        if access.take_token(tx, digest, "session", ctx.now()):
            access.add_token(tx, digest, "revoked", ctx.now() + COOKIE_LIFE)


def was_revoked(ctx: Context, session: str) -> bool:
    """Signed out from elsewhere. That browser erases its chats. One whose session ran out keeps them."""
    with ctx.store.read() as tx:
        return access.has_token(tx, digest_of(ctx, session), "revoked")


def csrf_token(ctx: Context, session: str) -> str:
    return ctx.vault.digest("csrf", session).hex()


def check_csrf(ctx: Context, session: str, token: str) -> None:
    if not hmac.compare_digest(csrf_token(ctx, session).encode(), token.encode(errors="replace")):
        raise Refusal(
            "forbidden", "This page is out of date. Reload it and try again.", "页面已过期，请刷新后再试。"
        )

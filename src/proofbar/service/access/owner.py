"""The owner: their key, their browser sessions and their preferences."""

import hmac
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal

from proofbar.refusal import Refusal
from proofbar.service.access import wrong_guesses
from proofbar.service.runtime import home
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_token
from proofbar.store.database import lock_name
from proofbar.store.tables import access, preferences

SESSION_COOKIE = "proofbar_session"
SESSION_LIFE = timedelta(days=30)
SIGN_IN_LIFE = timedelta(minutes=30)


@dataclass(frozen=True)
class SignInLink:
    url: str
    expires_at: datetime


def ensure_key(ctx: Context) -> None:
    """PROOF_OWNER_KEY wins. Otherwise the first start makes a key and keeps it in PROOF_HOME."""
    with ctx.store.write() as tx:
        lock_name(tx, "owner key")
        if ctx.settings.owner_key and not is_key(ctx, ctx.settings.owner_key):
            _set_key(ctx, ctx.settings.owner_key)
        elif preferences.get(tx, "owner_key") is None:
            replace_key(ctx)


def replace_key(ctx: Context) -> str:
    """A new key, which also signs every browser out."""
    if ctx.settings.owner_key:
        raise Refusal(
            "conflict",
            "The owner's key comes from PROOF_OWNER_KEY. Change it there and restart the server.",
            "主人密钥来自 PROOF_OWNER_KEY。请在那里修改，然后重启服务。",
        )
    key = new_token("pbo_")
    with ctx.store.write():
        _set_key(ctx, key)
        home.write(ctx.settings.home, home.OWNER_KEY, key)
    return key


def _set_key(ctx: Context, key: str) -> None:
    with ctx.store.write() as tx:
        preferences.put(tx, "owner_key", ctx.vault.digest("owner key", key).hex())
        access.drop_tokens(tx)


def is_key(ctx: Context, key: str) -> bool:
    with ctx.store.read() as tx:
        known = preferences.get(tx, "owner_key") or ""
    return hmac.compare_digest(known, ctx.vault.digest("owner key", key.strip()).hex())


def make_sign_in_link(ctx: Context) -> SignInLink:
    token, expires_at = new_token(), ctx.now() + SIGN_IN_LIFE
    with ctx.store.write() as tx:
        access.add_token(tx, ctx.vault.digest("owner token", token), "sign_in", expires_at)
    return SignInLink(f"{ctx.settings.url}/signin#{token}", expires_at)


def sign_in(ctx: Context, pasted: str, address: str) -> str:
    """Trade a one-time link, its token or the owner's key for a session token."""
    wrong_guesses.check(ctx, "sign_in", address)
    now, session = ctx.now(), new_token()
    link = ctx.vault.digest("owner token", pasted.strip().rpartition("#")[2])
    with ctx.store.write() as tx:
        if access.take_token(tx, link, "sign_in", now) or is_key(ctx, pasted):
            access.add_token(tx, ctx.vault.digest("owner token", session), "session", now + SESSION_LIFE)
            return session
    wrong_guesses.record_miss(ctx, "sign_in", address)
    raise Refusal(
        "unauthorized",
        "That link was used or has expired, or the key is wrong. For a new link, run: proofbar owner link",
        "这个链接已用过或已过期，或者密钥不对。要拿新链接，请运行：proofbar owner link",
    )


def sign_out(ctx: Context, session: str) -> None:
    with ctx.store.write() as tx:
        access.take_token(tx, ctx.vault.digest("owner token", session), "session", ctx.now())


def is_session(ctx: Context, session: str) -> bool:
    with ctx.store.read() as tx:
        return access.has_token(tx, ctx.vault.digest("owner token", session), "session", ctx.now())


def csrf_token(ctx: Context, session: str) -> str:
    return ctx.vault.digest("csrf", session).hex()


def check_csrf(ctx: Context, session: str, token: str) -> None:
    if not hmac.compare_digest(csrf_token(ctx, session).encode(), token.encode(errors="replace")):
        raise Refusal(
            "forbidden", "This page is out of date. Reload it and try again.", "页面已过期，请刷新后再试。"
        )


def time_zone(ctx: Context) -> ZoneInfo:
    with ctx.store.read() as tx:
        name = preferences.get(tx, "time_zone")
    return ZoneInfo(name) if name else tzlocal.get_localzone()


def set_time_zone(ctx: Context, name: str) -> None:
    try:
        zone = ZoneInfo(name.strip())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal(
            "invalid",
            "That is not a time zone. Use a name such as Asia/Shanghai or Europe/London.",
            "没有这个时区。请用 Asia/Shanghai 这样的名字。",
            field="timeZone",
        ) from None
    with ctx.store.write() as tx:
        preferences.put(tx, "time_zone", zone.key)


def is_adult(ctx: Context) -> bool:
    with ctx.store.read() as tx:
        return preferences.get(tx, "adult") is not None


def confirm_adult(ctx: Context) -> None:
    with ctx.store.write() as tx:
        preferences.put(tx, "adult", ctx.now().isoformat())

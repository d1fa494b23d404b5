"""The owner: their key, signing in, and confirming their age."""

import hmac
from dataclasses import dataclass
from datetime import datetime, timedelta

from proofbar.refusal import Refusal
from proofbar.service.access import sessions, wrong_guesses
from proofbar.service.runtime import home, idempotency
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.program import program
from proofbar.service.runtime.vault import new_token
from proofbar.store.database import lock_name
from proofbar.store.tables import access, preferences

SIGN_IN_LIFE = timedelta(minutes=30)


@dataclass(frozen=True)
class SignInLink:
    url: str
    expires_at: datetime


def ensure_key(ctx: Context) -> None:
    """PROOF_OWNER_KEY wins. Otherwise the first start makes a key and keeps it in PROOF_HOME."""
    if ctx.settings.awaits_owner_key:
        return
    with ctx.store.write() as tx:
        lock_name(tx, "owner key")
        if ctx.settings.owner_key and not is_key(ctx, ctx.settings.owner_key):
            _set_key(ctx, ctx.settings.owner_key)
        elif preferences.get(tx, "owner_key") is None:
            replace_key(ctx)


def check_has_key(ctx: Context) -> None:
    if ctx.settings.awaits_owner_key:
        raise Refusal(
            "forbidden",
            "Nobody can sign in yet. In this service's variables, set PROOF_OWNER_KEY to a secret of at "
            "least 16 characters, and deploy again. Then sign in with it.",
            "现在还没有人能登录。请在这个服务的环境变量里把 PROOF_OWNER_KEY 设成一串至少 16 位的密码，"
            "重新部署，然后用它登录。",
        )


def replace_key(ctx: Context) -> str:
    """A new key, which also signs every browser out."""
    check_has_key(ctx)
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
        access.drop_sign_in_links(tx)
        sessions.revoke_all(ctx)


def is_key(ctx: Context, key: str) -> bool:
    if ctx.settings.awaits_owner_key:
        return False
    with ctx.store.read() as tx:
        known = preferences.get(tx, "owner_key") or ""
    return hmac.compare_digest(known, ctx.vault.digest("owner key", key.strip()).hex())


def make_sign_in_link(ctx: Context) -> SignInLink:
    token, expires_at = new_token(), ctx.now() + SIGN_IN_LIFE
    with ctx.store.write() as tx:
        access.add_token(tx, sessions.digest_of(ctx, token), "sign_in", expires_at)
    return SignInLink(f"{ctx.settings.url}/signin#{token}", expires_at)


def sign_in(ctx: Context, pasted: str, address: str, user_agent: str = "", try_id: str = "") -> str:
    """Trade a one-time link, its token or the owner's key for a session token.

    A second try with the same `try_id` gets the same session, so a lost answer does not waste the link.
    """
    check_has_key(ctx)
    link = sessions.digest_of(ctx, pasted.strip().rpartition("#")[2])

    def trade() -> str:
        with ctx.store.write() as tx:
            if access.take_token(tx, link, "sign_in", ctx.now()) or is_key(ctx, pasted):
                return sessions.begin(ctx, user_agent)
        if ctx.settings.platform:
            raise Refusal(
                "unauthorized",
                "That link was used or has expired, or the key is wrong. "
                "Copy the whole value of PROOF_OWNER_KEY from this service's variables.",
                "这个链接已用过或已过期，或者密钥不对。"
                "请从这个服务的环境变量里完整复制 PROOF_OWNER_KEY 的值。",
            )
        raise Refusal(
            "unauthorized",
            "That link was used or has expired, or the key is wrong. "
            f"For a new link, run: {program('unsaid')} owner link",
            f"这个链接已用过或已过期，或者密钥不对。要拿新链接，请运行：{program('unsaid')} owner link",
        )

    try:
        return str(idempotency.once(ctx, f"sign-in\n{try_id}", link, trade)) if try_id else trade()
    except Refusal as refusal:
        if refusal.code == "unauthorized":
            wrong_guesses.count(ctx, "owner", address)
        raise


def is_adult(ctx: Context) -> bool:
    with ctx.store.read() as tx:
        return preferences.get(tx, "adult") is not None


def confirm_adult(ctx: Context) -> None:
    with ctx.store.write() as tx:
        preferences.put(tx, "adult", ctx.now().isoformat())

"""An agent's keys: making, checking, listing and revoking them."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from proofbar.refusal import Refusal
from proofbar.service.access import sessions
from proofbar.service.agents.finding import locked
from proofbar.service.forms import Shape
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.program import program
from proofbar.service.runtime.vault import new_token
from proofbar.store.tables import keys, oauth
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.keys import Holder, Key

PREFIX, PASS_PREFIX = "pb_", "pb_pass_"
PASS_LIFE = timedelta(hours=2)
NOTED_EVERY = timedelta(seconds=3)
"""A busy key costs one write in this time, and no more."""


class KeyShown(Shape):
    id: str
    name: str | None
    created_at: datetime | None
    last_used_at: datetime | None


def key_in(headers: Mapping[str, str]) -> str | None:
    scheme, _, key = headers.get("authorization", "").strip().partition(" ")
    return (key if scheme.lower() == "bearer" else headers.get("x-api-key", "")).strip() or None


def holder_of(ctx: Context, key: str | None) -> Holder | None:
    """Only reads. The caller notes the use with `note_use`, when nobody is waiting."""
    now = ctx.now()
    with ctx.store.read() as tx:
        return keys.holder(tx, _digest(ctx, key), now, now - NOTED_EVERY) if key else None


def use_is_news(holder: Holder) -> bool:
    return not (holder.used_lately or holder.is_pass)


def note_use(ctx: Context, holder: Holder) -> None:
    # A full disk should not stop the requests that only read.
    with suppress(Refusal), ctx.store.write(flush=False) as tx:
        keys.mark_used(tx, holder.digest, ctx.now())


def by_key(ctx: Context, key: str | None) -> Agent | None:
    holder = holder_of(ctx, key)
    if holder and use_is_news(holder):
        note_use(ctx, holder)
    return holder.agent if holder else None


def authenticate(ctx: Context, key: str | None) -> Agent:
    if agent := by_key(ctx, key):
        return agent
    raise unknown_key()


def unknown_key() -> Refusal:
    return Refusal(
        "unauthorized",
        "That is not a companion's key for this Proofbar. Get one on Proofbar's page, under Settings > "
        f"Connect an app, or run: {program('unsaid')} agent key --keep",
        "Proofbar 不认识这个伙伴密钥。请到 Proofbar 网页的“设置 > 接入应用”里生成一个，"
        f"或运行：{program('unsaid')} agent key --keep",
    )


def issue_key(ctx: Context, agent_id: str, name: str | None = None) -> str:
    """A further key, which leaves the apps already connected working."""
    key = new_token(PREFIX)
    with ctx.store.write() as tx:
        keys.add(tx, locked(ctx, tx, agent_id).id, Key(_digest(ctx, key), name or None, ctx.now()))
    return key


def issue_pass(ctx: Context, agent_id: str, session: str | None = None) -> str:
    """A short-lived key for a browser, since the gateway accepts no cookie. It ends with `session`."""
    key, now = new_token(PASS_PREFIX), ctx.now()
    with ctx.store.write() as tx:
        agent, ends_with = locked(ctx, tx, agent_id), sessions.digest_of(ctx, session) if session else None
        keys.add(tx, agent.id, Key(_digest(ctx, key), None, now), now + PASS_LIFE, ends_with)
    return key


def rotate_key(ctx: Context, agent_id: str, name: str | None = None) -> str:
    """A new key. Every earlier key and OAuth grant stops working."""
    with ctx.store.write() as tx:
        keys.drop_all(tx, locked(ctx, tx, agent_id).id)
        oauth.revoke(tx, agent_id)
        return issue_key(ctx, agent_id, name)


def keys_of(ctx: Context, agent: Agent) -> list[KeyShown]:
    with ctx.store.read() as tx:
        listed = keys.lasting(tx, agent.id)
    return [KeyShown(id=sessions.short_id(key.digest), **vars(key)) for key in listed]


def rename_key(ctx: Context, agent: Agent, key_id: str, name: str | None) -> None:
    with ctx.store.write() as tx:
        keys.rename(tx, _with_id(ctx, agent, key_id), name or None)


def revoke_key(ctx: Context, agent: Agent, key_id: str) -> None:
    with ctx.store.write() as tx:
        keys.drop(tx, _with_id(ctx, agent, key_id))


def withdraw_key(ctx: Context, key: str) -> None:
    with ctx.store.write() as tx:
        keys.drop(tx, _digest(ctx, key))


def _with_id(ctx: Context, agent: Agent, key_id: str) -> bytes:
    with ctx.store.read() as tx:
        for key in keys.lasting(tx, agent.id):
            if sessions.short_id(key.digest) == key_id.strip().lower():
                return key.digest
    raise Refusal(
        "not_found", "There is no such key. It may be revoked already.", "没有这个密钥，可能已经作废了。"
    )


def _digest(ctx: Context, key: str) -> bytes:
    return ctx.vault.digest("agent key", key.strip())

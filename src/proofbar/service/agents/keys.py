"""An agent's keys: making, checking and revoking them."""

from collections.abc import Mapping
from datetime import timedelta

from proofbar.refusal import Refusal
from proofbar.service.agents.finding import locked
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_token
from proofbar.store.tables import agents, oauth
from proofbar.store.tables.agents import Agent

PASS_LIFE = timedelta(hours=2)


def key_in(headers: Mapping[str, str]) -> str | None:
    scheme, _, key = headers.get("authorization", "").strip().partition(" ")
    return (key if scheme.lower() == "bearer" else headers.get("x-api-key", "")).strip() or None


def by_key(ctx: Context, key: str) -> Agent | None:
    with ctx.store.read() as tx:
        return agents.by_key(tx, _digest(ctx, key), ctx.now())


def authenticate(ctx: Context, key: str | None) -> Agent:
    if key and (agent := by_key(ctx, key)):
        return agent
    raise Refusal(
        "unauthorized",
        "That is not a companion's key for this Proofbar. To make a new one, run: proofbar agent key",
        "Proofbar 不认识这个伙伴密钥。要生成新密钥，请运行：proofbar agent key",
    )


def rotate_key(ctx: Context, agent_id: str) -> str:
    """A new key. Every earlier key and OAuth grant stops working."""
    key = new_token("pb_")
    with ctx.store.write() as tx:
        agents.drop_keys(tx, locked(ctx, tx, agent_id).id)
        oauth.revoke(tx, agent_id)
        agents.add_key(tx, agent_id, _digest(ctx, key))
    return key


def issue_key(ctx: Context, agent_id: str, life: timedelta | None = None) -> str:
    """A further key, which leaves the apps already connected working."""
    key = new_token("pb_")
    with ctx.store.write() as tx:
        agent = locked(ctx, tx, agent_id)
        agents.add_key(tx, agent.id, _digest(ctx, key), ctx.now() + life if life else None)
    return key


def withdraw_key(ctx: Context, key: str) -> None:
    with ctx.store.write() as tx:
        agents.drop_key(tx, _digest(ctx, key))


def issue_pass(ctx: Context, agent_id: str) -> str:
    """A short-lived key for the owner's browser, since the gateway accepts no cookie."""
    return issue_key(ctx, agent_id, PASS_LIFE)


def _digest(ctx: Context, key: str) -> bytes:
    return ctx.vault.digest("agent key", key.strip())

"""Looking agents up."""

from datetime import datetime

from sqlalchemy import Connection

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.store.tables import agents
from proofbar.store.tables.agents import Agent


def get(ctx: Context, agent_id: str) -> Agent:
    with ctx.store.read() as tx:
        return _found(agents.by_id(tx, agent_id) if agent_id.isalnum() else None)


def oldest(ctx: Context, limit: int, after: str | None = None) -> list[Agent]:
    """`after` is the id of the last agent on the page before."""
    with ctx.store.read() as tx:
        return agents.oldest(tx, limit, get(ctx, after) if after else None)


def called(ctx: Context, name_or_id: str) -> Agent | None:
    with ctx.store.read() as tx:
        return agents.by_id(tx, name_or_id.casefold()) or agents.by_name(tx, name_or_id)


def locked(ctx: Context, tx: Connection, agent_id: str) -> Agent:
    return _found(agents.lock(tx, get(ctx, agent_id).id))


def tools_used_at(ctx: Context, agent_id: str) -> datetime | None:
    with ctx.store.read() as tx:
        return agents.tools_used_at(tx, agent_id)


def any_uses_tools(ctx: Context) -> bool:
    with ctx.store.read() as tx:
        return agents.any_uses_tools(tx)


def _found(agent: Agent | None) -> Agent:
    if agent is None:
        raise Refusal("not_found", "There is no such companion.", "没有这位伙伴。")
    return agent

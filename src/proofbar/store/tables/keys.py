"""Agents' keys: a hash of each, its name, and how it was last used."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import (
    Column,
    Connection,
    ForeignKey,
    LargeBinary,
    String,
    Table,
    bindparam,
    delete,
    insert,
    or_,
    select,
    update,
)

from proofbar.store.database import drop_some
from proofbar.store.schema import UtcTime, agent_column, metadata
from proofbar.store.statements import Statement
from proofbar.store.tables.access import owner_tokens
from proofbar.store.tables.agents import Agent, agents, decoded

keys = Table(
    "agent_keys",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    agent_column(index=True),
    Column("expires_at", UtcTime, index=True),
    Column("name", String),
    Column("created_at", UtcTime),
    Column("last_used_at", UtcTime),
    # The latest request through the gateway, and why it failed if it did.
    Column("arrived_at", UtcTime),
    Column("sealed_failure", String),
    # A pass that was made for a browser goes when that browser's session does.
    Column("session", LargeBinary, ForeignKey(owner_tokens.c.digest, ondelete="CASCADE"), index=True),
)


@dataclass(frozen=True)
class Key:
    digest: bytes
    name: str | None
    created_at: datetime | None
    last_used_at: datetime | None = None
    arrived_at: datetime | None = None
    sealed_failure: str | None = None


class Holder(NamedTuple):
    """Whose key it is, and what is already noted of its use."""

    agent: Agent
    digest: bytes
    is_pass: bool
    used_lately: bool
    arrived_lately: bool
    """Its latest request through the gateway is recent, and succeeded."""


c = keys.c
_THIS = c.digest == bindparam("key")
_HOLDER = Statement(
    select(
        agents.c.settings,
        c.expires_at.is_not(None),
        c.last_used_at.between(bindparam("lately"), bindparam("now")),
        c.arrived_at.between(bindparam("lately"), bindparam("now")) & c.sealed_failure.is_(None),
    )
    .join(keys, c.agent_id == agents.c.id)
    .where(_THIS, or_(c.expires_at.is_(None), c.expires_at > bindparam("now")))
)
_USED = Statement(update(keys).where(_THIS).values(last_used_at=bindparam("now")))
_ARRIVED = Statement(
    update(keys).where(_THIS).values(arrived_at=bindparam("now"), sealed_failure=bindparam("failure"))
)


def holder(tx: Connection, digest: bytes, now: datetime, lately: datetime) -> Holder | None:
    for settings, *facts in _HOLDER.rows(tx, {"key": digest, "now": now, "lately": lately}):
        return Holder(decoded(settings), digest, *map(bool, facts))
    return None


def add(
    tx: Connection, agent_id: str, key: Key, expires_at: datetime | None = None, session: bytes | None = None
) -> None:
    tx.execute(insert(keys).values(agent_id=agent_id, expires_at=expires_at, session=session, **vars(key)))


def lasting(tx: Connection, agent_id: str) -> list[Key]:
    """Every key but the passes, oldest first."""
    query = select(*(c[field.name] for field in fields(Key))).where(
        c.agent_id == agent_id, c.expires_at.is_(None)
    )
    return [Key(*row) for row in tx.execute(query.order_by(c.created_at.nulls_first(), c.digest))]


def mark_used(tx: Connection, digest: bytes, now: datetime) -> None:
    _USED.run(tx, {"key": digest, "now": now})


def mark_arrival(tx: Connection, digest: bytes, now: datetime, sealed_failure: str | None) -> None:
    _ARRIVED.run(tx, {"key": digest, "now": now, "failure": sealed_failure})


def rename(tx: Connection, digest: bytes, name: str | None) -> None:
    tx.execute(update(keys).where(c.digest == digest).values(name=name))


def drop(tx: Connection, digest: bytes) -> None:
    tx.execute(delete(keys).where(c.digest == digest))


def drop_all(tx: Connection, agent_id: str) -> None:
    tx.execute(delete(keys).where(c.agent_id == agent_id))


def prune(tx: Connection, now: datetime) -> int:
    return drop_some(tx, keys, c.expires_at <= now)

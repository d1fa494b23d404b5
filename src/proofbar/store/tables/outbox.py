"""`respond` batches on their way to a webhook. They hold chat text, so they are sealed.

Only an agent's first waiting batch is ever sent, and it stays first until it is settled. That
alone keeps the order. A claim only moves `due_at` ahead, so that others do not send it too.
"""

from collections import Counter
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from proofbar.store.database import drop_some, put_row
from proofbar.store.schema import UtcTime, agent_column, metadata

Status = Literal["queued", "refused"]

outbox = Table(
    "outbox",
    metadata,
    Column("id", String, primary_key=True),
    agent_column(),
    Column("position", BigInteger, nullable=False),
    Column("status", String, nullable=False),
    Column("accepted_at", UtcTime, nullable=False),
    Column("due_at", UtcTime, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("problem", String),
    Column("sealed_default", String),
    Column("sealed_body", String, nullable=False),
    UniqueConstraint("agent_id", "position"),
)

# What an Idempotency-Key remembers. The repeated request brings the text again.
outbox_keys = Table(
    "outbox_keys",
    metadata,
    agent_column(primary_key=True),
    Column("key", LargeBinary, primary_key=True),
    Column("request", LargeBinary, nullable=False),
    Column("batch_id", String, nullable=False, index=True),
    Column("accepted_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
)


@dataclass(frozen=True)
class StoredBatch:
    id: str
    agent_id: str
    sealed_body: str
    sealed_default: str | None
    """The accepting process's default webhook: another process may have a different one."""
    accepted_at: datetime
    due_at: datetime
    status: Status = "queued"
    attempts: int = 0
    problem: str | None = None


@dataclass(frozen=True)
class KeyUse:
    request: bytes
    batch_id: str
    accepted_at: datetime


_c = outbox.c
_BATCHES = select(*(_c[field.name] for field in fields(StoredBatch))).order_by(_c.position)
_FIRSTS = (
    select(_c.agent_id, func.min(_c.position).label("position"))
    .where(_c.status == "queued")
    .group_by(_c.agent_id)
    .subquery()
)
_DUE = (
    select(_c.agent_id)
    .join(_FIRSTS, (_c.agent_id == _FIRSTS.c.agent_id) & (_c.position == _FIRSTS.c.position))
    .where((_c.due_at <= bindparam("now")) | (_c.due_at > bindparam("horizon")))
)


def add(tx: Connection, stored: StoredBatch) -> None:
    """The agent must be locked, as for `requeue`."""
    tx.execute(insert(outbox).values(position=_next_position(tx, stored.agent_id), **asdict(stored)))


def requeue(tx: Connection, stored: StoredBatch, now: datetime, sealed_default: str | None) -> None:
    """Make it due. A refused batch goes to the back; a waiting one keeps its place."""
    values: dict[str, Any] = {"due_at": now, "sealed_default": sealed_default}
    if stored.status == "refused":
        values |= {"status": "queued", "attempts": 0, "position": _next_position(tx, stored.agent_id)}
    tx.execute(update(outbox).where(_c.id == stored.id).values(values))


def _next_position(tx: Connection, agent_id: str) -> int:
    return (tx.scalar(select(func.max(_c.position)).where(_c.agent_id == agent_id)) or 0) + 1


def count(tx: Connection, agent_id: str) -> Counter[Status]:
    rows = tx.execute(select(_c.status, func.count()).where(_c.agent_id == agent_id).group_by(_c.status))
    return Counter(dict(rows.all()))


def oldest(tx: Connection, agent_id: str, limit: int) -> list[StoredBatch]:
    return [StoredBatch(*row) for row in tx.execute(_BATCHES.where(_c.agent_id == agent_id).limit(limit))]


def find(tx: Connection, agent_id: str, batch_id: str) -> StoredBatch | None:
    row = tx.execute(_BATCHES.where(_c.agent_id == agent_id, _c.id == batch_id)).first()
    return StoredBatch(*row) if row else None


def first_queued(tx: Connection, agent_id: str) -> StoredBatch | None:
    row = tx.execute(_BATCHES.where(_c.agent_id == agent_id, _c.status == "queued").limit(1)).first()
    return StoredBatch(*row) if row else None


def agents_due(tx: Connection, now: datetime, horizon: datetime) -> list[str]:
    return list(tx.scalars(_DUE, {"now": now, "horizon": horizon}))


def update_if_unchanged(tx: Connection, before: StoredBatch, after: StoredBatch) -> None:
    """Does nothing if another sender has claimed the batch since `before`."""
    same = (_c.id == before.id, _c.attempts == before.attempts, _c.status == before.status)
    changed = {name: getattr(after, name) for name in ("status", "due_at", "attempts", "problem")}
    tx.execute(update(outbox).where(*same).values(changed))


def remove(tx: Connection, batch_id: str) -> None:
    tx.execute(delete(outbox).where(_c.id == batch_id))


def find_key(tx: Connection, agent_id: str, key: bytes, now: datetime) -> KeyUse | None:
    k = outbox_keys.c
    query = select(k.request, k.batch_id, k.accepted_at)
    row = tx.execute(query.where(k.agent_id == agent_id, k.key == key, k.expires_at > now)).first()
    return KeyUse(*row) if row else None


def keep_key(tx: Connection, agent_id: str, key: bytes, use: KeyUse, expires_at: datetime) -> None:
    put_row(tx, outbox_keys, agent_id=agent_id, key=key, expires_at=expires_at, **asdict(use))


def forget_key(tx: Connection, batch_id: str) -> None:
    tx.execute(delete(outbox_keys).where(outbox_keys.c.batch_id == batch_id))


def prune(tx: Connection, now: datetime) -> int:
    """Batches never expire: only delivery or the owner removes one."""
    return drop_some(tx, outbox_keys, outbox_keys.c.expires_at <= now)

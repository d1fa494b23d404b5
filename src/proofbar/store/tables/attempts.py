"""The record of each attempt at a reply. There is no chat text here, only keyed hashes and notes."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Index,
    LargeBinary,
    Table,
    bindparam,
    insert,
    select,
    update,
)

from proofbar.history.attempt import Attempt
from proofbar.store.database import drop_some
from proofbar.store.schema import UtcTime, agent_column, metadata
from proofbar.store.statements import Statement
from proofbar.store.tables.traffic import traffic

KEPT_FOR = timedelta(days=400)
"""Far longer than the slowest recovery, so a turn is never forgotten while it is hidden."""
MOST_ATTEMPTS = 200_000
"""For each agent. Hidden ones are not dropped to keep to it."""
_MOST_OLD_HIDDEN = 5000

attempts = Table(
    "attempts",
    metadata,
    agent_column(primary_key=True),
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False),
    Column("at", UtcTime, nullable=False, index=True),
    Column("hidden", Boolean, nullable=False),
    Column("told", Boolean, nullable=False),
    Column("personal", Boolean, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Index("ix_attempts_revision", "agent_id", "revision"),
)

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Attempt).decode

_AGENTS = attempts.c.agent_id == bindparam("agent")
_THIS = (_AGENTS, attempts.c.id == bindparam("attempt"))
_RECORDS = select(attempts.c.record)
_BY_ID = Statement(_RECORDS.where(*_THIS))
_SINCE = Statement(_RECORDS.where(_AGENTS, attempts.c.revision > bindparam("since")))
_ADD = Statement(insert(attempts))
_CHANGING = ("revision", "told", "personal", "record")
_SAVE = Statement(update(attempts).where(*_THIS).values({name: bindparam(name) for name in _CHANGING}))


def by_id(tx: Connection, agent_id: str, attempt_id: int) -> Attempt | None:
    record = _BY_ID.scalar(tx, {"agent": agent_id, "attempt": attempt_id})
    return _decode(record) if record else None


def changed_since(tx: Connection, agent_id: str, revision: int) -> list[Attempt]:
    """Oldest first."""
    rows = _SINCE.rows(tx, {"agent": agent_id, "since": revision})
    return sorted((_decode(record) for (record,) in rows), key=lambda attempt: attempt.id)


def from_id(tx: Connection, agent_id: str, first_id: int) -> list[Attempt]:
    """With the latest hidden ones before it. Oldest first."""
    older = _RECORDS.where(_AGENTS, attempts.c.id < first_id, attempts.c.hidden)
    hidden = tx.scalars(
        older.order_by(attempts.c.id.desc()).limit(_MOST_OLD_HIDDEN), {"agent": agent_id}
    ).all()
    newer = _RECORDS.where(_AGENTS, attempts.c.id >= first_id).order_by(attempts.c.id)
    return [*map(_decode, reversed(hidden)), *map(_decode, tx.scalars(newer, {"agent": agent_id}))]


def add(tx: Connection, agent_id: str, attempt: Attempt, revision: int) -> None:
    fixed = {"agent_id": agent_id, "id": attempt.id, "at": attempt.at, "hidden": bool(attempt.blackout_id)}
    _ADD.run(tx, fixed | _row(attempt, revision))


def save(tx: Connection, agent_id: str, attempt: Attempt, revision: int) -> None:
    _SAVE.run(tx, {"agent": agent_id, "attempt": attempt.id, **_row(attempt, revision)})


def _row(attempt: Attempt, revision: int) -> dict[str, object]:
    note, told = attempt.note, attempt.told
    return {
        "revision": revision,
        "told": bool(attempt.sent and (note or attempt.new_markers)),
        "personal": bool((note and note.person) or (told and told.person)),
        "record": _encode(attempt),
    }


def that_told(tx: Connection, agent_id: str, limit: int) -> Iterator[Attempt]:
    """Those whose request left with a note or a new gap marker. Newest first."""
    query = _RECORDS.where(_AGENTS, attempts.c.told).order_by(attempts.c.id.desc()).limit(limit)
    return map(_decode, tx.scalars(query, {"agent": agent_id}).all())


def last_at(tx: Connection, agent_id: str) -> datetime | None:
    query = select(attempts.c.at).where(_AGENTS).order_by(attempts.c.id.desc()).limit(1)
    at: datetime | None = tx.scalar(query, {"agent": agent_id})
    return at


def personal(tx: Connection, agent_id: str) -> Iterator[Attempt]:
    """Those whose note speaks of the person."""
    return map(_decode, tx.scalars(_RECORDS.where(_AGENTS, attempts.c.personal), {"agent": agent_id}).all())


def prune(tx: Connection, now: datetime) -> int:
    if dropped := drop_some(tx, attempts, attempts.c.at < now - KEPT_FOR):
        return dropped
    crowded = select(traffic.c.agent_id, traffic.c.last_attempt).where(traffic.c.last_attempt > MOST_ATTEMPTS)
    for agent_id, last in tx.execute(crowded).all():
        oldest = (attempts.c.agent_id == agent_id, attempts.c.id <= last - MOST_ATTEMPTS, ~attempts.c.hidden)
        if dropped := drop_some(tx, attempts, *oldest):
            return dropped
    return 0

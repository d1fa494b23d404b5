"""Hidden turns that a summary left out. Each is sealed under a key that only the summary gives."""

from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    LargeBinary,
    Table,
    delete,
    insert,
    select,
    update,
)

from proofbar.store.database import drop_some
from proofbar.store.schema import UtcTime, agent_column, metadata
from proofbar.store.tables.attempts import KEPT_FOR

MOST_SEALS = 128
"""For each agent, of those that a request has opened and again of those that none has."""


class Seal(Struct, frozen=True):
    id: int
    at: datetime
    attempts: tuple[int, ...]
    facts: dict[str, str]
    """By blackout, Proofbar's own outline of it, for when the seal cannot be opened."""
    locks: dict[int, bytes]
    """By the fingerprint of a passage of the summary, the seal's key as that passage wraps it."""
    sealed: bytes
    opened: bool = False


seals = Table(
    "seals",
    metadata,
    agent_column(primary_key=True),
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("at", UtcTime, nullable=False),
    Column("opened", Boolean, nullable=False),
    Column("record", LargeBinary, nullable=False),
)


def of(tx: Connection, agent_id: str) -> list[Seal]:
    rows = tx.execute(
        select(seals.c.record, seals.c.opened).where(seals.c.agent_id == agent_id).order_by("id")
    )
    decode = msgspec.msgpack.Decoder(Seal).decode
    return [msgspec.structs.replace(decode(record), opened=opened) for record, opened in rows]


def add(tx: Connection, agent_id: str, seal: Seal) -> None:
    row = {"id": seal.id, "at": seal.at, "opened": False, "record": msgspec.msgpack.encode(seal)}
    tx.execute(insert(seals), row | {"agent_id": agent_id})
    for opened in (False, True):
        these = (seals.c.agent_id == agent_id, seals.c.opened == opened)
        newest = select(seals.c.id).where(*these).order_by(seals.c.id.desc()).limit(MOST_SEALS)
        tx.execute(delete(seals).where(*these, seals.c.id.not_in(newest)))


def mark_opened(tx: Connection, agent_id: str, ids: tuple[int, ...]) -> None:
    """A title or a suggestion is sealed under too, and must not crowd out a summary that is in use."""
    tx.execute(update(seals).where(seals.c.agent_id == agent_id, seals.c.id.in_(ids)).values(opened=True))


def prune(tx: Connection, now: datetime) -> int:
    return drop_some(tx, seals, seals.c.at < now - KEPT_FOR)

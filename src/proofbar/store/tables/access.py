"""The owner's sign-in links and browser sessions, and the count of wrong guesses."""

from datetime import datetime
from typing import Literal

from sqlalchemy import Column, Connection, Integer, LargeBinary, String, Table, delete, insert, select

from proofbar.store.database import drop_some, upsert
from proofbar.store.schema import UtcTime, metadata

Kind = Literal["sign_in", "session"]

owner_tokens = Table(
    "owner_tokens",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("kind", String, nullable=False),
    Column("expires_at", UtcTime, nullable=False),
)

misses = Table(
    "misses",
    metadata,
    Column("source", LargeBinary, primary_key=True),
    Column("count", Integer, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
)


def add_token(tx: Connection, digest: bytes, kind: Kind, expires_at: datetime) -> None:
    tx.execute(insert(owner_tokens).values(digest=digest, kind=kind, expires_at=expires_at))


def has_token(tx: Connection, digest: bytes, kind: Kind, now: datetime) -> bool:
    c = owner_tokens.c
    found = select(c.kind).where(c.digest == digest, c.kind == kind, c.expires_at > now)
    return tx.scalar(found) is not None


def take_token(tx: Connection, digest: bytes, kind: Kind, now: datetime) -> bool:
    c = owner_tokens.c
    taken = tx.execute(delete(owner_tokens).where(c.digest == digest, c.kind == kind, c.expires_at > now))
    return taken.rowcount == 1


def drop_tokens(tx: Connection) -> None:
    tx.execute(delete(owner_tokens))


def count_misses(tx: Connection, source: bytes, now: datetime) -> int:
    return (
        tx.scalar(select(misses.c["count"]).where(misses.c.source == source, misses.c.expires_at > now)) or 0
    )


def add_miss(tx: Connection, source: bytes, now: datetime, expires_at: datetime) -> None:
    tx.execute(delete(misses).where(misses.c.source == source, misses.c.expires_at <= now))
    row = upsert(tx, misses).values(source=source, count=1, expires_at=expires_at)
    tx.execute(row.on_conflict_do_update(index_elements=["source"], set_={"count": misses.c["count"] + 1}))


def prune(tx: Connection, now: datetime) -> int:
    return sum(drop_some(tx, table, table.c.expires_at <= now) for table in (owner_tokens, misses))

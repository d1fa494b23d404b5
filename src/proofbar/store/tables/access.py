"""The owner's sign-in links and browser sessions, and the count of wrong guesses."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Column, Connection, Integer, LargeBinary, String, Table, delete, insert, select, update

from proofbar.store.database import drop_some, upsert
from proofbar.store.schema import UtcTime, metadata

Kind = Literal["sign_in", "session", "revoked"]

owner_tokens = Table(
    "owner_tokens",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("kind", String, nullable=False),
    Column("expires_at", UtcTime, nullable=False),
    Column("name", String),
    Column("created_at", UtcTime),
    Column("last_used_at", UtcTime),
)

misses = Table(
    "misses",
    metadata,
    Column("source", LargeBinary, primary_key=True),
    Column("count", Integer, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
)


class Session(NamedTuple):
    digest: bytes
    name: str | None
    created_at: datetime | None
    last_used_at: datetime | None


_SESSIONS = select(*(owner_tokens.c[name] for name in Session._fields)).where(
    owner_tokens.c.kind == "session"
)


def add_token(tx: Connection, digest: bytes, kind: Kind, expires_at: datetime) -> None:
    tx.execute(insert(owner_tokens).values(digest=digest, kind=kind, expires_at=expires_at))


def has_token(tx: Connection, digest: bytes, kind: Kind) -> bool:
    c = owner_tokens.c
    return tx.execute(select(c.kind).where(c.digest == digest, c.kind == kind)).first() is not None


def add_session(tx: Connection, session: Session, expires_at: datetime) -> None:
    tx.execute(insert(owner_tokens).values(kind="session", expires_at=expires_at, **session._asdict()))


def session(tx: Connection, digest: bytes, now: datetime) -> Session | None:
    c = owner_tokens.c
    row = tx.execute(_SESSIONS.where(c.digest == digest, c.expires_at > now)).first()
    return Session(*row) if row else None


def sessions(tx: Connection, now: datetime) -> list[Session]:
    c = owner_tokens.c
    query = _SESSIONS.where(c.expires_at > now).order_by(c.last_used_at.desc().nulls_last(), c.digest)
    return [Session(*row) for row in tx.execute(query)]


def mark_used(tx: Connection, digest: bytes, now: datetime) -> None:
    tx.execute(update(owner_tokens).where(owner_tokens.c.digest == digest).values(last_used_at=now))


def take_token(tx: Connection, digest: bytes, kind: Kind, now: datetime) -> bool:
    c = owner_tokens.c
    taken = tx.execute(delete(owner_tokens).where(c.digest == digest, c.kind == kind, c.expires_at > now))
    return taken.rowcount == 1


def drop_sign_in_links(tx: Connection) -> None:
    tx.execute(delete(owner_tokens).where(owner_tokens.c.kind == "sign_in"))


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

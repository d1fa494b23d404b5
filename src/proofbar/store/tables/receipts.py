"""What was answered, kept for a while: under an Idempotency-Key, or the events that a tool has told."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Column, Connection, LargeBinary, String, Table, select

from proofbar.store.database import drop_some, put_row
from proofbar.store.schema import UtcTime, metadata

receipts = Table(
    "receipts",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("request", LargeBinary, nullable=False),
    Column("sealed_answer", String, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
)


class Receipt(NamedTuple):
    request: bytes
    sealed_answer: str


def find(tx: Connection, key: bytes, now: datetime) -> Receipt | None:
    c = receipts.c
    row = tx.execute(select(c.request, c.sealed_answer).where(c.key == key, c.expires_at > now)).first()
    return Receipt(*row) if row else None


def keep(tx: Connection, key: bytes, receipt: Receipt, expires_at: datetime) -> None:
    put_row(tx, receipts, key=key, expires_at=expires_at, **receipt._asdict())


def prune(tx: Connection, now: datetime) -> int:
    return drop_some(tx, receipts, receipts.c.expires_at <= now)

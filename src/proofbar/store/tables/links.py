"""One-time links. Only a hash of each token is kept."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

import msgspec
from sqlalchemy import Column, Connection, LargeBinary, Row, String, Table, insert, select, update

from proofbar.packs.pouring import Poured
from proofbar.store.database import drop_some
from proofbar.store.schema import UtcTime, metadata

# Until then, a used or expired link can still say which it is.
KEPT_AFTER_EXPIRY = timedelta(days=30)


@dataclass(frozen=True)
class Link:
    """`claimed_by` is an agent's id, or a word for who else used the link up."""

    id: str
    pack: str
    expires_at: datetime
    claimed_by: str | None
    poured: Poured


links = Table(
    "links",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("pack", String, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
    Column("claimed_by", String),
    Column("poured", LargeBinary, nullable=False),
)

_LINKS = select(*(links.c[field.name] for field in fields(Link)))


def _link(row: Row[Any]) -> Link:
    return Link(
        row.id, row.pack, row.expires_at, row.claimed_by, msgspec.json.decode(row.poured, type=Poured)
    )


def add(tx: Connection, digest: bytes, link: Link) -> None:
    tx.execute(insert(links), vars(link) | {"digest": digest, "poured": msgspec.json.encode(link.poured)})


def find(tx: Connection, digest: bytes) -> Link | None:
    row = tx.execute(_LINKS.where(links.c.digest == digest)).first()
    return _link(row) if row else None


def unused(tx: Connection, now: datetime, limit: int) -> list[Link]:
    query = _LINKS.where(links.c.expires_at > now, links.c.claimed_by.is_(None))
    return [_link(row) for row in tx.execute(query.order_by(links.c.expires_at).limit(limit))]


def claim(tx: Connection, link_id: str, by: str) -> bool:
    """Of any number of racing claims, the database lets one through."""
    claimed = update(links).where(links.c.id == link_id, links.c.claimed_by.is_(None)).values(claimed_by=by)
    return tx.execute(claimed).rowcount == 1


def prune(tx: Connection, now: datetime) -> int:
    return drop_some(tx, links, links.c.expires_at <= now - KEPT_AFTER_EXPIRY)

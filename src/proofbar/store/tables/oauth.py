"""Registered OAuth clients, and the codes and tokens granted to them."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Literal

from sqlalchemy import (
    Column,
    Connection,
    ForeignKey,
    LargeBinary,
    String,
    Table,
    delete,
    insert,
    select,
    update,
)

from proofbar.store.database import drop_some
from proofbar.store.schema import UtcTime, agent_column, metadata

Kind = Literal["code", "access", "refresh", "spent"]

oauth_clients = Table(
    "oauth_clients",
    metadata,
    Column("id", String, primary_key=True),
    Column("sealed_registration", String, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
)

oauth_tokens = Table(
    "oauth_tokens",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("kind", String, nullable=False),
    Column("grant_id", String, nullable=False, index=True),
    Column(
        "client_id", String, ForeignKey("oauth_clients.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    agent_column(index=True),
    Column("sealed_request", String, nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
)


@dataclass(frozen=True)
class Token:
    grant_id: str
    client_id: str
    agent_id: str
    sealed_request: str
    expires_at: datetime


_TOKENS = select(*(oauth_tokens.c[field.name] for field in fields(Token)))


def add_client(
    tx: Connection, client_id: str, sealed: str, expires_at: datetime, most_unapproved: int
) -> None:
    """Anyone may register, so the oldest clients that nobody approved make room."""
    tx.execute(insert(oauth_clients).values(id=client_id, sealed_registration=sealed, expires_at=expires_at))
    c = oauth_clients.c
    unapproved = select(c.id).where(c.expires_at <= expires_at).order_by(c.expires_at.desc())
    tx.execute(delete(oauth_clients).where(c.id.in_(unapproved.offset(most_unapproved))))


def find_client(tx: Connection, client_id: str, now: datetime) -> str | None:
    c = oauth_clients.c
    sealed: str | None = tx.scalar(select(c.sealed_registration).where(c.id == client_id, c.expires_at > now))
    return sealed


def keep_client(tx: Connection, client_id: str, until: datetime) -> bool:
    kept = tx.execute(update(oauth_clients).where(oauth_clients.c.id == client_id).values(expires_at=until))
    return kept.rowcount == 1


def add_token(tx: Connection, digest: bytes, kind: Kind, token: Token) -> None:
    tx.execute(insert(oauth_tokens).values(digest=digest, kind=kind, **asdict(token)))


def find_token(tx: Connection, digest: bytes, kind: Kind, now: datetime) -> Token | None:
    c = oauth_tokens.c
    row = tx.execute(_TOKENS.where(c.digest == digest, c.kind == kind, c.expires_at > now)).first()
    return Token(*row) if row else None


def take_token(tx: Connection, digest: bytes, kind: Kind) -> bool:
    c = oauth_tokens.c
    return tx.execute(delete(oauth_tokens).where(c.digest == digest, c.kind == kind)).rowcount == 1


def refresh_tokens(tx: Connection, agent_id: str, now: datetime) -> list[Token]:
    c = oauth_tokens.c
    rows = tx.execute(_TOKENS.where(c.agent_id == agent_id, c.kind == "refresh", c.expires_at > now))
    return [Token(*row) for row in rows]


def revoke(tx: Connection, agent_id: str, grant_id: str | None = None) -> bool:
    """One grant, or all of an agent's."""
    doomed = delete(oauth_tokens).where(oauth_tokens.c.agent_id == agent_id)
    return tx.execute(doomed.where(oauth_tokens.c.grant_id == grant_id) if grant_id else doomed).rowcount > 0


def prune(tx: Connection, now: datetime) -> int:
    return sum(drop_some(tx, table, table.c.expires_at <= now) for table in (oauth_tokens, oauth_clients))

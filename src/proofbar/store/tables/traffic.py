"""One row for each agent that uses the gateway: its counts, and how far its records have come."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct, field
from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    LargeBinary,
    Table,
    bindparam,
    func,
    insert,
    select,
    update,
)

from proofbar.store.schema import UtcTime, agent_column, metadata
from proofbar.store.statements import Statement

SoftBecause = Literal["provider_history", "flattened", "tool_result", "setting"]
NoNoteBecause = Literal["setting", "side_request", "other_speaker", "marker"]
_MOST_APPLIED = 64


@dataclass(frozen=True)
class RequestShape:
    protocol: str
    turns: int
    notes: int
    hidden_turns: int
    soft_because: SoftBecause | None

    @property
    def enforced(self) -> bool:
        return self.soft_because is None


@dataclass(frozen=True)
class Health:
    system: int = 0
    """A fingerprint of the latest system prompt."""
    system_changes: int = 0
    """How many requests in a row have each had another one."""
    no_note_because: NoNoteBecause | None = None
    without_notes: int = 0
    """How many chat requests in a row could not be given a note."""


@dataclass(frozen=True)
class Traffic:
    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    note_tokens: int = 0
    last_request_at: datetime | None = None
    latest: RequestShape | None = None
    health: Health = Health()


class AppliedChoice(Struct, array_like=True):
    """The attempt of a swipe group whose choices stand in the ledger."""

    attempt: int
    entries: tuple[int, ...] = ()
    awaited: int = 0
    """Drinking tools that it called, whose entries are yet to be claimed."""
    since: datetime | None = None
    after_entry: int = 0


class Progress(Struct):
    last_attempt: int = 0
    revision: int = 0
    """Rises with every change to an attempt, so that a process can read just what it has missed."""
    seal_revision: int = 0
    applied: dict[int, AppliedChoice] = field(default_factory=dict)
    """By swipe group, for the latest that made a choice."""
    summary_lines: tuple[int, ...] = ()
    """Fingerprints of the latest summary that the app asked for."""
    health: Health = Health()


_COUNTS = ("requests", "input_tokens", "cached_tokens", "output_tokens", "note_tokens")

traffic = Table(
    "traffic",
    metadata,
    agent_column(primary_key=True),
    *(Column(name, BigInteger, nullable=False) for name in (*_COUNTS, "last_attempt")),
    Column("last_request_at", UtcTime),
    Column("latest", LargeBinary),
    Column("progress", LargeBinary, nullable=False),
)

_encode = msgspec.msgpack.Encoder().encode
_decode_progress = msgspec.msgpack.Decoder(Progress).decode

_THIS = traffic.c.agent_id == bindparam("agent")
_PROGRESS = Statement(select(traffic.c.progress).where(_THIS))
_ADVANCE = (
    update(traffic).where(_THIS).values({name: bindparam(name) for name in ("progress", "last_attempt")})
)
_SAVE = Statement(_ADVANCE)
_COUNT = Statement(
    _ADVANCE.values(
        **{name: traffic.c[name] + bindparam(f"more_{name}") for name in _COUNTS},
        last_request_at=bindparam("last_request_at"),
        latest=func.coalesce(bindparam("shape", type_=LargeBinary), traffic.c.latest),
    )
)


def progress_of(tx: Connection, agent_id: str) -> Progress:
    kept = _PROGRESS.scalar(tx, {"agent": agent_id})
    return _decode_progress(kept) if kept else Progress()


def save(tx: Connection, agent_id: str, progress: Progress, more: Traffic | None) -> None:
    """The agent must be locked. `more` is one request's share of the counts."""
    progress.applied = dict(list(progress.applied.items())[-_MOST_APPLIED:])
    row: dict[str, object] = {"progress": _encode(progress), "last_attempt": progress.last_attempt}
    values = row | {"agent": agent_id}
    if more:
        values |= {f"more_{name}": getattr(more, name) for name in _COUNTS}
        values |= {"last_request_at": more.last_request_at, "shape": more.latest and _encode(more.latest)}
    statement = _COUNT if more else _SAVE
    if not statement.run(tx, values):
        tx.execute(insert(traffic), dict.fromkeys(_COUNTS, 0) | row | {"agent_id": agent_id})
        statement.run(tx, values)


def of(tx: Connection, agent_id: str) -> Traffic:
    row = tx.execute(select(traffic).where(_THIS), {"agent": agent_id}).mappings().first()
    if row is None:
        return Traffic()
    latest = row["latest"] and msgspec.msgpack.decode(row["latest"], type=RequestShape)
    return Traffic(
        **{name: row[name] for name in (*_COUNTS, "last_request_at")},
        latest=latest,
        health=_decode_progress(row["progress"]).health,
    )

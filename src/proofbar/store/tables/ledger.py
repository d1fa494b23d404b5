"""Each agent's append-only ledger, and the checkpoints that spare replaying it."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

import msgspec
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Index,
    Integer,
    LargeBinary,
    Select,
    String,
    Table,
    bindparam,
    delete,
    insert,
    select,
)

from proofbar.body.events import Event
from proofbar.body.model import Body, Happening
from proofbar.packs.pouring import Poured
from proofbar.store.database import put_row
from proofbar.store.schema import UtcTime, agent_column, metadata
from proofbar.store.statements import Statement

Kind = Literal[
    "retuned", "handed", "shown", "taken_back", "declined", "drank", "reset", "withdrawn", "restored",
    "poured", "answered", "unknown", "refused",
]  # fmt: skip
Source = Literal["owner", "tool", "tag"]

SIPS_REMEMBERED = 20_000


@dataclass(frozen=True)
class Story:
    """What was poured and what was said of it then. `result` is what the agent was told."""

    poured: Poured
    result: dict[str, Any] | None = None
    effect: str | None = None


@dataclass(frozen=True)
class Entry:
    """One action. A `withdrawn` or `restored` entry has no event, only an earlier `target`.

    Nor do those that leave the body alone: a cup that the agent `poured` for its person, and a tag whose name
    was `unknown` or whose drink the body `refused`.
    """

    seq: int
    at: datetime
    kind: Kind
    source: Source
    offer_id: str | None = None
    target: int | None = None
    event: Event | None = None
    story: Story | None = None


class Label(msgspec.Struct):
    name: str
    note: str
    is_round: bool = False


class Sip(msgspec.Struct):
    """Only the fields of a `Drank` that memory needs, so that it is quick to decode."""

    at: datetime
    offer_id: str
    cup: Label
    happenings: tuple[Happening, ...]


ledger = Table(
    "ledger",
    metadata,
    agent_column(primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("at", UtcTime, nullable=False),
    Column("kind", String, nullable=False),
    Column("source", String, nullable=False),
    Column("offer_id", String),
    Column("target", Integer),
    Column("event", LargeBinary),
    Column("story", LargeBinary),
    Index("ix_ledger_offer", "agent_id", "offer_id", "seq"),
    Index("ix_ledger_target", "agent_id", "target", "seq"),
)

bodies = Table(
    "bodies",
    metadata,
    agent_column(primary_key=True),
    Column("seq", Integer, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    agent_column(primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("at", UtcTime, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

_encode = msgspec.json.encode
_body = msgspec.json.Decoder(Body).decode
_event = msgspec.json.Decoder(Event).decode
_sip = msgspec.json.Decoder(Sip).decode
_story = msgspec.json.Decoder(Story).decode
_HEAD = Statement(select(bodies.c.seq, bodies.c.body).where(bodies.c.agent_id == bindparam("agent_id")))
# Keyed by the stored bytes, so it cannot go stale.
_head_body = lru_cache(maxsize=64)(_body)
_c = ledger.c


def head(tx: Connection, agent_id: str) -> tuple[int, Body] | None:
    """The last entry's number, and the body after it."""
    rows = _HEAD.rows(tx, {"agent_id": agent_id})
    return (rows[0][0], _head_body(rows[0][1])) if rows else None


def append(tx: Connection, agent_id: str, entry: Entry) -> None:
    encoded = {
        name: _encode(value) if (value := getattr(entry, name)) else None for name in ("event", "story")
    }
    tx.execute(insert(ledger), vars(entry) | encoded | {"agent_id": agent_id})


def save_head(tx: Connection, agent_id: str, seq: int, body: Body) -> None:
    put_row(tx, bodies, agent_id=agent_id, seq=seq, body=_encode(body))


def save_checkpoint(tx: Connection, agent_id: str, seq: int, body: Body) -> None:
    tx.execute(insert(checkpoints).values(agent_id=agent_id, seq=seq, at=body.at, body=_encode(body)))


def drop_checkpoints(tx: Connection, agent_id: str, from_seq: int) -> None:
    tx.execute(delete(checkpoints).where(checkpoints.c.agent_id == agent_id, checkpoints.c.seq >= from_seq))


def last_checkpoint(tx: Connection, agent_id: str, before: datetime | None = None) -> tuple[int, Body] | None:
    c = checkpoints.c
    query = select(c.seq, c.body).where(c.agent_id == agent_id).order_by(c.seq.desc()).limit(1)
    row = tx.execute(query.where(c.at < before) if before else query).first()
    return (row.seq, _body(row.body)) if row else None


def after(tx: Connection, agent_id: str, seq: int) -> list[Entry]:
    return _entries(tx, _of(agent_id).where(_c.seq > seq).order_by(_c.seq))


def newest(
    tx: Connection, agent_id: str, kinds: tuple[Kind, ...], limit: int, before: int | None = None
) -> list[Entry]:
    query = _of(agent_id).where(_c.kind.in_(kinds)).order_by(_c.seq.desc()).limit(limit)
    return _entries(tx, query if before is None else query.where(_c.seq < before))


def between(tx: Connection, agent_id: str, seq: int, end: datetime) -> list[Entry]:
    """The entries after `seq` and before `end` that still stand."""
    found = _entries(tx, _of(agent_id).where(_c.seq > seq, _c.at < end, _c.target.is_(None)).order_by(_c.seq))
    gone = _withdrawn(tx, agent_id, _c.target > seq)
    return [entry for entry in found if entry.seq not in gone]


def sips(tx: Connection, agent_id: str) -> list[Sip]:
    """The latest that still stand, newest first."""
    query = (
        select(_c.seq, _c.event).where(_c.agent_id == agent_id, _c.kind == "drank").order_by(_c.seq.desc())
    )
    gone = _withdrawn(tx, agent_id, _c.target.is_not(None))
    return [_sip(event) for seq, event in tx.execute(query.limit(SIPS_REMEMBERED)) if seq not in gone]


def nearest_cups(
    tx: Connection, agent_id: str, before: datetime, since: datetime
) -> tuple[datetime | None, datetime | None]:
    """When a cup was last recorded before one moment, and first recorded since another."""
    times = (
        select(_c.at).where(_c.agent_id == agent_id, _c.offer_id.is_not(None), _c.story.is_not(None)).limit(1)
    )
    return (
        tx.scalar(times.where(_c.at < before).order_by(_c.seq.desc())),
        tx.scalar(times.where(_c.at >= since).order_by(_c.seq)),
    )


def numbered(tx: Connection, agent_id: str, seq: int) -> Entry | None:
    return next(iter(_entries(tx, _of(agent_id).where(_c.seq == seq))), None)


def of_cup(tx: Connection, agent_id: str, offer_id: str) -> list[Entry]:
    return _entries(tx, _of(agent_id).where(_c.offer_id == offer_id).order_by(_c.seq))


def withdrawn(tx: Connection, agent_id: str, seqs: list[int]) -> set[int]:
    """Those of these entries whose latest verdict withdrew them."""
    return _withdrawn(tx, agent_id, _c.target.in_(seqs))


def _withdrawn(tx: Connection, agent_id: str, targets: ColumnElement[bool]) -> set[int]:
    query = select(_c.seq, _c.target, _c.kind).where(_c.agent_id == agent_id, targets)
    verdicts = {target: kind for _seq, target, kind in sorted(tx.execute(query))}
    return {seq for seq, kind in verdicts.items() if kind == "withdrawn"}


def _of(agent_id: str) -> Select[*tuple[Any, ...]]:
    return select(ledger).where(_c.agent_id == agent_id)


def _entries(tx: Connection, query: Select[*tuple[Any, ...]]) -> list[Entry]:
    return [
        Entry(seq, at, kind, source, offer_id, target, event and _event(event), story and _story(story))
        for _agent, seq, at, kind, source, offer_id, target, event, story in tx.execute(query)
    ]

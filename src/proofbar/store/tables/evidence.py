"""What each person reported. No row holds a word of a message."""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

import msgspec
from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Engine,
    Index,
    LargeBinary,
    Select,
    String,
    Table,
    bindparam,
    delete,
    false,
    func,
    insert,
    literal_column,
    select,
    union_all,
    update,
)

from proofbar.person.evidence import SENSITIVE, Evidence, expiry
from proofbar.person.parser import DIMENSIONS
from proofbar.store.database import drop_some, put_row, upsert
from proofbar.store.schema import UtcTime, metadata
from proofbar.store.statements import Statement

KEPT_FOR = timedelta(days=90)

evidence = Table(
    "evidence",
    metadata,
    Column("id", String, primary_key=True),
    Column("person", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("source_ref", String, nullable=False, index=True),
    Column("observed_at", UtcTime, nullable=False, index=True),
    # Another source saw the same message first. The row stays, so that a third can be matched to it.
    Column("echo", Boolean, nullable=False),
    Column("item", LargeBinary, nullable=False),
    Index(None, "person", "kind", "echo", "observed_at"),
    Index(None, "person", "observed_at"),
)

# Keyed hashes alone. They outlast an erasure, so that a regenerate cannot bring the evidence back.
evidence_events = Table(
    "evidence_events",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("forget_at", UtcTime, nullable=False, index=True),
)

erasures = Table(
    "erasures",
    metadata,
    Column("person", String, primary_key=True),
    Column("erased_at", UtcTime, nullable=False),
)

_decode = msgspec.json.Decoder(Evidence).decode


_DISTRESS = "distress"


def _kinds_of(dimensions: Collection[str]) -> list[str]:
    return [f"{dimension} {kind}" for dimension in dimensions for kind in ("report", "transition")]


def _kind(item: Evidence) -> str:
    return _DISTRESS if item.is_distress else _kinds_of([item.dimension])[item.is_transition]


def _latest_of_each_kind() -> Iterator[Select[bytes]]:
    for kind in (*_kinds_of(DIMENSIONS), _DISTRESS):
        of_kind = (
            evidence.c.person == bindparam("person"),
            evidence.c.kind == literal_column(f"'{kind}'"),
            evidence.c.echo == false(),
        )
        last = select(func.max(evidence.c.observed_at)).where(
            *of_kind, evidence.c.observed_at <= bindparam("until")
        )
        yield select(evidence.c.item).where(
            *of_kind, evidence.c.observed_at == last.correlate(None).scalar_subquery()
        )


_DECIDING = Statement(union_all(*_latest_of_each_kind()))


def deciding(tx: Connection, person: str, until: datetime) -> list[Evidence]:
    """Each dimension's latest report and transition: a few index seeks, however long the history."""
    return [_decode(item) for (item,) in _DECIDING.rows(tx, {"person": person, "until": until})]


def recent(tx: Connection, person: str, limit: int) -> list[Evidence]:
    """Reports and transitions. A sign of distress says nothing of the person, and is left out."""
    query = select(evidence.c.item).where(
        evidence.c.person == person, evidence.c.echo == false(), evidence.c.kind != _DISTRESS
    )
    ordered = query.order_by(evidence.c.observed_at.desc(), evidence.c.kind).limit(limit)
    return [_decode(item) for item in tx.scalars(ordered)]


def count_since(tx: Connection, person: str, since: datetime) -> int:
    query = select(func.count()).where(evidence.c.person == person, evidence.c.observed_at >= since)
    return tx.execute(query).scalar_one()


def people(tx: Connection) -> list[str]:
    return list(tx.scalars(select(evidence.c.person).distinct()))


def claim_event(tx: Connection, digest: bytes, now: datetime) -> bool:
    """Whether this is the first time that the event is seen."""
    row = upsert(tx, evidence_events).values(digest=digest, forget_at=now + KEPT_FOR)
    return tx.scalar(row.on_conflict_do_nothing().returning(evidence_events.c.digest)) is not None


def add(tx: Connection, id_: str, person: str, item: Evidence) -> None:
    row = {
        "id": id_,
        "person": person,
        "kind": _kind(item),
        "source_ref": item.source_ref,
        "observed_at": item.observed_at,
        "echo": False,
        "item": msgspec.json.encode(item),
    }
    tx.execute(insert(evidence), row)


def sightings(tx: Connection, like: Evidence, since: datetime) -> dict[str, tuple[Evidence, bool]]:
    """By id, each item of the same words and dimension, and whether it is marked as an echo."""
    query = select(evidence.c.id, evidence.c.item, evidence.c.echo).where(
        evidence.c.source_ref == like.source_ref, evidence.c.observed_at >= since
    )
    found = ((id_, _decode(item), echo) for id_, item, echo in tx.execute(query))
    topic = (like.dimension, like.is_distress)
    return {id_: (item, echo) for id_, item, echo in found if (item.dimension, item.is_distress) == topic}


def of_words(tx: Connection, source_ref: str) -> dict[str, Evidence]:
    return _by_id(tx, evidence.c.source_ref == source_ref)


def since(tx: Connection, person: str, start: datetime) -> dict[str, Evidence]:
    return _by_id(tx, evidence.c.person == person, evidence.c.observed_at >= start)


def _by_id(tx: Connection, *conditions: ColumnElement[bool]) -> dict[str, Evidence]:
    rows = tx.execute(select(evidence.c.id, evidence.c.item).where(*conditions))
    return {id_: _decode(item) for id_, item in rows}


def drop(tx: Connection, ids: Collection[str]) -> None:
    tx.execute(delete(evidence).where(evidence.c.id.in_(ids)))


def flip_echo(tx: Connection, ids: Collection[str]) -> None:
    if ids:
        tx.execute(update(evidence).where(evidence.c.id.in_(ids)).values(echo=~evidence.c.echo))


def erase(tx: Connection, person: str, now: datetime) -> int:
    put_row(tx, erasures, person=person, erased_at=now)
    gone = delete(evidence).where(evidence.c.person == person).returning(evidence.c.echo, evidence.c.kind)
    return sum(not echo and kind != _DISTRESS for echo, kind in tx.execute(gone))


def drop_sensitive(tx: Connection, person: str) -> None:
    tx.execute(delete(evidence).where(evidence.c.person == person, evidence.c.kind.in_(_kinds_of(SENSITIVE))))


def drop_expired(tx: Connection, now: datetime) -> int:
    """Delete what is kept only while it counts: health, drink and signs of distress."""
    dropped = 0
    for kinds in (*(_kinds_of([dimension]) for dimension in SENSITIVE), [_DISTRESS]):
        of_kinds = evidence.c.kind.in_(kinds)
        rows = tx.execute(
            select(evidence.c.person, evidence.c.item).where(of_kinds).order_by(evidence.c.observed_at)
        )
        items = [(person, _decode(item)) for person, item in rows]
        # What an expired item overruled goes before it, or it would count again.
        for person, last in {person: item for person, item in items if expiry(item) <= now}.items():
            theirs, at = (evidence.c.person == person, of_kinds), evidence.c.observed_at
            older = drop_some(tx, evidence, *theirs, at < last.observed_at)
            dropped += older or drop_some(tx, evidence, *theirs, at == last.observed_at)
    return dropped


def empty_journal(engine: Engine) -> None:
    """SQLite zeroes a deleted row in its file, but earlier copies stay readable in the write-ahead log."""
    if engine.dialect.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()


def erased_at(tx: Connection, person: str) -> datetime | None:
    at: datetime | None = tx.scalar(select(erasures.c.erased_at).where(erasures.c.person == person))
    return at


def prune(tx: Connection, now: datetime) -> int:
    old = drop_expired(tx, now) + drop_some(tx, evidence, evidence.c.observed_at <= now - KEPT_FOR)
    return old + drop_some(tx, evidence_events, evidence_events.c.forget_at <= now)

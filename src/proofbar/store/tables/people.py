"""What each person has chosen about being sensed."""

from dataclasses import dataclass
from datetime import datetime

import msgspec
from sqlalchemy import Column, Connection, LargeBinary, String, Table, bindparam, select

from proofbar.store.database import put_row, upsert
from proofbar.store.schema import metadata
from proofbar.store.statements import Statement


@dataclass(frozen=True)
class Person:
    health_and_drink: bool | None = None
    """Whether those two are read. None until the person has been asked."""
    speakers: tuple[str, ...] = ()
    """The names and ids under which the person speaks. Nobody else's is ever stored."""
    skipped_at: datetime | None = None
    """When a finding was last left out because its speaker is not among those."""


people = Table(
    "people",
    metadata,
    Column("name", String, primary_key=True),
    Column("settings", LargeBinary, nullable=False),
)

_decode = msgspec.json.Decoder(Person).decode
_GET = Statement(select(people.c.settings).where(people.c.name == bindparam("name")))


def get(tx: Connection, name: str) -> Person:
    settings = _GET.scalar(tx, {"name": name})
    return _decode(settings) if settings else Person()


def add(tx: Connection, name: str, person: Person) -> None:
    """Does nothing if the person already has settings."""
    row = upsert(tx, people).values(name=name, settings=msgspec.json.encode(person))
    tx.execute(row.on_conflict_do_nothing())


def save(tx: Connection, name: str, person: Person) -> None:
    put_row(tx, people, name=name, settings=msgspec.json.encode(person))

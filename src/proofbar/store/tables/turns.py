"""Takes, and the clues that they are found by. There is no chat text here, only keyed hashes and notes."""

from collections.abc import Collection, Container, Iterable, Sequence
from datetime import datetime, timedelta

import msgspec
from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    ForeignKeyConstraint,
    FromClause,
    Index,
    LargeBinary,
    Select,
    String,
    Table,
    any_,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.dialects import sqlite

from proofbar.history.note import Note
from proofbar.history.takes import Take
from proofbar.store.database import drop_some, upsert
from proofbar.store.schema import UtcTime, agent_column, metadata
from proofbar.store.statements import Statement
from proofbar.store.tables import agents
from proofbar.store.tables.traffic import traffic

KEPT_FOR = timedelta(days=400)
"""Far longer than the slowest recovery, so a turn is never forgotten while it is hidden."""
MOST_TAKES = 200_000
"""For each agent. Hidden turns are not dropped to keep to it."""
TAKES_PER_CLUE = 8
"""Hidden and sober takes are counted apart, so that no number of sober "ok"s crowds out a hidden one."""

takes = Table(
    "takes",
    metadata,
    agent_column(primary_key=True),
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("at", UtcTime, nullable=False, index=True),
    Column("hidden", Boolean, nullable=False),
    Column("noted", Boolean, nullable=False),
    Column("personal", Boolean, nullable=False),
    Column("record", LargeBinary, nullable=False),
)

take_clues = Table(
    "take_clues",
    metadata,
    Column("agent_id", String, primary_key=True),
    Column("clue", BigInteger, primary_key=True, autoincrement=False),
    Column("take", BigInteger, primary_key=True, autoincrement=False),
    Column("hidden", Boolean, nullable=False),
    ForeignKeyConstraint(["agent_id", "take"], [takes.c.agent_id, takes.c.id], ondelete="CASCADE"),
    Index("ix_take_clues_take", "agent_id", "take"),
    sqlite_with_rowid=False,
)

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Take).decode


def _lookup(among: ColumnElement[bool]) -> Select[int, int, bytes]:
    found = select(take_clues.c.clue, takes.c.id, takes.c.record).select_from(take_clues.join(takes))
    return found.where(take_clues.c.agent_id == bindparam("agent"), among)


# One parameter for all the clues keeps this a single prepared statement, whatever their number.
_LISTED = select(func.json_each(bindparam("clues")).table_valued("value"))
_FIND = Statement(
    _lookup(take_clues.c.clue == any_(bindparam("clues", type_=ARRAY(BigInteger)))),
    on_sqlite=_lookup(take_clues.c.clue.in_(_LISTED)),
)
_THIS = (takes.c.agent_id == bindparam("agent"), takes.c.id == bindparam("take"))
_BY_ID = Statement(select(takes.c.record).where(*_THIS))
_ADD = Statement(insert(takes))
_SAVE = Statement(
    update(takes).where(*_THIS).values({name: bindparam(name) for name in ("noted", "personal", "record")})
)
_FILE_SQLITE = Statement(sqlite.insert(take_clues).on_conflict_do_nothing())


def _under_clue(table: FromClause) -> tuple[ColumnElement[bool], ...]:
    names = ("agent_id", "clue", "hidden")
    return tuple(table.c[name] == bindparam(name) for name in names)


_NEWER = take_clues.alias()
_FIRST_TOO_OLD = (
    select(_NEWER.c.take)
    .where(*_under_clue(_NEWER))
    .order_by(_NEWER.c.take.desc())
    .offset(TAKES_PER_CLUE)
    .limit(1)
)
_THIN = Statement(
    delete(take_clues).where(*_under_clue(take_clues), take_clues.c.take <= _FIRST_TOO_OLD.scalar_subquery())
)


class Finder:
    """Looks takes up for one request. No clue is asked for twice, and a take is always the same object."""

    def __init__(self, tx: Connection, agent_id: str) -> None:
        self._tx, self._agent_id = tx, agent_id
        self._asked: set[int] = set()
        self._read: list[tuple[int, int, bytes]] = []
        self._by_clue: dict[int, list[Take]] = {}
        self._by_id: dict[int, Take] = {}

    def __call__(self, clues: Collection[int]) -> dict[int, list[Take]]:
        if not self._asked.issuperset(clues):
            new = list(set(clues) - self._asked)
            self._asked.update(new)
            self._read += (rows := sorted(self._rows(new)))
            for clue, take_id, record in rows:
                if take_id not in self._by_id:
                    self._by_id[take_id] = _decode(record)
                self._by_clue.setdefault(clue, []).append(self._by_id[take_id])
        return self._by_clue

    def by_id(self, take_id: int) -> Take | None:
        if take_id not in self._by_id:
            if not (record := _BY_ID.scalar(self._tx, {"agent": self._agent_id, "take": take_id})):
                return None
            self._by_id[take_id] = _decode(record)
        return self._by_id[take_id]

    def checksum(self, clues: Sequence[int]) -> int:
        """Of all that is filed under these clues now. Those of separate clues add up, within one process."""
        return sum(map(hash, self._rows(clues)))

    def checksum_as_read(self, clues: Container[int]) -> int:
        """What `checksum` would have given when these clues were looked up."""
        return sum(hash(row) for row in self._read if row[0] in clues)

    def _rows(self, clues: Sequence[int]) -> list[tuple[int, int, bytes]]:
        listed = msgspec.json.encode(clues).decode() if self._tx.dialect.name == "sqlite" else list(clues)
        return _FIND.rows(self._tx, {"agent": self._agent_id, "clues": listed})


def add(tx: Connection, agent_id: str, take: Take) -> None:
    _ADD.run(
        tx, {"agent_id": agent_id, "id": take.id, "at": take.at, "hidden": bool(take.window), **_row(take)}
    )


def save(tx: Connection, agent_id: str, take: Take) -> None:
    _SAVE.run(tx, {"agent": agent_id, "take": take.id, **_row(take)})


def _row(take: Take) -> dict[str, object]:
    note = take.note
    return {
        "noted": bool(note and note.take == take.id),
        "personal": bool((note and note.person) or (take.told and take.told.person)),
        "record": _encode(take),
    }


def file(tx: Connection, agent_id: str, filings: Sequence[tuple[Take, Iterable[int]]]) -> None:
    rows = [
        {"agent_id": agent_id, "clue": clue, "take": take.id, "hidden": bool(take.window)}
        for take, clues in filings
        for clue in set(clues)
    ]
    if not rows:
        return
    if tx.dialect.name == "sqlite":
        _FILE_SQLITE.run(tx, *rows)
    else:
        tx.execute(upsert(tx, take_clues).on_conflict_do_nothing(), rows)
    # Thinning on every seventh take bounds a clue just as well, for a seventh of the cost.
    if filings[-1][0].id % 7 == 0:
        _THIN.run(tx, *rows)


def notes(tx: Connection, agent_id: str, limit: int) -> list[tuple[datetime, Note]]:
    """Newest first."""
    query = select(takes.c.record).where(takes.c.agent_id == agent_id, takes.c.noted)
    noted = map(_decode, tx.scalars(query.order_by(takes.c.id.desc()).limit(limit)))
    return [(take.at, take.note) for take in noted if take.note]


def erase_person_notes(tx: Connection, agent_id: str) -> None:
    agents.lock(tx, agent_id)
    for record in tx.scalars(
        select(takes.c.record).where(takes.c.agent_id == agent_id, takes.c.personal)
    ).all():
        take = _decode(record)
        take.note = take.note and Note.without_person(take.note)
        take.told = take.told and msgspec.structs.replace(take.told, person="")
        save(tx, agent_id, take)


def prune(tx: Connection, now: datetime) -> int:
    """A turn that is forgotten loses its note, which costs its chat one miss of the provider's cache."""
    if dropped := drop_some(tx, takes, takes.c.at < now - KEPT_FOR):
        return dropped
    crowded = select(traffic.c.agent_id, traffic.c.last_take).where(traffic.c.last_take > MOST_TAKES)
    for agent_id, last in tx.execute(crowded).all():
        oldest = (takes.c.agent_id == agent_id, takes.c.id <= last - MOST_TAKES, ~takes.c.hidden)
        if dropped := drop_some(tx, takes, *oldest):
            return dropped
    return 0

"""Connections and transactions."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from sqlalchemy import Connection, Engine, Table, create_engine, event, exc, func, make_url, select
from sqlalchemy.dialects import sqlite

from proofbar.refusal import Refusal

WAIT_SECONDS = 15


class Store:
    """One database. A transaction opened inside another on the same thread joins it."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._open = threading.local()
        self._writer: Connection | None = None
        self._writer_lock = threading.Lock()

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction(writes=False, flush=False)

    def write(self, *, flush: bool = True) -> AbstractContextManager[Connection]:
        """Without `flush` the commit survives a kill, but may be lost in a power cut."""
        return self._transaction(writes=True, flush=flush)

    @property
    def may_write(self) -> bool:
        return getattr(self._open, "tx", None) is None or self._open.writes

    def close(self) -> None:
        with self._writer_lock:
            if self._writer is not None:
                self._writer.close()
                self._writer = None
        self.engine.dispose()

    @contextmanager
    def _transaction(self, *, writes: bool, flush: bool) -> Iterator[Connection]:
        outer: Connection | None = getattr(self._open, "tx", None)
        if outer is not None:
            if writes and not self.may_write:
                raise RuntimeError("A write cannot start inside a read.")
            yield outer
            return
        begin = self._begin_sqlite_write if writes and self.is_sqlite else self._begin_pooled
        try:
            with begin(flush or not writes) as tx:
                self._open.tx, self._open.writes = tx, writes
                try:
                    yield tx
                finally:
                    self._open.tx = None
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            raise _unavailable(str(getattr(error, "orig", error)).partition("\n")[0]) from error

    @contextmanager
    def _begin_pooled(self, flush: bool) -> Iterator[Connection]:
        with self.engine.begin() as tx:
            if self.is_sqlite:
                tx.exec_driver_sql("BEGIN")
            elif not flush:
                tx.exec_driver_sql("SET LOCAL synchronous_commit = off")
            yield tx

    @contextmanager
    def _begin_sqlite_write(self, flush: bool) -> Iterator[Connection]:
        if not self._writer_lock.acquire(timeout=WAIT_SECONDS):
            raise _unavailable("other writes took too long")
        try:
            if self._writer is None:
                self._writer = self.engine.connect()
            with self._writer.begin():
                self._writer.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}")
                # IMMEDIATE takes the file's write lock now, which serialises other processes too.
                self._writer.exec_driver_sql("BEGIN IMMEDIATE")
                yield self._writer
        finally:
            self._writer_lock.release()


def upsert(tx: Connection, table: Table) -> Any:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`, on either engine."""
    if tx.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def lock_name(tx: Connection, name: str) -> None:
    """Hold `name` until this write ends. SQLite's single writer already holds everything."""
    if tx.dialect.name != "sqlite":
        tx.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))


def _engine(url: str) -> Engine:
    address = make_url(url)
    options: dict[str, Any] = {"hide_parameters": True, "pool_timeout": WAIT_SECONDS}
    if address.get_backend_name() != "sqlite":
        return create_engine(
            address.set(drivername="postgresql+psycopg"),
            pool_size=10,
            pool_pre_ping=True,
            connect_args={"connect_timeout": 5},
            **options,
        )
    # With no isolation level the driver opens no transaction of its own.
    engine = create_engine(
        address, connect_args={"timeout": WAIT_SECONDS, "isolation_level": None}, **options
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        for pragma in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _unavailable(cause: str) -> Refusal:
    return Refusal(
        "unavailable",
        f"Proofbar cannot use its database right now ({cause}). "
        "Check the disk and the database, then try again.",
        f"Proofbar 暂时用不了数据库（{cause}）。请检查磁盘和数据库，然后重试。",
    )

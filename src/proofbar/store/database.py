"""Connections and transactions."""

import logging
import sqlite3
import threading
import time
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Table,
    create_engine,
    delete,
    event,
    exc,
    func,
    make_url,
    select,
    tuple_,
)
from sqlalchemy.dialects import sqlite

from proofbar.refusal import Refusal
from proofbar.store.statements import driver_of

WAIT_SECONDS = 15
DROPPED_AT_ONCE = 500
_LARGEST_IDLE_WAL_BYTES = 16 << 20
_CHECKPOINT_PAGES = 4000
_KEPT_READERS = 4

log = logging.getLogger(__name__)


class Store:
    """One database. A transaction opened inside another on the same thread joins it."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._open = threading.local()
        self._writer: Connection | None = None
        self._writer_lock = threading.Lock()
        self._flushing: tuple[sqlite3.Connection, bool] | None = None
        self._readers: deque[Connection] = deque()

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction(writes=False, flush=False)

    def write(self, *, flush: bool = True) -> AbstractContextManager[Connection]:
        """Without `flush` the commit survives a kill, but may be lost in a power cut."""
        return self._transaction(writes=True, flush=flush)

    def change_tables(self) -> AbstractContextManager[Connection]:
        """The write that migrations run in. SQLite's foreign keys are off until it ends.

        SQLite alters a table by dropping and rebuilding it. With foreign keys on, the drop would delete
        every row that refers to the table.
        """
        if getattr(self._open, "tx", None) is not None:
            raise RuntimeError("Tables cannot be changed inside another transaction.")
        return self._outermost(writes=True, flush=True, foreign_keys=False)

    @property
    def may_write(self) -> bool:
        return getattr(self._open, "tx", None) is None or self._open.writes

    def close(self) -> None:
        with self._writer_lock:
            if self._writer is not None:
                self._writer.close()
                self._writer = None
        while self._readers:
            self._readers.pop().close()
        self.engine.dispose()

    def _transaction(self, *, writes: bool, flush: bool) -> AbstractContextManager[Connection]:
        outer: Connection | None = getattr(self._open, "tx", None)
        if outer is None:
            return self._outermost(writes=writes, flush=flush)
        if writes and not self.may_write:
            raise RuntimeError("A write cannot start inside a read.")
        return nullcontext(outer)

    @contextmanager
    def _outermost(self, *, writes: bool, flush: bool, foreign_keys: bool = True) -> Iterator[Connection]:
        if self.is_sqlite:
            begin = self._begin_sqlite_write(flush, foreign_keys) if writes else self._begin_sqlite_read()
        else:
            begin = self._begin_postgres_write(flush) if writes else self._begin_postgres_read()
        try:
            with begin as tx:
                self._open.tx, self._open.writes = tx, writes
                try:
                    yield tx
                finally:
                    self._open.tx = None
        except (exc.IntegrityError, sqlite3.IntegrityError) as error:
            log.warning("A write lost a race: %s", _cause(error))
            raise Refusal(
                "conflict",
                "Something else changed the same data at the same moment. Try again.",
                "同一份数据恰好被别处改动了，请重试。",
            ) from error
        except (exc.DataError, sqlite3.DataError) as error:
            raise Refusal(
                "invalid",
                "The request holds a value that cannot be stored, such as a NUL character.",
                "请求里有无法保存的内容，比如空字符（NUL）。",
            ) from error
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.Error) as error:
            raise _unavailable(_cause(error)) from error

    @contextmanager
    def _begin_postgres_read(self) -> Iterator[Connection]:
        # As on SQLite, a read sees one moment, whatever is committed between its statements.
        with self.engine.connect().execution_options(isolation_level="REPEATABLE READ") as tx:
            yield tx

    @contextmanager
    def _begin_postgres_write(self, flush: bool) -> Iterator[Connection]:
        with self.engine.begin() as tx:
            if not flush:
                tx.exec_driver_sql("SET LOCAL synchronous_commit = off")
            yield tx

    @contextmanager
    def _begin_sqlite_read(self) -> Iterator[Connection]:
        # A few readers stay out of the pool, whose bookkeeping costs more than a small query.
        try:
            tx = self._readers.pop()
        except IndexError:
            tx = self.engine.connect()
        try:
            driver_of(tx).execute("BEGIN")
            yield tx
        finally:
            _roll_back(tx)
            if len(self._readers) < _KEPT_READERS:
                self._readers.append(tx)
            else:
                tx.close()

    @contextmanager
    def _begin_sqlite_write(self, flush: bool, foreign_keys: bool) -> Iterator[Connection]:
        if not self._writer_lock.acquire(timeout=WAIT_SECONDS):
            raise _unavailable("other writes took too long")
        try:
            tx = self._writer = self._writer or self.engine.connect()
            driver = driver_of(tx)
            if self._flushing != (driver, flush):
                driver.execute(f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}")
                self._flushing = (driver, flush)
            try:
                if not foreign_keys:
                    # SQLite ignores this pragma inside a transaction.
                    driver.execute("PRAGMA foreign_keys = OFF")
                # IMMEDIATE takes the file's write lock now, which serialises other processes too.
                driver.execute("BEGIN IMMEDIATE")
                yield tx
                (tx if tx.in_transaction() else driver).commit()
            finally:
                _roll_back(tx)
                if not foreign_keys:
                    driver.execute("PRAGMA foreign_keys = ON")
        finally:
            self._writer_lock.release()


def _roll_back(tx: Connection) -> None:
    """Whatever is still open. SQLAlchemy knows of a transaction only if it ran a statement in it."""
    tx.rollback()
    driver_of(tx).rollback()


def upsert(tx: Connection, table: Table) -> Any:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`, on either engine."""
    if tx.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def put_row(tx: Connection, table: Table, **row: Any) -> None:
    """Insert the row, or replace the one that has its primary key."""
    key = table.primary_key.columns.keys()
    rest = {name: value for name, value in row.items() if name not in key}
    tx.execute(upsert(tx, table).values(row).on_conflict_do_update(index_elements=key, set_=rest))


def lock_name(tx: Connection, name: str) -> None:
    """Hold `name` until this write ends. SQLite's single writer already holds everything."""
    if tx.dialect.name != "sqlite":
        tx.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))


def drop_some(tx: Connection, table: Table, *which: ColumnElement[bool]) -> int:
    """Delete one batch of these rows, passing over any that a request holds. Gives their number."""
    key = table.primary_key.columns
    some = select(*key).where(*which).limit(DROPPED_AT_ONCE).with_for_update(skip_locked=True)
    return tx.execute(delete(table).where(tuple_(*key).in_(some))).rowcount


def _engine(url: str) -> Engine:
    address = make_url(url)
    options: dict[str, Any] = {"hide_parameters": True, "pool_timeout": WAIT_SECONDS}
    if address.get_backend_name() != "sqlite":
        # Without these, a database host that vanishes holds its callers for a quarter of an hour or more.
        patience = {
            "connect_timeout": 5,
            "keepalives_idle": 5,
            "keepalives_interval": 5,
            "tcp_user_timeout": WAIT_SECONDS * 1000,
        }
        address = address.set(drivername="postgresql+psycopg")
        engine = create_engine(address, pool_size=10, pool_pre_ping=True, connect_args=patience, **options)
        event.listen(engine, "connect", _configure_postgres)
        return engine
    # With no isolation level the driver opens no transaction of its own.
    engine = create_engine(
        address, connect_args={"timeout": WAIT_SECONDS, "isolation_level": None}, **options
    )
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_postgres(connection: Any, _record: Any) -> None:
    """A process that freezes while it holds a lock must not take the others with it."""
    connection.execute(f"SET lock_timeout = {WAIT_SECONDS * 1000}")
    connection.execute(f"SET idle_in_transaction_session_timeout = {4 * WAIT_SECONDS * 1000}")
    connection.commit()


def _configure_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    # When two processes switch a new file to WAL, SQLite refuses one of them without waiting.
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    for pragma in (
        "foreign_keys = ON",
        "secure_delete = ON",
        f"journal_size_limit = {_LARGEST_IDLE_WAL_BYTES}",
        f"wal_autocheckpoint = {_CHECKPOINT_PAGES}",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _cause(error: Exception) -> str:
    """The driver's first line. Later ones may quote a row."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def _unavailable(cause: str) -> Refusal:
    return Refusal(
        "unavailable",
        f"Proofbar cannot use its database right now ({cause}). "
        "Check the disk and the database, then try again.",
        f"Proofbar 暂时用不了数据库（{cause}）。请检查磁盘和数据库，然后重试。",
    )

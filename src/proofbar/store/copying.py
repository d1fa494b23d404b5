"""Copying every row from one store to another, whichever their engines."""

from sqlalchemy import Column, Connection, LargeBinary, MetaData, String, Table, delete, func, insert, select

from proofbar.store.migrate import all_tables

_ROWS_AT_ONCE = 1000

# Only a backup has this table.
_files = Table(
    "backup_files", MetaData(), Column("name", String, primary_key=True), Column("content", LargeBinary)
)


def hold_snapshot(tx: Connection) -> None:
    """Later reads in this transaction all see one moment. On SQLite they always do."""
    if tx.dialect.name == "postgresql":
        tx.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")


def replace_rows(source: Connection, target: Connection) -> int:
    tables, copied = all_tables().sorted_tables, 0
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        rows = source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
            copied += len(batch)
        if target.dialect.name == "postgresql" and (counter := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, counter.name)
            target.execute(select(func.setval(sequence, func.coalesce(func.max(counter), 0) + 1, False)))
    return copied


def attach_files(tx: Connection, files: dict[str, bytes]) -> None:
    _files.create(tx)
    tx.execute(insert(_files), [{"name": name, "content": content} for name, content in files.items()])


def attached_files(tx: Connection) -> dict[str, bytes]:
    """Empty when the file is damaged."""
    if tx.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
        return {}
    return {row.name: row.content for row in tx.execute(select(_files))}

"""Alembic's entry point. Every migration passes through it, inside `Store.change_tables`."""

from collections import Counter
from typing import Literal

from alembic import context
from sqlalchemy import Connection

from proofbar.store.migrate import all_tables
from proofbar.store.schema import UtcTime


def _render(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A migration names plain types only, so that it outlives the product's own."""
    return "sa.BigInteger()" if kind == "type" and isinstance(item, UtcTime) else False


def _orphans(tx: Connection) -> Counter[str]:
    """For each table, how many rows refer to a row that is gone."""
    return Counter(tx.exec_driver_sql("PRAGMA foreign_key_check").scalars())


def _run_on_sqlite(tx: Connection) -> None:
    if tx.exec_driver_sql("PRAGMA foreign_keys").scalar():
        raise RuntimeError("Migrate inside Store.change_tables(), or rebuilding a table empties others.")
    before = _orphans(tx)
    context.run_migrations()
    if made := _orphans(tx) - before:
        raise RuntimeError(
            f"A migration left rows without their parent in {', '.join(made)}, and was undone."
        )


connection = context.config.attributes["connection"]
context.configure(
    connection=connection,
    target_metadata=all_tables(),
    transactional_ddl=True,
    render_as_batch=True,
    render_item=_render,
)
if connection.dialect.name == "sqlite":
    _run_on_sqlite(connection)
else:
    context.run_migrations()

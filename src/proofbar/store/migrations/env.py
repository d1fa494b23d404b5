"""Alembic's entry point. It runs inside the transaction that `migrate` opened."""

from typing import Literal

from alembic import context

from proofbar.store.migrate import all_tables
from proofbar.store.schema import UtcTime


def _render(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A migration names plain types only, so that it outlives the product's own."""
    return "sa.BigInteger()" if kind == "type" and isinstance(item, UtcTime) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=all_tables(),
    transactional_ddl=True,
    render_item=_render,
)
context.run_migrations()

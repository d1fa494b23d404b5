"""Single values that belong to the whole installation."""

from sqlalchemy import Column, Connection, String, Table, bindparam, select

from proofbar.store.database import put_row
from proofbar.store.schema import metadata
from proofbar.store.statements import Statement

preferences = Table(
    "preferences",
    metadata,
    Column("name", String, primary_key=True),
    Column("value", String, nullable=False),
)

_GET = Statement(select(preferences.c.value).where(preferences.c.name == bindparam("name")))


def get(tx: Connection, name: str) -> str | None:
    value: str | None = _GET.scalar(tx, {"name": name})
    return value


def put(tx: Connection, name: str, value: str) -> None:
    put_row(tx, preferences, name=name, value=value)

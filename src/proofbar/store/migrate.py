"""Bringing a store up to this release's tables."""

import importlib
import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import (
    Column,
    Connection,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    insert,
    inspect,
    select,
)

import proofbar.store.tables
from proofbar.refusal import Refusal
from proofbar.store.database import Store, lock_name
from proofbar.store.schema import metadata

if TYPE_CHECKING:
    from alembic.config import Config

_MIGRATIONS = Path(__file__).with_name("migrations")
REVISIONS = sorted(path.name.partition("_")[0] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py"))

_version = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(proofbar.store.tables.__path__):
        importlib.import_module(f"proofbar.store.tables.{module.name}")
    return metadata


def migrate(store: Store) -> None:
    """Alembic is slow to import, so it is loaded only when there is something to upgrade."""
    with store.change_tables() as tx:
        lock_name(tx, "migrate")
        found = tx.scalar(select(_version)) if inspect(tx).has_table(_version.name) else None
        if found is None:
            all_tables().create_all(tx)
            _version.create(tx)
            tx.execute(insert(_version).values(version_num=REVISIONS[-1]))
        elif found not in REVISIONS:
            raise Refusal(
                "conflict",
                "This data comes from a newer Proofbar, and was left untouched. Upgrade Proofbar to open it.",
                "这份数据来自更新版本的 Proofbar，没有做任何改动。请先升级 Proofbar。",
            )
        elif found != REVISIONS[-1]:
            from alembic import command

            command.upgrade(alembic_config(tx), "head")


def alembic_config(tx: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    return config

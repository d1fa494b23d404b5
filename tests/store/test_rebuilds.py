"""A migration that rebuilds a table keeps every row that refers to it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import delete

from proofbar.service.runtime.backup import restore
from proofbar.service.runtime.settings import Settings
from proofbar.store import migrate as migrations
from proofbar.store.database import Store
from proofbar.store.migrate import REVISIONS, alembic_config, all_tables, migrate

FILLED = Path(__file__).with_name("filled") / f"{REVISIONS[-1]}.backup"
REBUILD = """
    with op.batch_alter_table("agents", recreate="always") as table:
        table.add_column(sa.Column("added", sa.String()))
"""


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    """Adds one migration, with the given body, to a copy of the real ones."""

    def add(body):
        folder = shutil.copytree(migrations._MIGRATIONS, tmp_path / "migrations")
        (folder / "versions/9000_next.py").write_text(
            "import sqlalchemy as sa\nfrom alembic import op\n"
            f"revision, down_revision = '9000', {REVISIONS[-1]!r}\ndef upgrade():{body}"
        )
        monkeypatch.setattr(migrations, "_MIGRATIONS", folder)
        monkeypatch.setattr(migrations, "REVISIONS", [*REVISIONS, "9000"])

    return add


@pytest.fixture
def file(tmp_path):
    return shutil.copyfile(FILLED, tmp_path / "store.db")


@pytest.fixture
def store(file):
    with closing(Store(f"sqlite:///{file}")) as store:
        yield store


def query(file, sql):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(sql).fetchall()


def row_counts(file):
    return {name: query(file, f"SELECT count(*) FROM {name}")[0][0] for name in all_tables().tables}


def test_a_rebuild_keeps_every_row_and_deleting_cascades_again_afterwards(next_migration, file, store):
    before = row_counts(file)
    assert all(before.values())
    next_migration(REBUILD)
    migrate(store)
    assert query(file, "SELECT added FROM agents")
    assert row_counts(file) == before

    with store.write() as tx:
        tx.execute(delete(all_tables().tables["agents"]))
    assert query(file, "PRAGMA foreign_key_check") == []
    assert row_counts(file)["agent_keys"] == 0


def test_a_backup_that_needs_a_rebuild_is_restored_whole(next_migration, file, tmp_path):
    next_migration(REBUILD)
    settings = Settings(home=tmp_path / "home", database_url=None)
    restore(settings, file, replace=False)
    assert row_counts(settings.database_file) == row_counts(file)


def test_a_migration_that_orphans_rows_is_undone(next_migration, file, store):
    before = row_counts(file)
    next_migration(REBUILD + '    op.execute("DELETE FROM agents")')
    with pytest.raises(RuntimeError, match=r"without their parent in .*agent_keys"):
        migrate(store)
    assert row_counts(file) == before
    assert query(file, "SELECT * FROM alembic_version") == [(REVISIONS[-1],)]
    with store.write() as tx:
        assert tx.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


def test_rows_orphaned_by_hand_do_not_stop_an_upgrade(next_migration, file, store):
    query(file, "DELETE FROM agents")
    next_migration(REBUILD)
    migrate(store)
    assert query(file, "SELECT * FROM alembic_version") == [("9000",)]


def test_no_migration_runs_with_foreign_keys_on(next_migration, store):
    next_migration(REBUILD)
    with store.write() as tx:
        with pytest.raises(RuntimeError, match="change_tables"):
            command.upgrade(alembic_config(tx), "head")
        with pytest.raises(RuntimeError, match="inside another transaction"):
            migrate(store)

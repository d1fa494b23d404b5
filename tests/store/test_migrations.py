import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import Settings
from proofbar.store.database import Store
from proofbar.store.migrate import alembic_config, all_tables, migrate
from tests.support.bar import fresh_database


def test_the_migrations_build_the_very_tables_of_a_new_store(tmp_path):
    with fresh_database() as url, closing(Store(url or f"sqlite:///{tmp_path}/store.db")) as store:
        with store.change_tables() as tx:
            command.upgrade(alembic_config(tx), "head")
        migrate(store)
        with store.read() as tx:
            assert compare_metadata(MigrationContext.configure(tx), all_tables()) == []


def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    settings = Settings(home=tmp_path)
    open_context(settings).store.close()
    with closing(sqlite3.connect(settings.database_file)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = settings.database_file.read_bytes()
    with pytest.raises(Refusal, match="newer Proofbar"):
        open_context(settings)
    assert settings.database_file.read_bytes() == before


def test_a_store_made_under_another_secret_is_refused(ctx):
    secret_file = ctx.settings.home / "secret"
    with pytest.raises(Refusal, match="another PROOF_SECRET"):
        open_context(ctx.settings.model_copy(update={"secret": "another-secret-altogether"}))
    secret = secret_file.read_text()
    secret_file.unlink()
    with pytest.raises(Refusal, match="another PROOF_SECRET"):
        open_context(ctx.settings)
    assert not secret_file.exists()
    secret_file.write_bytes(f"\ufeff{secret.strip()}\r\n".encode())
    open_context(ctx.settings).store.close()

"""Draft the next migration from what the tables now differ in: uv run scripts/new_migration.py "Add x"."""

import sys
import tempfile

from alembic import command

from proofbar.store.database import Store
from proofbar.store.migrate import REVISIONS, alembic_config


def main(message: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        store = Store(f"sqlite:///{folder}/scratch.db")
        with store.change_tables() as tx:
            config = alembic_config(tx)
            command.upgrade(config, "head")
            command.revision(config, message, autogenerate=True, rev_id=f"{len(REVISIONS) + 1:04}")
        store.close()


if __name__ == "__main__":
    main(sys.argv[1])

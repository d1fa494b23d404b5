"""Name keys and devices."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    with op.batch_alter_table("agent_keys") as batch_op:
        batch_op.add_column(sa.Column("name", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("created_at", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("last_used_at", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("arrived_at", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("sealed_failure", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("session", sa.LargeBinary(), nullable=True))
        batch_op.create_index(batch_op.f("ix_agent_keys_session"), ["session"], unique=False)
        batch_op.create_foreign_key(
            batch_op.f("fk_agent_keys_session"), "owner_tokens", ["session"], ["digest"], ondelete="CASCADE"
        )

    with op.batch_alter_table("owner_tokens") as batch_op:
        batch_op.add_column(sa.Column("name", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("created_at", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("last_used_at", sa.BigInteger(), nullable=True))

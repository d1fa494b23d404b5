"""Keep attempts as named records with no table of clues, and add seals."""

from collections import defaultdict
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_BATCH = 1000
_TAKE_FIELDS = (
    *("id", "turn", "swipe_group", "at", "ancestors", "blackout_id", "chat", None, None, "user_lines", None),
    *(None, None, "added", "replies", "reply_lines", "openings", "calls", "marks", "note", "occasion", None),
    *("told", "gaps", "view", "entries", None, "owed"),
)


def upgrade() -> None:
    attempts = _agents_table(
        "attempts",
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("hidden", "told", "personal")),
    )
    op.create_index("ix_attempts_at", "attempts", ["at"])
    op.create_index("ix_attempts_revision", "attempts", ["agent_id", "revision"])
    _agents_table(
        "seals",
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("opened", sa.Boolean(), nullable=False),
    )
    op.alter_column("traffic", "last_take", new_column_name="last_attempt")
    op.alter_column("traffic", "memory", new_column_name="progress")
    tx = op.get_bind()
    for agent_id, kept in tx.execute(sa.text("SELECT agent_id, progress FROM traffic")).all():
        memory = msgspec.msgpack.decode(kept)
        _copy_takes(tx, attempts, agent_id, memory)
        progress = {"last_attempt": memory["last_take"], "revision": 1, "applied": memory["stakes"]}
        tx.execute(
            sa.text("UPDATE traffic SET progress = :progress WHERE agent_id = :agent"),
            {"progress": msgspec.msgpack.encode(progress), "agent": agent_id},
        )
    op.drop_table("take_clues")
    op.drop_table("takes")


def _agents_table(name: str, *columns: sa.Column[Any]) -> sa.Table:
    return op.create_table(
        name,
        sa.Column("agent_id", sa.String(), nullable=False),
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        *columns,
        sa.Column("record", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["agent_id"], ["agents.id"], f"fk_{name}_agent_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("agent_id", "id", name=f"pk_{name}"),
    )


def _copy_takes(tx: sa.Connection, attempts: sa.Table, agent_id: str, memory: dict[str, Any]) -> None:
    takes = sa.text(
        "SELECT id, at, hidden, noted, personal, record FROM takes "
        f"WHERE agent_id = :agent AND id > :after ORDER BY id LIMIT {_BATCH}"
    )
    clues = sa.text(
        "SELECT take, clue FROM take_clues WHERE agent_id = :agent AND take > :after AND take <= :last"
    )
    after = 0
    while rows := tx.execute(takes, {"agent": agent_id, "after": after}).all():
        filed = defaultdict(list)
        for take, clue in tx.execute(clues, {"agent": agent_id, "after": after, "last": rows[-1].id}):
            filed[take].append(clue)
        copies = [
            {"agent_id": agent_id, "id": row.id, "revision": 1, "at": row.at, "hidden": bool(row.hidden)}
            | {"told": bool(row.noted), "personal": bool(row.personal)}
            | {"record": _attempt(row.record, filed[row.id], memory)}
            for row in rows
        ]
        tx.execute(attempts.insert(), copies)
        after = rows[-1].id


def _attempt(record: bytes, clues: list[int], memory: dict[str, Any]) -> bytes:
    """A take knew its lines by exact fingerprints alone, so each line stands as its own only clause."""
    take = {
        name: value for name, value in zip(_TAKE_FIELDS, msgspec.msgpack.decode(record), strict=True) if name
    }
    ancestors, owed, added = take.pop("ancestors"), take.pop("owed"), take.pop("added")
    lines = [line for line in (*take["user_lines"], *added) if line not in memory["moving"]]
    take |= {
        "parent": ancestors[0] if ancestors else 0,
        "user_lines": lines,
        "user_clauses": [[line] for line in lines],
        "reply_scraps": take["reply_lines"],
        "for_agent": bool(take.pop("occasion")),
        "owed": [owed] if owed else [],
        "held_keys": clues if take["told"] else [],
        "open_lines": [*memory["moving"], *memory["strays"]] if take["id"] == memory["last_take"] else [],
    }
    return msgspec.msgpack.encode(take)

"""What the owner may read of an agent's traffic."""

from dataclasses import dataclass
from datetime import datetime

from proofbar.service.runtime.context import Context
from proofbar.store.tables import traffic as counts
from proofbar.store.tables import turns


@dataclass(frozen=True)
class SentNote:
    at: datetime
    text: str


def traffic(ctx: Context, agent_id: str) -> counts.Traffic:
    with ctx.store.read() as tx:
        return counts.of(tx, agent_id)


def notes_sent(ctx: Context, agent_id: str, limit: int = 20) -> list[SentNote]:
    """Newest first, word for word."""
    with ctx.store.read() as tx:
        return [SentNote(at, note.text) for at, note in turns.notes(tx, agent_id, limit) if note.text]

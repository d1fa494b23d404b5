"""What the owner may read of an agent's traffic."""

from dataclasses import dataclass
from datetime import datetime

from proofbar.service.runtime.context import Context
from proofbar.store.tables import attempts
from proofbar.store.tables import traffic as counts

_MOST_REGENERATES = 8


@dataclass(frozen=True)
class SentNote:
    at: datetime
    text: str


def traffic(ctx: Context, agent_id: str) -> counts.Traffic:
    with ctx.store.read() as tx:
        return counts.of(tx, agent_id)


def notes_sent(ctx: Context, agent_id: str, limit: int = 20) -> list[SentNote]:
    """Each note and gap marker that reached the provider, when it first did. Newest first, word for word.

    A marker lacks its scraps, which are chat text and are never stored.
    """
    with ctx.store.read() as tx:
        latest = list(attempts.that_told(tx, agent_id, _MOST_REGENERATES * limit))
    sent: dict[tuple[int, str], SentNote] = {}
    for attempt in reversed(latest):
        told = [(attempt.id, marker) for marker in attempt.new_markers]
        told += [(attempt.note.attempt, attempt.note.text)] if attempt.note and attempt.note.text else []
        for key in told:
            sent.setdefault(key, SentNote(attempt.at, key[1]))
    return list(reversed(sent.values()))[:limit]

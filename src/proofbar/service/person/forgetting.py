"""Taking health and drink out of stored notes, once they no longer count.

Changing a note costs its chat one miss of the provider's cache, so it waits for a pause in which that cache
has gone cold anyway. The whole of the person's part goes, as in an erasure: a note left behind could
otherwise lose the later one that took it back. What still holds is told again.
"""

from datetime import datetime, timedelta

from msgspec.structs import replace

from proofbar.notes.person import told_until
from proofbar.person.evidence import SENSITIVE
from proofbar.service import attempt_log
from proofbar.service.person import sensing
from proofbar.service.runtime.context import Context
from proofbar.store.tables import agents, attempts

PAUSE = timedelta(hours=1)
LONGEST_WAIT = timedelta(days=1)


def forget_expired(ctx: Context, now: datetime) -> None:
    with ctx.store.read() as tx:
        last_turns = {agent.id: attempts.last_at(tx, agent.id) for agent in agents.every(tx)}
    for agent_id, last_turn in last_turns.items():
        if last_turn and (ends := _ends_in_notes(ctx, agent_id)):
            wait = timedelta() if now - last_turn >= PAUSE else LONGEST_WAIT
            if min(ends) + wait <= now:
                erase_person_notes(ctx, agent_id)


def forget_now(ctx: Context, person: str) -> None:
    """Call it before locking the person: a chat request locks its agent first."""
    with ctx.store.read() as tx:
        holders = agents.ever_linked_to(tx, person)
    for agent_id in holders:
        if _ends_in_notes(ctx, agent_id):
            erase_person_notes(ctx, agent_id)


def _ends_in_notes(ctx: Context, agent_id: str) -> list[datetime]:
    with ctx.store.read() as tx:
        keys = {each.note.told.person for each in attempts.personal(tx, agent_id) if each.note}
    return [end for key in keys for end in told_until(key, SENSITIVE)]


def erase_all_notes(ctx: Context, person: str) -> None:
    """From every agent ever linked to them. The caller's transaction is left holding their lock."""
    with ctx.store.write() as tx:
        holders = agents.ever_linked_to(tx, person)
        # Agents before the person, the order in which a chat request takes them.
        for agent_id in holders:
            agents.lock(tx, agent_id)
        sensing.lock(tx, person)
        for agent_id in holders:
            erase_person_notes(ctx, agent_id)


def erase_person_notes(ctx: Context, agent_id: str) -> None:
    with attempt_log.opened(ctx, agent_id, flush=True) as log:
        if log is None:
            return
        for attempt in attempts.personal(log.tx, agent_id):
            note, told = attempt.note, attempt.told
            log.save(
                replace(attempt, note=note and note.without_person(), told=told and replace(told, person=""))
            )

"""Sends what waits in the outbox. Any number of processes may do so at once."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta

from proofbar.service.runtime.context import Context
from proofbar.service.runtime.faults import refusal_for
from proofbar.service.voice.receiver import receiver_of
from proofbar.store.tables import agents, outbox
from proofbar.voice.webhook import LONGEST_RETRY_AFTER_SECONDS, Outcome, Receiver, pause_after, post

LOOK_EVERY_SECONDS = 0.5
CLAIM = timedelta(seconds=3)
"""Renewed while the POST lasts, so it is also how long a killed process holds up the queue."""
MOST_ATTEMPTS = 300
"""About a day. After that the batch is the owner's to decide, and later ones get their turn."""
HORIZON = timedelta(seconds=LONGEST_RETRY_AFTER_SECONDS + 60)
"""No pause is this long. A batch due later than that means the clock was set back, so it is due now."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Claim:
    stored: outbox.StoredBatch
    receiver: Receiver | None


@contextmanager
def sending(ctx: Context) -> Iterator[None]:
    """Keep the outbox moving in the background for as long as the block lasts."""
    stop = threading.Event()
    watcher = threading.Thread(target=_watch, args=(ctx, stop), name="outbox", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()


def claim_first(ctx: Context, agent_id: str) -> Claim | None:
    """The agent's first waiting batch, if it is due and nobody is sending it."""
    with ctx.store.write(flush=False) as tx:
        agent = agents.lock(tx, agent_id)
        due = outbox.first_queued(tx, agent_id)
        if agent is None or due is None or ctx.now() < due.due_at <= ctx.now() + HORIZON:
            return None
        stored = replace(due, due_at=ctx.now() + CLAIM, attempts=due.attempts + 1)
        outbox.update_if_unchanged(tx, due, stored)
    return Claim(stored, receiver_of(ctx, agent, stored.sealed_default))


def start(
    ctx: Context, claim: Claim, *, through: str | None = None, stop: threading.Event | None = None
) -> threading.Thread:
    """Send the claimed batch and those behind it, up to the batch `through`, on a new thread.

    A claim is one per agent, so a slow receiver costs one thread and holds up nobody else.
    """
    arguments = (ctx, claim, through, stop or threading.Event())
    sender = threading.Thread(target=_send_in_order, args=arguments, name="outbox sender", daemon=True)
    sender.start()
    return sender


def _watch(ctx: Context, stop: threading.Event) -> None:
    pause = LOOK_EVERY_SECONDS
    while not stop.wait(pause):
        try:
            with ctx.store.read() as tx:
                due = outbox.agents_due(tx, ctx.now(), ctx.now() + HORIZON)
            for agent_id in due:
                if claim := claim_first(ctx, agent_id):
                    start(ctx, claim, stop=stop)
            pause = LOOK_EVERY_SECONDS
        except Exception as error:
            # If this thread ended, batches would wait until the next restart.
            log.warning("Cannot read the outbox: %s", refusal_for(error))
            pause = min(pause * 2, 30)


def _send_in_order(ctx: Context, claim: Claim | None, through: str | None, stop: threading.Event) -> None:
    try:
        while claim:
            stored = claim.stored
            pause = _settle(ctx, stored, asyncio.run(_post_while_claimed(ctx, claim)))
            if stop.is_set() or pause > 2 * LOOK_EVERY_SECONDS or (stored.id == through and not pause):
                return
            time.sleep(pause)
            claim = claim_first(ctx, stored.agent_id)
    except Exception as error:
        log.warning("A batch stays in the outbox: %s", refusal_for(error))


async def _post_while_claimed(ctx: Context, claim: Claim) -> Outcome:
    if claim.receiver is None:
        return Outcome("refused", "no_webhook")
    stored = claim.stored
    posting = asyncio.create_task(post(claim.receiver, stored.id, ctx.vault.unseal(stored.sealed_body)))
    while not (await asyncio.wait([posting], timeout=CLAIM.total_seconds() / 3))[0]:
        with ctx.store.write(flush=False) as tx:
            outbox.update_if_unchanged(tx, stored, replace(stored, due_at=ctx.now() + CLAIM))
    return posting.result()


def _settle(ctx: Context, stored: outbox.StoredBatch, outcome: Outcome) -> float:
    """Record the outcome. Gives the seconds until the next try, or 0 when this batch has had its turn."""
    with ctx.store.write(flush=False) as tx:
        if outcome.verdict == "delivered":
            outbox.remove(tx, stored.id)
            return 0
        if outcome.verdict == "refused" or stored.attempts >= MOST_ATTEMPTS:
            log.warning("Batch %s was refused (%s) and waits for the owner.", stored.id, outcome.problem)
            outbox.update_if_unchanged(tx, stored, replace(stored, status="refused", problem=outcome.problem))
            return 0
        pause = pause_after(outcome, stored.attempts)
        due_at = ctx.now() + timedelta(seconds=pause)
        outbox.update_if_unchanged(tx, stored, replace(stored, due_at=due_at, problem=outcome.problem))
        return pause

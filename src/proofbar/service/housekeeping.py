"""Background work: sending queued batches and deleting expired rows. No state depends on when it runs."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from proofbar.service.person import forgetting
from proofbar.service.runtime import faults
from proofbar.service.runtime.context import Context
from proofbar.service.voice.sender import sending
from proofbar.store.tables import (
    access,
    agents,
    attempts,
    evidence,
    keys,
    links,
    oauth,
    outbox,
    preferences,
    receipts,
    seals,
)

FIRST_AFTER_SECONDS = 5.0
"""Soon, since some servers never run for long."""
EVERY_SECONDS = 600.0
LONGEST_STRIDE = timedelta(days=1)
"""How far one round moves the time that rows expire by, so that a clock years ahead cannot empty a store."""

_TOPICS = (access, agents, evidence, keys, links, oauth, outbox, receipts, attempts, seals)
_LAST_ROUND = "pruned_until"

log = logging.getLogger(__name__)


def check_store(ctx: Context) -> None:
    with ctx.store.read() as tx:
        preferences.get(tx, "secret_check")


@asynccontextmanager
async def running(ctx: Context) -> AsyncIterator[None]:
    stop = threading.Event()
    pruner = threading.Thread(target=_keep_pruning, args=(ctx, stop), name="pruning", daemon=True)
    with sending(ctx):
        pruner.start()
        try:
            yield
        finally:
            stop.set()
            await asyncio.to_thread(pruner.join)


def prune(ctx: Context) -> None:
    """Delete everything that has expired by now, without a pause."""
    for _seconds in _batches(ctx, ctx.now()):
        pass


def _keep_pruning(ctx: Context, stop: threading.Event) -> None:
    pause = FIRST_AFTER_SECONDS
    while not stop.wait(pause):
        pause = EVERY_SECONDS
        try:
            until = _stride(ctx)
            for seconds in _batches(ctx, until) if until else ():
                # SQLite has one writer, and requests get it for two thirds of the time.
                if stop.wait(2 * seconds):
                    return
        except Exception as error:
            log.warning("Expired rows stay for now: %s", faults.refusal_for(error))


def _stride(ctx: Context) -> datetime | None:
    """A store's first round has no earlier one to judge the clock by, so it only notes the time."""
    now = ctx.now()
    with ctx.store.write(flush=False) as tx:
        kept = preferences.get(tx, _LAST_ROUND)
        last = datetime.fromisoformat(kept) if kept else now
        until = min(now, last + LONGEST_STRIDE)
        preferences.put(tx, _LAST_ROUND, max(last, until).isoformat())
    return until if kept else None


def _batches(ctx: Context, until: datetime) -> Iterator[float]:
    """Each step is one short transaction. Gives the seconds that it took."""
    pending = list(_TOPICS)
    while pending:
        for topic in tuple(pending):
            with ctx.store.write(flush=False) as tx:
                started = time.monotonic()
                if not topic.prune(tx, until):
                    pending.remove(topic)
            yield time.monotonic() - started
    forgetting.forget_expired(ctx, until)

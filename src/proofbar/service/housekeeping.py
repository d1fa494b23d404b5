"""Background work: sending queued batches and deleting expired rows. No state depends on when it runs."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from proofbar.refusal import Refusal
from proofbar.service.context import Context
from proofbar.service.respond_sender import sending
from proofbar.store import access, agents, links, oauth, outbox, preferences, receipts

EVERY_SECONDS = 600
_TOPICS = (access, agents, links, oauth, outbox, receipts)

log = logging.getLogger(__name__)


def prune(ctx: Context) -> None:
    for topic in _TOPICS:
        with ctx.store.write(flush=False) as tx:
            topic.prune(tx, ctx.now())


def check_store(ctx: Context) -> None:
    with ctx.store.read() as tx:
        preferences.get(tx, "secret_check")


@asynccontextmanager
async def running(ctx: Context) -> AsyncIterator[None]:
    with sending(ctx):
        pruning = asyncio.create_task(_keep_pruning(ctx))
        try:
            yield
        finally:
            pruning.cancel()


async def _keep_pruning(ctx: Context) -> None:
    while True:
        await asyncio.sleep(EVERY_SECONDS)
        try:
            await asyncio.to_thread(prune, ctx)
        except Refusal as refusal:
            log.warning("%s", refusal)

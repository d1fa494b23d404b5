"""Delivery for programs that use the voice without the server, and so without its outbox."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypedDict

from proofbar.voice.batch import Batch
from proofbar.voice.webhook import (
    Outcome,
    Receiver,
    body_of,
    default_receiver,
    new_batch_id,
    pause_after,
    post,
)

_LONGEST_WAIT_SECONDS = 30


class Result(TypedDict):
    status: Literal["dry_run", "delivered", "queued"]
    batch: Batch


class DeliveryFailed(Exception):
    """Nothing keeps the batch. To try later, pass it to `deliver` again with this `batch_id`."""

    def __init__(self, batch_id: str, outcome: Outcome) -> None:
        super().__init__(f"The webhook did not take batch {batch_id} ({outcome.problem}).")
        self.batch_id = batch_id
        self.problem = outcome.problem
        self.refused = outcome.verdict == "refused"


def deliver(
    batch: Batch,
    webhook: str | None = None,
    token: str | None = None,
    *,
    secret: str | None = None,
    batch_id: str | None = None,
    attempts: int = 5,
) -> Result:
    """POST the batch, trying again under the same id, or raise `DeliveryFailed`.

    Without `webhook` it goes to INNER_VOICE_WEBHOOK, with INNER_VOICE_TOKEN and INNER_VOICE_SECRET.
    Without either it is a dry run.
    """
    receiver = Receiver(webhook) if webhook else default_receiver()
    if receiver is None:
        return Result(status="dry_run", batch=batch)
    receiver = Receiver(receiver.url, token or receiver.token, secret or receiver.secret)
    sending = _send(receiver, batch_id or new_batch_id(), body_of(batch), attempts)
    # On a thread of its own, since the caller's may already run an event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, sending).result()
    return Result(status="delivered", batch=batch)


async def _send(receiver: Receiver, batch_id: str, body: str, attempts: int) -> None:
    failures = 0
    while (outcome := await post(receiver, batch_id, body)).verdict != "delivered":
        failures += 1
        pause = pause_after(outcome, failures)
        if outcome.verdict == "refused" or failures >= attempts or pause > _LONGEST_WAIT_SECONDS:
            raise DeliveryFailed(batch_id, outcome)
        await asyncio.sleep(pause)

"""The `respond` tool, and the prompt that teaches the inner voice."""

import json
import os
from datetime import timedelta
from typing import Literal

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.service.voice import sender
from proofbar.service.voice.receiver import sealed_default
from proofbar.store.tables import agents, outbox
from proofbar.store.tables.agents import Agent
from proofbar.voice import Result, build_batch
from proofbar.voice.webhook import body_of, new_batch_id

WAIT_SECONDS = 5.0
MOST_HELD = 1000
KEY_KEPT_FOR = timedelta(hours=24)


def respond(
    ctx: Context,
    agent: Agent,
    text: str,
    inner_voice: str | None = None,
    reply_to: str | int | None = None,
    *,
    idempotency_key: str | None = None,
) -> Result:
    """Save the batch, then wait a moment for the webhook. Call it outside any transaction."""
    now = ctx.now()
    batch = build_batch(text, inner_voice, reply_to, at=now)
    default = sealed_default(ctx, agent)
    if not (agent.webhook or default):
        return Result(status="dry_run", batch=batch)
    stored = outbox.StoredBatch(new_batch_id(), agent.id, ctx.vault.seal(body_of(batch)), default, now, now)
    request = ctx.vault.digest("respond request", json.dumps([text, inner_voice, reply_to]))
    with ctx.store.write():
        use = _accept(ctx, stored, idempotency_key, request)
        # Claimed in the same write, so that no other process takes it from a caller who is waiting.
        claim = sender.claim_first(ctx, agent.id)
    if claim:
        sender.start(ctx, claim, through=use.batch_id).join(WAIT_SECONDS)
    return Result(
        status="delivered" if _has_left(ctx, agent, use.batch_id) else "queued",
        batch=build_batch(text, inner_voice, reply_to, at=use.accepted_at),
    )


def partner_of(agent: Agent) -> str | None:
    return agent.partner_name or os.environ.get("PARTNER_NAME")


def voice_prompt(ctx: Context, agent: Agent, how: Literal["respond", "tags"] = "respond") -> str:
    words = ctx.words_for(agent).voice
    prompt = words.prompt_for_respond if how == "respond" else words.prompt_for_tags
    return prompt(partner_of(agent), agent.voice_prompt)


def _accept(
    ctx: Context, stored: outbox.StoredBatch, idempotency_key: str | None, request: bytes
) -> outbox.KeyUse:
    """Queue the batch, unless its key shows that it was queued before."""
    key = ctx.vault.digest("respond key", idempotency_key) if idempotency_key else None
    with ctx.store.write() as tx:
        if agents.lock(tx, stored.agent_id) is None:
            raise agents.removed()
        if key and (earlier := outbox.find_key(tx, stored.agent_id, key, stored.accepted_at)):
            if earlier.request != request:
                raise Refusal(
                    "conflict",
                    "Another reply was already sent under this Idempotency-Key. Send a new key.",
                    "这个 Idempotency-Key 已经发过另一条回复了。请换一个。",
                )
            return earlier
        if outbox.count(tx, stored.agent_id).total() >= MOST_HELD:
            raise Refusal(
                "unavailable",
                f"Not sent: {MOST_HELD:,} replies wait for the webhook. Ask the owner to check the outbox.",
                f"没有发出去：已经有 {MOST_HELD:,} 条回复在等 webhook 接收。请让主人看一下发件箱。",
            )
        outbox.add(tx, stored)
        use = outbox.KeyUse(request, stored.id, stored.accepted_at)
        if key:
            outbox.keep_key(tx, stored.agent_id, key, use, stored.accepted_at + KEY_KEPT_FOR)
        return use


def _has_left(ctx: Context, agent: Agent, batch_id: str) -> bool:
    try:
        with ctx.store.read() as tx:
            return outbox.find(tx, agent.id, batch_id) is None
    except Refusal:
        # The batch is saved. An error now would have the model send it twice.
        return False

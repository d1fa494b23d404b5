"""The owner's view of batches that have not been delivered."""

import json
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from proofbar.refusal import Refusal
from proofbar.service.agents import finding
from proofbar.service.forms import Shape
from proofbar.service.runtime.context import Context
from proofbar.service.voice.receiver import sealed_default
from proofbar.store.tables import outbox
from proofbar.text import Text

MOST_LISTED = 100

_PROBLEMS = {
    "timeout": ("The webhook did not answer in time.", "Webhook 没有及时响应。"),
    "unreachable": ("The webhook could not be reached.", "连不上 webhook。"),
    "certificate": (
        "The webhook's HTTPS certificate was not accepted.",
        "Webhook 的 HTTPS 证书没有通过验证。",
    ),
    "bad_settings": (
        "The webhook's address, token or secret is malformed.",
        "Webhook 的地址、令牌或签名密钥格式不对。",
    ),
    "no_webhook": ("The companion no longer has a webhook.", "这位伙伴已经没有 webhook 了。"),
    "http": ("The webhook answered with status {}.", "Webhook 返回了状态码 {}。"),
}


class Undelivered(Shape):
    id: str
    status: outbox.Status
    accepted_at: datetime
    attempts: int
    problem: str | None
    """What went wrong last, as a code."""
    explanation: str | None
    batch: dict[str, Any]


class Outbox(Shape):
    queued: int
    refused: int
    items: list[Undelivered]
    """The oldest, in the order they would be sent."""


def waiting(ctx: Context, agent_id: str, language: str = "en") -> Outbox:
    with ctx.store.read() as tx:
        agent = finding.get(ctx, agent_id)
        counts, oldest = outbox.count(tx, agent.id), outbox.oldest(tx, agent.id, MOST_LISTED)
    items = [_shown(ctx, stored, language) for stored in oldest]
    return Outbox(queued=counts["queued"], refused=counts["refused"], items=items)


def resend(ctx: Context, agent_id: str, batch_id: str) -> None:
    """Try now, under the same id."""
    with ctx.store.write() as tx:
        agent = finding.locked(ctx, tx, agent_id)
        stored = _found(tx, agent.id, batch_id)
        outbox.requeue(tx, stored, ctx.now(), sealed_default(ctx, agent) or stored.sealed_default)


def drop(ctx: Context, agent_id: str, batch_id: str) -> None:
    with ctx.store.write() as tx:
        stored = _found(tx, finding.locked(ctx, tx, agent_id).id, batch_id)
        outbox.remove(tx, stored.id)
        # Otherwise a repeat of its request would be told that it was delivered.
        outbox.forget_key(tx, stored.id)


def _found(tx: Connection, agent_id: str, batch_id: str) -> outbox.StoredBatch:
    stored = outbox.find(tx, agent_id, batch_id) if batch_id.isidentifier() else None
    if stored is None:
        raise Refusal(
            "not_found",
            "That batch is not in the outbox. It may have been delivered or dropped.",
            "发件箱里没有这一条，可能已经送达或被丢弃了。",
        )
    return stored


def _shown(ctx: Context, stored: outbox.StoredBatch, language: str) -> Undelivered:
    batch = json.loads(ctx.vault.unseal(stored.sealed_body))
    explanation = stored.problem and _explain(stored.problem, language)
    return Undelivered(**vars(stored), explanation=explanation, batch=batch)


def _explain(problem: str, language: str) -> str:
    text = Text(*_PROBLEMS.get(problem, _PROBLEMS["http"]))
    return text.said_in(language).format(problem.removeprefix("http_"))

"""Doing a change once, however often its request is repeated."""

import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.store.database import lock_name
from proofbar.store.tables import receipts

KEPT_FOR = timedelta(hours=24)


def once(ctx: Context, key: str, request: bytes, change: Callable[[], Any]) -> Any:
    """The change and its receipt commit together, so a kill cannot part them."""
    digest, fingerprint = ctx.vault.digest("receipt", key), ctx.vault.digest("receipt request", request)
    with ctx.store.write() as tx:
        lock_name(tx, digest.hex())
        receipt = receipts.find(tx, digest, ctx.now())
        if receipt is None:
            answer = change()
            sealed = ctx.vault.seal(json.dumps(answer))
            receipts.keep(tx, digest, receipts.Receipt(fingerprint, sealed), ctx.now() + KEPT_FOR)
            return answer
    if receipt.request != fingerprint:
        raise Refusal(
            "conflict",
            "This Idempotency-Key was already used for a different request. Send a new key.",
            "这个 Idempotency-Key 已经用于另一个请求。请换一个。",
        )
    return json.loads(ctx.vault.unseal(receipt.sealed_answer))

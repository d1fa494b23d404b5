"""How the requests from an agent's apps have fared, so that the owner can tell whether one is connected."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from proofbar.refusal import Refusal
from proofbar.service.agents.keys import NOTED_EVERY, PASS_PREFIX
from proofbar.service.runtime.context import Context
from proofbar.store.tables import keys, preferences
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.keys import Holder

_UNKNOWN_KEY_AT = "unknown_key_at"
_UNKNOWN_KEY = Refusal(
    "unauthorized",
    "An app called with a key that Proofbar does not know. Paste the key from this page into it, whole. "
    "Your provider's key does not belong there.",
    "有应用带着 Proofbar 不认识的密钥来了。请把本页的密钥完整地粘贴到应用里，那里不该填服务商的密钥。",
)


@dataclass(frozen=True)
class Arrival:
    at: datetime
    key_name: str | None
    failure: str | None


def note(ctx: Context, holder: Holder, failure: Refusal | None) -> None:
    """A request through the gateway has ended."""
    sealed = ctx.vault.seal(json.dumps([failure.message("en"), failure.message("zh")])) if failure else None
    with suppress(Refusal), ctx.store.write(flush=False) as tx:
        keys.mark_arrival(tx, holder.digest, ctx.now(), sealed)


def is_news(holder: Holder, failure: Refusal | None) -> bool:
    """Whether to `note` it. Try it and the doctor hold passes, and are not the owner's apps."""
    return not holder.is_pass and (failure is not None or not holder.arrived_lately)


def note_unknown_key(ctx: Context, key: str | None) -> None:
    """Shown for every agent, since the key belongs to none. An expired pass is not counted."""
    now, last = ctx.now(), _unknown_key_at(ctx)
    if not (key or "").startswith(PASS_PREFIX) and (last is None or abs(now - last) > NOTED_EVERY):
        with suppress(Refusal), ctx.store.write(flush=False) as tx:
            preferences.put(tx, _UNKNOWN_KEY_AT, now.isoformat())


def latest(ctx: Context, agent: Agent, language: str) -> Arrival | None:
    with ctx.store.read() as tx:
        listed = keys.lasting(tx, agent.id)
    arrivals = [
        Arrival(key.arrived_at, key.name, key.sealed_failure and _unsealed(ctx, key.sealed_failure, language))
        for key in listed
        if key.arrived_at
    ]
    if at := _unknown_key_at(ctx):
        arrivals.append(Arrival(at, None, _UNKNOWN_KEY.message(language)))
    return max(arrivals, key=lambda arrival: arrival.at, default=None)


def _unsealed(ctx: Context, sealed: str, language: str) -> str:
    return Refusal("upstream_failed", *json.loads(ctx.vault.unseal(sealed))).message(language)


def _unknown_key_at(ctx: Context) -> datetime | None:
    with ctx.store.read() as tx:
        at = preferences.get(tx, _UNKNOWN_KEY_AT)
    return datetime.fromisoformat(at) if at else None

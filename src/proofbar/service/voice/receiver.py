"""Where an agent's batches go, and the secret that they are signed with."""

import base64
import json
from dataclasses import asdict, replace

from proofbar.refusal import Refusal
from proofbar.service.addresses import clean_url, is_exposed
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent
from proofbar.voice.webhook import Receiver, default_receiver


def signing_secret(ctx: Context, agent: Agent) -> str:
    default = None if agent.webhook else default_receiver()
    return (default and default.secret) or _derived_secret(ctx, agent)


def sealed_default(ctx: Context, agent: Agent) -> str | None:
    """This process's INNER_VOICE_WEBHOOK, for an agent that has no webhook of its own."""
    default = None if agent.webhook else default_receiver()
    if default is None:
        return None
    try:
        url = clean_url(default.url).geturl()
    except Refusal as refusal:
        en, zh = (f"INNER_VOICE_WEBHOOK: {refusal.message(language)}" for language in ("en", "zh"))
        raise Refusal("unavailable", en, zh) from None
    if default.token and is_exposed(url):
        raise Refusal(
            "unavailable",
            "INNER_VOICE_TOKEN would cross the internet unencrypted. Use https in INNER_VOICE_WEBHOOK.",
            "这样 INNER_VOICE_TOKEN 会在公网上明文传输。请把 INNER_VOICE_WEBHOOK 换成 https 地址。",
        )
    return ctx.vault.seal(json.dumps(asdict(replace(default, url=url))))


def receiver_of(ctx: Context, agent: Agent, sealed: str | None) -> Receiver | None:
    """The agent's webhook as it is now, so that mending it also mends what is waiting."""
    if agent.webhook:
        token = agent.webhook.sealed_token and ctx.vault.unseal(agent.webhook.sealed_token)
        return Receiver(agent.webhook.url, token, _derived_secret(ctx, agent))
    if sealed is None:
        return None
    default = Receiver(**json.loads(ctx.vault.unseal(sealed)))
    return replace(default, secret=default.secret or _derived_secret(ctx, agent))


def _derived_secret(ctx: Context, agent: Agent) -> str:
    return "whsec_" + base64.b64encode(ctx.vault.digest("webhook secret", agent.id)).decode()

"""Trying a provider when the owner asks. A trial is no turn: nothing is added or stored."""

import asyncio
import json
from dataclasses import dataclass, replace
from typing import Any

from yarl import URL

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.service.upstream import calls, routing
from proofbar.service.upstream.models import list_models
from proofbar.store.tables.agents import Agent, Upstream
from proofbar.wire.protocol import Protocol
from proofbar.wire.registry import protocol_at
from proofbar.wire.replies import read_whole

FEW_MODELS = 4
"""The first of so few is tried unasked. Of more, it might be the dearest, or no chat model at all."""
_NO_MODEL = "proofbar-key-check"


@dataclass(frozen=True)
class Trial:
    models: list[str]
    answered: str | None
    """The model that replied. Without one, only the address and the key were tried."""


def run(ctx: Context, agent: Agent, model: str = "") -> Trial:
    """Raises the provider's failure."""
    if model:
        try_chat(ctx, agent, model)
        return Trial([], model)
    models, upstream = list_models(ctx, agent), routing.upstream_for(agent, "")
    if not models:
        host = URL(upstream.url).host_port_subcomponent
        raise Refusal(
            "upstream_failed",
            f"{host} lists no models at this address, so the address may be wrong: most end in /v1. "
            "If it is right, type a model's name and test again.",
            f"{host} 在这个地址下没有模型列表，可能是地址填错了：地址一般以 /v1 结尾。"
            "如果地址没错，请填一个模型名称再测试。",
        )
    if len(models) <= FEW_MODELS:
        try_chat(ctx, agent, models[0])
        return Trial(models, models[0])
    # Some providers list their models for any key. Asking for a model that is not there costs nothing.
    status, answer = _greet(ctx, upstream, protocol_at(upstream.url), _NO_MODEL)
    if status == 401:
        raise calls.failure_in(upstream, status, answer)
    return Trial(models, None)


def run_routes(ctx: Context, agent: Agent) -> None:
    """Tries each further provider by itself, with the first model that it names in full."""
    if not agent.routes:
        raise Refusal("invalid", "Add a provider first.", "请先添加一家服务商。")
    for route in agent.routes:
        named = (each for each in routing.patterns_in(route.models) if not {"*", "?"} & set(each))
        alone = replace(agent, upstream=Upstream(route.url, route.sealed_key, route.extra_body), routes=())
        run(ctx, alone, next(named, ""))


def try_chat(ctx: Context, agent: Agent, model: str, protocol: Protocol | None = None) -> None:
    """Asks for a one-word reply."""
    upstream = routing.upstream_for(agent, model)
    protocol = protocol or protocol_at(upstream.url)
    status, answer = _greet(ctx, upstream, protocol, model.strip())
    # Some relays send their errors with a 200, so only a reply counts.
    if status >= 400 or read_whole(protocol.reply, json.dumps(answer).encode())[1].failed:
        raise calls.failure_in(upstream, status, answer)


def _greet(ctx: Context, upstream: Upstream, protocol: Protocol, model: str) -> tuple[int, Any]:
    path, body = protocol.probe(model)
    speaking = routing.speaking(upstream, protocol)
    return asyncio.run(calls.ask(ctx, speaking, protocol, path, body | upstream.extra_body))

"""Which of a companion's providers gets a model, and at which of its addresses."""

import dataclasses
import re
import unicodedata
from fnmatch import fnmatchcase
from functools import lru_cache

from proofbar.refusal import Refusal
from proofbar.service.upstream.providers import provider_at
from proofbar.store.tables.agents import Agent, Upstream
from proofbar.wire.protocol import Protocol
from proofbar.wire.registry import protocol_at, relay_base

_SEPARATORS = re.compile(r"[,，、;；\n]")


def patterns_in(models: str) -> list[str]:
    return [pattern for each in _SEPARATORS.split(models) if (pattern := each.strip())]


def upstreams_of(agent: Agent) -> list[Upstream]:
    """In the order in which they are tried."""
    if not agent.usual_provider:
        raise Refusal(
            "bad_request",
            f"“{agent.name}” has no provider yet. Add its address and key on Proofbar's page.",
            f"“{agent.name}”还没有设置服务商。请到 Proofbar 的网页里填写模型服务商的地址和密钥。",
        )
    return [*agent.routes, *filter(None, [agent.upstream])]


def _plain(name: str) -> str:
    """Google lists its models as "models/…", and apps and people copy them with or without that."""
    return unicodedata.normalize("NFKC", name).strip().casefold().removeprefix("models/")


def serving(agent: Agent, model: str) -> Upstream | None:
    name = _plain(model)
    for route in agent.routes:
        # Relays put brackets in their models' names, so only * and ? are special.
        if any(fnmatchcase(name, _plain(each).replace("[", "[[]")) for each in patterns_in(route.models)):
            return route
    return agent.upstream


def upstream_for(agent: Agent, model: str) -> Upstream:
    """A request that names no model goes to `upstream`, or else to the first route."""
    every = upstreams_of(agent)
    if not model:
        return agent.upstream or every[0]
    if upstream := serving(agent, model):
        return upstream
    asked, known = model[:80], ", ".join(route.models for route in agent.routes)[:300]
    raise Refusal(
        "not_found",
        f"No provider of “{agent.name}” takes the model “{asked}”. They take: {known}.",
        f"“{agent.name}”的服务商里没有哪家对应模型“{asked}”。现有的是：{known}。",
    )


def speaking(upstream: Upstream, protocol: Protocol, asked: str = "") -> Upstream:
    """The same provider, at the address that it keeps for this protocol. `asked` is the app's version."""
    url = _base_for(upstream.url, protocol, asked)
    return upstream if url == upstream.url else dataclasses.replace(upstream, url=url)


@lru_cache(maxsize=256)
def _base_for(url: str, protocol: Protocol, asked: str) -> str:
    if (preset := provider_at(url)) and preset.other_url:
        return next((each for each in preset.urls if protocol_at(each).shares_address_with(protocol)), url)
    return relay_base(url, protocol, asked)

"""The models of all of a companion's providers, as one list."""

import asyncio

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.service.upstream import calls, routing
from proofbar.store.tables.agents import Agent, Route, Upstream
from proofbar.wire.errors import is_an_error
from proofbar.wire.models import models_in
from proofbar.wire.registry import protocol_at
from proofbar.wire.replies.shapes import Json

BESIDE_OTHERS_SECONDS = 8
"""Apps give up on a list after about ten, and one silent provider must not hide the rest."""


def list_models(ctx: Context, agent: Agent) -> list[str]:
    """Costs no tokens. Any provider's failure is raised, since the owner asks in order to test them."""
    return sorted(asyncio.run(joined_models(ctx, agent, strict=True)))


async def joined_models(ctx: Context, agent: Agent, *, strict: bool = False) -> dict[str, Json]:
    """Each model under the provider that would get it. Unless `strict`, one that answers is enough."""
    upstreams = routing.upstreams_of(agent)
    seconds = calls.TRIAL_SECONDS if strict or len(upstreams) == 1 else BESIDE_OTHERS_SECONDS
    lists = await asyncio.gather(*(_models_of(ctx, upstream, seconds) for upstream in upstreams))
    refusals = [listed for listed in lists if isinstance(listed, Refusal)]
    if refusals and (strict or len(refusals) == len(lists)):
        raise refusals[0]
    joined: dict[str, Json] = {}
    for upstream, listed in zip(upstreams, lists, strict=True):
        patterns = routing.patterns_in(upstream.models) if isinstance(upstream, Route) else []
        patterns = [each.removeprefix("models/") for each in patterns]
        entries = {} if isinstance(listed, Refusal) else listed
        known = {model.casefold() for model in entries}
        # A model named in full is listed even where its provider keeps no list.
        named: dict[str, Json] = {
            each: {} for each in patterns if not {"*", "?"} & set(each) and each.casefold() not in known
        }
        joined |= {
            m: entry for m, entry in (entries | named).items() if routing.serving(agent, m) is upstream
        }
    return joined


async def _models_of(ctx: Context, upstream: Upstream, seconds: float) -> dict[str, Json] | Refusal:
    protocol = protocol_at(upstream.url)
    try:
        status, answer = await calls.ask(ctx, upstream, protocol, "/models", None, seconds)
    except Refusal as refusal:
        return refusal
    models = models_in(answer)
    # Some relays send their errors with a 200.
    if status not in calls.NO_ROUTE and (status >= 400 or (not models and is_an_error(answer))):
        return calls.failure_in(upstream, status, answer)
    return models

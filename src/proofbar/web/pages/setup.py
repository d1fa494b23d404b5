"""From the first sign-in to a companion with a model."""

import contextlib
from dataclasses import replace
from typing import Annotated

from pydantic import Field
from starlette.responses import JSONResponse, Response

from proofbar.refusal import Refusal
from proofbar.service import agents, time_zone
from proofbar.service.access import owner
from proofbar.service.agents import keys
from proofbar.service.agents.forms import AgentForm, UpstreamForm
from proofbar.service.agents.settings import changed
from proofbar.service.forms import Form, OneLine, fill
from proofbar.service.runtime.vault import new_id
from proofbar.service.upstream import trials
from proofbar.service.upstream.models import list_models
from proofbar.service.upstream.providers import PROVIDERS, provider_at
from proofbar.store.tables.agents import Agent
from proofbar.web.visit import Visit, route
from proofbar.wire.protocol import Protocol
from proofbar.wire.registry import protocol_at


class Naming(Form):
    agent_id: str | None = Field(None, pattern="^[a-z]{12}$")


class Welcome(Naming):
    name: str | None
    language: str
    adult: bool = False
    time_zone: str | None = Field(None, max_length=64)


class Testing(Form):
    upstream: UpstreamForm
    model: Annotated[str, Field(max_length=200), OneLine] = ""


def protocol_for(agent: Agent) -> Protocol:
    return protocol_at(agent.usual_provider.url if agent.usual_provider else "")


def _being_named(visit: Visit, agent_id: str | None) -> Agent | None:
    """The first start's agent is named on the first visit. Later visits add another."""
    if not owner.is_adult(visit.ctx) and visit.agents:
        return visit.agents[0]
    return agents.called(visit.ctx, agent_id) if agent_id else None


def welcome_page(visit: Visit) -> Response:
    """The new companion's id is in the page's address from the start, so Back finds the same companion."""
    wanted = fill(Naming, {"agentId": visit.request.query_params.get("for")}).agent_id
    agent, first = _being_named(visit, wanted), not owner.is_adult(visit.ctx)
    return visit.render(
        "welcome.html", agent=agent, first=first, id=agent.id if agent else wanted or new_id()
    )


def welcome(visit: Visit) -> Response:
    ctx, form = visit.ctx, visit.form(Welcome)
    first, agent = not owner.is_adult(ctx), _being_named(visit, form.agent_id)
    if first and not form.adult:
        raise Refusal("invalid", "Proofbar is for adults only.", "Proofbar 只接待成年人。", field="adult")
    settings = fill(AgentForm, {"name": form.name or "", "language": form.language})
    if agent:
        agent = agents.change(ctx, agent.id, settings)
    else:
        agent, unseen_key = agents.add(ctx, settings, form.agent_id)
        # Connect makes a key for each app. This one would only puzzle the owner in the list.
        keys.withdraw_key(ctx, unseen_key)
    if first:
        owner.confirm_adult(ctx)
        # A browser that cannot tell its zone leaves the server's in force; Settings can change it.
        with contextlib.suppress(Refusal):
            time_zone.change(ctx, form.time_zone or "")
    return visit.go_next(f"/agents/{agent.id}/model?setup")


def model_page(visit: Visit) -> Response:
    agent = visit.agent
    chosen = provider_at(agent.upstream.url) if agent.upstream else None
    return visit.render("model.html", agent=agent, providers=PROVIDERS, chosen=chosen)


def models(visit: Visit) -> Response:
    listed = list_models(visit.ctx, visit.agent)
    return JSONResponse(
        {"models": listed, "usual": listed[0] if 0 < len(listed) <= trials.FEW_MODELS else ""}
    )


def test(visit: Visit) -> Response:
    """Tries what is typed, which is not saved."""
    form, alone = visit.form(Testing), replace(visit.agent, routes=())
    typed = changed(visit.ctx, alone, AgentForm(upstream=form.upstream))
    return JSONResponse(vars(trials.run(visit.ctx, typed, form.model)))


def test_routes(visit: Visit) -> Response:
    typed = changed(visit.ctx, visit.agent, visit.form(AgentForm))
    trials.run_routes(visit.ctx, typed)
    return Response(status_code=204)


def senses_page(visit: Visit) -> Response:
    return visit.render("senses.html", agent=visit.agent)


ROUTES = [
    route("GET", "/setup", welcome_page, "owner"),
    route("POST", "/setup", welcome, "owner"),
    route("GET", "/agents/{agent}/model", model_page),
    route("POST", "/agents/{agent}/models", models, once=False),
    route("POST", "/agents/{agent}/test", test, once=False),
    route("POST", "/agents/{agent}/test-routes", test_routes, once=False),
    route("GET", "/agents/{agent}/senses", senses_page),
]

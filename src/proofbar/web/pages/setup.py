"""From the first sign-in to the first request from an app."""

import contextlib
from dataclasses import replace

from pydantic import Field
from starlette.responses import JSONResponse, Response

from proofbar.refusal import Refusal
from proofbar.service import agents
from proofbar.service.access import owner
from proofbar.service.agents.apps import APPS, Target
from proofbar.service.agents.forms import AgentForm
from proofbar.service.forms import Form, Shape, fill
from proofbar.service.turns import traffic
from proofbar.service.upstream import calls
from proofbar.service.upstream.providers import PROVIDERS, provider_at
from proofbar.store.tables.agents import Agent
from proofbar.web.visit import Visit, route
from proofbar.wire.protocol import Protocol
from proofbar.wire.registry import protocol_at


class Welcome(Form):
    name: str | None
    language: str
    adult: bool = False
    time_zone: str | None = Field(None, max_length=64)


class Hello(Form):
    model: str = Field(min_length=1, max_length=200)


class Connection(Form):
    app: str
    key: str = Field(max_length=200, repr=False)


class Watching(Shape):
    known: int = 0
    """The requests made before the page was opened. They say nothing of the app being connected."""


def protocol_for(agent: Agent) -> Protocol:
    return protocol_at(agent.upstream.url if agent.upstream else "")


def _waiting_for_a_name(visit: Visit) -> Agent | None:
    """The first start's agent is named on the first visit. Later visits add another."""
    return None if owner.is_adult(visit.ctx) or not visit.agents else visit.agents[0]


def welcome_page(visit: Visit) -> Response:
    return visit.render("welcome.html", agent=_waiting_for_a_name(visit), first=not owner.is_adult(visit.ctx))


def welcome(visit: Visit) -> Response:
    ctx, form = visit.ctx, visit.form(Welcome)
    first, agent = not owner.is_adult(ctx), _waiting_for_a_name(visit)
    if first and not form.adult:
        raise Refusal("invalid", "Proofbar is for adults only.", "Proofbar 只接待成年人。", field="adult")
    settings = fill(AgentForm, {"name": form.name or "", "language": form.language})
    agent = agents.change(ctx, agent.id, settings) if agent else agents.add(ctx, settings)[0]
    if first:
        owner.confirm_adult(ctx)
        # A browser that cannot tell its zone leaves the server's in force; Settings can change it.
        with contextlib.suppress(Refusal):
            owner.set_time_zone(ctx, form.time_zone or "")
    return visit.go_next(f"/agents/{agent.id}/model?setup")


def model_page(visit: Visit) -> Response:
    agent = visit.agent
    chosen = provider_at(agent.upstream.url) if agent.upstream else None
    return visit.render("model.html", agent=agent, providers=PROVIDERS, chosen=chosen)


def models(visit: Visit) -> Response:
    return JSONResponse({"models": calls.list_models(visit.ctx, visit.agent)})


def hello(visit: Visit) -> Response:
    agent, model = visit.agent, visit.form(Hello).model
    calls.try_chat(visit.ctx, agent, model)
    return Response(status_code=204)


def senses_page(visit: Visit) -> Response:
    return visit.render("senses.html", agent=visit.agent)


def connect_page(visit: Visit) -> Response:
    return visit.render("connect.html", apps=list(APPS.values()), **_arrivals(visit))


def connect(visit: Visit) -> Response:
    form, agent = visit.form(Connection), visit.agent
    if form.app not in APPS:
        raise Refusal("not_found", "There is no such app.", "没有这个应用。")
    app, target = APPS[form.app], Target(visit.public_url, form.key, agent.name, protocol_for(agent))
    steps, with_a_key = app.steps(target), app.steps(replace(target, key=form.key or "any"))
    withheld = [step for step in steps if step not in with_a_key]
    return visit.render("parts/app_steps.html", agent=agent, app=app, steps=steps, withheld=withheld)


def arrivals(visit: Visit) -> Response:
    known = fill(Watching, dict(visit.request.query_params)).known
    return visit.render("parts/arrivals.html", known=known, **_arrivals(visit))


def _arrivals(visit: Visit) -> dict[str, object]:
    agent = visit.agent
    return {
        "agent": agent,
        "traffic": traffic(visit.ctx, agent.id),
        "tools_at": agents.tools_used_at(visit.ctx, agent.id),
    }


ROUTES = [
    route("GET", "/setup", welcome_page, "owner"),
    route("POST", "/setup", welcome, "owner"),
    route("GET", "/agents/{agent}/model", model_page),
    route("POST", "/agents/{agent}/models", models, once=False),
    route("POST", "/agents/{agent}/hello", hello, once=False),
    route("GET", "/agents/{agent}/senses", senses_page),
    route("GET", "/agents/{agent}/connect", connect_page),
    route("POST", "/agents/{agent}/connect", connect, once=False),
    route("GET", "/agents/{agent}/arrivals", arrivals),
]

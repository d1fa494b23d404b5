"""What to give each app, and whether one has come through."""

from dataclasses import replace
from datetime import datetime

from pydantic import Field
from starlette.responses import Response

from proofbar.refusal import Refusal
from proofbar.service import agents
from proofbar.service.agents import arrivals
from proofbar.service.agents.apps import APPS, Target
from proofbar.service.forms import Form, Shape, fill
from proofbar.web.pages.setup import protocol_for
from proofbar.web.visit import Visit, route


class Connection(Form):
    app: str
    key: str = Field(max_length=200, repr=False)


class Watching(Shape):
    since: float | None = None
    """When the last thing happened before the page was opened. It says nothing of the app being connected."""


def connect_page(visit: Visit) -> Response:
    return visit.render("connect.html", apps=list(APPS.values()), **_news(visit, _since(visit)))


def connect(visit: Visit) -> Response:
    form, agent = visit.form(Connection), visit.agent
    if form.app not in APPS:
        raise Refusal("not_found", "There is no such app.", "没有这个应用。")
    app, target = APPS[form.app], Target(visit.public_url, form.key, agent.name, protocol_for(agent))
    steps, with_a_key = app.steps(target), app.steps(replace(target, key=form.key or "any"))
    withheld = [step for step in steps if step not in with_a_key]
    return visit.render("parts/app_steps.html", agent=agent, app=app, steps=steps, withheld=withheld)


def news(visit: Visit) -> Response:
    return visit.render("parts/arrivals.html", **_news(visit, _since(visit) or 0))


def _since(visit: Visit) -> float | None:
    return fill(Watching, dict(visit.request.query_params)).since


def _news(visit: Visit, since: float | None) -> dict[str, object]:
    ctx, agent = visit.ctx, visit.agent
    chat, tools_at = arrivals.latest(ctx, agent, visit.language), agents.tools_used_at(ctx, agent.id)
    chat_at = chat.at if chat else None
    if since is None:
        since = max(_seconds(chat_at), _seconds(tools_at))
    return {
        "agent": agent,
        "since": since,
        "chat": chat if _seconds(chat_at) > since else None,
        "tools_at": tools_at if _seconds(tools_at) > since else None,
    }


def _seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0


ROUTES = [
    route("GET", "/agents/{agent}/connect", connect_page),
    route("POST", "/agents/{agent}/connect", connect, once=False),
    route("GET", "/agents/{agent}/arrivals", news),
]

"""Try it. The chat itself goes from the browser to the gateway, and never through here."""

from urllib.parse import urlsplit

from starlette.responses import JSONResponse, Response

from proofbar.service.bar import state
from proofbar.service.upstream import routing
from proofbar.web.listing import listed
from proofbar.web.visit import Visit, route
from proofbar.wire.registry import protocol_at

_TRAY = ("negroni", "whisky", "gin_tonic", "martini")


def chat_page(visit: Visit) -> Response:
    agent = visit.agent
    return visit.render(
        "try.html",
        agent=agent,
        status=state.status_of(visit.ctx, agent, visit.language),
        aside_label=agent.voice_label or visit.words.voice.label,
        tray={
            drink_id: listed(visit.pack, drink_id, visit.language)
            for drink_id in _TRAY
            if drink_id in visit.pack.drinks
        },
    )


def provider(visit: Visit) -> Response:
    """Who gets this model, and in which protocol the page is to ask for it."""
    url = routing.upstream_for(visit.agent, visit.request.query_params.get("model", "")).url
    return JSONResponse({"host": urlsplit(url).netloc, "style": protocol_at(url).label.lower()})


def mood(visit: Visit) -> Response:
    status = state.status_of(visit.ctx, visit.agent, visit.language)
    return visit.render("parts/mood.html", agent=visit.agent, status=status)


ROUTES = [
    route("GET", "/agents/{agent}/provider", provider),
    route("GET", "/agents/{agent}/try", chat_page),
    route("GET", "/agents/{agent}/mood", mood),
]

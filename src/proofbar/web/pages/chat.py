"""Try it. The chat itself goes from the browser to the gateway, and never through here."""

from starlette.responses import Response

from proofbar.service.bar import state
from proofbar.web.pages.bar import listed
from proofbar.web.pages.setup import protocol_for
from proofbar.web.visit import Visit, route

_TRAY = ("negroni", "whisky", "gin_tonic", "martini")


def chat_page(visit: Visit) -> Response:
    agent = visit.agent
    return visit.render(
        "try.html",
        agent=agent,
        status=state.status_of(visit.ctx, agent, visit.language),
        style=protocol_for(agent).label.lower(),
        aside_label=agent.voice_label or visit.words.voice.label,
        tray={drink_id: listed(visit, drink_id) for drink_id in _TRAY if drink_id in visit.pack.drinks},
    )


def mood(visit: Visit) -> Response:
    status = state.status_of(visit.ctx, visit.agent, visit.language)
    return visit.render("parts/mood.html", agent=visit.agent, status=status)


ROUTES = [route("GET", "/agents/{agent}/try", chat_page), route("GET", "/agents/{agent}/mood", mood)]

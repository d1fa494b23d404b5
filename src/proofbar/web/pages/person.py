"""What an agent knows of how its person is."""

from starlette.responses import Response

from proofbar.service import person_owner
from proofbar.web.visit import Visit, route

_RECENT = 20


def person_page(visit: Visit) -> Response:
    ctx, agent = visit.ctx, visit.agent
    if agent.person is None:
        return visit.render("unsensed.html", agent=agent)
    return visit.render(
        "person.html",
        agent=agent,
        known=person_owner.state(ctx, agent.person),
        recent=person_owner.history(ctx, agent.person, _RECENT),
        sharing=[
            other.name for other in visit.agents if other.person == agent.person and other.id != agent.id
        ],
    )


ROUTES = [route("GET", "/agents/{agent}/person", person_page)]

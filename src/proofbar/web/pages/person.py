"""What an agent knows of how its person is."""

from starlette.responses import Response

from proofbar.person.evidence import SENSITIVE
from proofbar.person.parser import labels_for
from proofbar.service.person import choices, corrections
from proofbar.web.visit import Visit, route

_RECENT = 20
_MOST_LEFT_BEHIND = 10


def person_page(visit: Visit) -> Response:
    agent = visit.agent
    names = corrections.left_behind(visit.ctx, agent)[:_MOST_LEFT_BEHIND]
    left_behind = {name: corrections.history(visit.ctx, name, _RECENT) for name in names}
    if agent.person is None:
        return visit.render("unsensed.html", agent=agent, left_behind=left_behind, labels_for=labels_for)
    sharing = [other.name for other in visit.agents if other.person == agent.person and other.id != agent.id]
    return visit.render("person.html", sharing=sharing, left_behind=left_behind, **_known(visit))


def dimensions(visit: Visit) -> Response:
    return visit.render("parts/dimensions.html", **_known(visit))


def _known(visit: Visit) -> dict[str, object]:
    name = visit.agent.person or ""
    return {
        "agent": visit.agent,
        "known": corrections.state(visit.ctx, name),
        "choices": choices.of(visit.ctx, name),
        "sensitive": SENSITIVE,
        "labels_for": labels_for,
        "recent": corrections.history(visit.ctx, name, _RECENT),
    }


ROUTES = [
    route("GET", "/agents/{agent}/person", person_page),
    route("GET", "/agents/{agent}/person/now", dimensions),
]

"""One agent tonight, and the notes that its model was sent."""

from bisect import insort
from datetime import datetime

from pydantic import Field
from starlette.responses import Response

from proofbar.body.state import State
from proofbar.pictures.glass import Drawing, draw
from proofbar.service import turns
from proofbar.service.bar import drinking, state, tasting
from proofbar.service.forms import Form, Shape, fill
from proofbar.service.voice import undelivered
from proofbar.web.charts import Evening
from proofbar.web.visit import Visit, route

_MOST_NOTES = 3200


class Notes(Shape):
    most: int = Field(50, ge=1, le=_MOST_NOTES)


class Search(Form):
    name: str = Field(max_length=80)


def find(visit: Visit) -> Response:
    return visit.go_next(f"/agents/{visit.agent_called(visit.form(Search).name).id}")


def drawing_of(visit: Visit, offer_id: str, left: float = 1) -> Drawing:
    poured = drinking.poured_of(visit.ctx, visit.agent, offer_id)
    minutes = tasting.minutes_stood(visit.ctx, visit.agent, offer_id)
    return draw(tasting.look_at(poured, visit.pack, visit.language, minutes), poured.cup.ml, left)


def tonight_page(visit: Visit) -> Response:
    refused = undelivered.waiting(visit.ctx, visit.agent.id).refused
    return visit.render("agent.html", refused=refused, **_tonight(visit))


def tonight(visit: Visit) -> Response:
    return visit.render("parts/tonight.html", **_tonight(visit))


def _tonight(visit: Visit) -> dict[str, object]:
    ctx, agent = visit.ctx, visit.agent
    status, states = state.status_of(ctx, agent, visit.language), state.recent_curve(ctx, agent)
    now = status.state
    insort(states, now, key=_moment)
    within_reach = [*now.offers, *filter(None, [now.cup_in_hand]), *now.cups_on_bar]
    ahead: dict[str, datetime | None] = vars(status.forecast)
    return {
        "agent": agent,
        "status": status,
        "evening": Evening(states, now.at) if any(each.alcohol for each in states) else None,
        "ahead": sorted((moment, name) for name, moment in ahead.items() if moment),
        "cups": [
            (held, drawing_of(visit, held.offer_id, held.remaining / held.cup.mouths))
            for held in within_reach
        ],
        "traffic": turns.traffic(ctx, agent.id),
    }


def _moment(reading: State) -> datetime:
    return reading.at


def notes_page(visit: Visit) -> Response:
    ctx, agent = visit.ctx, visit.agent
    most = fill(Notes, dict(visit.request.query_params)).most
    notes, traffic = turns.notes_sent(ctx, agent.id, most + 1), turns.traffic(ctx, agent.id)
    more = min(2 * most, _MOST_NOTES) if most < min(len(notes), _MOST_NOTES) else None
    return visit.render("notes.html", agent=agent, notes=notes[:most], more=more, traffic=traffic)


ROUTES = [
    route("POST", "/agents/find", find, once=False),
    route("GET", "/agents/{agent}", tonight_page),
    route("GET", "/agents/{agent}/tonight", tonight),
    route("GET", "/agents/{agent}/notes", notes_page),
]

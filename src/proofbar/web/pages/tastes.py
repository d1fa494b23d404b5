"""A companion's own tastes and kind of drunk, with a sample evening."""

from starlette.responses import Response

from proofbar.packs import likings
from proofbar.service.agents import sample
from proofbar.service.agents.forms import AgentForm
from proofbar.service.agents.settings import changed
from proofbar.service.bar import menu
from proofbar.web.visit import Visit, route

_SUGGESTED = (
    "sweet",
    "bitter",
    "sour",
    "spice",
    "fizz",
    "peat",
    "coffee",
    "mint",
    "whisky",
    "red_wine",
    "beer",
)


def tastes_page(visit: Visit) -> Response:
    ctx, agent = visit.ctx, visit.agent
    pack = menu.pack_of(ctx, agent)

    def names(ids: tuple[str, ...]) -> list[str]:
        return [name for id_ in ids if (name := likings.name_of(pack, id_, visit.language))]

    return visit.render(
        "tastes.html",
        agent=agent,
        likes=names(agent.likes),
        dislikes=names(agent.dislikes),
        suggested=names(_SUGGESTED),
        packs={name: ctx.packs.get(name) for name in sorted({*ctx.packs.names(), agent.pack})},
        sample=sample.evening(ctx, agent, visit.language),
        minutes_apart=sample.MINUTES_APART,
    )


def try_tastes(visit: Visit) -> Response:
    unsaved = changed(visit.ctx, visit.agent, visit.form(AgentForm))
    evening = sample.evening(visit.ctx, unsaved, visit.language)
    return visit.render("parts/sample.html", sample=evening, minutes_apart=sample.MINUTES_APART)


ROUTES = [
    route("GET", "/agents/{agent}/tastes", tastes_page),
    route("POST", "/agents/{agent}/tastes/sample", try_tastes, once=False),
]

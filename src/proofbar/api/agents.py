"""Managing agents."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from proofbar.api.keys import Key
from proofbar.api.routing import Ctx, ErrorAnswer, Items, Language, owner_router
from proofbar.packs.model import in_language
from proofbar.service import agents
from proofbar.service.agents import oauth
from proofbar.service.agents.forms import AgentForm, AgentShown
from proofbar.service.forms import OneLine, Shape
from proofbar.service.upstream import models

MOST_PER_PAGE = 1000

router = owner_router("agents")


class NewAgent(AgentShown, Key):
    pass


class Agents(Shape):
    items: list[AgentShown]
    next: str | None = None


class Pack(Shape):
    name: str
    about: str
    problems: list[str] = Field(description="While there are any, its last good version stays in use.")


@router.post("/agents", status_code=201)
def add_agent(ctx: Ctx, form: AgentForm) -> NewAgent:
    """Only `name` is required. The key is shown this once."""
    agent, key = agents.add(ctx, form)
    return NewAgent(**dict(agents.shown(agent)), key=key)


@router.get("/agents")
def list_agents(
    ctx: Ctx,
    limit: Annotated[int, Query(ge=1, le=MOST_PER_PAGE)] = MOST_PER_PAGE,
    after: Annotated[str | None, Query(description="The `next` of the previous page.")] = None,
    name: Annotated[
        str | None, Query(description="Only the companion with this name or id."), OneLine
    ] = None,
) -> Agents:
    """Oldest first."""
    found = list(filter(None, [agents.called(ctx, name)])) if name else agents.oldest(ctx, limit + 1, after)
    following = found[limit - 1].id if len(found) > limit else None
    return Agents(items=[agents.shown(agent) for agent in found[:limit]], next=following)


@router.get("/agents/{agent_id}")
def show_agent(ctx: Ctx, agent_id: str) -> AgentShown:
    return agents.shown(agents.get(ctx, agent_id))


@router.patch("/agents/{agent_id}")
def change_agent(ctx: Ctx, agent_id: str, form: AgentForm) -> AgentShown:
    return agents.shown(agents.change(ctx, agent_id, form))


@router.delete("/agents/{agent_id}", status_code=204)
def remove_agent(ctx: Ctx, agent_id: str) -> None:
    """Removes the companion with its ledger, notes and keys."""
    agents.remove(ctx, agent_id)


@router.get("/agents/{agent_id}/models", responses={502: {"model": ErrorAnswer}, 504: {"model": ErrorAnswer}})
def list_models(ctx: Ctx, agent_id: str) -> Items[str]:
    """Asks the companion's providers, which tests their addresses and keys and costs no tokens."""
    return Items(items=models.list_models(ctx, agents.get(ctx, agent_id)))


@router.get("/agents/{agent_id}/grants")
def list_grants(ctx: Ctx, agent_id: str) -> Items[oauth.Grant]:
    """The apps that reach this companion's MCP tools through OAuth."""
    return Items(items=oauth.grants_of(ctx, agent_id))


@router.delete("/agents/{agent_id}/grants/{grant_id}", status_code=204)
def revoke_grant(ctx: Ctx, agent_id: str, grant_id: str) -> None:
    oauth.revoke(ctx, agent_id, grant_id)


@router.get("/packs")
def list_packs(ctx: Ctx, language: Language) -> Items[Pack]:
    problems = ctx.packs.problems()
    return Items(
        items=[
            Pack(
                name=name,
                about=in_language(ctx.packs.get(name).about or {"en": ""}, language),
                problems=[problem.line(language) for problem in problems.get(name, ())],
            )
            for name in dict.fromkeys([*ctx.packs.names(), *problems])
        ]
    )

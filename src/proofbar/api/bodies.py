"""One agent's body, in numbers."""

from datetime import datetime
from typing import Annotated

from fastapi import Query

from proofbar.api.routing import Ctx, owner_router
from proofbar.service import agents
from proofbar.service.bar import drinking, offers, state
from proofbar.service.bar.forms import PourForm
from proofbar.service.bar.results import CupShown
from proofbar.service.forms import Shape
from proofbar.service.past import drink_log

router = owner_router("bodies")


class Blackout(Shape):
    stage: str


class Forecast(Shape):
    sober_at: datetime | None
    can_drink_at: datetime | None
    blackout_closes_at: datetime | None
    outline_at: datetime | None
    fragments_at: datetime | None
    memory_back_at: datetime | None
    hangover_over_at: datetime | None


class BodyState(Shape):
    alcohol: float
    lifetime_drinks: float
    compounds: dict[str, float]
    axes: dict[str, float]
    states: list[str]
    blackout: Blackout | None
    cup_in_hand: CupShown | None
    cups_on_bar: list[CupShown]
    offers: list[CupShown]
    state_hints: list[str]
    effect: str
    forecast: Forecast
    tools_used_at: datetime | None


class Offer(Shape):
    offer_id: str


@router.get("/agents/{agent_id}/state")
def show_state(ctx: Ctx, agent_id: str) -> BodyState:
    agent = agents.get(ctx, agent_id)
    status = state.status_of(ctx, agent)
    now, view = status.state, status.view
    return BodyState.model_validate(
        {
            "alcohol": now.alcohol,
            "lifetime_drinks": now.lifetime_drinks,
            "compounds": dict.fromkeys(ctx.packs.get(agent.pack).compounds, 0) | now.compounds,
            "axes": now.axes,
            "states": now.states,
            "blackout": now.stage and {"stage": now.stage},
            "cup_in_hand": view.cup_in_hand,
            "cups_on_bar": view.cups_on_bar,
            "offers": view.offers,
            "state_hints": view.hints,
            "effect": status.effect,
            "forecast": status.forecast,
            "tools_used_at": agents.tools_used_at(ctx, agent_id),
        }
    )


@router.get("/agents/{agent_id}/history")
def show_history(
    ctx: Ctx,
    agent_id: str,
    limit: Annotated[int, Query(ge=1, le=drink_log.MOST_PER_PAGE)] = 50,
    before: Annotated[
        int | None, Query(ge=1, lt=2**31, description="The `next` of the previous page.")
    ] = None,
) -> drink_log.History:
    """Newest first."""
    return drink_log.page_of(ctx, agents.get(ctx, agent_id), limit, before)


@router.post("/agents/{agent_id}/offers", status_code=201)
def hand_cup(ctx: Ctx, agent_id: str, pour: PourForm) -> Offer:
    """Hand a cup straight to the companion, for whom it waits up to a day."""
    return Offer(offer_id=offers.hand(ctx, agents.get(ctx, agent_id), pour.order()))


@router.delete("/agents/{agent_id}/offers/{offer_id}", status_code=204)
def take_cup_back(ctx: Ctx, agent_id: str, offer_id: str) -> None:
    """Takes back a handed cup that has not been tasted."""
    offers.take_back(ctx, agents.get(ctx, agent_id), offer_id)


@router.post("/agents/{agent_id}/reset", status_code=204)
def reset(ctx: Ctx, agent_id: str) -> None:
    drinking.reset(ctx, agents.get(ctx, agent_id), "owner")

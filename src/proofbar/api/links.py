"""Making links, and answering one with no key."""

from datetime import datetime
from typing import Annotated

from fastapi import Depends, Request
from pydantic import Field

from proofbar.api.drinks import Look, Sensed
from proofbar.api.routing import Ctx, Items, Language, address_of, open_router, owner_router
from proofbar.service import agents
from proofbar.service.bar import links, visitors
from proofbar.service.bar.forms import PourForm
from proofbar.service.forms import AsTyped, Form, Shape

router = owner_router("links")
public_router = open_router("public")


class LinkForm(PourForm):
    minutes: Annotated[float, Field(ge=1, le=links.MOST_MINUTES), AsTyped] = links.DEFAULT_MINUTES
    agent_id: str | None = Field(
        None, description="Pour from this companion's pack. Anyone may still drink it."
    )


class Pasted(Form):
    link: str = Field(max_length=20_000)


class Waiting(Shape):
    id: str
    name: str
    note: str
    look: Look
    ml: float
    expires_at: datetime


class Tasted(Shape):
    """No strength or contents, which would give a placebo away to whoever holds the link."""

    cup: Sensed
    effect: str


def _link(request: Request, ctx: Ctx, pasted: Pasted) -> str:
    visitors.check_guess(ctx, pasted.link, address_of(request))
    return pasted.link


KnownLink = Annotated[str, Depends(_link)]


@router.post("/links", status_code=201)
def make_link(ctx: Ctx, form: LinkForm) -> links.NewLink:
    agent = agents.get(ctx, form.agent_id) if form.agent_id else None
    return links.make(ctx, form.order(), form.minutes, agent)


@router.get("/links")
def list_links(ctx: Ctx, language: Language) -> Items[Waiting]:
    """The links still unused."""
    return Items[Waiting].model_validate({"items": links.unused(ctx, language)})


@router.get("/links/{link_id}")
def show_link(ctx: Ctx, link_id: str) -> links.NewLink:
    """The address of a link that is still unused."""
    return links.show_again(ctx, link_id)


@router.delete("/links/{link_id}", status_code=204)
def withdraw_link(ctx: Ctx, link_id: str) -> None:
    links.withdraw(ctx, link_id)


@public_router.post("/public/look")
def look(ctx: Ctx, link: KnownLink, language: Language) -> Waiting:
    """Uses nothing up."""
    return Waiting.model_validate(links.look(ctx, link, language))


@public_router.post("/public/drink")
def drink(ctx: Ctx, link: KnownLink, language: Language) -> Tasted:
    """Uses the link up, and touches no companion."""
    return Tasted.model_validate(visitors.drink(ctx, link, language))


@public_router.post("/public/decline")
def decline(ctx: Ctx, link: KnownLink) -> dict[str, bool]:
    visitors.decline(ctx, link)
    return {"declined": True}

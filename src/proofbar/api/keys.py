"""Companions' keys."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from proofbar.api.routing import CallingAgent, Ctx, open_router, owner_router
from proofbar.service import agents
from proofbar.service.access import sessions
from proofbar.service.agents import keys
from proofbar.service.forms import Form, OneLine, Shape

_owners, _holders = owner_router("keys"), open_router("keys")


class KeyForm(Form):
    name: Annotated[str, Field(max_length=60), OneLine] | None = Field(None, examples=["SillyTavern"])


class Key(Shape):
    key: str


class KeyListed(Shape):
    id: str
    name: str | None
    created_at: datetime | None
    last_used_at: datetime | None


class Keys(Shape):
    items: list[KeyListed]


@_owners.post("/agents/{agent_id}/key")
def rotate_key(ctx: Ctx, agent_id: str, form: KeyForm | None = None) -> Key:
    """A new key. Every earlier key stops working."""
    return Key(key=keys.rotate_key(ctx, agent_id, form.name if form else None))


@_owners.post("/agents/{agent_id}/keys", status_code=201)
def add_key(ctx: Ctx, agent_id: str, form: KeyForm | None = None) -> Key:
    """A further key, for one more app. Earlier keys keep working."""
    return Key(key=keys.issue_key(ctx, agent_id, form.name if form else None))


@_owners.get("/agents/{agent_id}/keys")
def list_keys(ctx: Ctx, agent_id: str) -> Keys:
    """Oldest first. The keys themselves are not stored."""
    return Keys.model_validate({"items": keys.keys_of(ctx, agents.get(ctx, agent_id))})


@_owners.patch("/agents/{agent_id}/keys/{key_id}", status_code=204)
def rename_key(ctx: Ctx, agent_id: str, key_id: str, form: KeyForm) -> None:
    keys.rename_key(ctx, agents.get(ctx, agent_id), key_id, form.name)


@_owners.delete("/agents/{agent_id}/keys/{key_id}", status_code=204)
def revoke_key(ctx: Ctx, agent_id: str, key_id: str) -> None:
    """The companion's other keys keep working."""
    keys.revoke_key(ctx, agents.get(ctx, agent_id), key_id)


@_owners.post("/agents/{agent_id}/pass")
def issue_pass(ctx: Ctx, agent_id: str, request: Request) -> Key:
    """A key that lasts two hours. One that a browser asks for also ends when it is signed out."""
    session = None if agents.key_in(request.headers) else request.cookies.get(sessions.COOKIE)
    return Key(key=keys.issue_pass(ctx, agent_id, session))


@_holders.delete("/key", status_code=204)
def withdraw_key(ctx: Ctx, _agent: CallingAgent, request: Request) -> None:
    """Withdraws the key that this is called with. The companion's other keys keep working."""
    keys.withdraw_key(ctx, agents.key_in(request.headers) or "")


router = APIRouter()
router.include_router(_owners)
router.include_router(_holders)

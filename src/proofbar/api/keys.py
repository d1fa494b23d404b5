"""Companions' keys."""

from typing import Annotated

from fastapi import Request
from pydantic import Field

from proofbar.api.routing import CallingAgent, Ctx, Items, open_router, owner_router
from proofbar.service import agents
from proofbar.service.access import sessions
from proofbar.service.agents import keys
from proofbar.service.forms import Form, OneLine, Shape

router = owner_router("keys")
agent_router = open_router("keys")


class KeyForm(Form):
    name: Annotated[str, Field(max_length=60), OneLine] | None = Field(None, examples=["SillyTavern"])


class Key(Shape):
    key: str


@router.post("/agents/{agent_id}/key")
def rotate_key(ctx: Ctx, agent_id: str, form: KeyForm | None = None) -> Key:
    """A new key. Every earlier key stops working."""
    return Key(key=keys.rotate_key(ctx, agent_id, form.name if form else None))


@router.post("/agents/{agent_id}/keys", status_code=201)
def add_key(ctx: Ctx, agent_id: str, form: KeyForm | None = None) -> Key:
    """A further key, for one more app. Earlier keys keep working."""
    return Key(key=keys.issue_key(ctx, agent_id, form.name if form else None))


@router.get("/agents/{agent_id}/keys")
def list_keys(ctx: Ctx, agent_id: str) -> Items[keys.KeyShown]:
    """Oldest first. The keys themselves are not stored."""
    return Items(items=keys.keys_of(ctx, agents.get(ctx, agent_id)))


@router.patch("/agents/{agent_id}/keys/{key_id}", status_code=204)
def rename_key(ctx: Ctx, agent_id: str, key_id: str, form: KeyForm) -> None:
    keys.rename_key(ctx, agents.get(ctx, agent_id), key_id, form.name)


@router.delete("/agents/{agent_id}/keys/{key_id}", status_code=204)
def revoke_key(ctx: Ctx, agent_id: str, key_id: str) -> None:
    """The companion's other keys keep working."""
    keys.revoke_key(ctx, agents.get(ctx, agent_id), key_id)


@router.post("/agents/{agent_id}/pass")
def issue_pass(ctx: Ctx, agent_id: str, request: Request) -> Key:
    """A key that lasts two hours. One that a browser asks for also ends when it is signed out."""
    session = None if agents.key_in(request.headers) else request.cookies.get(sessions.COOKIE)
    return Key(key=keys.issue_pass(ctx, agent_id, session))


@agent_router.delete("/key", status_code=204)
def withdraw_key(ctx: Ctx, _agent: CallingAgent, request: Request) -> None:
    """Withdraws the key that this is called with. The companion's other keys keep working."""
    keys.withdraw_key(ctx, agents.key_in(request.headers) or "")

"""What has passed through the gateway for an agent: counts and notes, and no chat text."""

import json
from datetime import datetime
from typing import Annotated, Any

from fastapi import Query
from pydantic import Field

from proofbar.api.routing import Ctx, Items, owner_router
from proofbar.service import agents, turns
from proofbar.service.forms import Form, Shape
from proofbar.store.tables.traffic import NoNoteBecause, SoftBecause
from proofbar.wire.registry import DEFAULT, PROTOCOLS

router = owner_router("traffic")


class RequestShape(Shape):
    protocol: str = Field(json_schema_extra={"enum": [*PROTOCOLS]})
    turns: int
    notes: int
    hidden_turns: int
    enforced: bool
    soft_because: SoftBecause | None


class Health(Shape):
    system_changes: int = Field(description="Requests in a row that each had another system prompt.")
    without_notes: int = Field(description="Chat requests in a row that could not be given a note.")
    no_note_because: NoNoteBecause | None


class Traffic(Shape):
    requests: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    note_tokens: int
    last_request_at: datetime | None
    latest: RequestShape | None
    health: Health


class SentNote(Shape):
    at: datetime
    text: str


class ChatForm(Form):
    messages: list[dict[str, Any]]
    conversation_id: Annotated[str, Field(max_length=200)] = ""


class Unseen(Shape):
    hidden: list[int]


@router.get("/agents/{agent_id}/traffic")
def show_traffic(ctx: Ctx, agent_id: str) -> Traffic:
    """Tokens as the provider counted them, an estimate of those that notes added, and the latest request."""
    return Traffic.model_validate(turns.traffic(ctx, agents.get(ctx, agent_id).id))


@router.get("/agents/{agent_id}/notes")
def list_notes(ctx: Ctx, agent_id: str, limit: Annotated[int, Query(ge=1, le=200)] = 20) -> Items[SentNote]:
    """The latest notes, exactly as the model got them."""
    return Items[SentNote].model_validate(
        {"items": turns.notes_sent(ctx, agents.get(ctx, agent_id).id, limit)}
    )


@router.post("/agents/{agent_id}/unseen")
def find_unseen(ctx: Ctx, agent_id: str, form: ChatForm) -> Unseen:
    """Which of these Chat Completions messages the model cannot see now. Nothing is recorded."""
    body = json.dumps({"messages": form.messages}).encode()
    headers = {"x-proof-conversation-id": form.conversation_id}
    return Unseen(hidden=turns.unseen(ctx, agents.get(ctx, agent_id), DEFAULT, body, headers))

"""The owner's side of the inner voice: undelivered batches, the signing secret and the prompt."""

from typing import Literal

from proofbar.api.routing import Ctx, Language, owner_router
from proofbar.service import agents
from proofbar.service.forms import Shape
from proofbar.service.voice import receiver, respond, undelivered

router = owner_router("voice")


class SigningSecret(Shape):
    secret: str


class VoicePrompt(Shape):
    text: str


@router.get("/agents/{agent_id}/outbox")
def list_outbox(ctx: Ctx, agent_id: str, language: Language) -> undelivered.Outbox:
    """How many batches are undelivered, and the oldest hundred of them."""
    return undelivered.waiting(ctx, agent_id, language)


@router.post("/agents/{agent_id}/outbox/{batch_id}/resend", status_code=204)
def resend_batch(ctx: Ctx, agent_id: str, batch_id: str) -> None:
    """Try again now, under the same id. A refused batch joins the back of the queue."""
    undelivered.resend(ctx, agent_id, batch_id)


@router.delete("/agents/{agent_id}/outbox/{batch_id}", status_code=204)
def drop_batch(ctx: Ctx, agent_id: str, batch_id: str) -> None:
    undelivered.drop(ctx, agent_id, batch_id)


@router.post("/agents/{agent_id}/webhook-secret")
def reveal_signing_secret(ctx: Ctx, agent_id: str) -> SigningSecret:
    """The Standard Webhooks secret with which a receiver checks this companion's batches."""
    return SigningSecret(secret=receiver.signing_secret(ctx, agents.get(ctx, agent_id)))


@router.get("/agents/{agent_id}/voice-prompt")
def show_voice_prompt(ctx: Ctx, agent_id: str, how: Literal["respond", "tags"] = "respond") -> VoicePrompt:
    """The inner-voice prompt with the partner's name filled in, for copying."""
    return VoicePrompt(text=respond.voice_prompt(ctx, agents.get(ctx, agent_id), how))

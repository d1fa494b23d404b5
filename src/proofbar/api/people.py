"""People: the owner's view of them, and the routes that hooks, plugins and log readers call."""

from asyncio import to_thread
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request
from pydantic import Field

from proofbar.api.routing import (
    CallingAgent,
    Ctx,
    IdempotencyKey,
    Items,
    bearer_scheme,
    open_router,
    owner_router,
)
from proofbar.person.evidence import expiry
from proofbar.person.parser import LABELS, Band, Dimension, Label, TargetLabel, ValueKind, labels_for
from proofbar.refusal import Refusal
from proofbar.service import agents, notes
from proofbar.service.access.this_machine import is_from_this_machine
from proofbar.service.forms import Folded, Form, Shape
from proofbar.service.person import choices, corrections, intake, sensing
from proofbar.service.person.choices import PersonForm
from proofbar.service.person.intake import EvidenceSent, EvidenceTaken, WithdrawalSent
from proofbar.store.tables.agents import Agent

router = owner_router("people")
agent_router = open_router("people")


class KnownShown(Shape):
    band: Band | None
    value_kind: ValueKind | None
    value: float | None
    label: str | None
    derived_from: Dimension | None
    observed_at: datetime
    expires_at: datetime


class PersonShown(Shape):
    energy: KnownShown | None = None
    focus: KnownShown | None = None
    stress: KnownShown | None = None
    mood: KnownShown | None = None
    health: KnownShown | None = None
    hunger: KnownShown | None = None
    sleep: KnownShown | None = None
    drink: KnownShown | None = None


class ChoicesShown(Shape):
    health_and_drink: bool | None
    speakers: list[str]
    skipped_at: datetime | None


class EvidenceShown(Shape):
    dimension: Dimension
    band: Band | None
    value_kind: ValueKind | None
    value: float | None
    label: Label | None
    target_label: TargetLabel | None
    source: str
    observed_at: datetime
    expires_at: datetime


class Correction(Form):
    """Give a label, or a band for its general label."""

    band: Annotated[Literal["low", "high"], Folded] | None = None
    label: Annotated[Label, Folded] | None = None

    def label_in(self, dimension: Dimension) -> Label:
        fitting = labels_for(dimension, self.band) if self.band else _labels_of(dimension)
        if self.label in fitting or (fitting and self.band and not self.label):
            return self.label or fitting[0]
        listed = ", ".join(f"{label} ({LABELS[label].band})" for label in _labels_of(dimension))
        raise Refusal(
            "invalid",
            f"Give a label or a band that {dimension} has: {listed}.",
            f"请给出 {dimension} 有的 label 或 band：{listed}。",
            field="label" if self.label else "band",
        )


def _labels_of(dimension: Dimension) -> list[Label]:
    return labels_for(dimension, "low") + labels_for(dimension, "high")


class Erased(Shape):
    erased: int


class Withdrawn(Shape):
    withdrawn: bool


class Source(Shape):
    agent_id: str
    agent_name: str
    blackout: str
    has_upstream: bool
    person: str | None
    source_key: str | None


class NoteAsked(Form):
    told: Annotated[str, Field(max_length=8192)] = ""
    lost: bool = False


class Note(Shape):
    text: str
    told: str


@router.get("/people")
def list_people(ctx: Ctx) -> Items[str]:
    return Items(items=corrections.people(ctx))


@router.get("/people/{name}/state")
def show_person(ctx: Ctx, name: str) -> PersonShown:
    """Each dimension is null while it is unknown."""
    return PersonShown.model_validate(corrections.state(ctx, name))


# Routes that change something and answer with a person's state are async, so that the router keeps no
# receipt of the answer, which would outlast an erasure.
@router.put("/people/{name}/state/{dimension}")
async def correct_person(
    ctx: Ctx, name: str, dimension: Dimension, correction: Correction, idempotency_key: IdempotencyKey = None
) -> PersonShown:
    """Counts like a report made now."""
    label = correction.label_in(dimension)
    state = await to_thread(corrections.correct, ctx, name, dimension, label, idempotency_key)
    return PersonShown.model_validate(state)


@router.delete("/people/{name}/state/{dimension}")
async def clear_dimension(
    ctx: Ctx, name: str, dimension: Dimension, idempotency_key: IdempotencyKey = None
) -> PersonShown:
    """Makes one dimension unknown, like a transition."""
    state = await to_thread(corrections.correct, ctx, name, dimension, None, idempotency_key)
    return PersonShown.model_validate(state)


@router.get("/people/{name}/evidence")
def list_evidence(
    ctx: Ctx, name: str, limit: Annotated[int, Query(ge=1, le=100_000)] = 100
) -> Items[EvidenceShown]:
    """Newest first. An item with no band is a transition."""
    items = [asdict(each) | {"expires_at": expiry(each)} for each in corrections.history(ctx, name, limit)]
    return Items[EvidenceShown].model_validate({"items": items})


def _scrub_once_committed(ctx: Ctx) -> Iterator[None]:
    yield
    corrections.scrub(ctx)


@router.delete("/people/{name}/evidence", dependencies=[Depends(_scrub_once_committed, scope="function")])
def erase_evidence(ctx: Ctx, name: str) -> Erased:
    """Also removes the person's part of stored notes, and refuses from now on what was observed before."""
    return Erased(erased=corrections.erase(ctx, name))


@router.get("/people/{name}")
def show_choices(ctx: Ctx, name: str) -> ChoicesShown:
    """`healthAndDrink` is null until the person has been asked."""
    return ChoicesShown.model_validate(choices.of(ctx, name))


@router.patch("/people/{name}", dependencies=[Depends(_scrub_once_committed, scope="function")])
def change_choices(ctx: Ctx, name: str, form: PersonForm) -> ChoicesShown:
    """Whether health and drink are read, and which speakers in a chat are this person."""
    return ChoicesShown.model_validate(choices.change(ctx, name, form))


@agent_router.get("/person/source")
def show_source(ctx: Ctx, agent: CallingAgent) -> Source:
    """What a host needs to know of the calling companion: its person, and the key for `source_ref`."""
    return Source(
        agent_id=agent.id,
        agent_name=agent.name,
        blackout=agent.blackout,
        has_upstream=bool(agent.usual_provider),
        person=agent.person,
        source_key=agent.person and sensing.source_key(ctx, agent.person),
    )


@agent_router.post("/person/note")
async def make_note(ctx: Ctx, agent: CallingAgent, asked: NoteAsked) -> Note:
    """The note for a chat's next turn, empty when it has no news.

    Send back the last answer's `told`, with `lost` if earlier notes have since left the chat.
    """
    note = await to_thread(notes.for_hook, ctx, agent, asked.told, lost=asked.lost)
    return Note.model_validate(note)


def _sender(request: Request, ctx: Ctx, _scheme: Any = bearer_scheme) -> Agent:
    if not (ctx.settings.remote_evidence or is_from_this_machine(request)):
        raise Refusal(
            "forbidden",
            "Evidence is taken only from this machine. To allow others, set PROOF_REMOTE_EVIDENCE=1.",
            "只接收来自服务器本机的记录。要允许其他机器，请设置 PROOF_REMOTE_EVIDENCE=1。",
        )
    key = agents.key_in(request.headers)
    if not (key and (agent := agents.by_key(ctx, key))):
        raise Refusal("forbidden", "That is not a companion's key.", "这不是伙伴的密钥。")
    request.state.language = agent.language
    return agent


def _evidence_body() -> dict[str, Any]:
    schema = EvidenceSent.model_json_schema()
    items = schema.pop("$defs")
    schema["properties"]["speaker"]["anyOf"][0] = items["SpeakerSent"]
    schema["properties"]["reports"]["items"] = items["ReportSent"]
    schema["properties"]["transitions"]["items"] = items["TransitionSent"]
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


# The body is read by hand, so that the caller and the size are judged before the JSON is.
@agent_router.post("/person/evidence", openapi_extra=_evidence_body())
async def take_evidence(
    request: Request, ctx: Ctx, agent: Annotated[Agent, Depends(_sender)]
) -> EvidenceTaken:
    """What one message said, without its text. `event_ref` makes a repeat harmless."""
    return await to_thread(intake.take, ctx, agent, await request.body())


@agent_router.post("/person/withdrawal")
async def take_withdrawal(
    ctx: Ctx, agent: Annotated[Agent, Depends(_sender)], sent: WithdrawalSent
) -> Withdrawn:
    """Deletes what was read from these messages, whose chat has turned out to be a group."""
    return Withdrawn(withdrawn=await to_thread(intake.withdraw, ctx, agent, sent))

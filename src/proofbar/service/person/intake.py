"""Evidence that a hook, a plugin or a log reader sends in."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError, model_validator
from sqlalchemy import Connection

from proofbar.person.evidence import CLOCK_SKEW, Evidence, expiry
from proofbar.person.parser import (
    SCALED,
    TARGET_LABELS,
    Band,
    Dimension,
    Direction,
    Label,
    Speaker,
    TargetLabel,
    ValueKind,
    folded_name,
    labels_for,
)
from proofbar.person.parser.speakers import RECENT_VOICES
from proofbar.person.state import has_good_state
from proofbar.refusal import Refusal
from proofbar.service.forms import Form, at_most, mistake
from proofbar.service.person import sensing, strangers
from proofbar.service.runtime.context import Context
from proofbar.store.tables import evidence
from proofbar.store.tables.agents import Agent

MOST_BYTES = 4096
MOST_RECENT_ITEMS = 5000
_RECENT = timedelta(hours=5)

_Share = Annotated[float, Field(ge=0, le=1)]
_Token = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.:+-]{1,128}$")]


class _Exact(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class _Item(_Exact):
    dimension: Dimension
    confidence: _Share
    observed_at: AwareDatetime
    expires_at: AwareDatetime | None = None
    source_ref: _Token
    parser_version: _Token


class ReportSent(_Item):
    band: Band
    value_kind: ValueKind
    value: _Share | None = None
    label: Label | None = None

    @model_validator(mode="after")
    def _words_have_no_score(self) -> Self:
        numeric = self.value_kind == "numeric"
        if numeric != (self.value is not None) or (self.band == "mid" and not numeric):
            raise ValueError("a numeric report needs a value, and only it may have one or the band mid")
        if numeric and self.dimension not in SCALED:
            raise ValueError(f"{self.dimension} takes no number")
        return self

    @model_validator(mode="after")
    def _label_fits(self) -> Self:
        if not (labels := labels_for(self.dimension, self.band)):
            raise ValueError(f"{self.dimension} has no band {self.band}")
        if self.label and self.label not in labels:
            raise ValueError(f"the label of {self.band} {self.dimension} is one of: {', '.join(labels)}")
        self.label = self.label or labels[0]
        return self


class TransitionSent(_Item):
    operation: Literal["supersede"]
    direction: Direction
    target_label: TargetLabel

    @model_validator(mode="after")
    def _label_fits(self) -> Self:
        if TARGET_LABELS[self.target_label][0] != self.dimension:
            raise ValueError("its target_label belongs to another dimension")
        if self.target_label == "distress" and self.expires_at:
            raise ValueError("distress takes no expires_at, or what it withdrew would come back")
        return self


class SpeakerSent(_Exact):
    name: Annotated[str, Field(max_length=200)] = ""
    id: Annotated[str, Field(max_length=200)] = ""
    group: bool = False


class EvidenceSent(_Exact):
    schema_version: Literal["humon-inline-evidence-v2"]
    user: str
    event_ref: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,40}:[A-Za-z0-9_.:+-]{1,200}$")]
    reports: list[ReportSent]
    transitions: list[TransitionSent]
    speaker: SpeakerSent | None = None

    @model_validator(mode="after")
    def _one_item_a_dimension(self) -> Self:
        # Distress may come beside a mood.
        ended = (
            "distress" if each.target_label == "distress" else each.dimension for each in self.transitions
        )
        dimensions = [*(each.dimension for each in self.reports), *ended]
        if not dimensions or len(dimensions) != len(set(dimensions)):
            raise ValueError("send at least one item, with no dimension twice")
        return self


class MessageSent(Form):
    name: Annotated[str, Field(max_length=200)]
    source_ref: _Token


class WithdrawalSent(Form):
    messages: Annotated[list[MessageSent], at_most(RECENT_VOICES)]


def withdraw(ctx: Context, agent: Agent, sent: WithdrawalSent) -> bool:
    messages = [(folded_name(each.name), each.source_ref) for each in sent.messages]
    return agent.person is not None and strangers.withdraw(ctx, agent.person, messages)


@dataclass(frozen=True)
class EvidenceTaken:
    context: str
    transition_evidence: bool
    transition_dimensions: list[Dimension]


def take(ctx: Context, agent: Agent, body: bytes) -> EvidenceTaken:
    sent = _checked(body)
    if agent.person is None or folded_name(sent.user) != agent.person:
        raise Refusal(
            "forbidden", "That is not this companion's person.", "这个人不是这位伙伴关联的人。", field="user"
        )
    now, items = ctx.now(), _items(sent)
    if any(each.observed_at > now + CLOCK_SKEW for each in items):
        raise Refusal(
            "invalid",
            "observed_at is more than 2 minutes ahead of the server. Check both clocks.",
            "observed_at 比服务器的时间快了 2 分钟以上，请检查两边的时钟。",
            field="observed_at",
        )
    # A hook cannot know that there is nothing to withdraw, and sends many such signs.
    if all(each.is_distress for each in items):
        with ctx.store.read() as tx:
            _refuse_erased(tx, agent.person, items)
            if not has_good_state(state := sensing.state_of(ctx, agent.person)):
                return EvidenceTaken(sensing.worded(ctx, agent, state, ()), False, [])
    with ctx.store.write() as tx:
        sensing.lock(tx, agent.person)
        _refuse_erased(tx, agent.person, items)
        if evidence.count_since(tx, agent.person, now - _RECENT) >= MOST_RECENT_ITEMS:
            raise Refusal(
                "rate_limited",
                f"This person already has {MOST_RECENT_ITEMS} items from the last 5 hours.",
                f"这个人最近 5 小时内已经有 {MOST_RECENT_ITEMS} 条记录了。",
            )
        items = sensing.allowed(ctx, agent.person, _speaker(sent), items)
        before = sensing.state_of(ctx, agent.person)
        sensing.record(ctx, agent.person, sent.event_ref, items)
        state = sensing.state_of(ctx, agent.person)
        said = [
            each.dimension
            for each in items
            if each.is_transition and not each.is_distress and now < expiry(each)
        ]
        withdrawn = [
            name for name, known in before.items() if known.band and not (name in state and state[name].band)
        ]
        ended = list(dict.fromkeys(said + withdrawn))
        return EvidenceTaken(sensing.worded(ctx, agent, state, ended), bool(ended), ended)


def _refuse_erased(tx: Connection, person: str, items: list[Evidence]) -> None:
    erased_at = evidence.erased_at(tx, person)
    if erased_at and any(each.observed_at < erased_at for each in items):
        raise Refusal(
            "invalid",
            "This was observed before the person's evidence was erased.",
            "这条记录早于上一次清除，不再接收。",
            field="observed_at",
        )


def _checked(body: bytes) -> EvidenceSent:
    if len(body) > MOST_BYTES:
        raise Refusal(
            "too_large", f"Evidence is limited to {MOST_BYTES} bytes.", f"一次最多提交 {MOST_BYTES} 字节。"
        )
    try:
        return EvidenceSent.model_validate_json(body)
    except ValidationError as error:
        raise mistake(error.errors()) from None


def _speaker(sent: EvidenceSent) -> Speaker:
    given = sent.speaker or SpeakerSent()
    return Speaker(folded_name(given.name), folded_name(given.id), given.group)


def _items(sent: EvidenceSent) -> list[Evidence]:
    source = sent.event_ref.partition(":")[0]
    unkept = {"expires_at", "parser_version", "operation", "direction"}
    return [
        Evidence(**each.model_dump(exclude=unkept), source=source, declared_expiry=each.expires_at)
        for each in (*sent.reports, *sent.transitions)
    ]

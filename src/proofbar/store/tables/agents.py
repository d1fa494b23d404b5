"""Agents and their settings."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

import msgspec
from sqlalchemy import (
    Column,
    Connection,
    Index,
    LargeBinary,
    String,
    Table,
    bindparam,
    delete,
    insert,
    select,
    tuple_,
    update,
)

from proofbar.body.figures import Tuning
from proofbar.refusal import Refusal
from proofbar.store.database import drop_some, put_row
from proofbar.store.schema import UtcTime, agent_column, metadata
from proofbar.store.statements import Statement
from proofbar.taste.figures import Taste

Blackout = Literal["hard", "soft", "off"]
Voice = Literal["off", "details", "quote"]


@dataclass(frozen=True)
class Upstream:
    url: str
    sealed_key: str | None = None
    extra_body: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Route(Upstream):
    """A further provider, for some models only."""

    models: str = "*"


@dataclass(frozen=True)
class Webhook:
    url: str
    sealed_token: str | None = None


@dataclass(frozen=True)
class Agent:
    id: str
    name: str
    created_at: datetime
    language: str = "en"
    pack: str = "default"
    upstream: Upstream | None = None
    notes: bool = True
    blackout: Blackout = "hard"
    voice: Voice = "off"
    voice_label: str | None = None
    voice_prompt: str | None = None
    partner_name: str | None = None
    respond: bool = False
    webhook: Webhook | None = None
    person: str | None = None
    character: str | None = None
    allow_reset: bool = True
    tuning: Tuning = field(default_factory=Tuning)
    taste_sensitivity: dict[Taste, float] = field(default_factory=dict)
    open_bar: bool = False
    routes: tuple[Route, ...] = ()
    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()

    @property
    def usual_provider(self) -> Upstream | None:
        """The one to use when no model is named. An agent may have only routes."""
        return self.upstream or next(iter(self.routes), None)


agents = Table(
    "agents",
    metadata,
    Column("id", String, primary_key=True),
    Column("folded_name", String, nullable=False, unique=True),
    Column("person", String, index=True),
    Column("created_at", UtcTime, nullable=False),
    Column("settings", LargeBinary, nullable=False),
    Column("tools_used_at", UtcTime),
    Index("ix_agents_oldest", "created_at", "folded_name"),
)

# People that an agent is no longer linked to, for as long as its old notes may speak of them.
former_people = Table(
    "former_people",
    metadata,
    Column("person", String, primary_key=True),
    agent_column(primary_key=True, index=True),
    Column("expires_at", UtcTime, nullable=False, index=True),
)

_decode = msgspec.json.Decoder(Agent).decode
_SETTINGS = select(agents.c.settings).where(agents.c.id == bindparam("id"))
_BY_ID = Statement(_SETTINGS)
# NO KEY UPDATE, so that rows which only refer to the agent can still be written.
_LOCK = Statement(_SETTINGS.with_for_update(key_share=True))


@lru_cache(maxsize=256)
def decoded(settings: bytes) -> Agent:
    return _decode(settings)


def _agent(settings: bytes | None) -> Agent | None:
    return decoded(settings) if settings else None


def _row(agent: Agent) -> dict[str, Any]:
    return {
        "folded_name": agent.name.casefold(),
        "person": agent.person,
        "settings": msgspec.json.encode(agent),
    }


def add(tx: Connection, agent: Agent) -> None:
    tx.execute(insert(agents).values(id=agent.id, created_at=agent.created_at, **_row(agent)))


def save(tx: Connection, agent: Agent) -> None:
    tx.execute(update(agents).where(agents.c.id == agent.id).values(_row(agent)))


def add_former_person(tx: Connection, agent_id: str, person: str, expires_at: datetime) -> None:
    put_row(tx, former_people, person=person, agent_id=agent_id, expires_at=expires_at)


def former_people_of(tx: Connection, agent_id: str) -> list[str]:
    return list(tx.scalars(select(former_people.c.person).where(former_people.c.agent_id == agent_id)))


def ever_linked_to(tx: Connection, person: str) -> list[str]:
    former = select(former_people.c.agent_id).where(former_people.c.person == person)
    return sorted(tx.scalars(former.union(select(agents.c.id).where(agents.c.person == person))))


def remove(tx: Connection, agent_id: str) -> None:
    tx.execute(delete(agents).where(agents.c.id == agent_id))


def removed() -> Refusal:
    """For a request whose agent was there when it began."""
    return Refusal("not_found", "This companion has been removed.", "这位伙伴已被删除。")


def lock(tx: Connection, agent_id: str) -> Agent | None:
    """The agent as it is now. No other write can lock it until this one ends."""
    return _agent(_LOCK.scalar(tx, {"id": agent_id}))


def by_id(tx: Connection, agent_id: str) -> Agent | None:
    return _agent(_BY_ID.scalar(tx, {"id": agent_id}))


def by_name(tx: Connection, name: str) -> Agent | None:
    return _agent(tx.scalar(select(agents.c.settings).where(agents.c.folded_name == name.casefold())))


def every(tx: Connection, *, person: str | None = None) -> list[Agent]:
    """Oldest first; with `person`, only those linked to them."""
    query = select(agents.c.settings).order_by(agents.c.created_at, agents.c.folded_name)
    if person is not None:
        query = query.where(agents.c.person == person)
    return [_decode(settings) for settings in tx.scalars(query)]


def oldest(tx: Connection, limit: int, after: Agent | None = None) -> list[Agent]:
    order = (agents.c.created_at, agents.c.folded_name)
    query = select(agents.c.settings).order_by(*order).limit(limit)
    if after:
        query = query.where(tuple_(*order) > (after.created_at, after.name.casefold()))
    return [_decode(settings) for settings in tx.scalars(query)]


def people(tx: Connection) -> list[str]:
    return list(tx.scalars(select(agents.c.person).where(agents.c.person.is_not(None)).distinct()))


def tools_used_at(tx: Connection, agent_id: str) -> datetime | None:
    used_at: datetime | None = tx.scalar(select(agents.c.tools_used_at).where(agents.c.id == agent_id))
    return used_at


def any_uses_tools(tx: Connection) -> bool:
    return tx.scalar(select(agents.c.id).where(agents.c.tools_used_at.is_not(None)).limit(1)) is not None


def mark_tools_used(tx: Connection, agent_id: str, now: datetime) -> None:
    tx.execute(update(agents).where(agents.c.id == agent_id).values(tools_used_at=now))


def prune(tx: Connection, now: datetime) -> int:
    return drop_some(tx, former_people, former_people.c.expires_at <= now)

"""Reading an agent's body, and adding to its ledger one action at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from msgspec.structs import replace
from sqlalchemy import Connection

from proofbar.body import actions
from proofbar.body.clock import ended_early
from proofbar.body.events import Event
from proofbar.body.figures import Constitution
from proofbar.body.ledger import apply, replay
from proofbar.body.model import Body
from proofbar.notes.body import refusal
from proofbar.service.runtime.context import Context
from proofbar.store.tables import agents, ledger
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Entry, Kind, Source, Story

CHECKPOINT_EVERY = 50
# More than one turn's tool loop will ever drink.
_RECENT = 50


@dataclass
class Book:
    """An agent's ledger, locked and open at its last entry."""

    tx: Connection
    agent: Agent
    now: datetime
    seq: int
    body: Body

    def record(self, event: Event, source: Source, story: Story | None = None) -> int:
        kind = cast(Kind, event.__struct_config__.tag)
        entry = Entry(
            self.seq + 1, event.at, kind, source, getattr(event, "offer_id", None), None, event, story
        )
        self.append(entry, apply(self.body, event))
        return self.seq

    def remark(
        self, kind: Kind, source: Source, offer_id: str | None = None, story: Story | None = None
    ) -> int:
        """An entry that leaves the body as it is."""
        self.append(Entry(self.seq + 1, self.now, kind, source, offer_id, story=story), self.body)
        return self.seq

    def append(self, entry: Entry, body: Body) -> None:
        self.seq, self.body = entry.seq, body
        ledger.append(self.tx, self.agent.id, entry)
        ledger.save_head(self.tx, self.agent.id, self.seq, body)
        if self.seq % CHECKPOINT_EVERY == 0:
            ledger.save_checkpoint(self.tx, self.agent.id, self.seq, body)


@contextmanager
def opened(ctx: Context, agent: Agent) -> Iterator[Book]:
    """Actions on one agent take turns here, in every process. A refused one leaves no trace."""
    with ctx.store.write() as tx:
        current = agents.lock(tx, agent.id)
        if current is None:
            raise agents.removed()
        constitution = constitution_of(ctx, current)
        book = Book(tx, current, ctx.now(), *(ledger.head(tx, agent.id) or (0, Body(constitution))))
        if event := actions.retune(book.body, book.now, constitution):
            if actions.clock_stepped_back(book.body, book.now):
                start, later = from_checkpoint(tx, agent.id, constitution, book.now)
                event = replace(event, revived=ended_early(start, events_of(standing(later)), book.now))
            book.record(event, "owner")
        try:
            yield book
        except actions.Refused as refused:
            raise refusal(refused, ctx.words_for(current).body) from None


def constitution_of(ctx: Context, agent: Agent) -> Constitution:
    pack = ctx.packs.get(agent.pack)
    return pack.constitution(agent.tuning, blackouts=agent.blackout != "off")


def retune(ctx: Context, agent: Agent) -> Body:
    """From now on the body runs on the agent's present settings, pack and clock."""
    with opened(ctx, agent) as book:
        return book.body


def body_of(ctx: Context, agent: Agent) -> Body:
    """One row and one comparison, however long the ledger: every chat request reads it."""
    constitution = constitution_of(ctx, agent)
    with ctx.store.read() as tx:
        head = ledger.head(tx, agent.id)
    if head is None:
        return Body(constitution)
    # A read is where an edited pack, or a clock that stepped back, is noticed.
    if actions.retune(head[1], ctx.now(), constitution) and ctx.store.may_write:
        return retune(ctx, agent)
    return head[1]


def past_of(ctx: Context, agent: Agent, offer_id: str) -> list[Entry]:
    """The entries of a cup that the agent was just seen to have. Only its removal takes those away."""
    with ctx.store.read() as tx:
        past = ledger.of_cup(tx, agent.id, offer_id)
    if not past:
        raise agents.removed()
    return past


def withdraw(ctx: Context, agent: Agent, seqs: Iterable[int]) -> None:
    """Undo these entries' effects, as when the reply that caused them is not kept."""
    _withdraw_or_restore(ctx, agent, list(seqs), "withdrawn")


def restore(ctx: Context, agent: Agent, seqs: Iterable[int]) -> None:
    _withdraw_or_restore(ctx, agent, list(seqs), "restored")


def tool_entries(ctx: Context, agent: Agent, since: datetime) -> list[Entry]:
    """What the agent drank, declined or poured through its tools, oldest first."""
    with ctx.store.read() as tx:
        recent = ledger.newest(tx, agent.id, ("drank", "declined", "poured"), _RECENT)
    return [entry for entry in reversed(recent) if entry.source == "tool" and entry.at >= since]


def from_checkpoint(
    tx: Connection, agent_id: str, constitution: Constitution, before: datetime | None = None
) -> tuple[Body, list[Entry]]:
    """The body at the last checkpoint, or the last one `before` a time, and every entry since."""
    seq, body = ledger.last_checkpoint(tx, agent_id, before) or (0, Body(constitution))
    return body, ledger.after(tx, agent_id, seq)


def standing(entries: list[Entry]) -> list[Entry]:
    """The entries with an event that no later one among them has withdrawn."""
    verdicts = {entry.target: entry.kind for entry in entries if entry.target}
    return [entry for entry in entries if entry.event and verdicts.get(entry.seq) != "withdrawn"]


def events_of(entries: list[Entry]) -> list[Event]:
    return [entry.event for entry in entries if entry.event]


def _withdraw_or_restore(ctx: Context, agent: Agent, seqs: list[int], verdict: Kind) -> None:
    if not seqs:
        return
    with opened(ctx, agent) as book:
        gone = ledger.withdrawn(book.tx, agent.id, seqs)
        for target in sorted(gone if verdict == "restored" else set(seqs) - gone):
            ledger.drop_checkpoints(book.tx, agent.id, target)
            body, later = from_checkpoint(book.tx, agent.id, book.body.constitution)
            entry = Entry(book.seq + 1, book.now, verdict, "tag", target=target)
            book.append(entry, replay(body, events_of(standing([*later, entry]))))

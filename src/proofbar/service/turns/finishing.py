"""Recording a reply: its prints, its choice and its cost."""

from dataclasses import dataclass

from msgspec.structs import replace
from sqlalchemy import Connection

from proofbar.history.answers import add_reply
from proofbar.history.prints import Printer
from proofbar.history.takes import Take
from proofbar.service.runtime.context import Context
from proofbar.service.turns.choices import Choices, count_drinking_calls
from proofbar.store.tables import agents, traffic, turns
from proofbar.store.tables.agents import Agent
from proofbar.wire.replies import Reply

_MOST_OTHER_REPLIES = 16


@dataclass(frozen=True)
class Ticket:
    agent_id: str
    printer: Printer
    take: int
    """0 for a side request, of which only the cost is recorded."""
    note_tokens: int
    may_be_held: bool


def finish(ctx: Context, ticket: Ticket, reply: Reply) -> None:
    if not ticket.take and not reply.usage:
        return
    with ctx.store.write(flush=reply.choice is not None) as tx:
        if (agent := agents.lock(tx, ticket.agent_id)) is None:
            return
        finder = turns.Finder(tx, agent.id)
        if ticket.take and (take := finder.by_id(ticket.take)):
            _record(ctx, tx, agent, finder, take, ticket, reply)
        if reply.usage:
            traffic.count_tokens(tx, agent.id, reply.usage, ticket.note_tokens)


def _record(
    ctx: Context, tx: Connection, agent: Agent, finder: turns.Finder, take: Take, ticket: Ticket, reply: Reply
) -> None:
    unanswered = replace(take)
    filings = [(take, add_reply(take, reply, ticket.printer, may_be_held=ticket.may_be_held))]
    calls = 0 if reply.failed else count_drinking_calls(reply.tool_calls)
    if reply.choice or calls or reply.others:
        memory = traffic.memory_of(tx, agent.id)
        choices = Choices(ctx, tx, agent, memory, finder)
        if reply.choice:
            choices.make(take, reply.choice)
        if calls:
            choices.await_calls(take, calls)
        # Several replies to one request are swipes that the user has not looked at yet.
        for other in reply.others[:_MOST_OTHER_REPLIES]:
            memory.last_take += 1
            swipe = replace(unanswered, id=memory.last_take, owed=other.choice)
            filings.append((swipe, add_reply(swipe, other, ticket.printer, may_be_held=False)))
            turns.add(tx, agent.id, swipe)
        traffic.remember(tx, agent.id, memory)
    turns.save(tx, agent.id, take)
    turns.file(tx, agent.id, filings)

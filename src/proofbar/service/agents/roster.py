"""Adding, changing and removing agents."""

from sqlalchemy import Connection

from proofbar.refusal import Refusal
from proofbar.service.agents.finding import locked
from proofbar.service.agents.forms import AgentForm
from proofbar.service.agents.keys import issue_key
from proofbar.service.agents.settings import changed
from proofbar.service.bar import ledger
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.database import lock_name
from proofbar.store.tables import agents, attempts, people, preferences
from proofbar.store.tables.agents import Agent


def add(ctx: Context, form: AgentForm, agent_id: str | None = None) -> tuple[Agent, str]:
    if form.name is None:
        raise Refusal("invalid", "A companion needs a name.", "请给伙伴起个名字。", field="name")
    agent = changed(ctx, Agent(agent_id or new_id(), form.name, ctx.now()), form)
    with ctx.store.write() as tx:
        _check_name_is_free(tx, agent)
        _add_person(tx, agent)
        agents.add(tx, agent)
        return agent, issue_key(ctx, agent.id)


def add_first(ctx: Context, language: str) -> tuple[Agent, str] | None:
    """Once in a store's life, so that an agent removed on purpose stays removed."""
    with ctx.store.write() as tx:
        lock_name(tx, "first agent")
        if preferences.get(tx, "first_agent"):
            return None
        agent, key = add(ctx, AgentForm(name="伙伴" if language == "zh" else "Companion", language=language))
        preferences.put(tx, "first_agent", agent.id)
        return agent, key


def change(ctx: Context, agent_id: str, form: AgentForm) -> Agent:
    with ctx.store.write() as tx:
        before = locked(ctx, tx, agent_id)
        agent = changed(ctx, before, form)
        if agent.name != before.name:
            _check_name_is_free(tx, agent)
        if before.person and before.person != agent.person:
            agents.add_former_person(tx, agent.id, before.person, ctx.now() + attempts.KEPT_FOR)
        _add_person(tx, agent)
        agents.save(tx, agent)
        ledger.retune(ctx, agent)
        return agent


def remove(ctx: Context, agent_id: str) -> None:
    with ctx.store.write() as tx:
        agents.remove(tx, locked(ctx, tx, agent_id).id)


def _add_person(tx: Connection, agent: Agent) -> None:
    """A new person is sensed for health and drink too. One who was already sensed is asked first."""
    if agent.person and not agents.ever_linked_to(tx, agent.person):
        people.add(tx, agent.person, people.Person(health_and_drink=True))


def _check_name_is_free(tx: Connection, agent: Agent) -> None:
    lock_name(tx, f"agent name {agent.name.casefold()}")
    if (other := agents.by_name(tx, agent.name)) and other.id != agent.id:
        raise Refusal(
            "conflict",
            f"A companion is already called “{agent.name}”. Choose another name.",
            f"已经有一位叫“{agent.name}”的伙伴了，请换个名字。",
            field="name",
        )

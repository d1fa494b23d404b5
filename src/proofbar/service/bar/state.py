"""One body, as the agent and as the owner read it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from proofbar.body.forecast import Forecast, forecast, timeline
from proofbar.body.model import Body
from proofbar.body.state import State, state_at
from proofbar.notes.body import AgentView, agent_view
from proofbar.service.bar import ledger
from proofbar.service.runtime.context import Context
from proofbar.store.tables import ledger as entries
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Entry
from proofbar.views.owner import effect_line

_SAMPLES = 120
_LONGEST_EVENING = timedelta(hours=12)
_MARGIN = timedelta(minutes=15)


@dataclass(frozen=True)
class Status:
    state: State
    view: AgentView
    forecast: Forecast
    effect: str


@dataclass(frozen=True)
class Evening:
    """States from just before the last 12 hours' first drink until sober, and those drinks."""

    now: datetime
    states: list[State]
    drinks: list[Entry]


def view_of(ctx: Context, agent: Agent, body: Body | None = None) -> AgentView:
    state = state_at(body or ledger.body_of(ctx, agent), ctx.now())
    return agent_view(state, ctx.words_for(agent).body)


def status_of(ctx: Context, agent: Agent, language: str | None = None) -> Status:
    """`language` is that of the owner's line. The view is always in the agent's own."""
    body, now, pack = ledger.body_of(ctx, agent), ctx.now(), ctx.packs.get(agent.pack)
    state = state_at(body, now)
    view = agent_view(state, pack.words_in(agent.language).body)
    return Status(
        state, view, forecast(body, now), effect_line(state, pack.words_in(language or agent.language).body)
    )


def evening_of(ctx: Context, agent: Agent) -> Evening:
    body, now = ledger.body_of(ctx, agent), ctx.now()
    earliest = now - _LONGEST_EVENING
    with ctx.store.read() as tx:
        seq, before = entries.last_checkpoint(tx, agent.id, earliest - _MARGIN) or (
            0,
            Body(body.constitution),
        )
        standing = ledger.standing(entries.after(tx, agent.id, seq))
    drinks = [entry for entry in standing if entry.kind == "drank" and entry.at >= earliest]
    start = min([now - 3 * _MARGIN, *(entry.at for entry in drinks)]) - _MARGIN
    end = (forecast(body, now).sober_at or now) + _MARGIN
    states = timeline(before, ledger.events_of(standing), start, end, (end - start) / _SAMPLES)
    return Evening(now, states, drinks)

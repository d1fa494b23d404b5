"""One body, as the agent and as the owner read it."""

from dataclasses import dataclass
from datetime import timedelta

from proofbar.body.forecast import Forecast, forecast, timeline
from proofbar.body.state import State, state_at
from proofbar.notes.body import AgentView, agent_view
from proofbar.service.bar import ledger
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent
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


def view_of(ctx: Context, agent: Agent) -> AgentView:
    return agent_view(state_at(ledger.body_of(ctx, agent), ctx.now()), ctx.words_for(agent).body)


def status_of(ctx: Context, agent: Agent, language: str | None = None) -> Status:
    """`language` is that of the owner's line. The view is always in the agent's own."""
    body, now, pack = ledger.body_of(ctx, agent), ctx.now(), ctx.packs.get(agent.pack)
    state = state_at(body, now)
    view = agent_view(state, pack.words_in(agent.language).body)
    return Status(
        state, view, forecast(body, now), effect_line(state, pack.words_in(language or agent.language).body)
    )


def recent_curve(ctx: Context, agent: Agent) -> list[State]:
    """States from just before the first drink of the last 12 hours until the agent is sober."""
    body, now = ledger.body_of(ctx, agent), ctx.now()
    earliest = now - _LONGEST_EVENING
    with ctx.store.read() as tx:
        before, later = ledger.from_checkpoint(tx, agent.id, body.constitution, earliest - _MARGIN)
    standing = ledger.standing(later)
    drunk_at = [entry.at for entry in standing if entry.kind == "drank" and entry.at >= earliest]
    start = min([now - 3 * _MARGIN, *drunk_at]) - _MARGIN
    end = (forecast(body, now).sober_at or now) + _MARGIN
    return timeline(before, ledger.events_of(standing), start, end, (end - start) / _SAMPLES)

"""The body and its blackouts at the moment of one request."""

from dataclasses import dataclass

from proofbar.body.model import Blackout
from proofbar.body.state import State, state_at
from proofbar.history.attempt import Gap
from proofbar.history.rewrite.gaps import gap_of, outline_of
from proofbar.notes.quoting import quote
from proofbar.packs.model import Words
from proofbar.service import time_zone
from proofbar.service.bar import ledger
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent


@dataclass(frozen=True)
class Scene:
    state: State
    gaps: tuple[Gap, ...]
    """Empty unless the agent's blackout is hard."""
    open_blackout: str


def scene_of(ctx: Context, agent: Agent, words: Words) -> Scene:
    now = ctx.now()
    state = state_at(ledger.body_of(ctx, agent), now)
    gaps = []
    for blackout in state.blackouts if agent.blackout == "hard" else ():
        has_outline = blackout.stage(now) in ("outline", "fragments")
        gaps.append(
            gap_of(blackout, now, outline(ctx, blackout, words) if has_outline else "", words.history)
        )
    return Scene(state, tuple(gaps), next((each.id for each in state.blackouts if not each.memory), ""))


def outline(ctx: Context, blackout: Blackout, words: Words) -> str:
    cups = [quote(name, words.body) for name in blackout.cups]
    return outline_of(blackout, blackout.opened_at.astimezone(time_zone.get(ctx)), cups, words.history)

"""The body and its blackouts at the moment of one request."""

from dataclasses import dataclass
from datetime import datetime

from proofbar.body.state import State, state_at
from proofbar.history.gaps import gap_of
from proofbar.history.takes import Gap
from proofbar.notes.quoting import quote
from proofbar.packs.model import Words
from proofbar.service.access import owner
from proofbar.service.bar import ledger
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent


@dataclass(frozen=True)
class Scene:
    """The body at the moment of one request."""

    state: State
    gaps: tuple[Gap, ...]
    """Empty unless the agent's blackout is hard."""
    open_window: str

    @property
    def cup_in_reach(self) -> bool:
        return bool(self.state.offers or self.state.cup_in_hand or self.state.cups_on_bar)


def scene_of(ctx: Context, agent: Agent, words: Words, now: datetime) -> Scene:
    state = state_at(ledger.body_of(ctx, agent), now)
    gaps = []
    for blackout in state.blackouts if agent.blackout == "hard" else ():
        opened_at = blackout.opened_at
        if blackout.stage(now) in ("outline", "fragments"):
            opened_at = opened_at.astimezone(owner.time_zone(ctx))
        cups = [quote(name, words.body) for name in blackout.cups]
        gaps.append(gap_of(blackout, now, opened_at, cups, words.history))
    return Scene(
        state, tuple(gaps), next((each.id for each in state.blackouts if each.stage(now) == "open"), "")
    )

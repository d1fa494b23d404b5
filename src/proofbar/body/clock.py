"""Putting a body right after its clock ran ahead."""

from collections.abc import Sequence
from datetime import datetime

from proofbar.body.events import Event, Reset
from proofbar.body.ledger import replay
from proofbar.body.model import Blackout, Body
from proofbar.body.passing import MINUTE, advance, falls_to


def ended_early(start: Body, events: Sequence[Event], now: datetime) -> tuple[Blackout, ...]:
    """The blackouts that would still hold at `now`, had the last of these events not been dated after it."""
    true = len(events)
    while true and events[true - 1].at > now:
        true -= 1
    if any(isinstance(event, Reset) for event in events[true:]):
        return ()
    before = replay(start, events[:true])
    held = {blackout.id for blackout in replay(before, events[true:]).blackouts}
    body = advance(before, now)
    # The alcohol that would have kept one open is gone, so it gets the dates that it was going to have.
    closed = advance(body, falls_to(body, body.constitution.figures.thresholds.blackout_closes) + MINUTE)
    return tuple(blackout for blackout in closed.blackouts if blackout.id not in held)

"""Looking ahead and back: when things will wear off, and the course of an evening."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import log2

from proofbar.body.drinking.mouthfuls import cannot_drink
from proofbar.body.events import Event
from proofbar.body.ledger import apply
from proofbar.body.model import Body, Hangover
from proofbar.body.passing import HOUR, advance, falls_to, hangover_after, memory_after
from proofbar.body.state import State, state_at


@dataclass(frozen=True)
class Forecast:
    """What lies ahead if nothing more is drunk. A moment that is past, or not coming, is None."""

    sober_at: datetime | None
    can_drink_at: datetime | None
    blackout_closes_at: datetime | None
    outline_at: datetime | None
    fragments_at: datetime | None
    memory_back_at: datetime | None
    hangover_over_at: datetime | None


def forecast(body: Body, now: datetime) -> Forecast:
    body = advance(body, now)
    thresholds = body.constitution.figures.thresholds
    closes_at, memory = None, None
    if body.blackouts and not (memory := body.blackouts[-1].memory):
        closes_at = falls_to(body, thresholds.blackout_closes)
        memory = memory_after(closes_at, body.constitution)
    can_drink_at = max(body.queasy_until or now, falls_to(body, thresholds.cannot_drink))
    return Forecast(
        sober_at=falls_to(body, 0) if body.alcohol else None,
        can_drink_at=can_drink_at if cannot_drink(body) else None,
        blackout_closes_at=closes_at,
        outline_at=memory.outline_at if memory and now < memory.outline_at else None,
        fragments_at=memory.fragments_at if memory and now < memory.fragments_at else None,
        memory_back_at=memory.back_at if memory else None,
        hangover_over_at=_hangover_over_at(body),
    )


def timeline(
    body: Body, events: Iterable[Event], start: datetime, end: datetime, step: timedelta
) -> list[State]:
    """The state at every step from `start` to `end`, and on both sides of each event between them.

    `body` is as it stood before the first of the events.
    """
    states: list[State] = []
    tick = start
    for event in events:
        if event.at > end:
            break
        while tick < event.at:
            states.append(state_at(body, tick))
            tick += step
        before, body = body, apply(body, event)
        if event.at >= (states[-1].at if states else start):
            states += [state_at(before, event.at), state_at(body, event.at)]
        if tick == event.at:
            tick += step
    while tick <= end:
        states.append(state_at(body, tick))
        tick += step
    return states


def _hangover_over_at(body: Body) -> datetime | None:
    figures = body.constitution.figures.hangover
    begun = [(hangover, body.at) for hangover in body.hangovers]
    begun.append((hangover_after(body), falls_to(body, 0)))
    return max(
        (
            since + _hours_left(hangover, figures.over_below) * HOUR
            for hangover, since in begun
            if hangover.strength >= figures.over_below
        ),
        default=None,
    )


def _hours_left(hangover: Hangover, over_below: float) -> float:
    halving = hangover.half_life_hours * log2(hangover.strength / over_below)
    return (1 - hangover.relief) * (hangover.holds_hours + halving)

"""Time passing. Everything has a closed form, so three hours take one step."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from proofbar.body.figures import Constitution, HangoverFigures
from proofbar.body.model import Blackout, Body, Hangover, Memory, Pushes

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
_TRACE = 1e-4
_MISHAPS_KEPT = 3 * HOUR


def advance(body: Body, now: datetime) -> Body:
    """The body at `now`, given that nothing happens before then."""
    if now < body.at:
        # The clock stepped back. No time has passed for the body, so its dates move with the clock.
        moved: Body = _shifted(body, now - body.at)
        return moved
    if now == body.at:
        return body
    alcohol = max(0.0, body.alcohol - body.constitution.cleared_per_hour * ((now - body.at) / HOUR))
    mixing = body.constitution.figures.crash.minutes * MINUTE
    return replace(
        body,
        at=now,
        alcohol=alcohol,
        bout_peak=body.bout_peak if alcohol else 0.0,
        relief=body.relief if alcohol else 0.0,
        compounds=dict(_compounds(body, now)),
        fading=merged(_fading(body, now)),
        sensations=tuple(sensation for sensation in body.sensations if now < sensation.until),
        cups=tuple(held for held in body.cups if now < held.until),
        intake=tuple(intake for intake in body.intake if now - intake.at <= mixing),
        queasy_until=body.queasy_until if body.queasy_until and now < body.queasy_until else None,
        hangovers=tuple(_hangovers(body, now, sober=not alcohol)),
        blackouts=tuple(_blackouts(body, now)),
        mishaps=tuple(mishap for mishap in body.mishaps if now - mishap.at < _MISHAPS_KEPT),
    )


def falls_to(body: Body, drinks: float) -> datetime:
    """When the alcohol will be down to this many standard drinks."""
    return body.at + max(0.0, body.alcohol - drinks) / body.constitution.cleared_per_hour * HOUR


def merged(fading: Iterable[Pushes]) -> tuple[Pushes, ...]:
    """Pushes with one half-life fade as one, which keeps a body small however much it drinks."""
    by_half_life: dict[float, Pushes] = {}
    for new in fading:
        old = by_half_life.get(new.half_life_minutes)
        by_half_life[new.half_life_minutes] = (
            Pushes(new.half_life_minutes, old.character + new.character, old.belief + new.belief)
            if old
            else new
        )
    return tuple(
        pushes
        for pushes in by_half_life.values()
        if pushes.character.strongest > _TRACE or pushes.belief.strongest > _TRACE
    )


def hangover_after(peak: float, figures: HangoverFigures, relief: float = 0.0) -> Hangover:
    return Hangover(
        strength=min(figures.strongest, max(0.0, peak - figures.above) / figures.drinks_per_strength),
        half_life_hours=figures.half_life_hours
        + figures.lingers_hours * max(0.0, peak - figures.lingers_above),
        relief=relief,
    )


def memory_after(closed_at: datetime, constitution: Constitution) -> Memory:
    recovery, pace = constitution.figures.recovery, constitution.tuning.recovery_pace
    return Memory(
        *(closed_at + h / pace * HOUR for h in (recovery.outline, recovery.fragments, recovery.over))
    )


def _left(elapsed: timedelta, half_life: timedelta) -> float:
    share: float = 0.5 ** (elapsed / half_life)
    return share


def _compounds(body: Body, now: datetime) -> Iterator[tuple[str, float]]:
    for name, amount in body.compounds.items():
        left = amount * _left(now - body.at, body.constitution.compounds[name].half_life_minutes * MINUTE)
        if left > _TRACE:
            yield name, left


def _fading(body: Body, now: datetime) -> Iterator[Pushes]:
    already = [(pushes, body.at) for pushes in body.fading]
    taken_away = [(held.pushes, held.until) for held in body.cups_at("hand") if held.until <= now]
    for pushes, since in already + taken_away:
        left = _left(now - since, pushes.half_life_minutes * MINUTE)
        yield Pushes(pushes.half_life_minutes, pushes.character * left, pushes.belief * left)


def _hangovers(body: Body, now: datetime, *, sober: bool) -> Iterator[Hangover]:
    figures = body.constitution.figures.hangover
    begun = [(hangover, body.at) for hangover in body.hangovers]
    if sober and body.bout_peak:
        begun.append((hangover_after(body.bout_peak, figures, body.relief), falls_to(body, 0)))
    for hangover, since in begun:
        strength = hangover.strength * _left(
            (now - since) / (1 - hangover.relief), hangover.half_life_hours * HOUR
        )
        if strength >= figures.over_below:
            yield replace(hangover, strength=strength)


def _blackouts(body: Body, now: datetime) -> Iterator[Blackout]:
    closes_at = falls_to(body, body.constitution.figures.thresholds.blackout_closes)
    for window in body.blackouts:
        if window.memory is None and closes_at < now:
            window = replace(window, closed_at=closes_at, memory=memory_after(closes_at, body.constitution))
        if window.memory is None or now < window.memory.back_at:
            yield window


def _shifted(value: Any, by: timedelta) -> Any:
    if isinstance(value, datetime):
        return value + by
    if isinstance(value, tuple):
        return tuple(_shifted(item, by) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: _shifted(getattr(value, f.name), by) for f in fields(value)})
    return value

"""Time passing. Everything has a closed form, so three hours take one step."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from proofbar.body.drinking.had import still_acting
from proofbar.body.figures import Constitution
from proofbar.body.model import Blackout, Body, Hangover, Memory, Pushes

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
_TRACE = 1e-4
_NEWS_KEPT = 24 * HOUR
_REMEMBERED_KEPT = 6 * HOUR


def advance(body: Body, now: datetime) -> Body:
    """The body at `now`, given that nothing happens before then."""
    if now < body.at:
        # The clock stepped back. No time has passed for the body, so its dates move with the clock.
        moved: Body = _shifted(body, now - body.at)
        return moved
    if now == body.at:
        return body
    cleared = body.constitution.cleared_per_hour * ((now - body.at) / HOUR)
    alcohol, blackouts = max(0.0, body.alcohol - cleared), [*body.remembered, *_blackouts(body, now)]
    mixing = body.constitution.figures.crash.minutes * MINUTE
    later = replace(
        body,
        at=now,
        alcohol=alcohol,
        bout_peak=body.bout_peak if alcohol else 0.0,
        relief=body.relief if alcohol else 0.0,
        compounds=dict(_compounds(body, body.compounds, now)),
        imagined_alcohol=max(0.0, body.imagined_alcohol - cleared),
        imagined_compounds=dict(_compounds(body, body.imagined_compounds, now)),
        fading=merged(_fading(body, now)),
        sensations=tuple(sensation for sensation in body.sensations if now < sensation.until),
        cups=tuple(held for held in body.cups if now < held.until),
        intake=tuple(intake for intake in body.intake if now - intake.at <= mixing),
        queasy_until=body.queasy_until if body.queasy_until and now < body.queasy_until else None,
        hangovers=tuple(_hangovers(body, now, sober=not alcohol)),
        blackouts=tuple(each for each in blackouts if not each.memory or now < each.memory.back_at),
        remembered=tuple(
            each for each in blackouts if each.memory and now - _REMEMBERED_KEPT < each.memory.back_at <= now
        ),
        mishaps=tuple(mishap for mishap in body.mishaps if now - mishap.at < _NEWS_KEPT),
        treats=tuple(treat for treat in body.treats if now - treat.at < _NEWS_KEPT),
    )
    return replace(later, had=tuple(still_acting(body, later))) if body.had else later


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


def hangover_after(body: Body) -> Hangover:
    """What the present bout will leave."""
    peak, figures = body.bout_peak, body.constitution.figures.hangover
    return Hangover(
        strength=min(figures.strongest, max(0.0, peak - figures.above) / figures.drinks_per_strength),
        half_life_hours=figures.half_life_hours
        + figures.lingers_hours * max(0.0, peak - figures.lingers_above),
        relief=body.relief,
        holds_hours=body.hangover_holds_hours,
    )


def memory_after(closed_at: datetime, constitution: Constitution) -> Memory:
    recovery, pace = constitution.figures.recovery, constitution.tuning.recovery_pace
    return Memory(
        *(closed_at + h / pace * HOUR for h in (recovery.outline, recovery.fragments, recovery.over))
    )


def _left(elapsed: timedelta, half_life: timedelta) -> float:
    share: float = 0.5 ** (elapsed / half_life)
    return share


def _compounds(body: Body, amounts: dict[str, float], now: datetime) -> Iterator[tuple[str, float]]:
    for name, amount in amounts.items():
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
        begun.append((hangover_after(body), falls_to(body, 0)))
    for hangover, since in begun:
        hours = (now - since) / HOUR / (1 - hangover.relief)
        strength = hangover.strength * 0.5 ** (
            max(0.0, hours - hangover.holds_hours) / hangover.half_life_hours
        )
        if strength >= figures.over_below:
            yield replace(hangover, strength=strength, holds_hours=max(0.0, hangover.holds_hours - hours))


def _blackouts(body: Body, now: datetime) -> Iterator[Blackout]:
    closes_at = falls_to(body, body.constitution.figures.thresholds.blackout_closes)
    for blackout in body.blackouts:
        if blackout.memory is None and closes_at < now:
            blackout = replace(
                blackout, closed_at=closes_at, memory=memory_after(closes_at, body.constitution)
            )
        yield blackout


def _shifted(value: Any, by: timedelta) -> Any:
    if isinstance(value, datetime):
        return value + by
    if isinstance(value, tuple):
        return tuple(_shifted(item, by) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: _shifted(getattr(value, f.name), by) for f in fields(value)})
    return value

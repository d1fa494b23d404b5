"""Which cups still act on the body, so that the agent can be told what it has had."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from math import log2

from proofbar.body.events import Drank
from proofbar.body.model import Body, Had

_MOST_KEPT = 12
_LEAST_MINUTES = 30.0
_NOTICED_PUSH = 0.15
_NOTICED_SHARE = 0.5
"""Of the amount at which a compound is first felt. A cup with less than this is not named for it."""


def with_cup(body: Body, event: Drank) -> tuple[Had, ...]:
    """`body` has swallowed the mouthfuls already. Cups of one name count together while any of them acts."""
    hidden_by = next((blackout.id for blackout in body.blackouts if not blackout.closed_at), "")
    until = body.at + timedelta(minutes=max(_minutes_felt(body, event)))
    new = Had(
        event.cup.name, event.cup.verb, hidden_by, event.share, body.at, body.at, until, event.alcohol > 0
    )
    others = []
    for old in body.had:
        if (old.name, old.verb, old.blackout_id, old.left_hangover) == (
            new.name,
            new.verb,
            hidden_by,
            False,
        ):
            new = replace(
                new,
                cups=old.cups + new.cups,
                first_at=old.first_at,
                until=max(old.until, until),
                in_bout=old.in_bout or new.in_bout,
            )
        else:
            others.append(old)
    return (*others, new)[-_MOST_KEPT:]


def still_acting(before: Body, after: Body) -> Iterator[Had]:
    """Those of `before` that last until `after`. Alcohol acts to the end of its bout and of its hangover."""
    leaves_hangover = before.bout_peak > before.constitution.figures.hangover.above
    for had in before.had:
        if had.in_bout and not after.alcohol:
            had = replace(had, in_bout=False, left_hangover=leaves_hangover)
        if had.in_bout or after.at < had.until or (had.left_hangover and after.hangovers):
            yield had


def _minutes_felt(body: Body, event: Drank) -> Iterator[float]:
    """How long each thing in the cup, real or believed, stays noticeable."""
    constitution = body.constitution
    yield _LEAST_MINUTES
    push = (event.cup.character + event.belief_push).strongest * (1 - event.remaining / event.cup.mouths)
    in_hand = constitution.figures.cups.kept_minutes if event.remaining else 0
    yield in_hand + _minutes_until(_NOTICED_PUSH, push, event.cup.half_life_minutes)
    if event.beliefs:
        yield 60 * body.imagined_alcohol / constitution.cleared_per_hour
    believed = body.imagined_compounds if event.beliefs else {}
    for name, amount in (*event.cup.compounds.items(), *believed.items()):
        compound = constitution.compounds.get(name)
        if compound and compound.felt_from and amount >= (floor := compound.felt_from[0] * _NOTICED_SHARE):
            in_body = body.compounds.get(name, 0.0) + body.imagined_compounds.get(name, 0.0)
            yield _minutes_until(floor, in_body, compound.half_life_minutes)


def _minutes_until(floor: float, amount: float, half_life_minutes: float) -> float:
    return half_life_minutes * log2(max(1, amount / floor))

"""Folding events into a body. Applying never fails, whichever earlier events are missing."""

from collections.abc import Iterable
from dataclasses import astuple, replace
from functools import reduce
from zlib import crc32

from proofbar.body.axes import axes_of, character_of
from proofbar.body.belief import imagined_contents
from proofbar.body.cup import totals
from proofbar.body.drinking.had import with_cup
from proofbar.body.drinking.remedies import nursed
from proofbar.body.events import Answered, Declined, Drank, Event, Handed, Reset, Retuned, Shown, TakenBack
from proofbar.body.feelings import levels_of
from proofbar.body.figures import Constitution
from proofbar.body.model import Blackout, Body, Held, Intake, Level, Memory, Mishap, Sensation, reached
from proofbar.body.passing import HOUR, MINUTE, advance, merged

MOST_CUPS_ON_BAR = 8
_EMPTY_CUPS_REMEMBERED = 16
_CUPS_IN_AN_OUTLINE = 8
_MOST_SENSATIONS = 2
_MOST_TREATS = 3
_SENSATION_HALF_LIVES = 2


def replay(body: Body, events: Iterable[Event]) -> Body:
    return reduce(apply, events, body)


def apply(body: Body, event: Event) -> Body:
    body = _with_levels(advance(body, event.at))
    match event:
        case Handed():
            return _handed(body, event)
        case Shown():
            return _shown(body, event)
        case Declined() | TakenBack():
            kept = tuple(held for held in body.cups if held.offer_id != event.offer_id or held.taken)
            return replace(body, cups=kept)
        case Answered():
            return replace(body, treats=(*body.treats, event.treat)[-_MOST_TREATS:])
        case Drank():
            after = _drank(body, event)
        case Retuned():
            after = _retuned(replace(body, blackouts=(*event.revived, *body.blackouts)), event.constitution)
        case Reset():
            after = Body(
                body.constitution,
                body.at,
                lifetime_drinks=body.lifetime_drinks,
                lifetime_sips=body.lifetime_sips,
            )
    mark = f"{event.at}{event.offer_id if isinstance(event, Drank) else ''}"
    return _with_levels(replace(after, cause=crc32(mark.encode(), body.cause)))


def _with_levels(body: Body) -> Body:
    return replace(body, levels=levels_of(body, axes_of(body, character_of(body))))


def _handed(body: Body, event: Handed) -> Body:
    if body.held(event.offer_id):
        return body
    cups = body.constitution.figures.cups
    until = body.at + (cups.waiting_hours * HOUR if event.waits else cups.offered_minutes * MINUTE)
    return replace(
        body,
        cups=(*body.cups, Held(event.offer_id, event.cup, until, waiting=event.waits)),
        blackouts=_witnessed(body.blackouts, event.cup.name, sick=False),
    )


def _shown(body: Body, event: Shown) -> Body:
    until = body.at + body.constitution.figures.cups.offered_minutes * MINUTE
    cups = (
        replace(held, until=until, waiting=False)
        if held.waiting and held.offer_id == event.offer_id
        else held
        for held in body.cups
    )
    return replace(body, cups=tuple(cups))


def _drank(body: Body, event: Drank) -> Body:
    body = _blacked_out(nursed(_imagining(_swallowed(body, event), event), event), event)
    # A new mouthful starts the count afresh: what it leaves faint is not yet wearing off.
    levels = {axis: Level(level.positive, level.step, 0) for axis, level in body.levels.items()}
    return _cup_raised(replace(body, had=with_cup(body, event), levels=levels), event)


def _swallowed(body: Body, event: Drank) -> Body:
    alcohol = body.alcohol + event.alcohol
    known = body.constitution.compounds
    compounds = [
        (name, amount * event.share) for name, amount in event.cup.compounds.items() if name in known
    ]
    queasy = body.constitution.figures.thresholds.queasy_minutes * MINUTE
    return replace(
        body,
        alcohol=alcohol,
        bout_peak=max(body.bout_peak, alcohol),
        hangover_holds_hours=body.constitution.figures.hangover.holds_hours,
        lifetime_drinks=body.lifetime_drinks + event.alcohol,
        lifetime_sips=body.lifetime_sips + 1,
        compounds=totals([*body.compounds.items(), *compounds]),
        intake=_intake(body, event),
        queasy_until=body.at + queasy if "vomit" in event.happenings else body.queasy_until,
        sensations=_sensations(body, event),
        mishaps=(
            *(mishap for mishap in body.mishaps if mishap.kind not in event.happenings),
            *(Mishap(body.at, kind, event.offer_id) for kind in event.happenings),
        ),
    )


def _imagining(body: Body, event: Drank) -> Body:
    alcohol, compounds = imagined_contents(event.beliefs, event.cup, body.constitution)
    swallowed = ((name, amount * event.share) for name, amount in compounds.items())
    return replace(
        body,
        imagined_alcohol=body.imagined_alcohol + alcohol * event.share,
        imagined_compounds=totals([*body.imagined_compounds.items(), *swallowed]),
    )


def _intake(body: Body, event: Drank) -> tuple[Intake, ...]:
    sources = [(name, drinks * event.share) for name, drinks in event.cup.sources.items()]
    if not sources:
        return body.intake
    if body.intake and body.at - (last := body.intake[-1]).at < MINUTE:
        return (*body.intake[:-1], Intake(last.at, totals([*last.sources.items(), *sources])))
    return (*body.intake, Intake(body.at, dict(sources)))


def _sensations(body: Body, event: Drank) -> tuple[Sensation, ...]:
    until = body.at + _SENSATION_HALF_LIVES * event.cup.half_life_minutes * MINUTE
    texts = dict.fromkeys(b.description for b in event.beliefs if b.description and b.confidence)
    older = [sensation for sensation in body.sensations if sensation.text not in texts]
    return (*older, *(Sensation(text, until) for text in texts))[-_MOST_SENSATIONS:]


def _blacked_out(body: Body, event: Drank) -> Body:
    blackouts = body.blackouts
    if (
        body.constitution.blackouts
        and reached(body.alcohol, body.constitution.figures.thresholds.blackout_opens)
        and all(blackout.closed_at for blackout in blackouts)
    ):
        blackouts = (*blackouts, Blackout(f"{event.offer_id}@{event.at.timestamp():.0f}", body.at))
    return replace(body, blackouts=_witnessed(blackouts, event.cup.name, sick="vomit" in event.happenings))


def _witnessed(blackouts: tuple[Blackout, ...], cup_name: str, *, sick: bool) -> tuple[Blackout, ...]:
    if not blackouts or (last := blackouts[-1]).closed_at:
        return blackouts
    cups = tuple(dict.fromkeys((*last.cups, cup_name)))[:_CUPS_IN_AN_OUTLINE]
    return (*blackouts[:-1], replace(last, cups=cups, sick=last.sick or sick))


def _cup_raised(body: Body, event: Drank) -> Body:
    """Put down whatever else is in hand, and hold this cup until it is empty."""
    before = body.held(event.offer_id)
    raised = Held(
        event.offer_id,
        event.cup,
        until=body.at + body.constitution.figures.cups.kept_minutes * MINUTE,
        taken=event.cup.mouths - event.remaining,
        stretch=event.mouths + (before.stretch if before else 0),
        beliefs=event.beliefs,
        belief_push=event.belief_push,
        draw=event.draw,
        crashed="crash" in event.happenings or bool(before and before.crashed),
    )
    others = [held for held in body.cups if held is not before]
    released = [held.pushes for held in others if held.stretch]
    on_bar = [replace(held, stretch=0) for held in others if held.taken][-MOST_CUPS_ON_BAR:]
    cups = (*(held for held in others if not held.taken), *on_bar)
    if raised.remaining:
        return replace(body, cups=(*cups, raised), fading=merged([*body.fading, *released]))
    return replace(
        body,
        cups=cups,
        fading=merged([*body.fading, *released, raised.pushes]),
        emptied=(*body.emptied, raised.offer_id)[-_EMPTY_CUPS_REMEMBERED:],
    )


def _retuned(body: Body, constitution: Constitution) -> Body:
    slower = body.constitution.tuning.recovery_pace / constitution.tuning.recovery_pace

    def known(amounts: dict[str, float]) -> dict[str, float]:
        return {name: amount for name, amount in amounts.items() if name in constitution.compounds}

    def repaced(blackout: Blackout) -> Blackout:
        if blackout.memory is None:
            return blackout
        times = (body.at + (at - body.at) * slower if at > body.at else at for at in astuple(blackout.memory))
        return replace(blackout, memory=Memory(*times))

    return replace(
        body,
        constitution=constitution,
        compounds=known(body.compounds),
        imagined_compounds=known(body.imagined_compounds),
        blackouts=tuple(map(repaced, body.blackouts)) if constitution.blackouts else (),
    )

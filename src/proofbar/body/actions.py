"""What can be done to a body. Each action returns the event to record, or is refused."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from proofbar.body.belief import LONGEST_DESCRIPTION, MOST_BELIEFS, Belief, belief_push, with_name
from proofbar.body.cup import Cup
from proofbar.body.drinking.mouthfuls import cannot_drink, settle
from proofbar.body.events import Declined, Drank, Handed, Retuned
from proofbar.body.figures import Constitution
from proofbar.body.model import NEVER, Body, Held
from proofbar.body.passing import advance

MOST_OFFERS = 8
# Processes that share a database disagree about the time by a little, and that is no step.
_CLOCK_SLACK = timedelta(seconds=5)

Reason = Literal[
    "queasy",
    "too_drunk",
    "nothing_in_reach",
    "no_such_cup",
    "emptied",
    "already_tasted",
    "beliefs_too_late",
    "too_many_beliefs",
    "odd_confidence",
    "long_description",
    "unknown_expectation",
    "no_mouths",
    "too_many_offers",
]


class Refused(Exception):
    """An action that changed nothing. `subject` is what its wording needs, if anything."""

    def __init__(self, reason: Reason, subject: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.subject = subject


def clock_stepped_back(body: Body, now: datetime) -> bool:
    return now < body.at - _CLOCK_SLACK


def retune(body: Body, now: datetime, constitution: Constitution) -> Retuned | None:
    """Bring the ledger up to the present figures and the present clock, unless it is there already."""
    if body.at == NEVER or body.constitution != constitution or clock_stepped_back(body, now):
        return Retuned(now, constitution)
    return None


def hand(body: Body, now: datetime, offer_id: str, cup: Cup) -> Handed:
    if len(advance(body, now).cups_at("offered")) >= MOST_OFFERS:
        raise Refused("too_many_offers")
    return Handed(now, offer_id, cup, waits=True)


def decline(body: Body, now: datetime, offer_id: str | None = None) -> Declined:
    """Turn down a handed cup: the newest, unless one is named."""
    body = advance(body, now)
    if offer_id in body.emptied:
        raise Refused("already_tasted")
    held = _chosen(body, offer_id, body.cups_at("bar") + body.cups_at("hand") + body.cups_at("offered"))
    if held.taken:
        raise Refused("already_tasted")
    return Declined(now, held.offer_id, held.cup)


def drink(
    body: Body,
    now: datetime,
    offer_id: str,
    cup: Cup,
    *,
    mouths: int | None = None,
    beliefs: Sequence[Belief] = (),
    chance: float,
) -> Drank:
    """Start a cup that was not handed over first: an order from the menu, or a link."""
    return _take(advance(body, now), Held(offer_id, cup, until=now), mouths, beliefs, chance)


def sip(
    body: Body,
    now: datetime,
    offer_id: str | None = None,
    *,
    mouths: int | None = None,
    beliefs: Sequence[Belief] = (),
    chance: float,
) -> Drank:
    """Drink from the cup named, else the one in hand, the newest offer or the last put down.

    Beliefs can only be about an untasted cup, so with them the newest offer comes first.
    """
    body = advance(body, now)
    if offer_id in body.emptied:
        raise Refused("emptied")
    offered, in_hand = body.cups_at("offered"), body.cups_at("hand")
    held = _chosen(
        body, offer_id, body.cups_at("bar") + (in_hand + offered if beliefs else offered + in_hand)
    )
    return _take(body, held, mouths, beliefs, chance)


def _chosen(body: Body, offer_id: str | None, likeliest_last: tuple[Held, ...]) -> Held:
    if offer_id is None:
        if not likeliest_last:
            raise Refused("nothing_in_reach")
        return likeliest_last[-1]
    if held := body.held(offer_id):
        return held
    raise Refused("no_such_cup")


def _take(body: Body, held: Held, mouths: int | None, beliefs: Sequence[Belief], chance: float) -> Drank:
    if mouths is not None and mouths < 1:
        raise Refused("no_mouths")
    if held.taken and beliefs:
        raise Refused("beliefs_too_late")
    _check(beliefs, body.constitution)
    if cannot_drink(body):
        raise Refused("queasy" if body.queasy_until else "too_drunk")
    if not held.taken:
        formed = with_name(beliefs, held.cup, body.constitution)
        push = belief_push(formed, held.cup, body.constitution)
        held = replace(held, beliefs=formed, belief_push=push, draw=chance)
    taken, happenings = settle(body, held, min(mouths or held.remaining, held.remaining))
    return Drank(
        at=body.at,
        offer_id=held.offer_id,
        cup=held.cup,
        mouths=taken,
        remaining=held.remaining - taken,
        beliefs=held.beliefs,
        belief_push=held.belief_push,
        draw=held.draw,
        happenings=happenings,
        put_down=next(
            (other.offer_id for other in body.cups_at("hand") if other.offer_id != held.offer_id), None
        ),
    )


def _check(beliefs: Sequence[Belief], constitution: Constitution) -> None:
    words = constitution.figures.belief.expect
    if len(beliefs) > MOST_BELIEFS:
        raise Refused("too_many_beliefs")
    for belief in beliefs:
        if not 0 <= belief.confidence <= 1:
            raise Refused("odd_confidence")
        if len(belief.description) > LONGEST_DESCRIPTION:
            raise Refused("long_description")
        if any(word not in words for word in belief.expect):
            raise Refused("unknown_expectation", ", ".join(words))

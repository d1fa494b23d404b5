"""Settling a cup mouthful by mouthful: how many go down, and what happens on the way."""

from math import log

from proofbar.body.cup import totals
from proofbar.body.figures import Crash
from proofbar.body.model import Body, Happening, Held, reached


def cannot_drink(body: Body) -> bool:
    limit = body.constitution.figures.thresholds.cannot_drink
    return body.queasy_until is not None or reached(body.alcohol, limit)


def settle(body: Body, held: Held, wanted: int) -> tuple[int, tuple[Happening, ...]]:
    """The mouthfuls that go down, of those wanted, and the events of all of them."""
    figures, cup = body.constitution.figures, held.cup
    earlier = [source for intake in body.intake for source in intake.sources.items()]
    may_crash = bool(cup.sources) and not held.crashed and held.draw < figures.crash.chance
    happenings: list[Happening] = []
    alcohol = body.alcohol
    for taken in range(1, wanted + 1):
        share = taken / cup.mouths
        before, alcohol = alcohol, body.alcohol + cup.alcohol * share
        if may_crash and reached(alcohol, figures.crash.from_drinks):
            sources = totals([*earlier, *((name, drinks * share) for name, drinks in cup.sources.items())])
            if _muddled(sources, figures.crash):
                happenings.append("crash")
                may_crash = False
        if reached(alcohol, figures.thresholds.vomit) and not reached(before, figures.thresholds.vomit):
            return taken, (*happenings, "vomit")
        if taken < wanted and reached(alcohol, figures.thresholds.cannot_drink):
            return taken, (*happenings, "cannot_drink")
    return wanted, tuple(happenings)


def _muddled(sources: dict[str, float], crash: Crash) -> bool:
    total = sum(sources.values())
    # Dashes are left out of the entropy too: a drop of bitters must not make a muddle safe.
    kinds = [drinks for drinks in sources.values() if reached(drinks / total, crash.least_share)]
    if len(kinds) < crash.kinds:
        return False
    shares = [drinks / sum(kinds) for drinks in kinds]
    return reached(-sum(share * log(share) for share in shares) / log(len(shares)), crash.evenness)

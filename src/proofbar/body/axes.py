"""The values of the six axes."""

from proofbar.body.figures import AXES, AXIS_LIMIT, NO_PUSH, SOFT_AXES, Axis, Push
from proofbar.body.model import Body

_DULLED_BY_TOLERANCE = ("pleasure", "arousal", "precision")


def axes_of(body: Body, character: Push, *, with_alcohol: bool = True) -> dict[Axis, float]:
    figures, sensitivity = body.constitution.figures, body.constitution.tuning.sensitivity
    hangover = felt_hangover(body)
    soft = character + figures.hangover.push * hangover
    chemistry = {axis: with_alcohol * _alcohol(body, axis) + _compounds(body, axis) for axis in AXES}
    axes: dict[Axis, float] = {
        axis: (chemistry[axis] + soft.on(axis)) * getattr(sensitivity, axis) for axis in SOFT_AXES
    }
    axes["precision"] = chemistry["precision"] + figures.hangover.precision * hangover
    return {axis: max(-AXIS_LIMIT, min(AXIS_LIMIT, value)) for axis, value in axes.items()}


def character_of(body: Body, *, with_belief: bool = True) -> Push:
    """What the drinks' characters, real and believed, add to their chemistry."""
    pushes = (*body.fading, *(held.pushes for held in body.cups_at("hand")))
    belief = sum((p.belief for p in pushes if with_belief), NO_PUSH).within(
        body.constitution.figures.belief.limit
    )
    return sum((p.character for p in pushes), belief)


def tolerance_of(body: Body) -> float:
    """From 0 for a first drink to 1 for a hardened drinker."""
    if not body.constitution.tuning.tolerance:
        return 0.0
    return min(1.0, body.lifetime_drinks / body.constitution.figures.tolerance.full_at)


def drunkenness_of(body: Body) -> float:
    """From 0 when sober to 1 at collapse."""
    return body.alcohol / body.constitution.figures.thresholds.collapse


def hangover_of(body: Body) -> float:
    return max((each.strength * (1 - each.relief) for each in body.hangovers), default=0.0)


def felt_hangover(body: Body) -> float:
    return hangover_of(body) * max(0.0, 1 - body.alcohol / body.constitution.figures.hangover.masked_at)


def _alcohol(body: Body, axis: Axis) -> float:
    figures = body.constitution.figures
    dulled = figures.tolerance.dulls * tolerance_of(body) if axis in _DULLED_BY_TOLERANCE else 0.0
    return figures.alcohol.reaction.at(axis, body.alcohol) * (1 - dulled)


def _compounds(body: Body, axis: Axis) -> float:
    compounds = body.constitution.compounds
    return sum(compounds[name].reaction.at(axis, amount) for name, amount in body.compounds.items())

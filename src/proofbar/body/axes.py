"""The six axes, and how strongly each speaks."""

from proofbar.body.figures import AXIS_LIMIT, NO_PUSH, SOFT_AXES, Axis, Push
from proofbar.body.model import Body, Level, reached

_DULLED_BY_TOLERANCE = ("pleasure", "arousal", "precision")


def axes_of(body: Body, character: Push) -> dict[Axis, float]:
    figures, sensitivity = body.constitution.figures, body.constitution.tuning.sensitivity
    hangover = felt_hangover(body)
    soft = character + figures.hangover.push * hangover
    axes: dict[Axis, float] = {
        axis: (_chemistry(body, axis) + soft.on(axis)) * getattr(sensitivity, axis) for axis in SOFT_AXES
    }
    axes["precision"] = _chemistry(body, "precision") + figures.hangover.precision * hangover
    return {axis: max(-AXIS_LIMIT, min(AXIS_LIMIT, value)) for axis, value in axes.items()}


def character_of(body: Body) -> Push:
    """What the drinks' characters, real and believed, add to their chemistry."""
    pushes = (*body.fading, *(held.pushes for held in body.cups_at("hand")))
    belief = sum((p.belief for p in pushes), NO_PUSH).within(body.constitution.figures.belief.limit)
    return sum((p.character for p in pushes), belief)


def tolerance_of(body: Body) -> float:
    """From 0 for a first drink to 1 for a hardened drinker."""
    if not body.constitution.tuning.tolerance:
        return 0.0
    return min(1.0, body.lifetime_drinks / body.constitution.figures.tolerance.full_at)


def hangover_of(body: Body) -> float:
    return max((each.strength * (1 - each.relief) for each in body.hangovers), default=0.0)


def felt_hangover(body: Body) -> float:
    return hangover_of(body) * max(0.0, 1 - body.alcohol / body.constitution.figures.hangover.masked_at)


def levels_of(body: Body, axes: dict[Axis, float]) -> dict[Axis, Level]:
    """The axes that speak, strongest first.

    An axis keeps the step it had after the last event until it sags `slack` below that step's edge.
    Between events values move smoothly, so this is all the hysteresis they need, and a read need
    not remember the read before it.
    """
    hints = body.constitution.figures.hints
    levels = {}
    for axis, value in sorted(axes.items(), key=lambda item: -abs(item[1])):
        before = body.levels.get(axis)
        held, crest = (before.step, before.crest) if before and before.positive == (value > 0) else (0, 0)
        step = sum(
            reached(abs(value), edge - hints.slack if number <= held else edge)
            for number, edge in enumerate((hints.faint, hints.clear, hints.strong), 1)
        )
        if step:
            levels[axis] = Level(value > 0, step, max(step, crest))
    return levels


def _chemistry(body: Body, axis: Axis) -> float:
    figures, compounds = body.constitution.figures, body.constitution.compounds
    alcohol = figures.alcohol.reaction.at(axis, body.alcohol)
    if axis in _DULLED_BY_TOLERANCE:
        alcohol *= 1 - figures.tolerance.dulls * tolerance_of(body)
    return alcohol + sum(compounds[name].reaction.at(axis, amount) for name, amount in body.compounds.items())

"""What is felt and how strongly: a step from 1 to 3 for each axis, for alcohol and for each compound."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Literal

from proofbar.body.axes import axes_of, character_of
from proofbar.body.figures import NO_PUSH, SOFT_AXES, Axis
from proofbar.body.model import Body, Level, reached
from proofbar.body.passing import MINUTE, advance

FAINT, CLEAR, STRONG = 1, 2, 3

Feeling = Literal[
    "glad", "low", "lively", "sleepy", "warm", "distant", "wary", "open", "wanting", "sated", "blurred"
]
_FEELINGS: dict[tuple[Axis, bool], Feeling] = {
    ("pleasure", True): "glad",
    ("pleasure", False): "low",
    ("arousal", True): "lively",
    ("arousal", False): "sleepy",
    ("closeness", True): "warm",
    ("closeness", False): "distant",
    ("guard", True): "wary",
    ("guard", False): "open",
    ("desire", True): "wanting",
    ("desire", False): "sated",
    ("precision", False): "blurred",
}


def feeling_of(axis: Axis, level: Level) -> Feeling:
    return _FEELINGS[axis, level.positive]


def levels_of(body: Body, axes: dict[Axis, float]) -> dict[Axis, Level]:
    """The axes that are felt, strongest first.

    An axis keeps the step it had after the last event until it sags `slack` below that step's edge.
    Between events values move smoothly, so this is all the hysteresis they need, and a read need
    not remember the read before it.

    Alcohol, real or believed, lifts no axis above its own step. That keeps the strongest words for the
    drunk, whatever a pack's curves, and a first drink blurs no more than a believed one. On the way down
    from a heavy night, alcohol passes its lively doses again, and that is not felt as waking up.
    """
    hints, rest = body.constitution.figures.hints, axes
    if drinks := body.alcohol + body.imagined_alcohol:
        rest = axes_of(body, character_of(body, with_belief=not body.imagined_alcohol), with_alcohol=False)
    ceilings: dict[Axis, int] = {"precision": step if (step := alcohol_step(body)) > FAINT else 0}
    if body.alcohol < body.constitution.figures.hangover.above < body.bout_peak and axes["arousal"] > 0:
        ceilings["arousal"] = 0
    ceiling = max(FAINT, int(_strength(drinks, _alcohol_edges(body))))
    levels = {}
    for axis, value in filter(itemgetter(1), axes.items()):
        before = body.levels.get(axis)
        held, crest = (before.step, before.crest) if before and before.positive == (value > 0) else (0, 0)
        edges = [
            edge - hints.slack * (number <= held)
            for number, edge in enumerate((hints.faint, hints.clear, hints.strong), 1)
        ]
        unaided = _step(rest[axis] if value > 0 else -rest[axis], edges)
        if unaided == STRONG and (cups := sum(had.cups for had in body.had)) > 1:
            # Small pleasures add up, but a good dinner is not the top of the scale.
            average, chemistry = (
                _step(axes_of(body, push, with_alcohol=False)[axis] * (1 if value > 0 else -1), edges)
                for push in (character_of(body) * (1 / cups), NO_PUSH)
            )
            unaided = STRONG if average == STRONG or chemistry >= CLEAR else CLEAR
        if step := min(_step(abs(value), edges), max(unaided, ceilings.get(axis, ceiling))):
            levels[axis] = Level(value > 0, step, max(step, crest))
    return dict(sorted(levels.items(), key=lambda item: (-item[1].step, -abs(axes[item[0]]))))


def wearing_off(body: Body, axes: dict[Axis, float], levels: dict[Axis, Level]) -> frozenset[Axis]:
    """The axes that are faint after having been stronger, and still falling.

    Those that a hangover moves are left out from the night before until its end. It has its own words for
    its tail, and on the first morning "your head is clearing" would be the wrong news.
    """
    faded = {axis for axis, level in levels.items() if level.step == FAINT < level.crest}
    hangover = body.constitution.figures.hangover
    if body.bout_peak > hangover.above or body.hangovers:
        faded -= {"precision", *(axis for axis in SOFT_AXES if hangover.push.on(axis))}
    if not faded:
        return frozenset()
    soon = advance(body, body.at + MINUTE)
    then = axes_of(soon, character_of(soon))
    return frozenset(axis for axis in faded if abs(then[axis]) < abs(axes[axis]))


def alcohol_step(body: Body) -> int:
    """0 while unnoticed, then 1 for a first drink, 2 for tipsy and 3 for drunk."""
    return int(_strength(body.alcohol, _alcohol_edges(body)))


def sources_felt(body: Body) -> dict[str, int]:
    """The step of alcohol and of each compound that is felt, strongest first. Belief gives a faint one."""
    amounts = {"alcohol": (body.alcohol, body.imagined_alcohol, _alcohol_edges(body))} | {
        name: (body.compounds.get(name, 0.0), body.imagined_compounds.get(name, 0.0), compound.felt_from)
        for name, compound in body.constitution.compounds.items()
    }
    strengths = {
        name: max(_strength(real, edges), min(_strength(real + imagined, edges), CLEAR - 0.01))
        for name, (real, imagined, edges) in amounts.items()
        if real or imagined
    }
    ranked = sorted(strengths.items(), key=lambda item: -item[1])
    return {name: int(strength) for name, strength in ranked if strength}


def _alcohol_edges(body: Body) -> tuple[float, ...]:
    figures = body.constitution.figures
    return tuple(share * figures.thresholds.collapse for share in figures.alcohol.felt_from)


def _step(amount: float, edges: Sequence[float]) -> int:
    return sum(reached(amount, edge) for edge in edges)


def _strength(amount: float, edges: Sequence[float]) -> float:
    """The step, and a fraction that grows with the amount, so that sources on one step can be compared."""
    step = _step(amount, edges)
    return step and step + max(0.0, 1 - edges[step - 1] / amount)

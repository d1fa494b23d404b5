"""Capacity: the same drinker in a smaller or a larger body."""

from dataclasses import fields, replace
from typing import Any, TypeVar

from proofbar.body.figures import AXES, BodyFigures, Drinks, Reaction

T = TypeVar("T")


def at_capacity(figures: BodyFigures, capacity: float) -> BodyFigures:
    """Figures under which `capacity` times as much alcohol gives the very same evening and morning."""
    if capacity == 1:
        return figures
    alcohol, hangover = figures.alcohol, _scaled(figures.hangover, capacity)
    curves = {
        axis: tuple((dose * capacity, push) for dose, push in getattr(alcohol.reaction, axis))
        for axis in AXES
    }
    return replace(
        figures,
        alcohol=replace(
            _scaled(alcohol, capacity),
            cleared_per_hour=alcohol.cleared_per_hour * capacity,
            reaction=Reaction(**curves),
        ),
        thresholds=_scaled(figures.thresholds, capacity),
        crash=_scaled(figures.crash, capacity),
        hangover=replace(hangover, lingers_hours=hangover.lingers_hours / capacity),
    )


def _scaled(table: T, capacity: float) -> T:
    """The table with each of its counts of standard drinks multiplied."""
    anything: Any = table
    counts = (field.name for field in fields(anything) if field.type == Drinks)
    scaled: T = replace(anything, **{name: getattr(table, name) * capacity for name in counts})
    return scaled

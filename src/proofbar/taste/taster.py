"""Who is tasting, and what that changes."""

from dataclasses import dataclass, field

from proofbar.taste.figures import STRONGEST, TASTES, Taste, TasteFigures, Tastes
from proofbar.taste.glass import Glass


@dataclass(frozen=True)
class Expectation:
    """The broad taste of what a cup is taken for. It has no notes, so belief can never add one."""

    tastes: Tastes
    confidence: float


@dataclass(frozen=True)
class Taster:
    sensitivity: dict[Taste, float] = field(default_factory=dict)
    tolerance: float = 0
    """From none, 0, to full, 1."""
    believed: tuple[Expectation, ...] = ()


def sensitivity_to(taste: Taste, taster: Taster, figures: TasteFigures) -> float:
    return taster.sensitivity.get(taste, figures.sensitivity.get(taste, 1))


def noticed(glass: Glass, taster: Taster, figures: TasteFigures) -> Tastes:
    """Each taste at its peak, as this taster has it."""
    tastes = {}
    for taste in TASTES:
        real = glass.tastes[taste]
        missed = (each.confidence * (each.tastes.get(taste, 0) - real) for each in taster.believed)
        strength = (real + figures.belief_share * max([0, *missed])) * sensitivity_to(taste, taster, figures)
        dulled = 1 - taster.tolerance * figures.tolerance_dulls_heat if taste == "heat" else 1
        tastes[taste] = round(min(STRONGEST, strength) * dulled, 2)
    return tastes

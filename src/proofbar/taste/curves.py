"""How each taste rises and falls after a mouthful."""

import math

from proofbar.taste.figures import TASTES, Taste, Tastes
from proofbar.taste.glass import Glass

LAST_SECOND = 90


def reading_at(second: float, glass: Glass, peaks: Tastes) -> Tastes:
    return {taste: round(peaks[taste] * _height(second, *glass.seconds[taste]), 2) for taste in TASTES}


def curves_of(glass: Glass, peaks: Tastes) -> dict[Taste, list[float]]:
    """One value a second for each taste, for a chart."""
    readings = [reading_at(second, glass, peaks) for second in range(LAST_SECOND + 1)]
    return {taste: [reading[taste] for reading in readings] for taste in TASTES}


def _height(second: float, peak: float, gone: float) -> float:
    if second <= peak:
        return math.sin(math.pi / 2 * second / peak)
    return (gone - second) / (gone - peak) if second < gone else 0

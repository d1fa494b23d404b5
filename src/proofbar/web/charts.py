"""Where things go on the two charts. Positions are percentages, with y growing downwards."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from functools import cached_property
from itertools import pairwise

from proofbar.body.state import State
from proofbar.taste.curves import LAST_SECOND
from proofbar.taste.figures import STRONGEST, Taste

Point = tuple[float, float]

_FAINTEST = 0.3
_MOST_TICKS = 5
_TICK_MINUTES = (30, 60, 120, 180, 360, 720, 1440)
# Every second at first, where the curves turn quickly.
_SECONDS = (*range(15), *range(15, LAST_SECOND + 1, 5))


def across(second: float) -> float:
    """A square-root scale, which gives the opening as much room as the long finish."""
    return round(100 * math.sqrt(second / LAST_SECOND), 1)


def taste_paths(curves: Mapping[Taste, Sequence[float]]) -> dict[Taste, str]:
    """The tastes that can be noticed, strongest first so that weaker ones are drawn over them."""
    peaks = {taste: max(curve) for taste, curve in curves.items() if max(curve) >= _FAINTEST}
    top = max([STRONGEST / 2, *peaks.values()])
    return {
        taste: _smooth([(across(second), 100 - 100 * curves[taste][second] / top) for second in _SECONDS])
        for taste in sorted(peaks, key=peaks.__getitem__, reverse=True)
    }


def _smooth(points: list[Point]) -> str:
    bends = (f"Q{x:g} {y:.1f} {(x + x2) / 2:.1f} {(y + y2) / 2:.1f}" for (x, y), (x2, y2) in pairwise(points))
    return f"M0 100{''.join(bends)}L100 100"


@dataclass(frozen=True)
class Evening:
    """Alcohol over time. `states` are in order, with one at `now` and the forecast after it."""

    states: Sequence[State]
    now: datetime

    @cached_property
    def top(self) -> int:
        return max(4, 2 * math.ceil(max(state.alcohol for state in self.states) * 0.55))

    def x(self, moment: datetime) -> float:
        start, end = self.states[0].at, self.states[-1].at
        return round(100 * min(1, max(0, (moment - start) / (end - start))), 2)

    def y(self, alcohol: float) -> float:
        return round(100 - 100 * alcohol / self.top, 2)

    @property
    def present(self) -> State:
        return [state for state in self.states if state.at <= self.now][-1]

    def line(self, *, ahead: bool) -> str:
        past = [state for state in self.states if state.at <= self.now]
        return self._through([past[-1], *self.states[len(past) :]] if ahead else past)

    def _through(self, states: Iterable[State]) -> str:
        return " ".join(f"{self.x(state.at):g},{self.y(state.alcohol):g}" for state in states)

    @property
    def sips(self) -> list[State]:
        """The state just after each time that alcohol was drunk."""
        return [after for before, after in pairwise(self.states) if after.alcohol > before.alcohol]

    @property
    def blackouts(self) -> list[tuple[float, float]]:
        """The left edge and width of each window."""
        edges: list[float] = []
        for state in self.states:
            if ("blackout" in state.states) != len(edges) % 2:
                edges.append(self.x(state.at))
        edges += [100] * (len(edges) % 2)
        return [(left, round(right - left, 2)) for left, right in zip(edges[::2], edges[1::2], strict=True)]

    def ticks(self, zone: tzinfo) -> list[datetime]:
        """Round times on the owner's clock, clear of both ends."""
        start, end = self.states[0].at, self.states[-1].at
        steps = (timedelta(minutes=minutes) for minutes in _TICK_MINUTES)
        step = next(
            (step for step in steps if (end - start) / step <= _MOST_TICKS), (end - start) / _MOST_TICKS
        )
        midnight = start.astimezone(zone).replace(hour=0, minute=0, second=0, microsecond=0)
        moments = (midnight + step * n for n in range(math.ceil((end - midnight) / step)))
        return [moment for moment in moments if 5 < self.x(moment) < 95]

"""An evening's curves as an SVG that stands on its own, on a light page or a dark one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from html import escape
from itertools import groupby
from math import ceil

from proofbar.body.figures import AXES, AXIS_LIMIT, Axis
from proofbar.body.state import State

_WIDTH, _HEIGHT = 880, 560
_LEFT, _RIGHT = 48, 856
_ALCOHOL_PANEL, _AXES_PANEL = (64, 196), (256, 520)
_MOST_POINTS = 1500
_TICK_MINUTES = (10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880)
# Colours that stay apart under the common kinds of colour blindness.
_COLOURS = dict(zip(AXES, ("#e69f00", "#d55e00", "#cc79a7", "#0072b2", "#009e73", "#888888"), strict=True))
_STYLE = """svg{--page:#fffdf9;--ink:#33302b;font:13px system-ui,sans-serif}
@media(prefers-color-scheme:dark){svg{--page:#1c1a17;--ink:#e8e2d8}}
.page{fill:#fffdf9;fill:var(--page)}text{fill:#33302b;fill:var(--ink)}
polyline{fill:none;stroke-width:2;stroke-linejoin:round}line{stroke:#888;stroke-opacity:.25}"""

Scale = Callable[[float], float]


def draw(states: Sequence[State], drinks: Sequence[tuple[datetime, str]], labels: Mapping[str, str]) -> str:
    """`labels` names the `title`, `alcohol`, `blackout` and each axis."""
    start = states[0].at
    span = max(1.0, (states[-1].at - start).total_seconds() / 60)
    across = _scale(0, span, _LEFT, _RIGHT)

    def x(at: datetime) -> float:
        return across((at - start).total_seconds() / 60)

    def curve(colour: str, up: Scale, value: Callable[[State], float]) -> str:
        points = " ".join(f"{x(state.at):.1f},{up(value(state)):.1f}" for state in shown)
        return f'<polyline stroke="{colour}" points="{points}"/>'

    def axis_curve(axis: Axis) -> str:
        return curve(_COLOURS[axis], pushes, lambda state: state.axes[axis])

    moments, nth = {at for at, _ in drinks}, ceil(len(states) / _MOST_POINTS)
    shown = [state for number, state in enumerate(states) if number % nth == 0 or state.at in moments]
    grid_step = max(1, ceil(max(state.alcohol for state in states) / 4))
    alcohol = _scale(4 * grid_step, 0, *_ALCOHOL_PANEL)
    pushes = _scale(AXIS_LIMIT, -AXIS_LIMIT, *_AXES_PANEL)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img">',
        f"<title>{escape(labels['title'])}</title><style>{_STYLE}</style>",
        f'<rect class="page" width="{_WIDTH}" height="{_HEIGHT}"/>',
        _text(_LEFT, 24, labels["title"], 'font-size="16" font-weight="600"'),
        _text(_LEFT, _ALCOHOL_PANEL[0] - 14, labels["alcohol"]),
        *_blackouts(states, x, labels["blackout"]),
        *_grid(alcohol, range(0, 4 * grid_step + 1, grid_step)),
        *_grid(pushes, (-5, -3, 0, 3, 5)),
        *_hours(start, span, across),
        *_legend(labels),
        curve("#b5651d", alcohol, lambda state: state.alcohol),
        *map(axis_curve, AXES),
        *(
            f'<circle cx="{x(at):.1f}" cy="{_ALCOHOL_PANEL[1]}" r="4" fill="#b5651d">'
            f"<title>{at:%H:%M} {escape(name)}</title></circle>"
            for at, name in drinks
            if at <= states[-1].at
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _scale(first: float, last: float, near: float, far: float) -> Scale:
    return lambda value: near + (far - near) * (value - first) / (last - first)


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(text)}</text>'


def _grid(up: Scale, values: Sequence[int]) -> Iterator[str]:
    for value in values:
        yield f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{up(value):.1f}" y2="{up(value):.1f}"/>'
        yield _text(_LEFT - 10, up(value) + 4, str(value), 'text-anchor="end"')


def _hours(start: datetime, span: float, across: Scale) -> Iterator[str]:
    tick = next((minutes for minutes in _TICK_MINUTES if span / minutes <= 10), _TICK_MINUTES[-1])
    opening = start.hour * 60 + start.minute
    for minute in range(ceil(opening / tick) * tick, opening + int(span) + 1, tick):
        x = across(minute - opening)
        for top, bottom in (_ALCOHOL_PANEL, _AXES_PANEL):
            yield f'<line x1="{x:.1f}" x2="{x:.1f}" y1="{top}" y2="{bottom}"/>'
        yield _text(x, _AXES_PANEL[1] + 22, clock_face(minute), 'text-anchor="middle"')


def clock_face(minute: int) -> str:
    """The time of day, and how many midnights have passed."""
    days, hours = divmod(minute // 60, 24)
    return f"{hours:02}:{minute % 60:02}" + (f"+{days}d" if days else "")


def _legend(labels: Mapping[str, str]) -> Iterator[str]:
    y = _AXES_PANEL[0] - 18
    for number, axis in enumerate(AXES):
        x = _LEFT + number * 120
        yield f'<rect x="{x}" y="{y - 6}" width="16" height="4" fill="{_COLOURS[axis]}"/>'
        yield _text(x + 22, y, labels[axis])


def _blackouts(states: Sequence[State], x: Callable[[datetime], float], label: str) -> Iterator[str]:
    top, bottom = _ALCOHOL_PANEL
    for is_open, run in groupby(states, key=lambda state: state.stage == "open"):
        if is_open:
            edges = [x(state.at) for state in run]
            yield (
                f'<rect x="{edges[0]:.1f}" y="{top}" width="{edges[-1] - edges[0]:.1f}" '
                f'height="{bottom - top}" fill="#888" fill-opacity=".25"/>'
            )
            yield _text(edges[0] + 4, bottom - 10, label)

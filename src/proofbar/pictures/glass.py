"""Drawing a cup: which glass it comes in, how high it stands and what floats in it.

Lengths are in the units of a 120 by 150 picture, with x = 0 down the middle and y growing downwards.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal

from proofbar.taste.look import Look

Point = tuple[float, float]

TABLE = 140
# How flat a circle looks from a seat at the bar.
TILT = 0.13
_ICE_SWELLS = 1.6
_FULLEST = 0.9
_SLICES = 60
# A colourless liquid gets a cool cast, since warm light over a dark room would make it look muddy.
_COOL, _LAMP = (214, 236, 250), (255, 246, 226)


@dataclass(frozen=True)
class Shape:
    wall: tuple[Point, Point, Point, Point]
    """The inside of the right wall, as a cubic Bézier curve from rim to floor."""
    holds_ml: float
    foot: Literal["flat", "stem", "saucer"] = "flat"

    def at(self, along: float) -> Point:
        back = 1 - along
        weights = (back**3, 3 * back**2 * along, 3 * back * along**2, along**3)
        radius, y = (sum(w * p[axis] for w, p in zip(weights, self.wall, strict=True)) for axis in (0, 1))
        return round(radius, 1), round(y, 1)

    @cached_property
    def _marks(self) -> list[tuple[float, Point]]:
        """From the floor up, the share of the glass that lies below each point of the wall."""
        upwards = [self.at(1 - step / _SLICES) for step in range(_SLICES + 1)]
        volumes = list(accumulate((r1 + r2) ** 2 * (y1 - y2) for (r1, y1), (r2, y2) in pairwise(upwards)))
        return [(volume / volumes[-1], point) for volume, point in zip(volumes, upwards[1:], strict=True)]

    def surface(self, ml: float) -> Point:
        """The radius and height at which this much comes to rest."""
        return next(point for share, point in self._marks if share >= min(ml / self.holds_ml, _FULLEST))

    def outline(self, thickness: float = 0) -> str:
        (r0, y0), (r1, y1), (r2, y2), (r3, y3) = ((radius + thickness, y) for radius, y in self.wall)
        y3 = TABLE - r3 * TILT if thickness and self.foot == "flat" else y3 + thickness
        floor = f"A{r3:g} {r3 * TILT:g} 0 0 0 {r3:g} {y3:g}"
        left = f"M{-r0:g} {y0}C{-r1:g} {y1} {-r2:g} {y2} {-r3:g} {y3:g}"
        return f"{left}{floor}C{r2:g} {y2} {r1:g} {y1} {r0:g} {y0}"

    @cached_property
    def gleam(self) -> str:
        """The lamp, caught in the left wall."""
        return "M" + " ".join(f"{-0.8 * r:.1f} {y}" for r, y in (self.at(step / 20) for step in range(3, 14)))


SHAPES = {
    "shot": Shape(((21, 76), (20, 92), (17, 108), (14, 124)), 75),
    "tulip": Shape(((17, 44), (21, 76), (54, 116), (0, 118)), 190, "stem"),
    "rocks": Shape(((36, 58), (36, 80), (35, 102), (33, 123)), 230),
    "highball": Shape(((26, 18), (26, 54), (25, 90), (24, 126)), 400),
    "pint": Shape(((31, 16), (38, 48), (24, 86), (22, 128)), 520),
    "coupe": Shape(((42, 40), (43, 66), (22, 77), (0, 78)), 150, "stem"),
    "martini": Shape(((43, 28), (29, 45), (14, 63), (0, 80)), 135, "stem"),
    "wine": Shape(((22, 16), (33, 50), (42, 86), (0, 90)), 340, "stem"),
    "flute": Shape(((14, 10), (19, 50), (20, 88), (0, 96)), 190, "stem"),
    "demitasse": Shape(((24, 96), (24, 116), (20, 128), (11, 132)), 80, "saucer"),
    "cup": Shape(((35, 74), (36, 106), (31, 127), (16, 131)), 290, "saucer"),
}


@dataclass(frozen=True)
class Drawing:
    shape: Shape
    look: Look
    colour: str
    radius: float
    level: float
    density: float
    """How much of the room behind it the liquid hides."""
    cubes: list[tuple[float, float, float, int]]
    """x, y, size and turn."""
    bubbles: list[tuple[float, float, float]]
    """x, y and radius."""


def shape_for(look: Look, ml: float) -> Shape:
    """From the look alone, so that the choice of glass betrays no disguised drink."""
    fizzy, clear, tinted = look.bubbles > 0.2, look.opacity < 0.15, _tint(look.colour) > 0.25
    # The first that fits, as a bartender would reach for it.
    choices = {
        "demitasse": look.steam and ml <= 70,
        "cup": look.steam or look.picture == "mug",
        "rocks": look.ice and ml <= 125,
        "pint": ml > 360 or (fizzy and tinted and ml > 200 and not look.ice),
        "highball": look.ice or ml > 190,
        "flute": fizzy,
        "tulip": ml <= 60 and clear and tinted,
        "shot": ml <= 60,
        "martini": ml <= 110 and clear,
        "coupe": ml <= 140,
        "wine": True,
    }
    return SHAPES[next(name for name, fits in choices.items() if fits)]


def draw(look: Look, ml: float, left: float = 1) -> Drawing:
    """`left` is the share not yet drunk."""
    shape = shape_for(look, ml)
    radius, level = shape.surface(ml * left * (_ICE_SWELLS if look.ice else 1))
    floor = shape.wall[-1][1]
    density = 0.2 + max(1.3 * _tint(look.colour) ** 0.85, look.opacity)
    bubbles = [
        (
            round((_scatter(n, 0.618) - 0.5) * 1.4 * radius, 1),
            round(floor - _scatter(n, 0.755) * (floor - level), 1),
            size,
        )
        for n, size in enumerate((0.8, 1.3, 0.7, 1.1) * round(8 * look.bubbles))
    ]
    cubes = _cubes(radius, level, floor) if look.ice else []
    return Drawing(shape, look, _lamplit(look), radius, level, round(min(density, 0.96), 2), cubes, bubbles)


def _lamplit(look: Look) -> str:
    """Light crosses a clear liquid twice on its way to the eye, which deepens the colour.

    A pale one is deepened most, or it would pass for grey.
    """
    light = _LAMP if _tint(look.colour) + look.opacity > 0.1 else _COOL
    depth = 1.6 - 0.5 * look.opacity + 4 * max(0, 0.45 - _tint(look.colour)) * (1 - look.opacity)
    brightest = max(*(channels := bytes.fromhex(look.colour[1:])), 1)
    lit = (
        lamp * brightest / 255 * (each / brightest) ** depth
        for lamp, each in zip(light, channels, strict=True)
    )
    return f"#{bytes(map(round, lit)).hex()}"


def _tint(colour: str) -> float:
    """0 for water, 1 for a liquid that stops some colour of light completely."""
    return 1 - min(bytes.fromhex(colour[1:])) / 255


def _scatter(n: int, stride: float) -> float:
    """Evenly spread without a pattern, and the same on every render."""
    return (n + 1) * stride % 1


def _cubes(radius: float, level: float, floor: float) -> list[tuple[float, float, float, int]]:
    size = round(radius * 0.84)
    rows = max(1, round((floor - level) / (size * 0.72)))
    top = min(level + size * 0.2, floor - size * 0.55)
    step = (floor - size * 0.55 - top) / max(1, rows - 1)
    return [
        (
            round((-1) ** n * radius * 0.34, 1),
            round(top + n * step, 1),
            size,
            round(_scatter(n, 0.618) * 50 - 28),
        )
        for n in range(rows)
    ]


HOUSE_POUR = draw(Look("", "#d9862b", opacity=0, bubbles=0, foam=0, ice=True, steam=False), ml=85)

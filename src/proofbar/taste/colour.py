"""Colours, written `#rrggbb`."""

import math
from collections.abc import Mapping, Sequence


def blend(parts: Sequence[tuple[str, float]]) -> str:
    """Liquids filter light, so what they let through multiplies: a little espresso browns a lot of milk."""
    channels = (
        255 * math.prod((max(1, _channels(colour)[channel]) / 255) ** share for colour, share in parts)
        for channel in range(3)
    )
    return "#" + bytes(map(round, channels)).hex()


def nearest(colour: str, palette: Mapping[str, str]) -> str:
    return min(palette, key=lambda name: math.dist(_as_seen(colour), _as_seen(palette[name])))


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _as_seen(colour: str) -> tuple[float, float, float]:
    """Lightness and the eye's two opposing pairs. People name a colour by hue more than by lightness."""
    red, green, blue = _channels(colour)
    return (red + green + blue) / 3, 1.5 * (red - green), (red + green) / 2 - blue

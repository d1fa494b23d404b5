"""What becomes of a glass that stands: it cools or warms, goes flat, and is watered by its ice."""

from dataclasses import replace

from proofbar.taste.figures import STRONGEST
from proofbar.taste.glass import ROOM_CELSIUS, Change, Glass

# Minutes in which half of each is lost.
_WARMTH_HALVES = 20
_FIZZ_HALVES = 25
_FOAM_HALVES = 8
_ICE_LASTS_MINUTES = 45
# The water that melted ice adds, as a share of the drink.
_MELTWATER = 0.35
_CRISP = ("crisp", "flaky")


def after(glass: Glass, minutes: float) -> Glass:
    """The glass once it has stood this long. What is in it, and so what it does, stays the same."""
    if minutes < 1:
        return glass
    melted = min(1, minutes / _ICE_LASTS_MINUTES) if glass.ice else 0
    unchilled = max(0, minutes - _ICE_LASTS_MINUTES) if glass.ice else minutes
    temperature = ROOM_CELSIUS + (glass.temperature - ROOM_CELSIUS) * 0.5 ** (unchilled / _WARMTH_HALVES)
    fizz = glass.texture["fizz"] * 0.5 ** (minutes / _FIZZ_HALVES)
    foam = glass.texture["foam"] * 0.5 ** (minutes / _FOAM_HALVES)
    strength = 1 / (1 + _MELTWATER * melted)
    holds: dict[Change, bool] = {
        "cooled": glass.temperature >= 39 and temperature < 30,
        "thawed": glass.temperature < 0 and bool(glass.mouthfeels) and temperature >= 8,
        "warmed": glass.temperature < 9 and temperature >= 15,
        "flat": glass.texture["fizz"] >= 0.3 and fizz < 0.22,
        "watered": melted == 1,
    }
    return replace(
        glass,
        tastes={taste: _diluted(level, strength) for taste, level in glass.tastes.items()},
        scents=tuple(replace(scent, loudness=scent.loudness * strength) for scent in glass.scents),
        temperature=round(temperature, 1),
        texture=glass.texture | {"fizz": round(fizz, 3), "foam": round(foam, 3)},
        ice=glass.ice and melted < 1,
        mouthfeels=tuple("soft" if holds["cooled"] and feel in _CRISP else feel for feel in glass.mouthfeels),
        changes=tuple(change for change, held in holds.items() if held),
    )


def _diluted(level: float, strength: float) -> float:
    """A taste is perceived as c / (c + k), so this is the level at `strength` times the concentration."""
    return round(STRONGEST * level * strength / (level * strength + STRONGEST - level), 3)

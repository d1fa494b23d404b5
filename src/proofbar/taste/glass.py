"""Mixing: from a recipe to the figures of one glass, which are the same for every taster."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from proofbar.taste.colour import blend
from proofbar.taste.figures import (
    STRONGEST,
    TASTES,
    TEXTURES,
    Method,
    Mouthfeel,
    Picture,
    Sense,
    Taste,
    TasteFigures,
    Tastes,
    Texture,
)
from proofbar.taste.ingredient import Ingredient

ROOM_CELSIUS = 20
MOST_LAYERS = 6
# The share of a dish from which a texture is felt.
_FELT_FROM = 0.1

Change = Literal["cooled", "thawed", "warmed", "flat", "watered"]
Parts = Sequence[tuple[Ingredient, float]]
"""Ingredients, each with its share of the finished drink. Melted ice is the remainder."""


@dataclass(frozen=True)
class Scent:
    """A flavour note in a glass."""

    layers: tuple[str, ...]
    """The note, then ever broader families: juniper, herbal, aromatic."""
    loudness: float
    stands_out: bool
    """An ingredient that carries it is loud enough to be told from the rest."""
    signature: bool
    """It is the loudest note of such an ingredient."""
    lingers: bool


@dataclass(frozen=True)
class Glass:
    """All that the senses can get from a cup, frozen when it was poured."""

    tastes: Tastes
    seconds: dict[Taste, tuple[float, float]]
    """When each taste peaks and when it is gone."""
    scents: tuple[Scent, ...]
    """Loudest first."""
    muddled: bool
    spicy: bool
    """Most of its heat comes from something other than alcohol."""
    temperature: float
    texture: dict[Texture, float]
    method: Method
    ice: bool
    colour: str
    opacity: float
    mouthfeels: tuple[Mouthfeel, ...] = ()
    """What there is to chew, the bulkiest first. A drink has none."""
    picture: Picture = "glass"
    changes: tuple[Change, ...] = ()
    """What standing has done to it. A glass is stored as it was poured, with none."""


def mix(
    recipe: Mapping[str, float], method: Method, ingredients: Mapping[str, Ingredient], figures: TasteFigures
) -> Glass:
    """The recipe must name known ingredients and hold some liquid."""
    poured = [(ingredients[name], ml) for name, ml in sorted(recipe.items()) if ml > 0]
    ice = [each for each, _ in poured if each.ice]
    technique = figures.methods[method]
    swell = 1 + technique.dilution if ice else 1
    liquid_ml = sum(ml for each, ml in poured if not each.ice)
    # Rounded, so that a recipe and its double give the very same glass.
    parts = [(each, round(ml / liquid_ml / swell, 9)) for each, ml in poured if not each.ice]

    chilling = technique.chilling if ice else 0
    served = [
        (each.temperature + chilling * (technique.chills_to - each.temperature), share * swell)
        for each, share in parts
    ]
    temperature = _total(served)
    cold = _total((max(0, 1 - celsius / ROOM_CELSIUS), share) for celsius, share in served)
    pace = technique.pace * (1 + figures.cold_slows * (1 - temperature / ROOM_CELSIUS))

    amounts = _concentrations(parts)
    fizz = amounts["fizz"] * technique.keeps_fizz
    # Bubbles raise a head just as shaking does.
    raised = {"fizz": fizz, "foam": amounts["foam"] * max(technique.whips, min(1, fizz))}
    spice = _total((each.tastes.get("heat", 0), share) for each, share in parts if not each.abv)
    scents, muddled = _scents(parts, figures)
    return Glass(
        tastes={taste: _perceived(amounts[taste], figures.senses[taste], amounts, cold) for taste in TASTES},
        seconds={
            taste: (round(sense.peak_seconds * pace, 2), round(sense.fade_seconds * pace, 2))
            for taste, sense in figures.senses.items()
        },
        scents=scents,
        muddled=muddled,
        spicy=spice > amounts["heat"] / 2,
        temperature=round(temperature, 1),
        texture={texture: round(raised.get(texture, amounts[texture]), 3) for texture in TEXTURES},
        method=method,
        ice=any(each.stays or method == "build" for each in ice),
        colour=blend([(each.colour, share) for each, share in parts]),
        opacity=round(1 - math.exp(-_total((each.cloud, share) for each, share in parts) / 2), 3),
        mouthfeels=_mouthfeels(parts),
    )


def _mouthfeels(parts: Parts) -> tuple[Mouthfeel, ...]:
    bulk: dict[Mouthfeel, float] = defaultdict(float)
    for each, share in parts:
        if each.mouthfeel:
            bulk[each.mouthfeel] += share
    felt = (feel for feel in bulk if bulk[feel] >= _FELT_FROM)
    return tuple(sorted(felt, key=lambda feel: (-bulk[feel], feel)))


def _total(weighted: Iterable[tuple[float, float]]) -> float:
    return sum(value * share for value, share in weighted)


def _concentrations(parts: Parts) -> dict[str, float]:
    amounts: dict[str, float] = defaultdict(float)
    for each, share in parts:
        for name, value in (*each.tastes.items(), *each.texture.items()):
            amounts[name] += value * share
    return amounts


def _perceived(amount: float, sense: Sense, amounts: Mapping[str, float], cold: float) -> float:
    """Saturation, with masking and cold competing in the denominator.

    A ratio of two linear terms moves one way as a recipe shifts towards one ingredient. So more of the
    ingredient that leads in a taste cannot weaken it, whatever else that ingredient brings along.
    """
    masking = sum(weight * amounts[other] for other, weight in sense.masked_by.items())
    half_at = sense.half_at * (1 + sense.dulled_by_cold * cold) + masking
    return round(STRONGEST * amount / (amount + half_at), 3)


def _scents(parts: Parts, figures: TasteFigures) -> tuple[tuple[Scent, ...], bool]:
    sources = [(each, share, share * sum(each.notes.values())) for each, share in parts if each.notes]
    whole = sum(voice for _, _, voice in sources)
    if not whole:
        return (), False
    crowd = max(_crowd([share for _, share, _ in sources]), _crowd([voice for _, _, voice in sources]))
    muddled = crowd >= figures.naming.muddle_from
    needed = figures.naming.muddle_share if muddled else figures.naming.source_share

    loudness: dict[str, float] = defaultdict(float)
    standing_out: set[str] = set()
    signatures: set[str] = set()
    for each, share, voice in sources:
        for note, value in each.notes.items():
            loudness[note] += value * share
        if voice / whole >= needed:
            standing_out.update(each.notes)
            signatures.add(max(each.notes, key=each.notes.__getitem__))
    scents = [
        Scent(
            layers_of(note, figures),
            round(value, 3),
            stands_out=note in standing_out,
            signature=note in signatures,
            lingers=figures.notes[note].lingers,
        )
        for note, value in loudness.items()
    ]
    return tuple(sorted(scents, key=lambda scent: (-scent.loudness, scent.layers))), muddled


def _crowd(sizes: Sequence[float]) -> float:
    """The inverse Simpson index: how many equal parts would be as crowded as these."""
    return sum(sizes) ** 2 / sum(size**2 for size in sizes)


def layers_of(note: str, figures: TasteFigures) -> tuple[str, ...]:
    layers = [note]
    while (family := figures.notes[layers[-1]].family) and len(layers) < MOST_LAYERS:
        layers.append(family)
    return tuple(layers)

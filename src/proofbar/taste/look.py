"""What can be known of a cup before drinking it."""

from dataclasses import dataclass

from proofbar.taste.colour import nearest
from proofbar.taste.cues import capitalised, glass_cues, holding, wording
from proofbar.taste.figures import Picture, TasteFigures
from proofbar.taste.glass import Glass
from proofbar.taste.notes import recognise
from proofbar.taste.words import TasteWords

_CLARITY_FROM = {"opaque": 0.75, "hazy": 0.15, "clear": 0}
# A sniff gets less than a mouthful does.
_NOSE_KEENNESS = 0.6


@dataclass(frozen=True)
class Look:
    text: str
    colour: str
    opacity: float
    """From 0, clear, to 1. A clear liquid may still be deeply coloured."""
    bubbles: float
    foam: float
    ice: bool
    steam: bool
    picture: Picture = "glass"


def look_of(glass: Glass, figures: TasteFigures, words: TasteWords, smells_like: Glass | None = None) -> Look:
    """`smells_like` is for a cup in disguise. The eye gets the real glass, and the nose what it expects."""
    colour = nearest(glass.colour, figures.palette)
    clarity = next(cue for cue, least in _CLARITY_FROM.items() if glass.opacity >= least)
    cues = glass_cues(glass, glass.tastes["heat"], figures.levels)
    slots, smell = _smell(smells_like or glass, figures, words)

    # Only what shows enters the seed, so the choice of words gives nothing else away.
    seed = " ".join([colour, clarity, *slots.values()])
    seen = {clarity, *holding(colourless=clarity == "clear" and figures.palette[colour] == "#ffffff")}
    text = wording(words.dish_look if glass.mouthfeels else words.look, cues, seed).format(
        liquid=wording(words.liquid, cues | seen, seed).format(colour=words.colours[colour]),
        served=words.served[glass.picture],
        nose=wording(words.nose, smell, seed).format(**slots),
    )
    return Look(
        capitalised(text),
        glass.colour,
        glass.opacity,
        bubbles=min(1, glass.texture["fizz"]),
        foam=min(1, glass.texture["foam"]),
        ice=glass.ice,
        steam="hot" in cues,
        picture=glass.picture,
    )


def _smell(glass: Glass, figures: TasteFigures, words: TasteWords) -> tuple[dict[str, str], set[str]]:
    """The slots and cues of the clause on the nose."""
    smelt = recognise(glass, _NOSE_KEENNESS, figures.naming, words.notes)
    names = (words.notes[scent.layers[0]].name for scent in smelt.named)
    slots = dict(zip(("note", "second"), names, strict=False))
    if smelt.family:
        slots["family"] = words.notes[smelt.family].name
    cues = glass_cues(glass, glass.tastes["heat"], figures.levels)
    fragrant = glass.tastes["aroma"] >= figures.levels.full
    return slots, {*cues, *slots, *holding(muddle=glass.muddled, fragrant=fragrant)}

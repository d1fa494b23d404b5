"""Cues are the plain facts about a glass by which a pack's wordings are chosen."""

import hashlib
import re
from collections.abc import Collection, Set

from proofbar.taste.figures import Levels, Texture
from proofbar.taste.glass import Glass
from proofbar.taste.words import Lines

ANY = "any"

_WARMTH_FROM = {"hot": 50, "warm": 30, "room": 15, "cool": 9, "cold": 3, "icy": -273}
_TEXTURE_FROM: dict[str, tuple[Texture, float]] = {
    "fizzy": ("fizz", 0.22),
    "creamy": ("cream", 0.3),
    "foamy": ("foam", 0.35),
    "thick": ("body", 0.6),
}
_METHODS = {"stir": "stirred", "shake": "shaken", "build": "built"}
_LEADS = ("heat", "spice", "sweet", "sour", "bitter", "astringency")
_GRADES = ("intense", "full", "mild", "faint")

_GLASS = (*_WARMTH_FROM, *_TEXTURE_FROM, *_METHODS.values(), "ice", "kick", "boozy")
_STAGE = (*_LEADS, *(f"+{lead}" for lead in _LEADS), *_GRADES, "flavoured", *_GLASS)

CUES: dict[str, tuple[str, ...]] = {
    "text": ("feel", "middle", "fragrant", *_GLASS),
    "feel": _GLASS,
    "opening": _STAGE,
    "middle": ("note", "vivid", "second", "third", "family", "muddle", *_GLASS),
    "finish": ("last", *_STAGE),
    "look": _GLASS,
    "liquid": ("clear", "hazy", "opaque", "colourless", *_GLASS),
    "nose": ("note", "second", "family", "muddle", "fragrant", *_GLASS),
}
"""What each table's keys may ask for."""

SLOTS: dict[str, tuple[str, ...]] = {
    "text": ("feel", "opening", "middle", "finish"),
    "feel": (),
    "opening": (),
    "middle": ("note", "vivid", "second", "third", "family"),
    "finish": ("last",),
    "look": ("liquid", "nose"),
    "liquid": ("colour",),
    "nose": ("note", "second", "family"),
}
"""What each table's wordings may fill in. A slot that is also a cue is there only when that cue holds."""


def glass_cues(glass: Glass, heat: float, levels: Levels) -> set[str]:
    warmth = next(cue for cue, celsius in _WARMTH_FROM.items() if glass.temperature >= celsius)
    textures = {cue for cue, (texture, least) in _TEXTURE_FROM.items() if glass.texture[texture] >= least}
    spirit = 0 if glass.spicy else heat
    others = holding(ice=glass.ice, kick=spirit >= levels.mild, boozy=spirit >= levels.full)
    return {warmth, _METHODS[glass.method], *textures, *others}


def grade_of(strength: float, levels: Levels) -> str:
    return next((grade for grade in _GRADES if strength >= getattr(levels, grade)), "faint")


def holding(**cues: object) -> set[str]:
    return {cue for cue, holds in cues.items() if holds}


def wording(lines: Lines, cues: Set[str], seed: str) -> str:
    fitting = (key for key in lines if key != ANY and cues >= set(key.split()))
    return one_of(lines[max(fitting, key=lambda key: len(key.split()), default=ANY)], seed)


def one_of(wordings: Collection[str], seed: str) -> str:
    """The same choice for the same seed, in every process."""
    return min(wordings, key=lambda each: hashlib.blake2s(f"{seed}\n{each}".encode()).digest())


def capitalised(text: str) -> str:
    return re.sub(r"(?:^|[.!?] )\w", lambda start: start[0].upper(), text)

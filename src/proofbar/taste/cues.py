"""Cues are the plain facts about a glass by which a pack's wordings are chosen."""

import hashlib
import re
from collections.abc import Sequence, Set
from typing import get_args

from proofbar.taste.figures import Levels, Mouthfeel, Texture
from proofbar.taste.glass import Change, Glass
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

_GLASS = (
    *_WARMTH_FROM,
    *_TEXTURE_FROM,
    *_METHODS.values(),
    "ice",
    "kick",
    "boozy",
    "dish",
    "savoury",
    "stale",
    *get_args(Change),
)
_CHEW = (*get_args(Mouthfeel), *(f"+{feel}" for feel in get_args(Mouthfeel)))
_STAGE = (*_LEADS, *(f"+{lead}" for lead in _LEADS), *_GRADES, "flavoured", *_GLASS)

CUES: dict[str, tuple[str, ...]] = {
    "text": ("feel", "middle", "fragrant", *_GLASS),
    "feel": _GLASS,
    "opening": _STAGE,
    "middle": ("note", "vivid", "second", "more", "third", "family", "muddle", *_GLASS),
    "finish": ("last", *_STAGE),
    "chew": (*_CHEW, *_GLASS),
    "dish_opening": (*_STAGE, *_CHEW),
    "dish_finish": ("last", *_STAGE, *_CHEW),
    "stale": (*_GLASS, *_CHEW),
    "occasion": ("dregs", "drunk", "encore", "habit", *_STAGE, *_CHEW),
    "liking": ("liked", "disliked", "favourite", "aversion", *_GLASS),
    "dish_look": _GLASS,
    "look": _GLASS,
    "liquid": ("clear", "hazy", "opaque", "colourless", *_GLASS),
    "nose": ("note", "second", "family", "muddle", "fragrant", *_GLASS),
}
"""What each table's keys may ask for."""

SLOTS: dict[str, tuple[str, ...]] = {
    "text": ("feel", "opening", "middle", "finish"),
    "feel": (),
    "opening": (),
    "middle": ("note", "vivid", "second", "more", "third", "family"),
    "finish": ("last",),
    "chew": (),
    "dish_opening": (),
    "dish_finish": ("last",),
    "stale": (),
    "occasion": (),
    "liking": ("liked", "disliked"),
    "dish_look": ("served", "nose"),
    "look": ("liquid", "nose"),
    "liquid": ("colour",),
    "nose": ("note", "second", "family"),
}
"""What each table's wordings may fill in. A slot that is also a cue is there only when that cue holds."""


def glass_cues(glass: Glass, heat: float, levels: Levels) -> set[str]:
    warmth = next(cue for cue, celsius in _WARMTH_FROM.items() if glass.temperature >= celsius)
    textures = {cue for cue, (texture, least) in _TEXTURE_FROM.items() if glass.texture[texture] >= least}
    spirit = 0 if glass.spicy else heat
    savoury = any("savoury" in scent.layers for scent in glass.scents[:3] if scent.stands_out)
    others = holding(
        ice=glass.ice,
        kick=spirit >= levels.mild,
        boozy=spirit >= levels.full,
        dish=glass.mouthfeels,
        savoury=glass.mouthfeels and savoury and glass.tastes["sweet"] < levels.full,
        stale=glass.changes,
    )
    chew = [*glass.mouthfeels[:1], *(f"+{feel}" for feel in glass.mouthfeels[1:])]
    return {warmth, _METHODS[glass.method], *textures, *others, *chew, *glass.changes}


def grade_of(strength: float, levels: Levels) -> str:
    return next((grade for grade in _GRADES if strength >= getattr(levels, grade)), "faint")


def holding(**cues: object) -> set[str]:
    return {cue for cue, holds in cues.items() if holds}


def fitting(lines: Lines, cues: Set[str]) -> Sequence[str]:
    """The wordings under the key that has most cues, all of which hold."""
    keys = (key for key in lines if key != ANY and cues >= set(key.split()))
    return lines[max(keys, key=lambda key: len(key.split()), default=ANY)]


def wording(lines: Lines, cues: Set[str], seed: str) -> str:
    return one_of(fitting(lines, cues), seed)


def one_of(wordings: Sequence[str], seed: str) -> str:
    return wordings[number_for(f"{seed}\n{wordings[0]}") % len(wordings)]


def number_for(seed: str) -> int:
    """The same number for the same seed, in every process."""
    return int.from_bytes(hashlib.blake2s(seed.encode(errors="replace"), digest_size=8).digest())


def capitalised(text: str) -> str:
    return re.sub(r"(?:^|[.!?] )\w", lambda start: start[0].upper(), text)

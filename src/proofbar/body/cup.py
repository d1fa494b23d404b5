"""A cup: one pour, frozen when it was poured."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, fsum
from typing import Literal

from proofbar.body.figures import NO_PUSH, Push

LARGEST_CUP_ML = 500
MOUTHFUL_ML = 45
DEFAULT_HALF_LIFE = 30.0
MOST_RELIEF = 0.5
"""The share of a hangover that all remedies together can take away."""
_ETHANOL_GRAMS_PER_ML = 0.789
_GRAMS_PER_DRINK = 10

Verb = Literal["drink", "sip", "sup", "eat", "bite", "nibble", "spoon", "slurp", "lick"]
FROM_A_CUP: tuple[Verb, ...] = ("drink", "sip")


@dataclass(frozen=True)
class Base:
    """The menu drink whose character an ingredient brings to a mix."""

    character: Push
    ml: float


@dataclass(frozen=True)
class Measure:
    """One line of a recipe, other than ice. `abv` is a percentage; `compounds` are whole amounts."""

    ingredient: str
    ml: float
    abv: float = 0.0
    compounds: dict[str, float] = field(default_factory=dict)
    base: Base | None = None


@dataclass(frozen=True)
class Likeness:
    """A menu drink as someone who believes they hold it imagines it."""

    drink_id: str
    character: Push
    alcohol: float
    compounds: dict[str, float]


@dataclass(frozen=True)
class Cup:
    """What a pour holds. `sources` are standard drinks by ingredient."""

    name: str
    note: str
    ml: float
    sources: dict[str, float]
    compounds: dict[str, float]
    character: Push
    half_life_minutes: float
    drink_id: str | None = None
    named_after: Likeness | None = None
    verb: Verb = "drink"
    remedy: float = 0.0
    """The share of a hangover that all of it takes away."""
    liking: float = 0.0
    """The pleasure that this drinker's own tastes add to all of it, or take off."""
    is_round: bool = False
    """The agent's person is having the same."""

    @property
    def eaten(self) -> bool:
        return self.verb not in FROM_A_CUP

    @property
    def alcohol(self) -> float:
        return fsum(self.sources.values())

    @property
    def mouths(self) -> int:
        return max(2, ceil(self.ml / MOUTHFUL_ML))


def standard_drinks(ml: float, abv: float) -> float:
    return ml * abv / 100 * _ETHANOL_GRAMS_PER_ML / _GRAMS_PER_DRINK


def pour(
    measures: Sequence[Measure],
    *,
    name: str,
    note: str = "",
    drink_id: str | None = None,
    character: Push | None = None,
    half_life_minutes: float = DEFAULT_HALF_LIFE,
    named_after: Likeness | None = None,
) -> Cup:
    """A menu drink comes with its registered `character`; a mix has none and inherits one.

    `named_after` is the menu drink whose name the cup bears, if any.
    """
    if character is None:
        character = sum((m.base.character * (m.ml / m.base.ml) for m in measures if m.base), NO_PUSH)
    return Cup(
        name=name,
        note=note,
        # Rounded, so that 0.1 + 89.9 is not a third mouthful.
        ml=round(fsum(m.ml for m in measures), 6),
        sources=totals((m.ingredient, standard_drinks(m.ml, m.abv)) for m in measures),
        compounds=totals(amount for m in measures for amount in m.compounds.items()),
        character=character,
        half_life_minutes=half_life_minutes,
        drink_id=drink_id,
        named_after=None if named_after and named_after.drink_id == drink_id else named_after,
    )


def likeness(drink_id: str, poured: Cup) -> Likeness:
    return Likeness(drink_id, poured.character, poured.alcohol, poured.compounds)


def totals(amounts: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Amounts added up by name, without the empty ones."""
    summed: defaultdict[str, float] = defaultdict(float)
    for name, amount in amounts:
        summed[name] += amount
    return {name: amount for name, amount in summed.items() if amount > 0}

"""The figures of taste that a pack holds."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from annotated_types import Interval

Taste = Literal["heat", "sweet", "sour", "bitter", "aroma", "astringency"]
Texture = Literal["fizz", "cream", "foam", "body"]
Method = Literal["build", "stir", "shake"]
Stage = Literal["opening", "middle", "finish"]
Mouthfeel = Literal[
    "airy", "brittle", "brothy", "crisp", "crumbly", "crunchy", "dense", "flaky", "fluffy", "grainy", "juicy",
    "melting", "molten", "silky", "slippery", "soft", "springy", "sticky", "tender",
]  # fmt: skip
Picture = Literal[
    "glass", "mug", "bottle", "plate", "soup", "sweet_soup", "porridge", "noodles", "wonton", "tangyuan",
    "rice", "hotpot", "braise", "steak", "breakfast", "toast", "dumplings", "buns", "pizza", "burger",
    "skewers", "drumstick", "fries", "nuts", "sweet_potato", "birthday_cake", "slice", "pie", "tart",
    "mooncake", "cookies", "chocolate", "cone", "tanghulu", "strawberries", "watermelon", "banana", "fruit",
]  # fmt: skip
Quality = Literal["heat", "spice", "sweet", "sour", "bitter", "aroma", "astringency", "fizz", "cream"]
Tastes = dict[Taste, float]

TASTES: tuple[Taste, ...] = get_args(Taste)
TEXTURES: tuple[Texture, ...] = get_args(Texture)
STRONGEST = 10.0

Share = Annotated[float, Interval(ge=0, le=1)]
Strength = Annotated[float, Interval(ge=0, le=STRONGEST)]
Celsius = Annotated[float, Interval(ge=-20, le=90)]
Seconds = Annotated[float, Interval(gt=0, le=120)]


@dataclass(frozen=True)
class Sense:
    """How one taste is perceived."""

    half_at: Annotated[float, Interval(gt=0, le=100)]
    """The concentration that is perceived at half strength."""
    peak_seconds: Seconds
    """When it is strongest after a mouthful."""
    fade_seconds: Seconds
    """When it is gone."""
    masked_by: dict[Taste | Texture, Annotated[float, Interval(ge=0, le=100)]] = field(default_factory=dict)
    """What one unit of another taste, or of a texture, adds to `half_at`."""
    dulled_by_cold: Annotated[float, Interval(ge=0, le=5)] = 0
    """The share by which `half_at` has risen at 0 °C."""


@dataclass(frozen=True)
class Technique:
    """What a method does to a drink."""

    dilution: Share
    """Water that ice adds, as a share of the liquid."""
    chills_to: Celsius
    """The temperature that ice pulls the drink towards, in °C."""
    chilling: Share
    """How much of the way there it gets."""
    keeps_fizz: Share
    """The share of bubbles that survives."""
    whips: Share
    """The share of possible foam that is raised."""
    pace: Annotated[float, Interval(ge=0.5, le=2)]
    """Multiplies every taste's times. Air hurries them."""


@dataclass(frozen=True)
class Note:
    """A flavour word's place among the layers."""

    family: str | None = None
    """The broader note that it belongs to."""
    lingers: bool = False
    """Whether it may be named in the finish."""


@dataclass(frozen=True)
class Levels:
    """The strengths, out of 10, from which each grade of words is used."""

    faint: Strength
    """Below this a taste goes unnoticed."""
    mild: Strength
    """Plainly there."""
    full: Strength
    """Sets the tone of the drink."""
    intense: Strength
    """Hard to notice anything else."""


@dataclass(frozen=True)
class Naming:
    """When a note is named."""

    family_from: Strength
    """The loudness from which a note's family is noticed."""
    note_from: Strength
    """The loudness from which the note itself is recognised."""
    vivid_from: Strength
    """The loudness from which it gets a wording of its own."""
    source_share: Share
    """The share of a glass's loudness that an ingredient needs to stand out."""
    muddle_from: Annotated[float, Interval(ge=2, le=50)]
    """How many flavoured ingredients, equal in volume or in loudness, make a muddle."""
    muddle_share: Share
    """The share that an ingredient needs to stand out of a muddle."""


@dataclass(frozen=True)
class TasteFigures:
    """How recipes become tastes."""

    senses: dict[Taste, Sense]
    """All six tastes."""
    methods: dict[Method, Technique]
    """All three methods."""
    read_at: dict[Stage, Seconds]
    """The second at which each stage reads the curves."""
    cold_slows: Annotated[float, Interval(ge=0, le=0.25)]
    """The share by which times stretch for every 20 °C below room temperature, and shrink above it."""
    levels: Levels
    """Grades of strength."""
    naming: Naming
    """Thresholds for notes."""
    notes: dict[str, Note]
    """Every flavour note and family."""
    palette: dict[str, str]
    """The colours that have a name, as `#rrggbb`. A glass is called by the nearest."""
    tolerance_dulls_heat: Share
    """The share of heat that full tolerance hides."""
    belief_share: Share
    """How much of a taste that is expected but missing a sure belief supplies."""
    expected: dict[str, dict[Taste, Strength]]
    """What a cup taken for `alcohol`, or for a compound, is expected to taste of."""
    sensitivity: dict[Taste, Annotated[float, Interval(ge=0, le=2)]] = field(default_factory=dict)
    """The character's palate; 1 when left out. A companion's own setting comes first."""

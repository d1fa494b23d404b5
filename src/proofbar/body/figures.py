"""The numbers a body runs on. The engine holds the rules; a pack holds these."""

from dataclasses import dataclass, field
from itertools import pairwise
from operator import add, attrgetter
from typing import Annotated, Literal, get_args

from annotated_types import Ge, Gt, Le, Len, MaxLen

SoftAxis = Literal["pleasure", "arousal", "closeness", "guard", "desire"]
Axis = Literal[SoftAxis, "precision"]
SOFT_AXES: tuple[SoftAxis, ...] = get_args(SoftAxis)
AXES: tuple[Axis, ...] = get_args(Axis)
AXIS_LIMIT = 5.0
_soft = attrgetter(*SOFT_AXES)

LIFELIKE_PACE = 1 / 3
"""The clearance pace at which the built-in body clears one standard drink an hour."""

Strength = Annotated[float, Ge(-5), Le(5)]
Share = Annotated[float, Ge(0), Le(1)]
Drinks = Annotated[float, Gt(0), Le(100)]
Minutes = Annotated[float, Gt(0), Le(10_080)]
Hours = Annotated[float, Gt(0), Le(720)]
Dose = Annotated[float, Gt(0), Le(1_000_000)]
Gain = Annotated[float, Ge(0), Le(2)]
Pace = Annotated[float, Ge(0.1), Le(60)]
HalfLife = Annotated[float, Ge(10), Le(180)]
Curve = Annotated[tuple[tuple[Dose, Annotated[float, Ge(-100), Le(100)]], ...], MaxLen(16)]


@dataclass(frozen=True)
class Push:
    """A lean on the five soft axes. It has no precision: only real contents move that."""

    pleasure: Strength = 0.0
    """Above zero it feels good, below zero bad."""
    arousal: Strength = 0.0
    """Above zero lively, below zero sleepy."""
    closeness: Strength = 0.0
    """Above zero it wants company, below zero room."""
    guard: Strength = 0.0
    """Above zero wary, below zero unguarded."""
    desire: Strength = 0.0
    """Above zero it wants more, below zero it is sated."""

    def on(self, axis: SoftAxis) -> float:
        value: float = getattr(self, axis)
        return value

    def __add__(self, other: "Push") -> "Push":
        return Push(*map(add, _soft(self), _soft(other)))

    def __mul__(self, factor: float) -> "Push":
        return Push(*[value * factor for value in _soft(self)])

    def within(self, limit: float) -> "Push":
        return Push(*[max(-limit, min(limit, value)) for value in _soft(self)])

    @property
    def strongest(self) -> float:
        values: tuple[float, ...] = _soft(self)
        return max(map(abs, values))


NO_PUSH = Push()


@dataclass(frozen=True)
class Reaction:
    """What a dose does. Each curve is a list of [dose, push] points, joined by straight lines
    from [0, 0] and carried on along the last of them."""

    pleasure: Curve = ()
    """How good or bad the dose feels."""
    arousal: Curve = ()
    """How lively or sleepy it makes the companion."""
    closeness: Curve = ()
    """How much it makes the companion want company."""
    guard: Curve = ()
    """How wary or unguarded it makes the companion."""
    desire: Curve = ()
    """How much it makes the companion want more."""
    precision: Curve = ()
    """How much it blurs thought. Never above zero."""

    def __post_init__(self) -> None:
        for axis in AXES:
            if any(low[0] >= high[0] for low, high in pairwise(getattr(self, axis))):
                raise ValueError(f"the doses of the {axis} curve must rise from point to point")
        if any(push > 0 for _, push in self.precision):
            raise ValueError("the precision curve must not go above zero")

    def at(self, axis: Axis, dose: float) -> float:
        curve: Curve = getattr(self, axis)
        push = 0.0
        for (x0, y0), (x1, y1) in pairwise(((0.0, 0.0), *curve)):
            push = y0 + (y1 - y0) * (dose - x0) / (x1 - x0)
            if dose <= x1:
                break
        return min(push, 0.0) if axis == "precision" else push

    def push(self, dose: float) -> Push:
        return Push(*(self.at(axis, dose) for axis in SOFT_AXES))


def _must_rise(felt_from: tuple[float, ...]) -> None:
    if any(low >= high for low, high in pairwise(felt_from)):
        raise ValueError("the numbers of felt_from must rise")


@dataclass(frozen=True)
class Compound:
    """Something other than alcohol that acts on the body."""

    unit: Annotated[str, MaxLen(12)]
    """What its doses are counted in, such as "mg"."""
    half_life_minutes: Minutes
    """How long the body takes to clear half of it."""
    reaction: Reaction
    """What the amount in the body does."""
    felt_from: Annotated[tuple[Dose, ...], MaxLen(3)] = ()
    """The amounts from which its sensation is faint, clear and strong. Without them it has none."""

    def __post_init__(self) -> None:
        _must_rise(self.felt_from)


@dataclass(frozen=True)
class Alcohol:
    """Alcohol, counted in standard drinks of 10 g of ethanol."""

    cleared_per_hour: Annotated[float, Ge(0.1), Le(100)]
    """Standard drinks cleared in an hour."""
    reaction: Reaction
    """What the standard drinks in the body do. This is where characters differ most."""
    felt_from: Annotated[tuple[Annotated[float, Gt(0), Le(1)], ...], Len(3, 3)] = (0.08, 0.35, 0.75)
    """The shares of the `collapse` threshold from which it is a first drink, tipsy and drunk."""

    def __post_init__(self) -> None:
        _must_rise(self.felt_from)


@dataclass(frozen=True)
class Tolerance:
    """What a long drinking life takes off."""

    full_at: Annotated[float, Gt(0), Le(1_000_000)]
    """Lifetime standard drinks at which tolerance stops growing."""
    dulls: Share
    """The share of alcohol's pleasure, arousal and loss of precision that full tolerance removes."""


@dataclass(frozen=True)
class Thresholds:
    """Standard drinks in the body at which things happen, whatever the companion believes."""

    collapse: Drinks
    """From here, speech and thought go slack."""
    blackout_opens: Drinks
    """Reaching this opens a blackout."""
    blackout_closes: Drinks
    """Falling below this closes it."""
    vomit: Drinks
    """The mouthful that crosses this comes back up."""
    cannot_drink: Drinks
    """From here, nothing more goes down."""
    queasy_minutes: Minutes
    """How long nothing goes down after vomiting."""

    def __post_init__(self) -> None:
        if self.blackout_closes > self.blackout_opens:
            raise ValueError("blackout_closes must not be above blackout_opens")


@dataclass(frozen=True)
class Crash:
    """When mixing too many kinds of alcohol makes the mind drop out."""

    from_drinks: Drinks
    """The least alcohol in the body."""
    minutes: Annotated[float, Gt(0), Le(240)]
    """How far back the mixing counts."""
    kinds: Annotated[int, Ge(2), Le(100)]
    """How many ingredients the alcohol must have come from."""
    least_share: Annotated[float, Gt(0), Le(1)]
    """The share of that alcohol which an ingredient needs to count as one."""
    evenness: Share
    """The least normalised entropy of the shares."""
    chance: Share
    """The chance for each cup."""


@dataclass(frozen=True)
class HangoverFigures:
    """The morning after a bout, which ends when the alcohol is gone."""

    above: Drinks
    """A bout must peak above this to leave one."""
    drinks_per_strength: Drinks
    """Standard drinks of further peak for each unit of strength."""
    strongest: Annotated[float, Ge(0), Le(5)]
    """The most strength it can have."""
    half_life_hours: Hours
    """How long it takes to halve."""
    lingers_above: Drinks
    """A peak above this lengthens the half-life."""
    lingers_hours: Annotated[float, Ge(0), Le(24)]
    """Hours added to the half-life for each standard drink above that."""
    over_below: Annotated[float, Ge(0.01), Le(5)]
    """The strength at which it is over."""
    masked_at: Drinks
    """Standard drinks in the body that hide it completely."""
    push: Push
    """What each unit of strength does."""
    precision: Annotated[float, Ge(-5), Le(0)]
    """The precision that each unit of strength costs."""
    holds_hours: Annotated[float, Ge(0), Le(72)] = 0.0
    """How long it stays at full strength before it starts to halve."""


@dataclass(frozen=True)
class Recovery:
    """Hours after a blackout closes at which memory comes back."""

    outline: Hours
    """Roughly when it was, and what was drunk."""
    fragments: Hours
    """A few scraps of what was said."""
    over: Hours
    """All of it."""

    def __post_init__(self) -> None:
        if not self.outline <= self.fragments <= self.over:
            raise ValueError("outline, fragments and over must come in that order")


@dataclass(frozen=True)
class BeliefFigures:
    """How far believing something of a cup makes it so."""

    factor: Push
    """On each axis, the share of the shortfall that a fully confident belief makes up."""
    limit: Annotated[float, Ge(0), Le(5)]
    """The most that all beliefs together move an axis."""
    name_confidence: Share
    """How far the companion believes the name on a cup."""
    alcohol: Drinks
    """The standard drinks it imagines in a cup that it takes for alcohol."""
    caffeine: Dose
    """The milligrams it imagines in a cup that it takes for caffeine."""
    expect: Annotated[dict[str, Push], MaxLen(40)]
    """The words with which a companion may say what it expects, and what each stands for."""

    def __post_init__(self) -> None:
        if not all(0 <= self.factor.on(axis) <= 1 for axis in SOFT_AXES):
            raise ValueError("each factor must be from 0 to 1")


@dataclass(frozen=True)
class CupFigures:
    """How long a cup stays within reach."""

    offered_minutes: Minutes
    """An untasted cup is taken away this long after the companion was shown it."""
    kept_minutes: Minutes
    """A tasted cup is taken away this long after its last mouthful."""
    waiting_hours: Annotated[float, Gt(0), Le(168)] = 24
    """A handed cup waits this long to be shown."""


@dataclass(frozen=True)
class HintFigures:
    """When an axis is put into words. Alcohol lifts the words no higher than its own `felt_from` step."""

    faint: Annotated[float, Gt(0), Le(5)]
    """A feeling is mentioned once its value reaches this."""
    clear: Annotated[float, Gt(0), Le(5)]
    """It gets stronger words from here."""
    strong: Annotated[float, Gt(0), Le(5)]
    """It gets its strongest words from here."""
    slack: Share
    """How far a value may sag below an edge before the words change back."""

    def __post_init__(self) -> None:
        if not self.slack < self.faint < self.clear < self.strong:
            raise ValueError("slack, faint, clear and strong must rise in that order")


@dataclass(frozen=True)
class BodyFigures:
    """Everything that makes one character's body differ from another's."""

    alcohol: Alcohol
    """Clearance and reaction curves."""
    tolerance: Tolerance
    """What habit takes off."""
    thresholds: Thresholds
    """Collapse, blackout, vomiting and refusal."""
    crash: Crash
    """Mixing too many kinds."""
    hangover: HangoverFigures
    """The morning after."""
    recovery: Recovery
    """Memory coming back."""
    belief: BeliefFigures
    """Placebo."""
    cups: CupFigures
    """How long cups stay."""
    hints: HintFigures
    """When the companion is told."""


@dataclass(frozen=True)
class Sensitivity:
    """How strongly one agent feels each soft axis."""

    pleasure: Gain = 1.0
    arousal: Gain = 1.0
    closeness: Gain = 1.0
    guard: Gain = 1.0
    desire: Gain = 1.0


@dataclass(frozen=True)
class Tuning:
    """What the owner sets for one agent. A pace of 2 is twice as fast as the pack's."""

    sensitivity: Sensitivity = field(default_factory=Sensitivity)
    clearance_pace: Pace = 1.0
    recovery_pace: Pace = 1.0
    tolerance: bool = True
    capacity: float = 1.0
    """How much alcohol it holds, as a multiple. A constitution's figures already allow for it."""


@dataclass(frozen=True)
class Constitution:
    """All that a body runs on. The ledger keeps a copy, so editing a pack never rewrites the past."""

    figures: BodyFigures
    compounds: dict[str, Compound]
    tuning: Tuning = field(default_factory=Tuning)
    blackouts: bool = True

    @property
    def cleared_per_hour(self) -> float:
        return self.figures.alcohol.cleared_per_hour * self.tuning.clearance_pace

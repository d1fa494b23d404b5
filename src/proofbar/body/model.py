"""A body at one moment. It is its own checkpoint, and does not grow with the ledger."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from proofbar.body.belief import Belief
from proofbar.body.cup import Cup, Verb
from proofbar.body.figures import NO_PUSH, Axis, Constitution, Push

NEVER = datetime(1970, 1, 1, tzinfo=UTC)

Happening = Literal["crash", "vomit", "cannot_drink"]
Fate = Literal["drank", "ate", "declined"]
Stage = Literal["open", "gone", "outline", "fragments"]


@dataclass(frozen=True)
class Held:
    """A cup within reach. `stretch` counts the mouthfuls taken since it was last picked up."""

    offer_id: str
    cup: Cup
    until: datetime
    taken: int = 0
    stretch: int = 0
    beliefs: tuple[Belief, ...] = ()
    belief_push: Push = NO_PUSH
    draw: float = 1.0
    crashed: bool = False
    waiting: bool = False
    """It was handed over, and the agent has not been shown it yet."""

    @property
    def remaining(self) -> int:
        return self.cup.mouths - self.taken

    @property
    def place(self) -> Literal["hand", "bar", "offered"]:
        return "hand" if self.stretch else "bar" if self.taken else "offered"

    @property
    def pushes(self) -> "Pushes":
        share = self.stretch / self.cup.mouths
        character = self.cup.character + Push(pleasure=self.cup.liking)
        return Pushes(self.cup.half_life_minutes, character * share, self.belief_push * share)


@dataclass(frozen=True)
class Pushes:
    """Character and belief that fade together. They stay apart because belief has a limit of its own."""

    half_life_minutes: float
    character: Push
    belief: Push


@dataclass(frozen=True)
class Hangover:
    strength: float
    half_life_hours: float
    relief: float = 0.0
    """The share of its strength, and of the time it still has to run, that remedies take away."""
    holds_hours: float = 0.0
    """How much longer it stays at full strength."""


@dataclass(frozen=True)
class Memory:
    """When a closed blackout reaches each later stage."""

    outline_at: datetime
    fragments_at: datetime
    back_at: datetime


@dataclass(frozen=True)
class Blackout:
    """A blackout that is open or still recovering, with the facts that its outline gives."""

    id: str
    opened_at: datetime
    closed_at: datetime | None = None
    memory: Memory | None = None
    cups: tuple[str, ...] = ()
    sick: bool = False

    def holds(self, at: datetime) -> bool:
        return self.opened_at <= at <= (self.closed_at or at)

    def stage(self, now: datetime) -> Stage:
        if self.memory is None:
            return "open"
        if now < self.memory.outline_at:
            return "gone"
        return "outline" if now < self.memory.fragments_at else "fragments"


@dataclass(frozen=True)
class Intake:
    """Standard drinks by ingredient, drunk within a minute of `at`."""

    at: datetime
    sources: dict[str, float]


@dataclass(frozen=True)
class Sensation:
    """What the agent said a cup would feel like."""

    text: str
    until: datetime


@dataclass(frozen=True)
class Mishap:
    """Something that a mouthful did, kept so that the agent can be told of it later."""

    at: datetime
    kind: Happening
    offer_id: str


@dataclass(frozen=True)
class Treat:
    """What became of something that the agent served its person, kept so that it can be told."""

    at: datetime
    served_at: datetime
    name: str
    fate: Fate


@dataclass(frozen=True)
class Had:
    """Cups of one name that still act on the body, and the blackout that they were drunk in, if any."""

    name: str
    verb: Verb
    blackout_id: str
    cups: float
    first_at: datetime
    last_at: datetime
    until: datetime
    """When all but their alcohol has worn off."""
    in_bout: bool
    """They held alcohol, and the body has not been sober since."""
    left_hangover: bool = False


@dataclass(frozen=True)
class Level:
    """How strongly an axis is felt, from 1 to 3, and the most it has been since the last mouthful."""

    positive: bool
    step: int
    crest: int


@dataclass(frozen=True)
class Body:
    """Every amount is as of `at`. `Body(constitution)` has never drunk anything."""

    constitution: Constitution
    at: datetime = NEVER
    alcohol: float = 0.0
    bout_peak: float = 0.0
    lifetime_drinks: float = 0.0
    lifetime_sips: int = 0
    compounds: dict[str, float] = field(default_factory=dict)
    fading: tuple[Pushes, ...] = ()
    sensations: tuple[Sensation, ...] = ()
    cups: tuple[Held, ...] = ()
    emptied: tuple[str, ...] = ()
    intake: tuple[Intake, ...] = ()
    queasy_until: datetime | None = None
    hangovers: tuple[Hangover, ...] = ()
    blackouts: tuple[Blackout, ...] = ()
    levels: dict[Axis, Level] = field(default_factory=dict)
    # Changes with every event that can move an axis, so that a view can tell those from mere time.
    cause: int = 0
    relief: float = 0.0
    """The relief that the hangover of this bout will start with."""
    mishaps: tuple[Mishap, ...] = ()
    hangover_holds_hours: float = 0.0
    """How long the hangover of this bout will hold, by the figures in force at its last mouthful."""
    had: tuple[Had, ...] = ()
    imagined_alcohol: float = 0.0
    """What the agent believes it drank and did not. It clears like the real thing, and is only felt."""
    imagined_compounds: dict[str, float] = field(default_factory=dict)
    remembered: tuple[Blackout, ...] = ()
    """Blackouts whose memory has come back in the last few hours."""
    treats: tuple[Treat, ...] = ()

    def cups_at(self, place: Literal["hand", "bar", "offered"]) -> tuple[Held, ...]:
        return tuple(held for held in self.cups if held.place == place)

    def held(self, offer_id: str) -> Held | None:
        return next((held for held in self.cups if held.offer_id == offer_id), None)


def reached(amount: float, edge: float) -> bool:
    """Three thirds of an edge reach it, whatever floating point makes of them."""
    return amount >= edge - 1e-9

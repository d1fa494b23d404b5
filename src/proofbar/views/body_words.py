"""The wording of the body. All of it reaches the agent, except `owner`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Len

from proofbar.body.actions import Reason
from proofbar.body.events import Happening
from proofbar.body.figures import Axis
from proofbar.body.model import Level

Line = Annotated[str, Len(1, 200)]
Wordings = Annotated[tuple[Line, ...], Len(1, 20)]

Feeling = Literal[
    "glad", "low", "lively", "sleepy", "warm", "distant", "wary", "open", "wanting", "sated", "blurred"
]
_FEELINGS: dict[tuple[Axis, bool], Feeling] = {
    ("pleasure", True): "glad",
    ("pleasure", False): "low",
    ("arousal", True): "lively",
    ("arousal", False): "sleepy",
    ("closeness", True): "warm",
    ("closeness", False): "distant",
    ("guard", True): "wary",
    ("guard", False): "open",
    ("desire", True): "wanting",
    ("desire", False): "sated",
    ("precision", False): "blurred",
}

StateWording = Literal[
    "collapse",
    "blackout",
    "gone",
    "outline",
    "fragments",
    "hangover",
    "hangover_faint",
    "hangover_masked",
    "cannot_drink",
]
Scene = Literal[
    "sober", "first", "tipsy", "drunk", "collapse", "blackout", "sick", "ebbing", "hangover", "recovering"
]


@dataclass(frozen=True)
class Hint:
    """One feeling in everyday words. A hint says how it is, and never how to speak or what to do."""

    faint: Wordings
    """When it is just noticeable."""
    clear: Wordings
    """When it is plain."""
    strong: Wordings
    """When it is hard to ignore."""
    fading: Wordings
    """When it is faint after having been stronger."""


@dataclass(frozen=True)
class CupWords:
    """Cups within reach, for an agent that has tools. They may use `{name}`, `{mouths}` and `{minutes}`."""

    in_hand: Line
    """The cup it is holding."""
    on_bar: Line
    """A cup it has put down."""
    offered: Line
    """A cup it has been handed and has not tasted."""


@dataclass(frozen=True)
class OwnerWords:
    """What the owner reads. The agent never sees it."""

    axes: dict[Axis, Line]
    """The name of each axis."""
    scenes: dict[Scene, Wordings]
    """The first sentence of the line on the effect: where the evening stands."""
    touches: dict[Feeling, Wordings]
    """Its second sentence: the feeling that sets this drink apart."""


@dataclass(frozen=True)
class BodyWords:
    marker: Literal["[Proof state]", "[Proof 状态]"]
    """What a note starts with. The gateway knows a hook's note by it, so it is one of these two."""
    instruction: Annotated[str, Len(1, 1000)]
    """The standing instruction, given once in a chat."""
    closing: Line
    """Said once, when everything has worn off."""
    quotation: Line
    """How a `{text}` that someone else wrote is quoted."""
    space: Annotated[str, Len(0, 1)]
    """What stands between two sentences."""
    sensation: Line
    """A `{sensation}` that the agent expected of a cup, in its own words."""
    hints: dict[Feeling, Hint]
    """What each feeling is like. The wordings of a list take turns."""
    states: dict[StateWording, Line]
    """Objective states, and the stages of recovery from a blackout."""
    events: dict[Happening, Wordings]
    """Objective events, told once."""
    cups: CupWords
    """Cups within reach."""
    refusals: dict[Reason, Line]
    """Why an action was refused. `{words}` lists what may be expected of a cup."""
    owner: OwnerWords
    """The owner's view."""


def feeling_of(axis: Axis, level: Level) -> Feeling:
    return _FEELINGS[axis, level.positive]


def in_turn(wordings: tuple[str, ...], turn: int) -> str:
    """The same words for as long as nothing is drunk, and other words after the next drink."""
    return wordings[turn % len(wordings)]

"""The wording of the body. All of it reaches the agent, except `owner`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Len

from proofbar.body.actions import Reason
from proofbar.body.events import Happening
from proofbar.body.feelings import Feeling
from proofbar.marker import Marker
from proofbar.views.owner import OwnerWords
from proofbar.views.wording import Line, Wordings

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
    """Cups within reach. They may use `{name}`, `{mouths}` and `{minutes}`."""

    in_hand: Line
    """The cup it is holding."""
    on_bar: Line
    """A cup it has put down. Only an agent with tools is told."""
    offered: Line
    """A cup it has been handed and has not tasted, for an agent with tools."""


@dataclass(frozen=True)
class BodyWords:
    marker: Marker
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

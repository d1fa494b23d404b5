"""The wording of the body. All of it reaches the agent, except `owner`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Len

from proofbar.body.actions import Reason
from proofbar.body.feelings import Feeling
from proofbar.body.model import Fate, Happening
from proofbar.marker import Marker
from proofbar.views.owner import OwnerWords
from proofbar.views.wording import Line, Wordings

StateWording = Literal[
    "collapse",
    "blackout",
    "gone",
    "outline",
    "fragments",
    "hangover_mild",
    "hangover",
    "hangover_heavy",
    "hangover_eased",
    "hangover_faint",
    "hangover_masked",
    "cannot_drink",
    "recovered",
    "remembered",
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
    """When it is faint after having been stronger, and still falling."""


@dataclass(frozen=True)
class SensationWords:
    """What alcohol or a compound does to the body, by how much of it there is."""

    faint: Wordings
    """A little of it. A cup that is only believed to hold it gets these too."""
    clear: Wordings
    """A good deal of it."""
    strong: Wordings
    """A lot of it."""


@dataclass(frozen=True)
class HadWords:
    """What the companion has had, and roughly when. Cups get one sentence, and food another."""

    together: Annotated[str, Len(0, 200)]
    """For things that it had at about one time. If it is empty, notes do not say what was had."""
    spread: Line
    """For things that it had over a longer while. The time is that of the last."""
    drank: Line
    """What it drank."""
    ate: Line
    """What it ate."""
    both: Line
    """Joins those two."""
    cups: Annotated[tuple[Line, ...], Len(2, 20)]
    """Part of a cup, one cup, two cups and so on. The last stands for any more. `{names}` is the plural."""
    plural: Line
    """The plural of any drink's `{name}`."""
    plurals: dict[str, Line]
    """By name, the drinks that have a plural of their own."""
    helpings: Annotated[tuple[Line, ...], Len(2, 20)]
    """The same for food."""
    bowls: Annotated[tuple[Line, ...], Len(2, 20)]
    """The same for soup and porridge, which take the wording of `drank`."""
    more: Line
    """Ends a list that leaves out what a blackout hides, or what the note has no room for."""
    comma: Line
    """Stands between the things in a list."""
    last_comma: Line
    """Stands before the last of them."""
    when: Annotated[tuple[Line, ...], Len(6, 6)]
    """Up to half an hour ago, an hour, two and a half hours, six hours, a day, and longer."""


@dataclass(frozen=True)
class CupWords:
    """Cups within reach. They may use `{name}`, `{mouths}` and `{minutes}`."""

    in_hand: Line
    """The cup it is holding."""
    on_bar: Line
    """A cup it has put down. Only a companion with tools is told."""
    offered: Line
    """A cup it has been handed and has not tasted, for a companion with tools."""


@dataclass(frozen=True)
class BodyWords:
    marker: Marker
    """What a note starts with. The gateway knows a hook's note by it, so it is one of these two."""
    instruction: Annotated[str, Len(1, 1000)]
    """The standing instruction, given once in a chat."""
    care: Line
    """Ends the standing instruction: the person's trouble comes before any state."""
    closing: Line
    """Said once, when everything has worn off."""
    quotation: Line
    """How a `{text}` that someone else wrote is quoted."""
    space: Annotated[str, Len(0, 1)]
    """What stands between two sentences."""
    sensation: Line
    """A `{sensation}` that the companion expected of a cup, in its own words."""
    hints: dict[Feeling, Hint]
    """What each feeling is like. The wordings of a list take turns."""
    sensations: dict[str, SensationWords]
    """By `alcohol` or a compound's id. A note gives one sensation, from the strongest."""
    had: HadWords
    """What it has had."""
    states: dict[StateWording, Line]
    """Objective states, and the stages of recovery from a blackout."""
    events: dict[Happening, Wordings]
    """Objective events, told once."""
    earlier: dict[Literal["vomit", "crash"], Line]
    """The same events, for a chat that hears of them later. The time is one of `had.when`."""
    treats: dict[Fate, Line]
    """What the person did with something that the companion served them, told once."""
    cups: CupWords
    """Cups within reach."""
    dishes: CupWords
    """The same for food."""
    refusals: dict[Reason, Line]
    """Why an action was refused. `{words}` lists what may be expected of a cup."""
    owner: OwnerWords
    """The owner's view."""

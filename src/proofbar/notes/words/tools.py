"""The wording of the agent's tools. Users pay for descriptions on every turn, so they are short."""

from dataclasses import dataclass
from typing import Literal

ToolName = Literal[
    "proof_turn_context",
    "proof_bar",
    "proof_look",
    "proof_drink",
    "proof_drink_link",
    "proof_sip",
    "proof_reject_link",
    "proof_pour",
    "proof_history",
    "proof_reset",
    "respond",
]
Argument = Literal[
    "drinkId",
    "offerId",
    "topic",
    "mouths",
    "beliefs",
    "about",
    "confidence",
    "subjectiveDescription",
    "inner_voice",
]


FoodVerb = Literal["sip", "sup", "eat", "bite", "nibble", "spoon", "slurp", "lick"]


@dataclass(frozen=True)
class VerbWords:
    """One way of taking food, in place of the keys of the same names."""

    emptied: str
    """It was finished."""
    sipped: str
    """Some is left."""


@dataclass(frozen=True)
class ToolWords:
    """Tool descriptions, and the readable text of their results."""

    descriptions: dict[ToolName, str]
    """What each tool does."""
    arguments: dict[Argument, str]
    """What an argument means, where its name does not say."""
    voice_prompt: str
    """The description of the inner-voice prompt."""
    unnamed_mix: str
    """The name of a mix that was given none."""
    menu: str
    """Above the menu."""
    message: str
    """The note that came with a cup."""
    emptied: str
    """A cup was drunk to the end."""
    sipped: str
    """Some of a cup is left."""
    verbs: dict[FoodVerb, VerbWords]
    """The same two for each `verb` that a food may have."""
    foods: str
    """Before the `{names}` of what there is to eat."""
    put_down: str
    """Another cup was put on the bar to make room."""
    declined: str
    """A cup was declined."""
    sobered: str
    """After a reset."""
    nothing_to_say: str
    """The text of `proof_turn_context` when there is no state."""
    responded: dict[Literal["delivered", "queued", "dry_run"], str]
    """What became of a `respond` call."""

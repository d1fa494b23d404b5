"""The wording of life at the table: the open bar, rounds, and what the agent remembers having."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len

from proofbar.views.wording import Line


@dataclass(frozen=True)
class DayWords:
    """A past day, in words and with no figures."""

    today: Line
    """The present day or night."""
    yesterday: Line
    """The one before."""
    this_week: Line
    """Up to six days ago."""
    this_year: Line
    """Earlier this year."""
    last_year: Line
    """Last year."""
    long_ago: Line
    """Before that."""
    months: Annotated[tuple[Line, ...], Len(12, 12)]
    """From January."""
    days: Annotated[tuple[Line, ...], Len(31, 31)]
    """The days of a month."""


@dataclass(frozen=True)
class TableWords:
    """The open bar, rounds, and memory of the table."""

    open_bar: Annotated[str, Len(1, 2000)]
    """Teaches the open bar's tags, once in a chat."""
    bar_closed: Line
    """Told to a chat that was taught them, once the open bar is turned off."""
    no_cup: Line
    """The last cup that a note showed is gone, but the bar is open."""
    unknown: Line
    """A tag named something that the catalogue lacks, and gave no kind."""
    refused: Line
    """A tag named something that would not go down."""
    tasted: Line
    """How something tasted that a tag took."""
    ate: Line
    """Shown for a reply that held only an eating tag."""
    for_you: Line
    """The text of the link to a cup that the companion poured."""
    poured: Line
    """The result of `proof_pour`."""
    round: Line
    """The cup is a round."""
    waited: Line
    """The cup stood a while before it was seen."""
    intro: Line
    """Gives the menu's line for a handed cup."""
    new: Line
    """It has never had this."""
    usual: Line
    """It has had this on three or more days of the past thirty."""
    last_had: Line
    """When it last had this."""
    came_with: Line
    """The note that came with it that time."""
    came_with_earlier: Line
    """The latest note that came with it, if that was an earlier time."""
    when: DayWords
    """Days, for those lines and for `proof_history`."""
    evening: Line
    """One day in `proof_history`."""
    times: Annotated[tuple[Line, ...], Len(2, 20)]
    """A cup that it had once, twice and so on. The last stands for any more."""
    with_note: Line
    """A cup there that came with a note."""
    as_round: Line
    """A cup there that was a round."""
    was_sick: Line
    """Ends a day on which it was sick."""
    partly_lost: Line
    """Ends `proof_history` while a blackout hides some of it."""
    no_past: Line
    """`proof_history` has nothing to tell."""

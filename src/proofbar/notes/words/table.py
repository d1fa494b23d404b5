"""The wording of life at the table: the open bar, rounds, and what the agent remembers having."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len

_Line = Annotated[str, Len(1, 200)]


@dataclass(frozen=True)
class DayWords:
    """A past day, in words and with no figures."""

    today: _Line
    """The present day or night."""
    yesterday: _Line
    """The one before."""
    this_week: _Line
    """Up to six days ago."""
    this_year: _Line
    """Earlier this year."""
    last_year: _Line
    """Last year."""
    long_ago: _Line
    """Before that."""
    months: Annotated[tuple[_Line, ...], Len(12, 12)]
    """From January."""
    days: Annotated[tuple[_Line, ...], Len(31, 31)]
    """The days of a month."""


@dataclass(frozen=True)
class TableWords:
    """The open bar, rounds, and memory of the table."""

    open_bar: Annotated[str, Len(1, 2000)]
    """Teaches the open bar's tags, once in a chat."""
    bar_closed: _Line
    """Told to a chat that was taught them, once the open bar is turned off."""
    no_cup: _Line
    """The last cup that a note showed is gone, but the bar is open."""
    unknown: _Line
    """A tag named something that the catalogue lacks, and gave no kind."""
    refused: _Line
    """A tag named something that would not go down."""
    tasted: _Line
    """How something tasted that a tag took."""
    ate: _Line
    """Shown for a reply that held only an eating tag."""
    for_you: _Line
    """The text of the link to a cup that the companion poured."""
    poured: _Line
    """The result of `proof_pour`."""
    round: _Line
    """The cup is a round."""
    waited: _Line
    """The cup stood a while before it was seen."""
    intro: _Line
    """Gives the menu's line for a handed cup."""
    new: _Line
    """It has never had this."""
    usual: _Line
    """It has had this on three or more days of the past thirty."""
    last_had: _Line
    """When it last had this."""
    came_with: _Line
    """The note that came with it that time."""
    came_with_earlier: _Line
    """The latest note that came with it, if that was an earlier time."""
    when: DayWords
    """Days, for those lines and for `proof_history`."""
    evening: _Line
    """One day in `proof_history`."""
    times: Annotated[tuple[_Line, ...], Len(2, 20)]
    """A cup that it had once, twice and so on. The last stands for any more."""
    with_note: _Line
    """A cup there that came with a note."""
    as_round: _Line
    """A cup there that was a round."""
    was_sick: _Line
    """Ends a day on which it was sick."""
    partly_lost: _Line
    """Ends `proof_history` while a blackout hides some of it."""
    no_past: _Line
    """`proof_history` has nothing to tell."""

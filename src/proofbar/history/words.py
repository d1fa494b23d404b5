"""The wording of notes and gaps, and the tables of what apps write in the person's place."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le, Len, MaxLen

_Line = Annotated[str, Len(1, 400)]
_Sign = Annotated[str, Len(2, 200)]

WrapperKind = Literal["instruction", "context", "attachment"]


@dataclass(frozen=True)
class HistoryWords:
    gap_open: _Line
    """Stands where turns are hidden, while the blackout lasts."""
    gap: _Line
    """Stands where turns are hidden, once the blackout has closed."""
    gap_for_others: _Line
    """Stands there for a reader who did not drink: another speaker, or whoever sums up a transcript."""
    outline: _Line
    """Proofbar's own facts about a blackout begin with roughly `{when}` it was."""
    outline_cups: _Line
    """The `{cups}` that the companion was handed."""
    outline_sick: _Line
    """Added when the companion was sick."""
    fragments: _Line
    """A few `{scraps}` of the hidden turns."""
    recalled: _Line
    """Gives the `{facts}` in a note, when the app no longer sends the hidden turns."""
    returned: _Line
    """Comes before the hidden turns that a summary left out, once memory is back."""
    returned_person: _Line
    """Stands before each of the person's lines among those turns."""
    returned_agent: _Line
    """Stands before each of the companion's lines among them."""
    when: _Line
    """Joins a `{weekday}` and a `{part}` of the day."""
    weekdays: Annotated[tuple[_Line, ...], Len(7, 7)]
    """From Monday."""
    day_parts: Annotated[tuple[_Line, ...], Len(4, 4)]
    """Six hours each, from midnight."""
    quoted: _Line
    """Puts `{text}` in quotation marks."""
    comma: _Line
    """Stands between the things in a list."""
    no_cup: _Line
    """Said once when the last cup that a note showed is gone."""


@dataclass(frozen=True)
class SidePrompt:
    """Marks a request that an app makes for itself, such as for a title."""

    text: _Sign
    """Words of the prompt, exactly as the app sends them."""
    within: Annotated[int, Ge(0), Le(100_000)] = 200
    """How many characters may come before them. 0 means that the message starts with them."""
    with_history: bool = False
    """Whether the app sends the chat's messages with it. If not, a person who quotes it is left alone."""
    translates: bool = False
    """The request is about one text that the person picked, so that text is never masked."""


@dataclass(frozen=True)
class Wrapper:
    """Text that an app adds in the user role. It is never read as the person's."""

    opens: _Sign
    """How it starts, at the start of a line."""
    closes: Annotated[str, MaxLen(200)] = ""
    """How it ends. Empty means that it runs to the end of its text block."""
    kind: WrapperKind = "context"
    """In a hidden turn an `instruction` stays, an `attachment` goes, and `context` stays only at the
    head of the chat."""


@dataclass(frozen=True)
class Apps:
    side_prompts: Annotated[dict[str, SidePrompt], MaxLen(500)]
    """By any name. A pack adds a row under a new name, or replaces one under its name."""
    wrappers: Annotated[dict[str, Wrapper], MaxLen(500)]
    """By any name. Where two start alike, the longer `opens` wins."""
    memory_tools: Annotated[dict[str, _Sign], MaxLen(200)]
    """Part of the name of each tool that stores or recalls memories. Only its letters are compared. What was
    said in a blackout is masked in such a tool's results."""
    speakers: Annotated[dict[str, _Sign], MaxLen(50)]
    """How an app names the next speaker of a group chat, with `{name}` in the name's place."""

"""The wording of the inner voice, and of cups that are answered with reply tags."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated

from annotated_types import Len

from proofbar.history.note import Note
from proofbar.views.wording import Line
from proofbar.wire.tags import Showing

_Passage = Annotated[str, Len(1, 4000)]


@dataclass(frozen=True)
class DishWords:
    """For food that is handed over, in place of the keys of the same names."""

    handed: Line
    """Opens the offer. `{name}` is the dish's name."""
    handed_taste: Line
    """How it will `{taste}`."""
    how_to_answer: _Passage
    """How to eat or decline it with a tag."""
    cannot_drink: _Passage
    """Stands in its place while nothing will go down."""
    how_to_sip: _Passage
    """How to go on eating."""


@dataclass(frozen=True)
class VoiceWords:
    prompt: _Passage
    """What an aside is and when to leave it out. `{partner}` is the partner's name."""
    by_tag: _Passage
    """Follows the prompt in a note: how to write an aside with the `<inner_voice>` tag."""
    by_respond: _Passage
    """Follows the prompt over MCP: how to write an aside with the `respond` tool."""
    voice_off: Line
    """Told to a model that was given the prompt, once the voice is turned off."""
    partner: Line
    """Stands for the partner when no name is set."""
    label: Line
    """The title of the fold when the owner has chosen none."""
    drank: Line
    """Shown for a reply that held only a drink tag."""
    declined: Line
    """Shown for a reply that held only a decline tag, or a drink tag while nothing will go down."""
    silent: Line
    """Shown for any other reply that held only tags."""
    handed: Line
    """Opens the offer of a cup. `{name}` is the cup's name."""
    handed_message: Line
    """The `{message}` that came with the cup."""
    handed_taste: Line
    """How the cup will `{taste}` if it is drunk."""
    how_to_answer: _Passage
    """How to drink or decline a handed cup with a tag."""
    cannot_drink: _Passage
    """Stands in its place while nothing will go down."""
    how_to_sip: _Passage
    """How to go on with a cup in hand."""
    dish: DishWords
    """What differs when the cup is food."""

    def for_cup(self, eaten: bool) -> "VoiceWords":
        return replace(self, **vars(self.dish)) if eaten else self

    def hiding_echoes(self, showing: Showing | None, notes: Collection[Note]) -> Showing | None:
        """`showing`, and a reply that repeats one of these notes does not show it."""
        if not (texts := tuple(filter(None, (note.text for note in notes)))):
            return showing
        showing = showing or Showing("quote", "", "", "", self.silent, reads_tags=False)
        return replace(showing, notes=texts, note_bodies=tuple(note.body for note in notes))

    def prompt_for_tags(self, partner: str | None, own_prompt: str | None) -> str:
        return self._prompt(partner, own_prompt, self.by_tag)

    def prompt_for_respond(self, partner: str | None, own_prompt: str | None) -> str:
        return self._prompt(partner, own_prompt, self.by_respond)

    def offer(self, *, name: str, look: str, message: str | None, taste: str) -> str:
        """A handed cup, as the agent first sees it."""
        lines = (
            self.handed.replace("{name}", _one_line(name)),
            look,
            message and self.handed_message.replace("{message}", _one_line(message)),
            taste and self.handed_taste.replace("{taste}", taste),
        )
        return "\n".join(filter(None, lines))

    def _prompt(self, partner: str | None, own_prompt: str | None, how: str) -> str:
        # Not str.format: the owner's own prompt may hold any braces.
        prompt = f"{(own_prompt or '').strip() or self.prompt.strip()}\n{how.strip()}"
        return prompt.replace("{partner}", _one_line(partner or "") or self.partner)


def _one_line(text: str) -> str:
    """Keeps a name or message from starting a line of the note, or writing a tag into it."""
    return " ".join(text.split()).replace("<", "‹").replace(">", "›")

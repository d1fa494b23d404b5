"""The cups in a note. An agent answers a cup with a tag behind the gateway, and with a tool elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from proofbar.body.state import State
from proofbar.notes.body import cup_line
from proofbar.notes.quoting import inert
from proofbar.notes.words.body import BodyWords
from proofbar.notes.words.voice import VoiceWords

_CANNOT_DRINK = "cannot drink"
"""Stands among the keys of the cups, so that the way to drink is given once it works again."""


@dataclass(frozen=True)
class OfferWords:
    """A handed cup: the message that came with it, how it looks, and how it would taste."""

    note: str
    look: str
    taste: str


def keys_for_tools(state: State) -> tuple[str, ...]:
    cups = filter(None, (state.cup_in_hand, *state.cups_on_bar, *state.offers))
    return tuple(f"{cup.offer_id} {cup.remaining}" for cup in cups)


def keys_for_tags(state: State) -> tuple[str, ...]:
    in_hand = [f"{state.cup_in_hand.offer_id} {state.cup_in_hand.remaining}"] if state.cup_in_hand else []
    keys = (*in_hand, *(cup.offer_id for cup in state.offers))
    return (*keys, _CANNOT_DRINK) if state.offers and state.cannot_drink else keys


def lines_for_tags(
    state: State,
    shown: Sequence[str],
    describe: Callable[[str], OfferWords],
    remarks_on: Callable[[str], str],
    body: BodyWords,
    voice: VoiceWords,
) -> list[str]:
    """`shown` are the keys of the cups that the agent knows of. The two functions take an offer's id."""
    lines = []
    if held := state.cup_in_hand:
        lines.append(cup_line(held, state, body))
        if not state.offers and not any(key.startswith(f"{held.offer_id} ") for key in shown):
            lines.append(voice.for_cup(held.cup.eaten).how_to_sip)
    # A tag answers the newest offer, so the others wait their turn.
    for offer in state.offers[-1:]:
        senses, voice = describe(offer.offer_id), voice.for_cup(offer.cup.eaten)
        name, message = inert(offer.cup.name), inert(offer.cup.note or "")
        taste = "" if state.cannot_drink else senses.taste
        lines.append(voice.offer(name=name, look=senses.look, message=message, taste=taste))
        lines += filter(None, [remarks_on(offer.offer_id)])
        lines.append(voice.cannot_drink if state.cannot_drink else voice.how_to_answer)
    return lines

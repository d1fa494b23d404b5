"""What a host's hook or plugin asks for: whom it senses, and the note for one chat."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
from cryptography.fernet import InvalidToken

from proofbar.history.notes import FADING_PAUSE
from proofbar.service.bar import state
from proofbar.service.person import sensing
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent
from proofbar.views.agent import change


@dataclass(frozen=True)
class ChatNote:
    """`told` stands for all that the chat has been told. The host keeps it and sends it back next turn."""

    text: str
    told: str


class _Told(msgspec.Struct, frozen=True, array_like=True):
    agent_id: str
    at: datetime | None = None
    body: str = ""
    person: str = ""
    cups: tuple[tuple[str, int], ...] = ()
    instruction: bool = False


def note_for_chat(ctx: Context, agent: Agent, sealed: str, *, lost: bool) -> ChatNote:
    """Nothing is stored here, so a note that never reached the host is simply made again.

    `lost` means that earlier notes have left the chat, as in a compaction: what still holds is said again.
    """
    if not agent.notes:
        return ChatNote("", sealed)
    told, now = _opened(ctx, agent, sealed), ctx.now()
    with ctx.store.read():
        view = state.view_of(ctx, agent)
        person_key, person_text = sensing.person_part(ctx, agent, told.person)
    held = filter(None, (view.cup_in_hand, *view.cups_on_bar, *view.offers))
    cups = tuple((cup.offer_id, cup.remaining_mouths) for cup in held)
    body = change(told.body, view.key)
    just_told = told.at is not None and timedelta(0) <= now - told.at < FADING_PAUSE
    same_body = body == "none" or (body == "fading" and just_told)
    restate = lost and bool(view.key or person_key or cups)
    if same_body and (person_key, cups) == (told.person, told.cups) and not restate:
        return ChatNote("", sealed)
    words = ctx.packs.get(agent.pack).words_in(agent.language)
    instructed = told.instruction and not lost
    instruct = bool(view.key) and not instructed
    lines = (
        words.body.marker,
        words.body.instruction * instruct,
        words.body.closing * (body == "over"),
        *view.lines,
        person_text,
        *view.cup_lines,
        words.history.no_cup * (bool(told.cups) and not cups),
    )
    telling = _Told(agent.id, now, view.key, person_key, cups, instructed or instruct)
    return ChatNote("\n".join(filter(None, lines)), ctx.vault.seal(msgspec.json.encode(telling).decode()))


def _opened(ctx: Context, agent: Agent, sealed: str) -> _Told:
    """A token from another agent or another server counts as a new chat."""
    try:
        told = msgspec.json.decode(ctx.vault.unseal(sealed), type=_Told)
    except (InvalidToken, ValueError):
        return _Told(agent.id)
    return told if told.agent_id == agent.id else _Told(agent.id)

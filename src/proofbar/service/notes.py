"""Gathering what a note could say: the body, the person, the cups and the voice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

import msgspec
from cryptography.fernet import InvalidToken

from proofbar.body.model import Mishap
from proofbar.body.state import State, state_at
from proofbar.history.note import Note, Told
from proofbar.notes import cups, events
from proofbar.notes.body import agent_view, digest
from proofbar.notes.rule import News, Part, fold, note_for, says_the_same
from proofbar.packs.model import Words
from proofbar.service.bar import drinking, ledger, offers, reply_tags
from proofbar.service.past import memory
from proofbar.service.person import sensing
from proofbar.service.runtime.context import Context
from proofbar.service.voice.respond import partner_of
from proofbar.store.tables import receipts
from proofbar.store.tables.agents import Agent

_HEARD_KEPT = timedelta(days=30)


@dataclass(frozen=True)
class HookNote:
    """`told` stands for all that the chat has been told. The host keeps it and sends it back next turn."""

    text: str
    told: str


def for_gateway(
    ctx: Context,
    agent: Agent,
    state: State,
    told: Told,
    *,
    attempt: int,
    recalled: Mapping[str, str],
    earlier: Note | None = None,
    last_reply: Sequence[int] = (),
) -> Note | None:
    """The next note of a chat whose notes have told `told`. An empty one gets all that still stands.

    `recalled` gives, by id, the facts of blackouts that have no gap marker in the request. `earlier` is the
    note of an earlier try at this turn, which comes back if it says the same. `last_reply` are the ledger
    entries that the reply before this turn made, unless a blackout hides it.
    """
    words = ctx.words_for(agent)
    prompt = (
        "" if agent.voice == "off" else words.voice.prompt_for_tags(partner_of(agent), agent.voice_prompt)
    )
    describe = partial(drinking.offer_words, ctx, agent)
    remarks_on = partial(memory.remarks_on_handed, ctx, agent)
    outcome = "\n".join(reply_tags.outcome(ctx, agent, last_reply)) if last_reply else ""
    news = replace(
        _news(ctx, agent, state, told, words),
        voice=Part(prompt and digest(prompt), prompt or words.voice.voice_off),
        open_bar=Part("open", words.table.open_bar) if agent.open_bar else Part("", words.table.bar_closed),
        outcome=Part(outcome and digest(last_reply), outcome),
        cups=cups.keys_for_tags(state),
        cup_lines=lambda: (
            cups.lines_for_tags(state, told.cups or (), describe, remarks_on, words.body, words.voice)
            or [words.table.no_cup if agent.open_bar else words.history.no_cup]
        ),
        recalled={id_: words.history.recalled.replace("{facts}", facts) for id_, facts in recalled.items()},
    )
    note = note_for(news, told, attempt)
    return earlier if note and earlier and says_the_same(earlier, note) else note


def for_tools(ctx: Context, agent: Agent, told: Told, *, restate: bool = False) -> Note | None:
    """The next note for an agent that drinks with tools: behind a hook, or when it asks over MCP."""
    words = ctx.words_for(agent)
    offers.show_all(ctx, agent)
    with ctx.store.read():
        state = state_at(ledger.body_of(ctx, agent), ctx.now())
        return note_for(_news(ctx, agent, state, told, words), told, restate=restate)


def for_turn_context(ctx: Context, agent: Agent) -> str:
    """The tool cannot tell chats apart. It gives all that stands every time, and each event once."""
    key = f"heard {agent.id}".encode()
    with ctx.store.read() as tx:
        receipt = receipts.find(tx, key, ctx.now())
    heard = _unsealed(ctx, agent, receipt.sealed_answer if receipt else "")
    if (note := for_tools(ctx, agent, heard)) is None:
        return ""
    told = fold((heard, note.told))
    if (now_heard := Told(events=told.events, lost=told.lost)) != heard:
        with ctx.store.write() as tx:
            receipts.keep(
                tx, key, receipts.Receipt(b"", _sealed(ctx, agent, now_heard)), ctx.now() + _HEARD_KEPT
            )
    return note.text


def for_hook(ctx: Context, agent: Agent, sealed: str, *, lost: bool) -> HookNote:
    """Nothing is stored here, so a note that never reached the host is simply made again.

    `lost` means that earlier notes have left the chat, as in a compaction.
    """
    told = _unsealed(ctx, agent, sealed)
    if not agent.notes or (note := for_tools(ctx, agent, told, restate=lost)) is None:
        return HookNote("", sealed)
    return HookNote(note.text, _sealed(ctx, agent, fold((told, note.told))))


def _news(ctx: Context, agent: Agent, state: State, told: Told, words: Words) -> News:
    person_key, person_text = sensing.person_part(ctx, agent, told.person)
    return News(
        state,
        words.body,
        person=Part(person_key, person_text),
        cups=cups.keys_for_tools(state),
        cup_lines=partial(_cup_lines_for_tools, ctx, agent, state, told, words),
        events=events.untold(state, told, words.body, partial(_in_a_result, ctx, agent)),
    )


def _cup_lines_for_tools(ctx: Context, agent: Agent, state: State, told: Told, words: Words) -> list[str]:
    lines = list(agent_view(state, words.body).cup_lines)
    # The offers stand last.
    for at, held in enumerate(state.offers, len(lines) - len(state.offers)):
        if not any(key.startswith(held.offer_id) for key in told.cups or ()):
            lines[at] += words.body.space + memory.remarks_on_handed(ctx, agent, held.offer_id)
    return [line.rstrip() for line in lines] or [words.history.no_cup]


def _in_a_result(ctx: Context, agent: Agent, mishap: Mishap) -> bool:
    """A tool's result says what a drink did. A tag has no result."""
    return ledger.past_of(ctx, agent, mishap.offer_id)[-1].source == "tool"


def _sealed(ctx: Context, agent: Agent, told: Told) -> str:
    return ctx.vault.seal(msgspec.json.encode((agent.id, told)).decode())


def _unsealed(ctx: Context, agent: Agent, sealed: str) -> Told:
    """A token from another agent or another server counts as a new chat."""
    try:
        token = msgspec.json.decode(ctx.vault.unseal(sealed))
    except (InvalidToken, ValueError):
        return Told()
    match token:
        case [agent.id, told]:
            return msgspec.convert(told, Told)
        case [agent.id, at, body, person, held, instruction]:  # As version 0.1 sealed it.
            keys = [f"{offer_id} {mouths}" for offer_id, mouths in held]
            return msgspec.convert([at, body, person, instruction, None, keys], Told)
    return Told()

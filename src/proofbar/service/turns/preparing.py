"""Making a request ready for the provider."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from msgspec import structs

from proofbar.history.editing import Editor
from proofbar.history.pieces import Cutter
from proofbar.history.recognising import Chat
from proofbar.history.sides import is_flattened, is_side_request
from proofbar.history.transcripts import entries_in
from proofbar.notes.tokens import estimate_tokens
from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.service.turns.finishing import Ticket
from proofbar.service.turns.reading import Reading, read
from proofbar.service.turns.recording import record
from proofbar.service.turns.settling import past_of
from proofbar.store.tables import agents, traffic
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.traffic import RequestShape, SoftBecause
from proofbar.wire.protocol import Protocol
from proofbar.wire.requests import read_request, write_request
from proofbar.wire.tags import Showing


@dataclass(frozen=True)
class Prepared:
    body: bytes
    """The very object that came in, when there was nothing to change."""
    ticket: Ticket | None
    tags: Showing | None
    stream: bool


def prepare(
    ctx: Context,
    agent: Agent,
    protocol: Protocol,
    body: bytes,
    headers: Mapping[str, str],
    *,
    quiet: bool = False,
    records: bool = True,
) -> Prepared:
    """The note and the hidden mark are committed before this returns. `headers` have lower-case names."""
    pasts = {past.stretch: past for past in ctx.pasts.of(agent.id, protocol.request)} if records else {}
    request, pack = read_request(protocol.request, body, pasts), ctx.packs.get(agent.pack)
    if not records:
        with ctx.store.read() as tx:
            editor = _look(read(ctx, tx, agent, pack, request, headers))
        return Prepared(
            write_request(request, editor.edits() if editor else {}, {}), None, None, request.stream
        )
    is_side, take = quiet or is_side_request(request, headers, pack.apps), None
    if is_side and request.stretch:
        request = read_request(protocol.request, body)
    known = pasts[request.stretch] if request.stretch else None
    with ctx.store.write(flush=False) as tx:
        if agents.lock(tx, agent.id) is None:
            raise Refusal("unauthorized", "This companion has been removed.", "这位伙伴已被删除。")
        reading = read(ctx, tx, agent, pack, request, headers, known)
        if chat := None if is_side else reading.recognise(reading.scene.gaps):
            chat, take, editor = record(reading, chat)
            # Before the memory is trimmed for storing.
            terms = reading.terms(tuple(editor.gaps.values()))
            learnt = (reading.memory, _shape(protocol, reading, chat, editor))
            traffic.note_request(tx, agent.id, reading.now, learnt, count=0 if take.window else 1)
        else:
            if editor := _look(reading):
                _edit_transcript(reading, editor)
            traffic.note_request(tx, agent.id, reading.now, None)
    if take and take.window:
        # A hidden mark must outlast a power cut too. This flushed commit takes the one above with it.
        with ctx.store.write() as tx:
            traffic.note_request(tx, agent.id, reading.now, None)
    tokens = round(estimate_tokens("".join(editor.added))) if editor else 0
    edits = editor.edits() if editor else {}
    if chat and editor:
        for past in filter(None, (chat.past, past_of(reading, chat, terms, editor, edits))):
            ctx.pasts.keep(agent.id, protocol.request, past)
    return Prepared(
        write_request(reading.request, edits, agent.upstream.extra_body if agent.upstream else {}),
        Ticket(
            agent.id,
            reading.printer,
            take.id if take else 0,
            tokens,
            may_be_held=protocol.request.may_hold_history,
        ),
        reading.words.voice.hiding_echoes(
            _showing(reading, editor, is_side=take is None),
            (note.text for note in editor.notes.values()) if editor else (),
        ),
        request.stream,
    )


def unseen(
    ctx: Context, agent: Agent, protocol: Protocol, body: bytes, headers: Mapping[str, str] | None = None
) -> list[int]:
    """Which of a request's messages the model could not see if another turn followed them now."""
    request = read_request(protocol.request, body)
    with ctx.store.read() as tx:
        editor = _look(read(ctx, tx, agent, ctx.packs.get(agent.pack), request, headers or {}), closed=True)
    return sorted({request.items[index].at for index in editor.hidden_items}) if editor else []


def _look(reading: Reading, *, closed: bool = False) -> Editor | None:
    """Old notes and the blackout, for a request that is no turn of the agent's."""
    if (chat := reading.recognise(reading.scene.gaps)) is None:
        return None
    chat, gaps = (chat, reading.scene.gaps) if closed else reading.frozen(chat)
    opening, last = chat.opening, chat.exchanges[-1]
    if opening.kind == "regenerate":
        last.take = opening.earlier
    # A turn that ends in its reply is over, and must not find its way into a summary.
    is_open = not closed and opening.kind != "continuation"
    editor = reading.edit_history(chat, gaps, last.take.turn if last.take and is_open else 0)
    editor.answer(last)
    editor.close_gap()
    return editor


def _edit_transcript(reading: Reading, editor: Editor) -> None:
    """A summary outlives the blackout, so what it is made from must lack the hidden turns too."""
    apps = reading.apps
    if reading.scene.gaps and (entries := entries_in(reading.request.items, apps.transcripts.values())):
        items = [entry.item for entry in entries]
        request, cutter = (
            structs.replace(reading.request, items=items),
            Cutter(items, reading.printer, apps.wrappers),
        )
        if inner := _look(replace(reading, request=request, cutter=cutter, as_agent=False), closed=True):
            editor.edit_transcript(entries, inner.edits())


def _showing(reading: Reading, editor: Editor | None, *, is_side: bool) -> Showing | None:
    agent = reading.agent
    # A side request writes an aside only if it was shown the prompt for one.
    if not reading.as_agent or (
        is_side and not (editor and any(note.told.voice for note in editor.notes.values()))
    ):
        return None
    return reading.words.voice.showing(
        agent.voice,
        agent.voice_label,
        cup_in_reach=reading.scene.cup_in_reach and not is_side,
        cannot_drink=bool(reading.scene.state.cannot_drink),
    )


def _shape(protocol: Protocol, reading: Reading, chat: Chat, editor: Editor) -> RequestShape:
    notes = sum(bool(note.text) for note in editor.notes.values())
    return RequestShape(protocol.name, chat.length, notes, len(editor.hidden_turns), _soft_because(reading))


def _soft_because(reading: Reading) -> SoftBecause | None:
    if reading.agent.blackout != "hard":
        return "setting"
    if reading.request.held:
        return "provider_history"
    return "flattened" if is_flattened(reading.request) else None

"""A real request: its turn is recorded, sensed and given its note."""

from dataclasses import replace

from proofbar.history.clues import asking_clues
from proofbar.history.editing import Editor
from proofbar.history.opening import Opening, new_take
from proofbar.history.owners import Owned
from proofbar.history.recognising import Chat
from proofbar.history.sides import carries_hook_note, is_flattened
from proofbar.history.takes import Take
from proofbar.notes.rule import fold
from proofbar.service import notes
from proofbar.service.person.sensing import sense
from proofbar.service.turns.choices import Choices
from proofbar.service.turns.reading import Reading
from proofbar.service.turns.scene import scene_of
from proofbar.store.tables import turns

_NO_ONE_VIEW = -1
"""Parts of the take were written under different views, so none of its signed reasoning is kept."""


def record(reading: Reading, chat: Chat) -> tuple[Chat, Take, Editor]:
    chat, gaps = reading.frozen(_follow_the_kept_reply(reading, chat))
    opening, owned = chat.opening, chat.exchanges[-1]
    if opening.earlier and opening.kind == "loop":
        take = opening.earlier
        editor = reading.edit_history(chat, gaps, take.turn)
        if _lost_its_notes(reading, take, editor):
            take = _tell_again(reading, chat, take, editor)
    else:
        take = owned.take = _open_take(reading, chat)
        editor = reading.edit_history(chat, gaps, take.turn)
        _sense(reading, opening, take)
        if reading.as_agent and not take.occasion:
            _write_note(reading, chat, take, editor)
        _file(reading, chat, take, editor)
    editor.answer(owned)
    for changed in chat.changed:
        turns.save(reading.tx, reading.agent.id, changed)
    turns.file(reading.tx, reading.agent.id, chat.filings)
    return chat, take, editor


def _follow_the_kept_reply(reading: Reading, chat: Chat) -> Chat:
    choices = Choices(reading.ctx, reading.tx, reading.agent, reading.memory, reading.finder)
    if not choices.follow(chat.opening, reading.chat_id):
        return chat
    # A drink that came or went may have opened or closed a blackout.
    reading.now = reading.ctx.now()
    reading.scene = scene_of(reading.ctx, reading.agent, reading.words, reading.now)
    again = reading.recognise(reading.scene.gaps) or chat
    again.changed, again.filings = chat.changed + again.changed, chat.filings + again.filings
    return again


def _open_take(reading: Reading, chat: Chat) -> Take:
    memory, opening = reading.memory, chat.opening
    memory.last_take += 1
    first = len(chat.exchanges) == 1 and not reading.request.held
    take = new_take(
        opening, chat.exchanges[-1], memory.last_take, reading.now, chat=reading.chat_id, first=first
    )
    take.gaps = reading.scene.gaps
    if opening.earlier and opening.kind == "continuation":
        take.note, take.occasion = opening.earlier.note, opening.earlier.occasion
    if (stake := memory.stakes.get(take.slot)) and not stake.take:
        stake.take, take.entries = take.id, stake.entries
    for turn in (take.parent, take.turn):
        memory.tips.pop(turn, None)
    memory.tips[take.turn] = None
    return take


def _lost_its_notes(reading: Reading, take: Take, editor: Editor) -> bool:
    """The host has compacted the chat inside this tool loop, which may go on for hours."""
    had_notes = take.note or take.view not in (0, _NO_ONE_VIEW, editor.view)
    return bool(had_notes and reading.as_agent and not editor.notes)


def _tell_again(reading: Reading, chat: Chat, earlier: Take, editor: Editor) -> Take:
    chat.opening = replace(chat.opening, kind="continuation")
    take = chat.exchanges[-1].take = _open_take(reading, chat)
    take.note, take.gaps, take.slot = None, earlier.gaps, earlier.slot
    if reading.agent.notes:
        _write_note(reading, chat, take, editor, compacted=True)
    _file(reading, chat, take, editor)
    return take


def _sense(reading: Reading, opening: Opening, take: Take) -> None:
    """Once for each message. An edit is read for its new lines, so it never extends what was said."""
    if not reading.agent.person or opening.kind not in ("new", "edit") or is_flattened(reading.request):
        return
    known = opening.earlier.said if opening.earlier else ()
    if pieces := [p for p in opening.own if p.kind == "words" and p.print not in known]:
        items, last = reading.request.items, pieces[-1].item
        text = "\n".join(reading.cutter.text(p) for p in pieces if items[p.item].name == items[last].name)
        earlier = (
            (each.name, "\n".join(each.texts)) for each in reversed(items[:last]) if each.role == "user"
        )
        ref = f"{reading.agent.id}:{take.id}"
        sense(reading.ctx, reading.agent, text, ref, name=items[last].name, earlier=earlier)


def _write_note(reading: Reading, chat: Chat, take: Take, editor: Editor, *, compacted: bool = False) -> None:
    owned, earlier, held = chat.exchanges[-1], chat.opening.earlier, reading.held()
    told = fold(filter(None, (held.told if held else None, *(note.told for note in editor.notes.values()))))
    take.occasion = 1
    if compacted or _may_have_a_note(reading, owned):
        recalled = {
            gap.window: gap.facts for gap in take.gaps if gap.facts and gap.window not in editor.marked
        }
        note = notes.for_gateway(
            reading.ctx,
            reading.agent,
            reading.scene.state,
            told,
            take=take.id,
            recalled=recalled,
            earlier=earlier.note if earlier else None,
        )
        if note and editor.add_note(owned, note):
            take.note, told = note, fold((told, note.told))
    if reading.request.format.may_hold_history:
        take.told = told


def _may_have_a_note(reading: Reading, owned: Owned) -> bool:
    """Not in a tool loop that began elsewhere, and not beside a hook's note."""
    exchange, items = owned.exchange, reading.request.items
    if (
        not reading.agent.notes
        or not exchange.asked
        or any(items[at].role == "tool" for at in exchange.answered)
    ):
        return False
    merged = {item for item, _ in owned.others}
    start = next((at for at in exchange.asked if at not in merged), exchange.asked[-1])
    return not carries_hook_note(items[start:])


def _file(reading: Reading, chat: Chat, take: Take, editor: Editor) -> None:
    earlier = chat.opening.earlier
    carries_on_otherwise = earlier and chat.opening.kind == "continuation" and earlier.view != editor.view
    take.view = _NO_ONE_VIEW if carries_on_otherwise else editor.view
    turns.add(reading.tx, reading.agent.id, take)
    clues = asking_clues(take, chat.exchanges[-1].exchange)
    chat.filings.append((take, [*clues, reading.held_clue] if reading.request.conversation else clues))

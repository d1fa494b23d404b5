"""Which notes a request carries: the old ones that still stand, and a new one if there is news."""

from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from datetime import timedelta

from msgspec.structs import replace

from proofbar.history import Chat, Plan
from proofbar.history.attempt import Attempt
from proofbar.history.note import Note, Told
from proofbar.history.parse.sides import carries_hook_note
from proofbar.notes import budget
from proofbar.notes.rule import fold
from proofbar.service import notes
from proofbar.service.turns import seals
from proofbar.service.turns.health import system_of
from proofbar.service.turns.turn import Turn

_SAME_MOMENT = timedelta(minutes=10)
"""A reply that goes on within this time is told nothing new."""
_CHANGES_IN_A_ROW = 2


def replayed(turn: Turn, attempt: Attempt | None, returned: seals.Returned) -> Plan:
    """With the old notes alone."""
    chat, earlier = turn.chat, turn.chat.ending.earlier
    notes_from = max([earlier.notes_from if earlier else 0, *[each.notes_from for each in chat.attempts]])
    standing = {
        each.id: each.note
        for each in chat.attempts
        if each.note and each.sent and each.id >= notes_from and each.id not in chat.hidden and turn.as_agent
    }
    if attempt and attempt.note and attempt.id >= notes_from and turn.as_agent:
        standing[attempt.id] = attempt.note
    if not turn.agent.person:
        standing = {id_: note.without_person() if note.person else note for id_, note in standing.items()}
    attempt = attempt and replace(attempt, notes_from=notes_from)
    return Plan(turn.words.history, attempt, turn.as_agent, standing, returned.note)


def told(turn: Turn, attempt: Attempt, returned: seals.Returned) -> Plan:
    """With a new note too, if the attempt is due one. The plan's attempt records it."""
    plan, chat = replayed(turn, attempt, returned), turn.chat
    assert plan.attempt
    attempt, held = plan.attempt, chat.held
    tolds = [held.told] if held and held.told else []
    standing, heard = dict(plan.notes), _heard(turn.chat)
    if _is_due_a_note(turn, plan):
        in_sight = {each.blackout_id for each in chat.hidden.values()}
        recalled = {id_: gap.facts for id_, gap in chat.setting.gaps.items() if gap.facts} | returned.facts
        recalled = {id_: facts for id_, facts in recalled.items() if id_ not in in_sight}
        note = _note(turn, attempt, [*tolds, *(each.told for each in standing.values())], heard, recalled)
        sent = [*standing.values(), *filter(None, [note])]
        is_uncached = len(sent) > 1 and (_has_slid(turn) or _system_keeps_changing(turn))
        if standing and (is_uncached or budget.is_over(sent, None, chat.request)):
            alone = _note(turn, attempt, tolds, heard, recalled)
            if is_uncached or budget.is_over(sent, alone, chat.request):
                note, standing, attempt = alone, {}, replace(attempt, notes_from=attempt.id)
        attempt = replace(attempt, note=note)
        standing |= {attempt.id: note} if note else {}
        heard = fold([heard, note.told]) if note else heard
    so_far = (
        fold([*tolds, *(each.told for each in standing.values())])
        if chat.request.format.may_hold_history
        else Told()
    )
    # Events need remembering only while the body would tell of them.
    events = heard.events if turn.scene.state.has_news else ()
    so_far = replace(so_far, events=events, lost=heard.lost)
    return changed(plan, attempt=replace(attempt, told=so_far if so_far != Told() else None), notes=standing)


def _heard(chat: Chat) -> Told:
    """The events and blackouts that a chat knows of. Each turn hands them on, so they outlast their notes."""
    last = next((each for each in reversed(chat.attempts) if each.id not in chat.hidden), chat.held)
    return last.told if last and last.told else Told()


def _note(
    turn: Turn, attempt: Attempt, standing: Sequence[Told], heard: Told, recalled: Mapping[str, str]
) -> Note | None:
    earlier = turn.chat.ending.earlier
    return notes.for_gateway(
        turn.ctx,
        turn.agent,
        turn.scene.state,
        replace(fold(standing), events=heard.events, lost=heard.lost),
        attempt=attempt.id,
        recalled=recalled,
        earlier=earlier.note if earlier else None,
        last_reply=_entries_of_the_last_reply(turn),
    )


def _entries_of_the_last_reply(turn: Turn) -> tuple[int, ...]:
    parent = turn.chat.ending.parent
    if parent is None or turn.chat.ending.kind in ("loop", "continuation") or turn.chat.matcher.hides(parent):
        return ()
    # Its own record lacks the choices that were made only now, when this request showed it was kept.
    applied = turn.progress.applied.get(parent.swipe_group)
    return applied.entries if applied and applied.attempt == parent.id else parent.entries


def _is_due_a_note(turn: Turn, plan: Plan) -> bool:
    chat, last = turn.chat, turn.chat.matches[-1]
    if not (turn.agent.notes and turn.as_agent and last.exchange.asked):
        return False
    if chat.ending.kind == "loop":
        # The host has compacted the chat inside this tool loop, which may go on for hours.
        return not plan.notes and bool(plan.attempt and plan.attempt.had_notes)
    if chat.ending.kind == "continuation":
        recent = (each for each in last.attempts() if abs(chat.setting.now - each.at) < _SAME_MOMENT)
        if any(each.for_agent and each.id not in chat.hidden for each in recent):
            return False
    elif last.exchange.calls:
        return False
    return not carries_hook_note(chat.items[min((s.item for s in last.exchange.message), default=0) :])


def _has_slid(turn: Turn) -> bool:
    """The app has dropped exchanges since the last request, so the provider's cache is lost anyway."""
    parent = turn.chat.ending.parent
    match = next((each for each in reversed(turn.chat.matches) if parent in each.attempts()), None)
    return bool(parent and match and match.exchange.place < parent.place)


def _system_keeps_changing(turn: Turn) -> bool:
    """From turn to turn of one chat, as when it holds the time. That loses the cache too."""
    health, chat = turn.progress.health, turn.chat
    is_same_chat = chat.ending.parent is chat.matcher.records.latest
    return health.system_changes >= _CHANGES_IN_A_ROW and is_same_chat and system_of(chat) != health.system

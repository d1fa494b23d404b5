"""Making a request ready for the provider."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace

from proofbar.history import Plan, Rewritten, new_attempt, rewrite
from proofbar.history.attempt import NO_ONE_VIEW, Attempt
from proofbar.history.parse.exchanges import text_of
from proofbar.history.parse.sides import asks_for_a_summary, names_a_summary
from proofbar.history.recording import prefill_keys, without_seen
from proofbar.notes.tokens import estimate_tokens
from proofbar.service import attempt_log
from proofbar.service.bar import offers, reply_tags
from proofbar.service.runtime.context import Context
from proofbar.service.turns import seals, telling
from proofbar.service.turns.choices import Choices, kept_in
from proofbar.service.turns.finishing import Ticket
from proofbar.service.turns.health import health_of
from proofbar.service.turns.scene import outline
from proofbar.service.turns.sensing import sense_message
from proofbar.service.turns.turn import Asking, Turn
from proofbar.store.tables import agents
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


@dataclass
class _Decision:
    turn: Turn
    plan: Plan
    returned: seals.Returned
    rewritten: Rewritten
    attempt: Attempt | None = None
    is_stored: bool = False
    replaced: int = 0

    @property
    def must_be_stored_first(self) -> bool:
        """A hidden mark or a new note must outlast whatever happens while the provider answers."""
        attempt, earlier = self.attempt, self.turn.chat.ending.earlier
        if attempt is None:
            return False
        if self.is_stored:
            return earlier is not None and attempt.note != earlier.note
        return bool(attempt.blackout_id or (attempt.note and attempt.note.attempt == attempt.id))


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
    """`headers` have lower-case names. Without `records` the request only asks how many tokens it holds."""
    request = read_request(protocol.request, body)
    asking = Asking(ctx, agent, request, headers, ctx.records.of(agent.id), quiet, records)
    with asking.cached.lock:
        turn = asking.recognise(asking.catch_up())
        is_a_turn = records and bool(turn.chat.matches) and not turn.chat.side_prompt
        decision = _take_turn(asking, turn) if is_a_turn else _look(turn)
        ticket = _ticket(protocol, decision) if records else None
    rewritten, extra = decision.rewritten, agent.upstream.extra_body if records and agent.upstream else {}
    body = write_request(request, rewritten.edits, {**rewritten.fields, **extra})
    return Prepared(body, ticket, _showing(decision) if records else None)


def unseen(
    ctx: Context, agent: Agent, protocol: Protocol, body: bytes, headers: Mapping[str, str] | None = None
) -> list[int]:
    """Which of a request's messages the model could not see if another turn followed them now."""
    request = read_request(protocol.request, body)
    asking = Asking(ctx, agent, request, headers or {}, ctx.records.of(agent.id), quiet=True, is_over=True)
    with asking.cached.lock:
        decision = _look(asking.recognise(asking.catch_up()))
    return sorted({decision.turn.chat.items[index].at for index in decision.rewritten.hidden_items})


def _look(turn: Turn) -> _Decision:
    """Old notes and the blackout, for a request that is no turn of the agent's."""
    chat, returned, attempt = turn.chat, seals.unseal(turn), None
    # A turn that ends in its reply is over, and must not find its way into a summary.
    if chat.matches and not chat.side_prompt and chat.ending.kind != "continuation":
        attempt, earlier = _attempt_of(turn), chat.ending.earlier
        attempt = replace(attempt, note=earlier.note) if earlier else attempt
    plan = telling.replayed(turn, attempt, returned)
    return _Decision(turn, plan, returned, rewrite(chat, plan))


def _take_turn(asking: Asking, turn: Turn) -> _Decision:
    """Only a request with something to hide, tell or withdraw is written down before it is forwarded."""
    if sense_message(turn):
        turn = asking.recognise(asking.catch_up())
    decision = None if kept_in(turn.chat, turn.progress) else _decide(turn)
    if decision and not decision.must_be_stored_first:
        return decision
    with attempt_log.opened(
        turn.ctx, turn.agent.id, flush=bool(turn.scene.open_blackout) or not decision
    ) as log:
        if log is None:
            raise agents.removed()
        if log.progress.revision != turn.progress.revision:
            turn, decision = asking.recognise(asking.catch_up()), None
        choices, replaced = Choices(turn.ctx, log), 0
        if kept := kept_in(turn.chat, log.progress):
            replaced = choices.follow(kept)
            # A drink that came or went may have opened or closed a blackout.
            turn, decision = asking.recognise(log.progress), None
        decision = decision or _decide(turn)
        assert decision.attempt
        if not decision.is_stored:
            decision.attempt = log.add(choices.take_over(decision.attempt))
        elif decision.must_be_stored_first and (stored := log.get(decision.attempt.id)):
            log.save(replace(stored, note=decision.attempt.note, view=NO_ONE_VIEW))
        decision.is_stored, decision.replaced = True, replaced
        return decision


def _attempt_of(turn: Turn) -> Attempt:
    ending = turn.chat.ending
    if ending.kind == "loop" and ending.earlier:
        return ending.earlier
    attempt = new_attempt(turn.chat, turn.progress.last_attempt + 1)
    return replace(attempt, for_agent=turn.as_agent)


def _decide(turn: Turn) -> _Decision:
    returned = seals.unseal(turn)
    plan = telling.told(turn, _attempt_of(turn), returned)
    rewritten, attempt = rewrite(turn.chat, plan), plan.attempt
    assert attempt
    if turn.chat.ending.kind == "loop":
        return _Decision(turn, plan, returned, rewritten, attempt, is_stored=True)
    parent, of = turn.chat.ending.earlier or turn.chat.ending.parent, turn.chat.setting.fingerprinter.exact
    markers = {of(text): text for text in rewritten.markers}
    attempt = replace(
        attempt,
        view=rewritten.view,
        had_notes=bool(plan.notes),
        markers=tuple(markers),
        new_markers=tuple(
            markers[key] for key in markers if not (parent and parent.sent and key in parent.markers)
        ),
    )
    if attempt.blackout_id:
        attempt = without_seen(attempt, set(chain(*rewritten.seen)))
    return _Decision(turn, plan, returned, rewritten, attempt)


def _ticket(protocol: Protocol, decision: _Decision) -> Ticket:
    turn, rewritten, attempt = decision.turn, decision.rewritten, decision.attempt
    chat, soft_because = turn.chat, _soft_because(decision)
    notes = sum(bool(note.text) for note in decision.plan.notes.values())
    hidden = {each.turn for each in chat.hidden.values()}
    turns = chat.matches[-1].exchange.place + 1 if chat.matches else 0
    lost = [*decision.returned.lines, *rewritten.lost] if _may_be_a_summary(decision) else []
    return Ticket(
        agent_id=turn.agent.id,
        reader=chat.matcher.reader,
        attempt=attempt,
        is_stored=decision.is_stored,
        replaced=decision.replaced,
        view=rewritten.view,
        prefill=set(prefill_keys(chat)) if attempt else (),
        seen=rewritten.seen if attempt and attempt.blackout_id else (),
        may_be_held=protocol.request.may_hold_history,
        shape=RequestShape(protocol.name, turns, notes, len(hidden), soft_because)
        if attempt or rewritten.leftover
        else None,
        note_tokens=round(estimate_tokens("".join(rewritten.added))),
        is_summary=attempt is None and asks_for_a_summary(chat.request),
        lost=lost,
        facts={
            each.id: outline(turn.ctx, each, turn.words)
            for each in turn.scene.state.blackouts
            if lost and not attempt
        },
        first_opened=decision.returned.first_opened,
        waiting_cup=offers.waiting_in(turn.scene.state, decision.plan.notes.values()),
        health=health_of(turn),
    )


def _may_be_a_summary(decision: _Decision) -> bool:
    """Under a prompt of the person's own, a summary is a turn. So is a summary of a summary."""
    chat = decision.turn.chat
    is_lone = not (chat.matcher.has_card or chat.ending.parent)
    if decision.attempt is None or (decision.returned.lines and is_lone):
        return True
    asked = (text_of(chat.items, span) for span in chat.ending.own)
    return bool(decision.rewritten.lost or decision.returned.lines) and any(map(names_a_summary, asked))


def _soft_because(decision: _Decision) -> SoftBecause | None:
    if decision.turn.agent.blackout != "hard":
        return "setting"
    return "provider_history" if decision.turn.chat.request.held else decision.rewritten.leftover


def _showing(decision: _Decision) -> Showing | None:
    turn, notes = decision.turn, decision.plan.notes.values()
    showing = reply_tags.showing(
        turn.ctx,
        turn.agent,
        turn.scene.state,
        # A note that taught a tag may have been dropped since, while replies that use the tag remain.
        taught=any(each.marks or (each.note and each.note.told.teaches_a_tag) for each in turn.chat.attempts),
        obeyed=turn.as_agent and decision.attempt is not None,
    )
    if showing:
        request = turn.chat.request
        continues = bool(request.items) and request.items[-1].role == "assistant"
        showing = dataclasses.replace(showing, continues=continues, structured=request.structured)
    return turn.words.voice.hiding_echoes(showing, notes)

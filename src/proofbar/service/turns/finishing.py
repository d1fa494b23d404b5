"""Recording how a request ended: its reply's fingerprints, its choices and its cost."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace

from proofbar.history import record_reply
from proofbar.history.attempt import NO_ONE_VIEW, Attempt, Fingerprints, bounded
from proofbar.history.parse.passages import SHORTEST_SUMMARY
from proofbar.history.parse.texts import Reader
from proofbar.history.rewrite.hiding import LostLine
from proofbar.service import attempt_log
from proofbar.service.attempt_log import Log
from proofbar.service.bar import reply_tags
from proofbar.service.runtime.context import Context
from proofbar.service.turns import health, seals
from proofbar.service.turns.choices import Choices
from proofbar.store.tables.traffic import Health, RequestShape, Traffic
from proofbar.wire.replies import Reply, Usage

_MOST_OTHER_REPLIES = 16
_MOST_SUMMARY_LINES = 64
_NO_USAGE = Usage(0, 0, 0)


@dataclass(frozen=True)
class Ticket:
    """What is kept of a request while the provider answers it."""

    agent_id: str
    reader: Reader
    attempt: Attempt | None
    """None for a side request."""
    is_stored: bool
    replaced: int
    """The attempt whose choices were withdrawn for this one."""
    view: int
    prefill: Collection[int]
    seen: Sequence[tuple[int, ...]]
    """Clauses that the app gave the model. A reply that repeats one did not write it first."""
    may_be_held: bool
    shape: RequestShape | None
    note_tokens: int
    is_summary: bool
    """It is a side request that asks for one."""
    lost: Sequence[LostLine]
    """What a request for a summary lacked, to be sealed under its reply."""
    facts: Mapping[str, str]
    first_opened: tuple[int, ...]
    waiting_cup: str
    """The id of a cup that was still waiting to be seen, and that its notes show."""
    health: Health | None


def finish(ctx: Context, ticket: Ticket, reply: Reply) -> None:
    # Cutting a reply into clauses takes time, so it is done ahead of the lock.
    summary_lines = _summary_lines(ticket.reader, reply.text) if ticket.is_summary else ()
    answered = ticket.attempt and _answered(ticket.attempt, ticket, reply)
    with attempt_log.opened(ctx, ticket.agent_id, flush=bool(reply.choices or ticket.lost)) as log:
        if log is None:
            return
        _count(ctx, log, ticket, reply.usage)
        if ticket.lost and reply.text:
            seals.seal(ctx, log, ticket.reader, reply.text, ticket.lost, ticket.facts)
        log.progress.summary_lines = summary_lines or log.progress.summary_lines
        if ticket.first_opened:
            seals.mark_opened(log, ticket.first_opened)
        if answered and (unanswered := log.get(answered.id) if ticket.is_stored else ticket.attempt):
            # The same request may have been sent twice, and the other answered first.
            answered = answered if unanswered == ticket.attempt else _answered(unanswered, ticket, reply)
            _record(Choices(ctx, log), ticket, unanswered, answered, reply)


def fail(ctx: Context, ticket: Ticket, *, sent: bool) -> None:
    """No reply came. Without `sent` the request never reached the provider."""
    with attempt_log.opened(ctx, ticket.agent_id, flush=bool(ticket.replaced)) as log:
        if log is None:
            return
        if sent:
            _count(ctx, log, ticket, None)
        if ticket.attempt and not ticket.is_stored:
            log.add(replace(ticket.attempt, sent=sent))
        elif ticket.attempt and not sent and (stored := log.get(ticket.attempt.id)):
            log.save(replace(stored, sent=bool(stored.calls)))
        _bring_back_the_replaced(Choices(ctx, log), ticket)


def _summary_lines(reader: Reader, reply: str) -> Fingerprints:
    lines = reader.reply(reply).lines if len(reply.encode(errors="replace")) >= SHORTEST_SUMMARY else ()
    return bounded((line.fingerprint for line in lines), _MOST_SUMMARY_LINES)


def _count(ctx: Context, log: Log, ticket: Ticket, usage: Usage | None) -> None:
    if ticket.health:
        log.progress.health = health.followed(log.progress.health, ticket.health, usage)
    note_tokens, usage = ticket.note_tokens if usage else 0, usage or _NO_USAGE
    tokens = (usage.input_tokens, usage.cached_tokens, usage.output_tokens, note_tokens)
    log.counted = Traffic(1, *tokens, ctx.now(), ticket.shape)


def _answered(attempt: Attempt, ticket: Ticket, reply: Reply) -> Attempt:
    # Masks in a tool's result change the view between the steps of one loop.
    attempt = attempt if attempt.view == NO_ONE_VIEW else replace(attempt, view=ticket.view)
    seen = set(chain(*ticket.seen))
    return record_reply(
        attempt, reply, ticket.reader, prefill=ticket.prefill, seen=seen, may_be_held=ticket.may_be_held
    )


def _record(choices: Choices, ticket: Ticket, unanswered: Attempt, attempt: Attempt, reply: Reply) -> None:
    log = choices.log
    attempt = replace(attempt, owed=reply.marks.choices) if reply.failed else attempt
    attempt = log.save(attempt) if ticket.is_stored else log.add(attempt)
    if reply.failed:
        _bring_back_the_replaced(choices, ticket)
        return
    if reply.choices or ticket.waiting_cup:
        attempt = log.save(choices.make(attempt, reply.choices, reply.tool_calls, ticket.waiting_cup))
    if calls := sum(map(reply_tags.acts_on_a_cup, reply.tool_calls)):
        choices.await_calls(attempt, calls)
    # Several replies to one request are swipes that the person has not looked at yet.
    for other in reply.others[:_MOST_OTHER_REPLIES]:
        swipe = replace(
            unanswered, id=0, turn=attempt.turn, swipe_group=attempt.swipe_group, owed=other.choices
        )
        log.add(_answered(swipe, ticket, other))


def _bring_back_the_replaced(choices: Choices, ticket: Ticket) -> None:
    """After a failed regenerate the earlier reply is still on the screen, unless another has come since."""
    applied = choices.log.progress.applied.get(ticket.attempt.swipe_group) if ticket.attempt else None
    if ticket.replaced and ticket.attempt and applied and applied.attempt == ticket.attempt.id:
        choices.keep(ticket.replaced)

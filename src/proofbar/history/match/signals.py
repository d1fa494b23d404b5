"""The signals that tie an exchange to a recorded attempt, strongest first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proofbar.history.attempt import Attempt
from proofbar.history.parse.exchanges import Exchange, Span
from proofbar.history.parse.letters import LONG
from proofbar.history.parse.texts import ReplyText
from proofbar.history.records import Records

TELLING = 20
"""People repeat a shorter message, such as "good night", too often for it to name an attempt alone."""


class Evidence(NamedTuple):
    """Why an exchange is taken for an attempt. Of two attempts, the first field that differs decides."""

    own_reply: bool = False
    """It holds a tool call or a clause that no other turn gave."""
    message: bool = False
    """It holds a line or a long clause of the attempt's message."""
    reply_lines: int = 0
    """How many of its reply's lines and calls the attempt gave too, as others may have."""
    before_next: int = 0
    """The next known exchange descends from the attempt. The closer, the higher."""
    after_previous: int = 0
    """The attempt descends from the known exchange before it, or opened a chat. The closer, the higher."""
    run: int = 0
    """How many exchanges just before it look like the attempt's ancestors."""
    whole_message: bool = False
    same_chat: bool = False
    same_place: bool = False
    latest: bool = False
    """No request has come since the attempt's own."""
    hidden: bool = False
    """It is hidden, and was not tried again. Last, so only a tie that survives all the rest hides."""


def reply_owners(exchange: Exchange, records: Records) -> list[list[Attempt]]:
    """The turns whose own reply or tool calls it holds, in order. For each, the attempts that fit best."""
    if len(exchange.replies) == 1 and not exchange.calls:
        reply = exchange.replies[0]
        # Nearly every exchange of a long chat ends here.
        if reply.size >= LONG and len(ids := records.by_reply.get(reply.exact, ())) == 1:
            return [[records.by_id[ids[0]]]]
    fits = Counter(id_ for call in exchange.calls for id_ in _of_one_turn(call, records))
    for reply in exchange.replies:
        fits.update(_givers(reply, records))
    by_turn: dict[int, list[int]] = {}
    for id_ in sorted(fits):
        by_turn.setdefault(records.turn_of(id_), []).append(id_)
    return [
        [records.by_id[id_] for id_ in ids if fits[id_] == max(map(fits.__getitem__, ids))]
        for ids in by_turn.values()
    ]


def _givers(reply: ReplyText, records: Records) -> dict[int, int]:
    """By id, how much of the reply an attempt gave: at least half of it, or half of the attempt's own."""
    clauses = {key for line in reply.lines for key in line.long}
    parts = clauses | {line.exact for line in reply.lines if line.size >= LONG}
    whole = {reply.exact, reply.opening} if reply.size >= LONG else set()
    shared = Counter(id_ for key in parts | whole for id_ in records.by_reply.get(key, ()))
    certain = {id_ for key in whole for id_ in _of_one_turn(key, records)}
    return {
        id_: shared[id_]
        for id_ in certain.union(*(_of_one_turn(key, records) for key in parts))
        if id_ in certain or 2 * shared[id_] >= min(len(clauses), len(records.by_id[id_].reply_clauses))
    }


def _of_one_turn(key: int, records: Records) -> tuple[int, ...]:
    """What several turns gave is a stock phrase, and names none of them."""
    ids = records.by_reply.get(key, ())
    return ids if all(records.turn_of(id_) == records.turn_of(ids[0]) for id_ in ids) else ()


def message_keys(spans: Iterable[Span]) -> Iterator[int]:
    for span in spans:
        yield from (span.line.fingerprint, span.line.exact, *span.line.long)


def reply_keys(exchange: Exchange) -> Iterator[int]:
    yield from exchange.calls
    for line in (line for reply in exchange.replies for line in reply.lines):
        yield from (line.fingerprint, line.exact)


def shared_spans(spans: Iterable[Span], attempt: Attempt, records: Records) -> list[Span]:
    """Those that are lines of the attempt's message, or have a long clause of one."""
    lines = set(records.persons_lines(attempt))
    own = zip(attempt.user_lines, attempt.user_clauses, strict=True)
    clauses = {key for line, keys in own if line in lines for key in keys}
    return [span for span in spans if span.line.among(lines) or not clauses.isdisjoint(span.line.long)]


def shared_reply_lines(exchange: Exchange, attempt: Attempt) -> int:
    return len({*attempt.reply_lines, *attempt.calls}.intersection(reply_keys(exchange)))


def is_enough(evidence: Evidence, shared: list[Span], *, has_next: bool) -> bool:
    """Whether the exchange is the attempt at all. The next exchange knows what came before it."""
    if evidence.own_reply or (evidence.message and evidence.reply_lines):
        return True
    if has_next:
        return bool(evidence.before_next and (evidence.message or evidence.reply_lines))
    is_telling = sum(span.line.size for span in shared) >= TELLING
    follows = evidence.after_previous or evidence.run
    return is_telling or bool(follows and (evidence.message or evidence.reply_lines))

"""Taking apart an exchange that holds several attempts.

Messages meet when the reply between them failed or was deleted. Replies meet in a group chat, after a
Continue, and when the message between them was deleted.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from msgspec import Struct
from msgspec.structs import replace

from proofbar.history.attempt import Attempt
from proofbar.history.match.signals import message_keys, shared_spans
from proofbar.history.parse.exchanges import PERSONS_KINDS, Exchange, Span, spans_of, text_of
from proofbar.history.parse.letters import LONG, clauses_in, letters_of, unstyled
from proofbar.history.parse.texts import Reader, as_one_text
from proofbar.history.records import Records
from proofbar.wire.requests import Item

_LONGEST_SEAM = 400


class Share(Struct, frozen=True, gc=False):
    """A whole item of an answer, or with `span` a part of one."""

    attempt: Attempt
    item: int
    span: Span | None = None


def with_resent_reply(items: Sequence[Item], reader: Reader, records: Records) -> Sequence[Item]:
    """To a model that takes no prefill, an app may send the reply to be continued in the user role."""
    run = list(takewhile(lambda at: items[at].role == "user", reversed(range(len(items)))))
    if len(run) < 2 or not (lines := reader.reply(as_one_text(items[-1].texts)).lines):
        return items
    last = lines[-1]
    found = records.under(records.by_reply, [last.fingerprint]) if last.size >= LONG else []
    if not (givers := [each for each in found if records.is_leaf(each) and not last.among(each.user_lines)]):
        return items
    asked = [span for at in run[1:] for span in spans_of(items, reader, at)]
    if any(shared_spans(asked, each, records) for each in givers):
        return [*items[:-1], replace(items[-1], role="assistant")]
    return items


def separate_messages(
    exchange: Exchange, owner: Attempt | None, records: Records, present: Collection[int], *, is_open: bool
) -> list[Exchange]:
    """The unanswered messages at its start, and then the rest. `owner` gave its reply."""
    words = exchange.words()
    if len(words) < 2:
        return [exchange]

    here = set(message_keys(words))
    if owner is None and not is_open:
        # Its reply names nobody, so its message is the longest recorded one that it ends in.
        ending = records.under(records.by_message, message_keys(words[-1:]))
        whole = [each for each in ending if here.issuperset(records.persons_lines(each))]
        owner = max(whole, key=lambda each: len(each.user_lines), default=None)
    own = _own_start(words, owner, records)
    last = words[own]
    last_text = [span for span in words if (span.item, span.part) == (last.item, last.part)]

    def is_repeat(first: Span, second: Span) -> bool:
        return first.item != second.item and first.line.fingerprint == second.line.fingerprint

    def writers(span: Span) -> set[int]:
        line = span.line
        # In the very text that is being answered, a line of an answered message is an edit of it.
        is_beside = (span.item, span.part) == (last.item, last.part)
        is_edit, goes_on = is_open and is_beside, [last] if is_beside else last_text
        return {
            each.id
            for each in records.under(records.by_message, (line.fingerprint, line.exact))
            if each.turn not in present and line.among(records.persons_lines(each))
            if is_repeat(span, last) or not shared_spans(goes_on, each, records)
            if not (is_edit and (each.replies or each.calls))
            if not is_open or here.issuperset(records.persons_lines(each))
        }

    starts, end, current = [], 0, set[int]()
    for at, span in enumerate(words[:own]):
        ids = writers(span)
        if ids & current and not is_repeat(words[at - 1], span):
            current &= ids
        elif ids or at == 0 or span.item != words[at - 1].item:
            starts.append(at)
            current = ids
        if ids or span.item != last.item:
            end = at + 1
    return _cut_at(exchange, [words[at] for at in (*starts, end) if at <= end]) if end else [exchange]


def _own_start(words: list[Span], owner: Attempt | None, records: Records) -> int:
    """Where the message that was answered starts, at the latest."""
    start, left = len(words) - 1, set(owner.user_lines if owner else ())
    for at in reversed(range(len(words))):
        line = words[at].line
        if line.among(left):
            start = at
            left -= {line.fingerprint, line.exact}
    if owner is None or len(left) == len(owner.user_lines):
        # What trails a message is the app's, if the model has seen it elsewhere.
        known = {*records.open_lines, *(records.latest.injected_lines if records.latest else ())}
        while start and words[start].line.fingerprint in known:
            start -= 1
    return start


def _cut_at(exchange: Exchange, starts: list[Span]) -> list[Exchange]:
    """What stands ahead of a start in its item, such as a wrapper, goes with it."""
    spans, at_of = exchange.message, {id(span): at for at, span in enumerate(exchange.message)}
    cuts = [0]
    for start in starts:
        at = at_of[id(start)]
        while at and spans[at - 1].item == start.item and spans[at - 1].line.kind not in PERSONS_KINDS:
            at -= 1
        if any(span.line.kind in PERSONS_KINDS for span in spans[cuts[-1] : at]):
            cuts.append(at)
    earlier = [Exchange(exchange.place, [], [], spans[a:b], [], []) for a, b in pairwise(cuts)]
    return [*earlier, replace(exchange, message=spans[cuts[-1] :])]


def share_answer(
    items: Sequence[Item],
    reader: Reader,
    exchange: Exchange,
    attempt: Attempt,
    others: list[Attempt],
    lost: Attempt | None,
) -> list[Share]:
    """`lost` is a hidden attempt that must have stood here. A reply that nobody gave is its edited one."""
    attempts = [attempt, *sorted(others, key=lambda each: each.id, reverse=True)]
    shares: list[Share] = []
    current, reasoning = attempt, []
    for index in exchange.answer:
        item = items[index]
        if item.role != "assistant":
            shares.append(Share(current, index))
            continue
        if not (item.texts or item.calls):
            reasoning.append(index)
            continue
        calls = set(map(reader.fingerprinter.exact, item.calls))
        caller = next((each for each in attempts if not calls.isdisjoint(each.calls)), None)
        # A second reply is more likely another attempt's than the same one's again.
        order = [*attempts[1:], attempt] if shares and not item.calls and not exchange.calls else attempts
        parts = [] if caller else list(_parts(items, reader, index, order))
        known = [owner for _, owner in parts if owner]
        current = caller or (known[0] if known else lost if lost and shares else current)
        shares += [Share(current, each) for each in reasoning]
        reasoning = []
        if len({each.id for each in known}) < 2:
            shares.append(Share(current, index))
            continue
        for span, owner in parts:
            current = owner or current
            shares.append(Share(current, index, span))
    return shares + [Share(current, each) for each in reasoning]


def _parts(
    items: Sequence[Item], reader: Reader, index: int, attempts: list[Attempt]
) -> Iterator[tuple[Span, Attempt | None]]:
    for span in spans_of(items, reader, index):
        if owner := next((each for each in attempts if span.line.among(each.reply_lines)), None):
            attempts = [owner, *attempts]
            yield span, owner
            continue
        text, line = unstyled(text_of(items, span)), span.line
        found = [part for clause in clauses_in(text) for part in _owners(text, *clause, reader, attempts)]
        runs: list[tuple[int, Attempt | None]] = [
            next(run) for _, run in groupby(found, key=lambda part: part[1].id)
        ]
        starts = [line.start, *(line.start + at for at, _ in runs[1:]), line.end]
        for (_, owner), start, end in zip(runs or [(0, None)], starts, starts[1:], strict=False):
            yield replace(span, line=replace(line, start=start, end=end)), owner


def _owners(
    text: str, start: int, end: int, letters: bytes, reader: Reader, attempts: list[Attempt]
) -> list[tuple[int, Attempt]]:
    """Who gave a clause, and from where. A Continue may pick up in the middle of one."""

    def giver(data: bytes) -> Attempt | None:
        key = reader.fingerprinter.of(data)
        return next(
            (each for each in attempts if key in each.reply_clauses or key in each.reply_scraps), None
        )

    if owner := giver(letters):
        return [(start, owner)]
    for seam in range(start + 1, end) if end - start < _LONGEST_SEAM else ():
        first, second = giver(letters_of(text[start:seam])), giver(letters_of(text[seam:end]))
        if first and second and first.id < second.id:
            return [(start, first), (seam, second)]
    return []

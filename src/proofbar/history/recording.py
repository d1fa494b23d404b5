"""Making the record of an attempt: from its request, and then from each reply to it."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from msgspec.structs import replace

from proofbar.history.attempt import Attempt, Fingerprints, bounded
from proofbar.history.chat import Chat, first_line, held_key
from proofbar.history.match import signals
from proofbar.history.match.ending import is_brief
from proofbar.history.match.quotes import Quotes
from proofbar.history.parse.exchanges import Span, text_of
from proofbar.history.parse.letters import LONG
from proofbar.history.parse.texts import Clause, Reader
from proofbar.wire.replies import Reply

_MOST_SOBER_CLAUSES, _MOST_HIDDEN_CLAUSES = 256, 8192
_MOST_CUT_CHARACTERS = 200_000


def new_attempt(chat: Chat, attempt_id: int) -> Attempt:
    """The blackout that is open now, if any, alone decides whether it is hidden."""
    ending, earlier, exchange = chat.ending, chat.ending.earlier, chat.matches[-1].exchange
    request, reader, blackout_id = chat.request, chat.matcher.reader, chat.setting.open_blackout
    own = list({span.line.fingerprint: span for span in ending.own}.values())
    turn = earlier.turn if earlier and ending.kind != "edit" else attempt_id
    quotes = Quotes(chat.matcher, earlier.turn if earlier else turn)
    quoting = quotes.among(own, exchange.message, is_flat=chat.is_flat) if chat.setting.gaps else set()
    card = _card(chat)
    is_lone = exchange.place == 0 and not chat.matcher.has_card
    return Attempt(
        id=attempt_id,
        turn=turn,
        swipe_group=earlier.swipe_group if earlier and ending.replaces else attempt_id,
        at=chat.setting.now,
        blackout_id=blackout_id,
        parent=ending.parent.id if ending.parent else 0,
        before=ending.before,
        place=exchange.place,
        chat=chat.matcher.chat,
        head=chat.matcher.head,
        template=_template(chat) if exchange.place == 0 else 0,
        structured=request.structured,
        flattened=chat.transcript is not None,
        held_keys=(held_key(reader.fingerprinter, request.conversation),) if request.conversation else (),
        user_lines=tuple(span.line.fingerprint for span in own),
        user_clauses=tuple(_clauses(chat, span, quotes if span in quoting else None) for span in own),
        quoting_lines=tuple(span.line.fingerprint for span in own if span in quoting),
        sober_lines=bounded(_first_given_sober(chat, own)) if blackout_id else (),
        injected_lines=bounded(span.line.fingerprint for span in ending.injected),
        is_mixed=is_lone and len(own) > 1 and chat.transcript is None and not chat.is_flat,
        has_unsure_card=bool(blackout_id) and _may_be_the_persons(chat, card),
        calls=bounded(exchange.calls) if ending.kind != "continuation" else (),
        removed_lines=tuple(chat.injected.removed_lines),
        unowned_lines=tuple(chat.injected.unowned_lines[-512:]),
        open_lines=bounded(chain(sorted(chat.injected.open_lines), (span.line.fingerprint for span in card))),
        gaps=tuple(chat.setting.gaps.values()),
    )


def without_seen(attempt: Attempt, seen: Collection[int]) -> Attempt:
    """What a hidden message quotes from a card or from world info was not first written in the blackout."""
    clauses = [key for line in attempt.user_clauses for key in line]
    # All of a long message is there because the app has echoed it.
    if len(clauses) > 6 and all(key in seen for key in clauses):
        return attempt
    kept = (tuple(key for key in line if key not in seen) for line in attempt.user_clauses)
    return replace(attempt, user_clauses=tuple(kept))


def prefill_keys(chat: Chat) -> Iterator[int]:
    """A model may repeat its prefill, which then stands in every request and identifies nothing."""
    if chat.ending.kind not in ("continuation", "loop"):
        for line in (line for reply in chat.matches[-1].exchange.replies for line in reply.lines):
            yield from (line.fingerprint, *line.long)


def record_reply(
    attempt: Attempt,
    reply: Reply,
    reader: Reader,
    *,
    prefill: Collection[int] = (),
    seen: Collection[int] = (),
    may_be_held: bool = False,
) -> Attempt:
    """`seen` are clauses that the app gave the model. They help to know the reply, but are no secret."""
    of, text = reader.fingerprinter, reader.reply(reply.text)
    long = [key for line in text.lines for key in line.long if key not in seen]
    scraps = [key for line in text.lines for key in line.short]
    most = _MOST_HIDDEN_CLAUSES if attempt.blackout_id else _MOST_SOBER_CLAUSES
    if attempt.blackout_id:
        written = [reply.text, *(each for call in reply.tool_calls for each in _strings_in(call.arguments))]
        clauses = _cut(reader, "\n".join(written))
        scraps += [key for clause in clauses if clause.keys[0] not in seen for key in clause.secret_keys]

    def plus(known: Fingerprints, new: Iterable[int], most: int = 512) -> Fingerprints:
        return bounded(chain(known, (key for key in new if key and key not in prefill)), most)

    held = [held_key(of, reply.id)] if may_be_held and reply.id else []
    return replace(
        attempt,
        replies=plus(attempt.replies, [text.exact] if text.lines else []),
        openings=plus(attempt.openings, [text.opening]),
        reply_lines=plus(attempt.reply_lines, (line.fingerprint for line in text.lines)),
        reply_clauses=plus(attempt.reply_clauses, long, most),
        reply_scraps=plus(attempt.reply_scraps, set(scraps).difference(long, seen), most),
        calls=plus(attempt.calls, (of.exact(call.id) for call in reply.tool_calls if call.id)),
        marks=(*attempt.marks, (text.exact, reply.marks))[-512:] if reply.marks else attempt.marks,
        held_keys=plus(attempt.held_keys, held),
        stopped=reply.outcome == "stopped",
    )


def _cut(reader: Reader, text: str) -> tuple[Clause, ...]:
    half = _MOST_CUT_CHARACTERS // 2
    return reader.clauses(text if len(text) <= 2 * half else f"{text[:half]}\n{text[-half:]}").each


def _clauses(chat: Chat, span: Span, quotes: Quotes | None) -> Fingerprints:
    """A hidden line's long clauses come with their edges. A speaker's name is no clause of it.

    With `quotes` the line holds a copy of hidden words, which is left out.
    """
    line, share, is_hidden = span.line, len(chat.ending.own), bool(chat.setting.open_blackout)
    if not (is_hidden or quotes):
        return bounded((*line.long, *line.short), max(8, _MOST_SOBER_CLAUSES // share))
    long = [clause for clause in _cut(chat.matcher.reader, text_of(chat.items, span)) if clause.size >= LONG]
    short: Iterable[int] = line.short
    if quotes:
        long = [clause for clause in long if not quotes.is_secret(clause)]
        short = (key for key in short if key not in chat.matcher.records.hidden_keys)
    keys = chain(short, *(clause.secret_keys for clause in long))
    return bounded(keys, max(64, _MOST_HIDDEN_CLAUSES // share))


def _first_given_sober(chat: Chat, own: list[Span]) -> Iterator[int]:
    matcher, earlier = chat.matcher, chat.ending.earlier
    records = matcher.records
    if earlier:
        sober = earlier
        if matcher.hides(earlier):
            sober = replace(
                earlier, user_lines=earlier.sober_lines, user_clauses=((),) * len(earlier.sober_lines)
            )
        yield from (span.line.fingerprint for span in signals.shared_spans(own, sober, records))
    if chat.matches[-1].exchange.place == 0:
        # A card, or a first message that is tried again long after, is known from a sober chat.
        for span in (each for each in own if each is not own[-1] or each.line.size >= signals.TELLING):
            if any(not matcher.hides(a) for a in records.under(records.by_message, [span.line.fingerprint])):
                yield span.line.fingerprint


def _template(chat: Chat) -> int:
    texts = [text for index in chat.matches[-1].exchange.asked[-1:] for text in chat.items[index].texts]
    return first_line(max(texts, key=len, default=""), chat.matcher.reader)


def _card(chat: Chat) -> list[Span]:
    """What stands ahead of the first words of a chat."""
    if chat.matches[-1].exchange.place or not (own := chat.ending.own):
        return []
    ahead = (own[0].item, own[0].part, own[0].line.start)
    return [span for span in chat.ending.injected if (span.item, span.part, span.line.start) < ahead]


def _may_be_the_persons(chat: Chat, card: list[Span]) -> bool:
    """Short messages that were never seen before, with no marker of the app's to say where its card ends."""
    new = (span for span in card if not span.line.among(chat.matcher.records.open_lines))
    is_marked = any(span.line.kind == "instruction" for span in chat.matches[-1].exchange.message)
    return not is_marked and any(is_brief(chat.matcher, span) for span in new)


def _strings_in(arguments: str) -> list[str]:
    """The values in a tool call's JSON."""
    found, pending = [], []
    with suppress(ValueError, RecursionError):
        pending = [json.loads(arguments)]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value)
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
    return found

"""What the end of a request asks for: a new turn, another try at one, or more of one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from proofbar.history.attempt import Attempt
from proofbar.history.match import signals
from proofbar.history.match.injected import Injected
from proofbar.history.match.matcher import Match, Matcher
from proofbar.history.parse.exchanges import PERSONS_KINDS, Span, text_of

SWIPE_TIME = timedelta(hours=1)
"""How long a turn may be tried again when that is only a guess: at a chat's start, or far back in one."""

_SHORTEST_CARD = 200

RequestKind = Literal["new", "regenerate", "edit", "continuation", "loop"]


@dataclass(frozen=True)
class Ending:
    kind: RequestKind
    parent: Attempt | None = None
    before: int = 0
    earlier: Attempt | None = None
    """The attempt that is tried again, or whose tool loop goes on."""
    replaces: bool = False
    """The earlier attempt's reply is being discarded, and its choices with it."""
    own: tuple[Span, ...] = ()
    """The person's newest words."""
    injected: tuple[Span, ...] = ()
    """The app's lines beside them."""


def is_answered(matcher: Matcher, matches: Sequence[Match]) -> bool:
    """Whether the last exchange holds its attempt's reply. Anything else in that place is a prefill."""
    match = matches[-1]
    if match.attempt is None or match.evidence is None:
        return False
    if match.exchange.calls:
        return bool(match.evidence.own_reply or match.evidence.reply_lines)
    is_elsewhere = any(each.attempt is match.attempt for each in matches[:-1])
    return not is_elsewhere and bool(match.evidence.own_reply or match.evidence.reply_lines)


def ending_of(
    matcher: Matcher, matches: Sequence[Match], injected: Injected, now: datetime, held: Attempt | None
) -> Ending:
    last, records = matches[-1], matcher.records
    attempts = [attempt for match in matches[-2:] for attempt in match.attempts()]
    if last.attempt:
        if _is_in_loop(matcher, last, attempts[-1]):
            return Ending("loop", earlier=attempts[-1])
        ending = Ending("continuation", attempts[-1], last.exchange.last_line)
        tries = [each for each in records.children(attempts[-1]) if not each.user_lines]
        earlier = next((each for each in reversed(tries) if each.before == ending.before), None)
        return replace(ending, earlier=earlier, replaces=_may_replace(matcher, earlier, now))
    parent = next((match.attempts()[-1] for match in reversed(matches) if match.attempt), held)
    own, others = _persons_words(matcher, last, injected, has_parent=parent is not None)
    ending = Ending(
        "new", parent, matches[-2].exchange.last_line if matches[1:] else 0, None, False, own, others
    )
    present = {match.attempt.turn for match in matches if match.attempt}
    if earlier := _same_words(matcher, ending, present, now):
        # Codex compacts in the middle of a tool loop: the message comes back, with a summary for its answer.
        summary = text_of(matcher.items, last.exchange.message[-1])
        if earlier.calls and matcher.reader.wrappers.is_summary(summary):
            return Ending("loop", earlier=earlier)
        return replace(
            ending, kind="regenerate", earlier=earlier, replaces=_may_replace(matcher, earlier, now)
        )
    # Other words in the same place: the message was edited, or deleted and written anew.
    tries = [each for each in records.children(parent) if each.user_lines] if parent else []
    for earlier in reversed([each for each in tries if each.turn not in present]):
        is_alike = bool(signals.shared_spans(own, earlier, records))
        if is_alike or (records.is_leaf(earlier) and abs(now - earlier.at) < SWIPE_TIME):
            return replace(ending, kind="edit", earlier=earlier, replaces=_may_replace(matcher, earlier, now))
    return ending


def _is_in_loop(matcher: Matcher, match: Match, attempt: Attempt) -> bool:
    roles = [role for index in match.exchange.answer if (role := matcher.items[index].role) != "user"]
    replies = match.exchange.replies
    ends_in_prefill = roles[-2:] == ["tool", "assistant"] and not (
        replies and any(line.among(attempt.reply_lines) for line in replies[-1].lines)
    )
    return roles[-1:] == ["tool"] or ends_in_prefill


def _persons_words(
    matcher: Matcher, match: Match, injected: Injected, *, has_parent: bool
) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """The newest message as the person's lines and the app's. Some line is always the person's."""
    records, spans = matcher.records, match.exchange.message
    usual = () if has_parent or records.latest is None else records.latest.injected_lines
    summary = () if has_parent else matcher.summary_lines
    following = {*injected.following, *injected.open_lines, *usual, *summary}
    if match.exchange.place == 0 and not has_parent:
        spans = _after_the_card(matcher, spans, following)
    written = [span for span in spans if span.line.kind in PERSONS_KINDS]
    new = [span for span in written if not span.line.among(following)]
    own = (
        [span for span in new if not span.line.among(records.open_lines)]
        or new
        or [span for span in spans if span.line.kind == "block"]
        or written
    )
    kept = set(map(id, own))
    return tuple(own), tuple(span for span in match.exchange.words() if id(span) not in kept)


def _after_the_card(matcher: Matcher, spans: list[Span], following: set[int]) -> list[Span]:
    """A chat may start with a character card in the user role: in earlier messages, or ahead of a marker."""
    words = [at for at, s in enumerate(spans) if s.line.kind == "words" and not s.line.among(following)]
    for at in reversed(range(words[-1] if words else 0)):
        span = spans[at]
        # A card would be known from the earlier chats that started alike.
        is_persons = matcher.head in matcher.records.heads and matcher.has_card and is_brief(matcher, span)
        if span.line.kind == "instruction" or (span.item != spans[words[-1]].item and not is_persons):
            return spans[at + 1 :]
    return spans


def is_brief(matcher: Matcher, span: Span) -> bool:
    """Its message is short enough to be one of several that the person sent in a row."""
    return sum(map(len, matcher.items[span.item].texts)) < _SHORTEST_CARD


def _same_words(matcher: Matcher, ending: Ending, present: set[int], now: datetime) -> Attempt | None:
    records, parent = matcher.records, ending.parent
    lines = [span.line for span in (*ending.own, *ending.injected)]
    keys = {key for line in lines for key in (line.fingerprint, line.exact)}
    for attempt in reversed(records.under(records.by_message, keys)):
        is_same = keys.issuperset(attempt.user_lines) and all(
            span.line.among(attempt.user_lines) for span in ending.own
        )
        if not is_same or attempt.turn in present:
            continue
        if parent and records.turn_of(attempt.parent) == parent.turn:
            return attempt
        if records.is_leaf(attempt) and abs(now - attempt.at) < SWIPE_TIME and is_same_chat(matcher, attempt):
            # The exchanges just before it were deleted, or nothing is known to come before it.
            ancestors = (each.turn for each in records.ancestors(attempt))
            opens_alike = (attempt.parent, attempt.before, attempt.head) == (0, ending.before, matcher.head)
            if parent.turn in ancestors if parent else opens_alike:
                return attempt
    return None


def is_same_chat(matcher: Matcher, attempt: Attempt) -> bool:
    return not (attempt.chat and matcher.chat) or attempt.chat == matcher.chat


def is_current(matcher: Matcher, attempt: Attempt, now: datetime) -> bool:
    """Whether its choices may still change. Other chats undo nothing, and nor does a branch from long ago."""
    is_recent = matcher.records.is_leaf(attempt) or abs(now - attempt.at) < SWIPE_TIME
    return is_recent and is_same_chat(matcher, attempt)


def _may_replace(matcher: Matcher, earlier: Attempt | None, now: datetime) -> bool:
    return earlier is not None and is_current(matcher, earlier, now)

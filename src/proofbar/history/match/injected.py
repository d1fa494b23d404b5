"""Telling an app's lines from the person's by how they move.

SillyTavern merges author's notes, world info and instructions into the latest messages, with no marker. The
person's lines stay where they were written, and the app's leave.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from proofbar.history.match.matcher import Match, Matcher
from proofbar.history.parse.exchanges import spans_of
from proofbar.history.records import NEAR

_WAITING_LINES = 32


@dataclass
class Injected:
    """What one request shows. Its attempt records it, under the same names."""

    removed_lines: list[tuple[int, int]] = field(default_factory=list)
    unowned_lines: list[tuple[int, int]] = field(default_factory=list)
    open_lines: set[int] = field(default_factory=set)
    following: set[int] = field(default_factory=set)
    """Lines that have just left the previous message, and so may be following the end of the chat."""


def find_injected(matcher: Matcher, matches: Sequence[Match]) -> Injected:
    records, found = matcher.records, Injected()
    left: dict[int, tuple[int, int]] = {}
    for match in matches[-NEAR:]:
        here = {key for span in match.exchange.message for key in (span.line.fingerprint, span.line.exact)}
        if (attempt := match.attempt) is None:
            continue
        for line in (here & left.keys()).difference(attempt.user_lines):
            found.removed_lines.append(left[line])
            found.open_lines.add(line)
        if here.isdisjoint(attempt.user_lines):
            continue
        gone = [line for line in attempt.user_lines if line not in here]
        found.following = {*gone, *attempt.injected_lines} - here
        if records.is_leaf(attempt):
            found.removed_lines += [(attempt.turn, line) for line in gone]
            found.open_lines |= found.following.intersection(attempt.injected_lines)
        unowned = records.unowned_lines.get(attempt.id, ())
        left |= {line: (attempt.turn, line) for line in (*gone, *unowned) if line not in here}
    if matcher.blackouts:
        _find_unowned(matcher, matches, found)
    found.removed_lines = [each for each in found.removed_lines if each not in records.removed_lines]
    found.open_lines -= records.open_lines
    return found


def _find_unowned(matcher: Matcher, matches: Sequence[Match], found: Injected) -> None:
    """What stands outside the hidden exchanges today may pass through one tomorrow."""
    items, reader, records = matcher.items, matcher.reader, matcher.records
    for match in [*matches[: min(NEAR, len(matches) - 1)], *matches[NEAR:-1][-NEAR:]]:
        attempt, exchange = match.attempt, match.exchange
        lines = [s.line for s in exchange.words() if not (attempt and s.line.among(attempt.user_lines))]
        if attempt and matcher.hides(attempt):
            known = records.unowned_lines.get(attempt.id, ())
            found.unowned_lines += [(attempt.id, each.fingerprint) for each in lines if not each.among(known)]
            continue
        if attempt is None:
            lines += [line for reply in exchange.replies for line in reply.lines]
        found.open_lines.update(line.fingerprint for line in lines)
    if items and items[0].role == "system":
        # An author's note waits at the end of the system message until the chat is deep enough for it.
        found.open_lines.update(s.line.fingerprint for s in spans_of(items, reader, 0)[-_WAITING_LINES:])

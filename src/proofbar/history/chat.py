"""A request as a chat: which attempt each exchange is, and what its end asks for."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from proofbar.history.attempt import Attempt, Gap
from proofbar.history.match.ending import Ending, ending_of, is_answered
from proofbar.history.match.injected import Injected, find_injected
from proofbar.history.match.matcher import Match, Matcher
from proofbar.history.match.transcripts import Transcript
from proofbar.history.parse.exchanges import Exchange, exchanges_of, without_last
from proofbar.history.parse.fingerprints import Fingerprinter, mix
from proofbar.history.parse.texts import Reader
from proofbar.history.words import Apps, SidePrompt
from proofbar.wire.requests import MOST_MESSAGES, Item, Request

_END_OF_CHAT = 4
"""The exchanges that are read when nothing in the older ones can need changing."""
_HELD = 6
_DIGITS = re.compile(r"\d")


@dataclass(frozen=True)
class Setting:
    """All that a request is recognised with, besides the records."""

    fingerprinter: Fingerprinter
    apps: Apps
    now: datetime
    headers: Mapping[str, str]
    gaps: Mapping[str, Gap]
    """By id, the blackouts that are not over."""
    open_blackout: str = ""
    agent_names: Collection[str] = ()
    summary_lines: Collection[int] = ()
    """Those of the latest summary, which an app may put ahead of the first words of a chat."""
    quiet: bool = False
    is_over: bool = False
    """Its last message is not being answered."""


@dataclass(frozen=True)
class Chat:
    request: Request
    setting: Setting
    matcher: Matcher
    matches: list[Match]
    """Empty if the request holds no exchange."""
    ending: Ending
    injected: Injected
    side_prompt: SidePrompt | None
    """Set for a request that the app makes for itself."""
    transcript: Transcript | None = None
    """Where its messages were read from, if they came as one text."""
    is_flat: bool = False
    """They came as one text that cannot be taken apart, so hidden turns can only be masked."""

    @property
    def is_unlabelled(self) -> bool:
        return self.is_flat or (self.transcript is not None and not self.transcript.is_labelled)

    @property
    def items(self) -> Sequence[Item]:
        return self.matcher.items

    @cached_property
    def attempts(self) -> list[Attempt]:
        return [attempt for match in self.matches if match.attempt for attempt in match.attempts()]

    @cached_property
    def hidden(self) -> dict[int, Attempt]:
        """By id. A tool loop sees itself, and a Continue what it adds to while their blackout lasts."""
        gaps, ending = self.setting.gaps, self.ending
        hidden = {each.id: each for each in self.attempts if each.blackout_id in gaps}
        if hidden and ending.kind in ("continuation", "loop") and not self.side_prompt:
            own = ending.earlier.blackout_id if ending.kind == "loop" and ending.earlier else None
            for each in self.matches[-1].attempts():
                if each.blackout_id == (self.setting.open_blackout if own is None else own):
                    hidden.pop(each.id, None)
        return hidden

    @property
    def is_a_copy(self) -> bool:
        """Its messages are a transcript for some other reader, who did not drink."""
        heads = self.matcher.records.flattened_heads
        return bool(self.transcript and self.side_prompt) and self.matcher.head not in heads

    @property
    def held(self) -> Attempt | None:
        return _held(self.request, self.matcher)


def held_key(fingerprinter: Fingerprinter, reference: str) -> int:
    """For the id of a response or a conversation that the provider holds."""
    return mix(fingerprinter.exact(reference), _HELD)


def first_line(text: str, reader: Reader) -> int:
    """Without its digits, which may be a time. Of JSON, only the first key."""
    first = text.lstrip()[:200].partition("\n")[0].partition('":')[0]
    return next((line.fingerprint for line in reader.message(_DIGITS.sub("", first))), 0)


def _held(request: Request, matcher: Matcher) -> Attempt | None:
    if not (reference := request.follows or request.conversation):
        return None
    records, key = matcher.records, held_key(matcher.reader.fingerprinter, reference)
    return records.by_id.get(records.by_held_key.get(key, 0))


def chat_of(
    request: Request,
    setting: Setting,
    matcher: Matcher,
    side_prompt: SidePrompt | None,
    transcript: Transcript | None = None,
) -> Chat:
    last = MOST_MESSAGES if setting.gaps or matcher.records.changes_history else _END_OF_CHAT
    exchanges = exchanges_of(matcher.items, matcher.reader, setting.apps.speakers.values(), last)
    if not exchanges:
        return Chat(request, setting, matcher, [], Ending("new"), Injected(), side_prompt, transcript)
    ends_open = not (setting.is_over or (side_prompt and transcript))
    matches, injected = _matches(matcher, exchanges, ends_open=ends_open)
    if _trails(matcher, matches, injected):
        matches, injected = _matches(matcher, without_last(exchanges), ends_open=ends_open)
    ending = ending_of(matcher, matches, injected, setting.now, _held(request, matcher))
    return Chat(request, setting, matcher, matches, ending, injected, side_prompt, transcript)


def _matches(matcher: Matcher, exchanges: list[Exchange], *, ends_open: bool) -> tuple[list[Match], Injected]:
    matches = matcher.match(exchanges, ends_open=ends_open)
    if ends_open and not is_answered(matcher, matches):
        matches[-1] = Match(matches[-1].exchange)
    return matches, find_injected(matcher, matches)


def _trails(matcher: Matcher, matches: list[Match], injected: Injected) -> bool:
    """The last message is only the app's lines, after a tool's result, a scripted reply or a known one."""
    if len(matches) < 2 or matches[-1].attempt or not (previous := matches[-2]).exchange.answer:
        return False
    words = matches[-1].exchange.words()
    if not words or not all(span.line.among(injected.following) for span in words):
        return False
    has_moved_before = previous.attempt and all(s.line.among(previous.attempt.injected_lines) for s in words)
    return bool(has_moved_before) or not previous.attempt or bool(previous.exchange.calls)

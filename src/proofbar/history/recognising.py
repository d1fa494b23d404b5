"""From a request to its chat: which attempt each exchange is, and what its end asks for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from proofbar.history.attempt import Attempt, Gap
from proofbar.history.match.ending import Ending, ending_of, is_answered
from proofbar.history.match.injected import Injected, find_injected
from proofbar.history.match.matcher import Match, Matcher
from proofbar.history.match.merged import with_resent_reply
from proofbar.history.match.signals import shared_spans
from proofbar.history.match.transcripts import Transcript, quoted_attempts, transcript_in
from proofbar.history.parse import sides
from proofbar.history.parse.exchanges import Exchange, Span, exchanges_of, text_of, without_last
from proofbar.history.parse.fingerprints import Fingerprinter, mix
from proofbar.history.parse.texts import Reader
from proofbar.history.parse.wrappers import wrappers_of
from proofbar.history.records import Records
from proofbar.history.words import Apps, SidePrompt
from proofbar.wire.requests import MOST_MESSAGES, Item, Request

_END_OF_CHAT = 4
"""The exchanges that are read when nothing in the older ones can need changing."""
_HELD = 6
_BRIEF_MESSAGE = 60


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
        heads, reader = self.matcher.records.flattened_heads, self.matcher.reader
        return bool(self.transcript and self.side_prompt) and head_of(self.request, reader) not in heads

    @property
    def held(self) -> Attempt | None:
        return _held(self.request, self.matcher)


def recognise(request: Request, records: Records, setting: Setting) -> Chat:
    reader = Reader(setting.fingerprinter, wrappers_of(setting.apps))
    conversation = sides.conversation_of(setting.headers)
    chat_id = setting.fingerprinter.exact(conversation) if conversation else 0
    side_prompt = sides.side_prompt_of(request, setting.headers, setting.apps)
    matcher = Matcher(
        with_resent_reply(request.items, reader, records), reader, records, setting.gaps, chat_id
    )
    chat = _chat(request, setting, matcher, side_prompt or (sides.UNNAMED if setting.quiet else None))
    has_history = any(match.attempt and match.exchange.answer for match in chat.matches)
    if has_history or request.held or not chat.matches or (side_prompt and side_prompt.translates):
        return chat
    return _with_transcript(chat)


def held_key(fingerprinter: Fingerprinter, reference: str) -> int:
    """For the id of a response or a conversation that the provider holds."""
    return mix(fingerprinter.exact(reference), _HELD)


def head_of(request: Request, reader: Reader) -> int:
    """An app starts every turn of a chat alike, and starts its own requests differently."""
    texts = (request.instructions, *(text for item in request.items[:1] for text in item.texts))
    first = next((text for text in texts if text.strip()), "").lstrip()[:200].partition("\n")[0]
    return next((line.fingerprint for line in reader.message(first)), 0)


def _held(request: Request, matcher: Matcher) -> Attempt | None:
    if not (reference := request.follows or request.conversation):
        return None
    records, key = matcher.records, held_key(matcher.reader.fingerprinter, reference)
    return records.by_id.get(records.by_held_key.get(key, 0))


def _chat(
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


def _with_transcript(chat: Chat) -> Chat:
    """A lone message that quotes recorded turns is a side request, unless it is a whole chat going on."""
    request, setting, matcher = chat.request, chat.setting, chat.matcher
    place = chat.matches[-1].exchange.place
    spans = [span for each in chat.matches if each.exchange.place == place for span in each.exchange.message]
    if not (texts := {(span.item, span.part) for span in spans if span.line.kind != "file"}):
        return chat
    at = max(texts, key=lambda at: len(request.items[at[0]].texts[at[1]]))
    text, reader, records = request.items[at[0]].texts[at[1]], matcher.reader, matcher.records
    quoted, head = quoted_attempts(text, reader, records), head_of(request, reader)
    is_marked = any(span.line.kind == "instruction" and (span.item, span.part) == at for span in spans)
    is_flat = is_marked or head in records.flattened_heads
    if not (quoted or is_flat or chat.side_prompt) or _only_remembers(chat, spans, quoted, head):
        return chat

    def read(side_prompt: SidePrompt | None) -> Chat | None:
        names = setting.agent_names
        transcript = transcript_in(request.items, at, reader, records, names, is_over=side_prompt is not None)
        if transcript is None:
            return None
        inner = replace(matcher, items=transcript.items(request.items))
        return _chat(request, setting, inner, side_prompt, transcript)

    flattened = None if chat.side_prompt else read(None)
    if flattened and _goes_on(flattened, quoted, head, is_marked=is_marked):
        return flattened
    side_prompt = chat.side_prompt or (sides.UNNAMED if quoted else None)
    return (side_prompt and read(side_prompt)) or replace(chat, side_prompt=side_prompt)


def _only_remembers(chat: Chat, spans: list[Span], quoted: list[Attempt], head: int) -> bool:
    """The quotes are in a block of memories, beside the first words of a chat."""
    own = "\n".join(text_of(chat.items, span) for span in spans if span.line.kind == "words")
    if chat.side_prompt or not own or not quoted:
        return False
    # A request for a title may be as brief, but it quotes the turn that has just been taken.
    is_brief = len(own) < _BRIEF_MESSAGE and chat.matcher.records.latest not in quoted
    is_a_turn = is_brief or any(each.head == head for each in quoted)
    return is_a_turn and not quoted_attempts(own, chat.matcher.reader, chat.matcher.records)


def _goes_on(chat: Chat, quoted: list[Attempt], head: int, *, is_marked: bool) -> bool:
    """Whether a transcript asks for the next reply in it."""
    assert chat.transcript
    is_usual = any(each.head == head for each in quoted)
    if not chat.transcript.is_labelled:
        return is_usual
    if is_marked and (is_usual or not quoted):
        return True
    spoken = [each for each in chat.transcript.entries if each.words_start < each.end]
    if spoken[-1].role != "user":
        return False
    earlier, records = chat.ending.earlier, chat.matcher.records
    if earlier is None or not shared_spans(chat.ending.own, earlier, records):
        return True
    # It ends in a recorded message. A copy that was made after the reply would hold the reply too.
    return earlier.flattened or (earlier is records.latest and bool(earlier.replies))

"""A message with no history may quote recorded turns: for a title, as memories, or as a whole chat."""

from dataclasses import replace
from operator import attrgetter

import msgspec

from proofbar.history.attempt import Attempt
from proofbar.history.chat import Chat, chat_of, first_line
from proofbar.history.match.ending import ending_of
from proofbar.history.match.injected import Injected
from proofbar.history.match.matcher import Match, Matcher
from proofbar.history.match.signals import TELLING, shared_spans
from proofbar.history.match.transcripts import quoted_attempts, transcript_in
from proofbar.history.parse import sides
from proofbar.history.parse.exchanges import PERSONS_KINDS, Span, text_of
from proofbar.history.words import SidePrompt

_BRIEF_MESSAGE = 60


def with_transcript(chat: Chat) -> Chat:
    """A lone message that quotes recorded turns is a side request, unless it is a whole chat going on."""
    request, setting, matcher = chat.request, chat.setting, chat.matcher
    place = chat.matches[-1].exchange.place
    spans = [span for each in chat.matches if each.exchange.place == place for span in each.exchange.message]
    if not (texts := {(span.item, span.part) for span in spans if span.line.kind != "file"}):
        return chat
    reader, records, head = matcher.reader, matcher.records, matcher.head
    found = {at: quoted_attempts(request.items[at[0]].texts[at[1]], reader, records, head) for at in texts}
    at = max(texts, key=lambda at: (len(found[at]), len(request.items[at[0]].texts[at[1]])))
    quoted = found[at] or ([] if matcher.has_card else _quoted_openers(matcher, spans))
    is_marked = any(span.line.kind == "instruction" and (span.item, span.part) == at for span in spans)
    was_flat = is_marked or head in records.flattened_heads
    if not (quoted or was_flat or chat.side_prompt):
        return chat
    start = first_line(request.items[at[0]].texts[at[1]], reader)
    has_template = not chat.side_prompt and any(each.template == start for each in quoted)
    if (matcher.has_card or not has_template) and _only_remembers(chat, spans, found[at]):
        return chat

    def read(side_prompt: SidePrompt | None) -> Chat | None:
        names = setting.agent_names
        transcript = transcript_in(request.items, at, reader, records, names, is_over=side_prompt is not None)
        if transcript is None:
            return None
        inner = replace(matcher, items=transcript.items(request.items))
        return chat_of(request, setting, inner, side_prompt, transcript)

    flattened = None if chat.side_prompt else read(None)
    if flattened and _goes_on(flattened, quoted, is_marked=is_marked):
        return flattened
    # A bare transcript starts as its chat did, and has no template.
    if has_template and not (flattened and flattened.transcript and flattened.transcript.entries[0].end == 0):
        return _as_one_turn(chat, spans, max(quoted, key=attrgetter("id")))
    side_prompt = chat.side_prompt or (sides.UNNAMED if quoted else None)
    return (side_prompt and read(side_prompt)) or replace(chat, side_prompt=side_prompt)


def _as_one_turn(chat: Chat, spans: list[Span], parent: Attempt) -> Chat:
    """The app has put the chat into its usual template, in a layout that cannot be taken apart."""
    matches = [Match(msgspec.structs.replace(chat.matches[-1].exchange, message=spans))]
    ending = ending_of(chat.matcher, matches, Injected(), chat.setting.now, parent)
    own = tuple(span for span in spans if span.line.kind in (*PERSONS_KINDS, "block"))
    return replace(chat, matches=matches, ending=replace(ending, own=own), injected=Injected(), is_flat=True)


def _quoted_openers(matcher: Matcher, spans: list[Span]) -> list[Attempt]:
    """A request for a title may quote just the first message of a chat, without its card."""
    records, lines = matcher.records, [span.line for span in spans[1:] if span.line.size >= TELLING]
    found = records.under(records.by_message, [line.fingerprint for line in lines])
    return [each for each in found if matcher.hides(each) and each.template not in (0, each.head)]


def _only_remembers(chat: Chat, spans: list[Span], quoted: list[Attempt]) -> bool:
    """The quotes are in a block of memories, beside the first words of a chat."""
    own = "\n".join(text_of(chat.items, span) for span in spans if span.line.kind == "words")
    if chat.side_prompt or not own or not quoted:
        return False
    matcher = chat.matcher
    # A request for a title may be as brief, but it quotes the turn that has just been taken.
    is_brief = len(own) < _BRIEF_MESSAGE and matcher.records.latest not in quoted
    is_a_turn = is_brief or any(each.head == matcher.head for each in quoted)
    return is_a_turn and not quoted_attempts(own, matcher.reader, matcher.records, matcher.head)


def _goes_on(chat: Chat, quoted: list[Attempt], *, is_marked: bool) -> bool:
    """Whether a transcript asks for the next reply in it."""
    assert chat.transcript
    is_usual = any(each.head == chat.matcher.head for each in quoted)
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

"""From a request to its chat."""

from proofbar.history.chat import Chat, Setting, chat_of, first_line
from proofbar.history.lone_messages import with_transcript
from proofbar.history.match.matcher import Matcher
from proofbar.history.match.merged import with_resent_reply
from proofbar.history.parse import sides
from proofbar.history.parse.texts import Reader
from proofbar.history.parse.wrappers import wrappers_of
from proofbar.history.records import Records
from proofbar.wire.requests import Request


def recognise(request: Request, records: Records, setting: Setting) -> Chat:
    reader = Reader(setting.fingerprinter, wrappers_of(setting.apps))
    conversation = sides.conversation_of(setting.headers)
    chat_id = setting.fingerprinter.exact(conversation) if conversation else 0
    items, head = with_resent_reply(request.items, reader, records), _head_of(request, reader)
    has_card = bool(request.instructions) or any(item.role == "system" for item in items[:1])
    matcher = Matcher(items, reader, records, setting.gaps, chat_id, head, has_card, setting.summary_lines)
    is_usual = head in records.structured_heads
    side_prompt = sides.side_prompt_of(request, setting.headers, setting.apps, is_usual=is_usual)
    chat = chat_of(request, setting, matcher, side_prompt or (sides.UNNAMED if setting.quiet else None))
    has_history = any(match.attempt and match.exchange.answer for match in chat.matches)
    if has_history or request.held or not chat.matches or (side_prompt and side_prompt.translates):
        return chat
    return with_transcript(chat)


def _head_of(request: Request, reader: Reader) -> int:
    """An app starts every turn of a chat alike, and starts its own requests differently."""
    texts = (request.instructions, *(text for item in request.items[:1] for text in item.texts))
    return first_line(next((text for text in texts if text.strip()), ""), reader)

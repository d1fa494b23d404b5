"""Hidden turns that a summary left out: what is kept of them, and where the summary turns up again."""

from collections.abc import Container, Iterator

from proofbar.history.chat import Chat
from proofbar.history.parse.passages import passages_in


def passages_found(chat: Chat, locks: Container[int]) -> Iterator[tuple[int, bytes]]:
    """Each passage in the request that a seal is locked under, with the item that holds it."""
    reader = chat.matcher.reader
    for at, text in _possible_summaries(chat):
        if any(key in locks for key in reader.passage_keys(text)):
            yield from ((at, each) for each, _ in passages_in(text) if reader.passage_key(each) in locks)


def _possible_summaries(chat: Chat) -> Iterator[tuple[int, str]]:
    """By item, the texts that are not a recorded attempt's own."""
    own = set()
    for match in chat.matches:
        if attempt := match.attempt:
            spans = match.exchange.message
            others = {span.item for span in spans if not span.line.among(attempt.user_lines)}
            # A summary that opens a chat may have been taken for part of its first message.
            own |= {
                *match.exchange.answer,
                *({span.item for span in spans} - others if attempt.parent else ()),
            }
    texts = [(0, chat.request.instructions)]
    texts += [(at, text) for at, item in enumerate(chat.items) if at not in own for text in item.texts]
    return ((at, text) for at, text in texts if text)

"""From a request and its edits back to bytes."""

from collections.abc import Mapping
from itertools import pairwise

from msgspec import Raw

from proofbar.wire.requests.adapters import ADAPTERS
from proofbar.wire.requests.content import joined
from proofbar.wire.requests.document import is_text, read_fields, unmask, write
from proofbar.wire.requests.model import Edit, Item, Request

# Each join copies the message so far, so an endless run of them would take quadratic time.
_MOST_JOINS = 16


def write_request(request: Request, edits: Mapping[int, Edit], extra: Mapping[str, object]) -> bytes:
    """`edits` go by the item's index, and `extra` fields replace the client's.

    With neither, the result is the very bytes that were read.
    """
    if not edits and not extra:
        return request.body
    fields: dict[str, object] = {**request.fields, **extra}
    if edits:
        name = ADAPTERS[request.protocol].HISTORY
        messages = _edited(request, edits)
        fields[name] = read_fields(messages[0])["content"] if is_text(request.fields[name]) else messages
    return unmask(write(fields)) if request.masked else write(fields)


def _edited(request: Request, edits: Mapping[int, Edit]) -> list[Raw]:
    adapter, items = ADAPTERS[request.protocol], request.items
    by_message: dict[int, list[tuple[Item, Edit]]] = {}
    for index in sorted(edits):
        by_message.setdefault(items[index].at, []).append((items[index], edits[index]))
    messages: list[Raw | None] = list(request.messages)
    shared = set() if len(items) == len(messages) else {a.at for a, b in pairwise(items) if a.at == b.at}
    for at, own in by_message.items():
        gone = sum(edit.drop for _, edit in own) == 1 + (at in shared)
        messages[at] = None if gone else adapter.rewrite(request.messages[at], own)
    if all(messages[at] is not None for at in by_message):
        return [message for message in messages if message is not None]
    from_human = {item.at for item in items if item.role == "user"}
    return _close_up(messages, from_human, adapter.TEXT_TYPE)


def _close_up(messages: list[Raw | None], from_human: set[int], text_type: str) -> list[Raw]:
    """Drop what is gone. Two of the human's messages that only now meet become one."""
    kept: list[Raw] = []
    previous, joins = -1, 0
    for at, message in enumerate(messages):
        if message is None:
            continue
        meets = previous < at - 1 and previous in from_human and at in from_human
        joins = joins + 1 if meets else 0
        kept.append(joined(kept.pop(), message, text_type) if 0 < joins <= _MOST_JOINS else message)
        previous = at
    return kept

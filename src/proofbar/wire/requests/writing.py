"""From a request and its edits back to bytes."""

from collections.abc import Mapping
from itertools import pairwise

from msgspec import Raw

from proofbar.wire.requests.adapters import ADAPTERS
from proofbar.wire.requests.content import joined
from proofbar.wire.requests.document import is_text, read_fields, unmask, write
from proofbar.wire.requests.model import Edit, Item, Request, Role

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
    roles = {item.at: item.role for item in items}
    kept = [(at, message) for at, message in enumerate(messages) if message is not None]
    if request.protocol == "messages":
        kept = _system_behind_human(kept, roles)
    return _joined_up(kept, roles, adapter.TEXT_TYPE)


def _system_behind_human(kept: list[tuple[int, Raw]], roles: Mapping[int, Role]) -> list[tuple[int, Raw]]:
    """A system message among Anthropic's messages stands just ahead of a reply, also when its own was cut."""
    ordered: list[tuple[int, Raw]] = []
    waiting: list[tuple[int, Raw]] = []
    present = {at for at, _ in kept}
    for at, message in kept:
        if roles[at] == "system" and (waiting or (at + 1 in roles and at + 1 not in present)):
            waiting.append((at, message))
            continue
        if roles[at] == "assistant":
            ordered += waiting
            waiting.clear()
        ordered.append((at, message))
    return ordered + waiting


def _joined_up(kept: list[tuple[int, Raw]], roles: Mapping[int, Role], text_type: str) -> list[Raw]:
    """Two of the human's messages that only a cut brought together become one."""
    messages: list[Raw] = []
    previous, joins = -1, 0
    for at, message in kept:
        meets = previous < at - 1 and roles[at] == roles.get(previous) == "user"
        joins = joins + 1 if meets else 0
        messages.append(joined(messages.pop(), message, text_type) if 0 < joins <= _MOST_JOINS else message)
        previous = at
    return messages

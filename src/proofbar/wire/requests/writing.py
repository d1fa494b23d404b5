"""From a request and its edits back to bytes."""

from collections.abc import Mapping
from itertools import pairwise

from msgspec import Raw

from proofbar.wire.requests.document import is_text, read_fields, restore_surrogates, write
from proofbar.wire.requests.model import Edit, Item, Placed, Request, RequestFormat, Role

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
        name = request.format.history_field
        messages = [message for _, message in _edited(request, edits)]
        fields[name] = read_fields(messages[0])["content"] if is_text(request.fields[name]) else messages
    return restore_surrogates(write(fields)) if request.surrogates_disguised else write(fields)


def _edited(request: Request, edits: Mapping[int, Edit]) -> Placed:
    form, items = request.format, request.items
    by_message: dict[int, list[tuple[Item, Edit]]] = {}
    for index in sorted(edits):
        by_message.setdefault(items[index].at, []).append((items[index], edits[index]))
    messages: list[Raw | None] = list(request.messages)
    shared = set() if len(items) == len(messages) else {a.at for a, b in pairwise(items) if a.at == b.at}
    for at, own in by_message.items():
        gone = sum(edit.drop for _, edit in own) == 1 + (at in shared)
        message = request.messages[at]
        for came, goes in (result for _, edit in own for result in edit.results):
            message = Raw(bytes(message).replace(came, goes))
        messages[at] = None if gone else form.rewrite(message, own)
    kept = [(at, message) for at, message in enumerate(messages) if message is not None]
    if len(kept) == len(messages):
        return kept
    roles = {item.at: item.role for item in items}
    return _joined_up(form.reordered(kept, roles), roles, form)


def _joined_up(kept: Placed, roles: Mapping[int, Role], form: RequestFormat) -> Placed:
    """Two of the human's messages that only a cut brought together become one."""
    messages: Placed = []
    previous, joins = -1, 0
    for at, message in kept:
        meets = previous < at - 1 and roles[at] == roles.get(previous) == "user"
        joins = joins + 1 if meets else 0
        is_joined = 0 < joins <= _MOST_JOINS
        messages.append((at, form.joined(messages.pop()[1], message) if is_joined else message))
        previous = at
    return messages

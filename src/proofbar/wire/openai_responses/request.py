"""Requests in OpenAI Responses."""

from collections.abc import Sequence

import msgspec
from msgspec import Raw, Struct

from proofbar.wire.requests import content
from proofbar.wire.requests.content import Content
from proofbar.wire.requests.document import is_text, raw, read_fields, text_at, without
from proofbar.wire.requests.model import Edit, Item, Request, Role

_ROLES: dict[str | None, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
}
_COMPACTED = ("compaction", "compaction_summary", "context_compaction")
# These belong to no turn, so they stay when a turn goes.
_STANDING = (*_COMPACTED, "compaction_trigger", "mcp_list_tools", "additional_tools")


class _Input(Struct, gc=False):
    type: str | None = None
    role: str | None = None
    content: Content = None
    call_id: str | None = None


class _Kind(Struct, gc=False):
    type: str | None = None
    role: str | None = None


_read_inputs = msgspec.json.Decoder(list[_Input]).decode
_read_kinds = msgspec.json.Decoder(list[_Kind]).decode


def _item(at: int, given: _Input) -> Item:
    if given.type in _STANDING:
        return Item(at, "system")
    if given.role:
        return content.fill(Item(at, _ROLES.get(given.role, "assistant")), given.content)
    kind = given.type or ""
    role: Role = "tool" if kind.endswith(("_output", "_response")) else "assistant"
    return Item(
        at, role, calls=(given.call_id,) if given.call_id else (), has_signed_reasoning=kind == "reasoning"
    )


def _has_held_items(history: Raw, items: Sequence[Item]) -> bool:
    if all(item.texts or item.calls or item.has_signed_reasoning for item in items):
        return False
    kinds = _read_kinds(history)
    return any(kind.type in (*_COMPACTED, "item_reference") or not (kind.type or kind.role) for kind in kinds)


class ResponsesFormat(content.ContentFormat):
    history_field = "input"
    system_field = "instructions"
    text_type = "input_text"
    format_paths = (("text", "format", "type"),)
    may_hold_history = True

    def read(self, history: Raw) -> list[Item]:
        return [_item(at, given) for at, given in enumerate(_read_inputs(history))]

    def rewrite(self, message: Raw, edits: Sequence[tuple[Item, Edit]]) -> Raw | None:
        ((item, edit),) = edits
        if item.has_signed_reasoning:
            return None
        fields = read_fields(message)
        if edit.drop_reasoning and (item.texts or item.calls):
            # By its id the provider would ask for the reasoning that came with this item.
            fields = without(fields, ("id",))
        if (edit.texts or edit.dropped_files or edit.added) and not content.rewrite(
            fields, edit, self.text_type
        ):
            return None
        return raw(fields)

    def tool_names(self, message: Raw) -> dict[str, str]:
        fields = read_fields(message)
        return {text_at(fields, "call_id"): text_at(fields, "name")}

    def tool_results(self, message: Raw) -> list[tuple[str, Raw]]:
        fields = read_fields(message)
        return [(text_at(fields, "call_id"), fields.get("output", Raw()))]

    def as_list(self, history: Raw) -> Raw:
        return raw([{"role": "user", "content": history}] if is_text(history) else [])

    def read_held(self, request: Request, history: Raw) -> None:
        fields = request.fields
        request.follows = text_at(fields, "previous_response_id")
        request.conversation = text_at(fields, "conversation") or text_at(fields, "conversation", "id")
        request.held = bool(request.follows or request.conversation) or _has_held_items(
            history, request.items
        )

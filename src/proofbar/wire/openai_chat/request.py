"""Requests in OpenAI Chat Completions."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Raw, Struct

from proofbar.wire.requests import content
from proofbar.wire.requests.content import Content
from proofbar.wire.requests.document import Fields, is_list, raw, read_fields, read_list, text_at, without
from proofbar.wire.requests.model import Edit, Item, RequestFormat, Role

_ROLES: dict[str | None, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "tool": "tool",
    "function": "tool",
}
# Where OpenRouter, LiteLLM and Gemini put signed reasoning. `reasoning_content` is plain, and stays.
_SEALS = ("reasoning_details", "thinking_blocks", "extra_content")
_NOTHING = Raw()


class _Call(Struct, gc=False):
    id: str | None = None
    extra_content: Raw = _NOTHING


class _Message(Struct, gc=False):
    role: str | None = None
    content: Content = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None
    reasoning_details: list[Raw] | None = None
    thinking_blocks: list[Raw] | None = None
    extra_content: Raw = _NOTHING


_read_messages = msgspec.json.Decoder(list[_Message]).decode


def _is_signed(extra_content: Raw) -> bool:
    return b"thought_signature" in bytes(extra_content)


def _unsealed(message: Mapping[str, Raw], *, has_calls: bool) -> Fields:
    fields = without(message, _SEALS)
    if has_calls:
        fields["tool_calls"] = raw(
            [without(read_fields(call), _SEALS) for call in read_list(fields["tool_calls"])]
        )
    return fields


class ChatFormat(RequestFormat):
    history_field = "messages"
    format_paths = (("response_format", "type"),)

    def read(self, history: Raw) -> list[Item]:
        items = []
        for at, message in enumerate(_read_messages(history)):
            role = _ROLES.get(message.role, "assistant")
            item = Item(at, role)
            if role == "tool":
                item.calls = (message.tool_call_id or "",)
            else:
                if message.tool_calls:
                    item.calls = [call.id or "" for call in message.tool_calls]
                    item.sealed = any(_is_signed(call.extra_content) for call in message.tool_calls)
                if message.reasoning_details or message.thinking_blocks or message.extra_content:
                    item.sealed |= bool(message.reasoning_details or message.thinking_blocks)
                    item.sealed |= _is_signed(message.extra_content)
                content.fill(item, message.content)
            items.append(item)
        return items

    def rewrite(self, message: Raw, edits: Sequence[tuple[Item, Edit]]) -> Raw | None:
        ((item, edit),) = edits
        fields = read_fields(message)
        if edit.unseal:
            fields = _unsealed(fields, has_calls="tool_calls" in fields and bool(item.calls))
        has_content = content.rewrite(fields, edit, self.text_type)
        return raw(fields) if has_content or item.calls else None

    def tool_names(self, message: Raw) -> dict[str, str]:
        listed = read_fields(message).get("tool_calls", _NOTHING)
        calls = map(read_fields, read_list(listed) if is_list(listed) else ())
        return {text_at(call, "id"): text_at(call, "function", "name") for call in calls}

    def tool_results(self, message: Raw) -> list[tuple[str, Raw]]:
        fields = read_fields(message)
        return [(text_at(fields, "tool_call_id"), fields.get("content", _NOTHING))]

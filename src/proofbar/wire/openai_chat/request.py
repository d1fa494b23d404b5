"""Requests in OpenAI Chat Completions."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Raw, Struct

from proofbar.wire.requests import content
from proofbar.wire.requests.content import Content
from proofbar.wire.requests.document import (
    Fields,
    is_list,
    is_text,
    raw,
    read_fields,
    read_list,
    text_at,
    without,
)
from proofbar.wire.requests.model import Edit, Item, Role
from proofbar.wire.requests.repairs import SKIP_SIGNATURE, needs_signatures, with_messages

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
    name: object = None
    content: Content = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None
    reasoning_details: list[Raw] | None = None
    thinking_blocks: list[Raw] | None = None
    extra_content: Raw = _NOTHING


_read_messages = msgspec.json.Decoder(list[_Message]).decode


def _is_signed(extra_content: Raw) -> bool:
    return b"thought_signature" in bytes(extra_content)


def _without_reasoning(message: Mapping[str, Raw], *, has_calls: bool) -> Fields:
    fields = without(message, _SEALS)
    if has_calls:
        fields["tool_calls"] = raw(
            [without(read_fields(call), _SEALS) for call in read_list(fields["tool_calls"])]
        )
    return fields


class ChatFormat(content.ContentFormat):
    history_field = "messages"
    format_paths = (("response_format", "type"),)

    def read(self, history: Raw) -> list[Item]:
        items = []
        for at, message in enumerate(_read_messages(history)):
            role = _ROLES.get(message.role, "assistant")
            item = Item(at, role, name=message.name if isinstance(message.name, str) else "")
            if role == "tool":
                item.calls = (message.tool_call_id or "",)
            else:
                if message.tool_calls:
                    item.calls = [call.id or "" for call in message.tool_calls]
                    item.has_signed_reasoning = any(
                        _is_signed(call.extra_content) for call in message.tool_calls
                    )
                if message.reasoning_details or message.thinking_blocks or message.extra_content:
                    item.has_signed_reasoning |= bool(message.reasoning_details or message.thinking_blocks)
                    item.has_signed_reasoning |= _is_signed(message.extra_content)
                content.fill(item, message.content)
            items.append(item)
        return items

    def rewrite(self, message: Raw, edits: Sequence[tuple[Item, Edit]]) -> Raw | None:
        ((item, edit),) = edits
        fields = read_fields(message)
        if edit.drop_reasoning:
            fields = _without_reasoning(fields, has_calls="tool_calls" in fields and bool(item.calls))
        has_content = content.rewrite(fields, edit, self.text_type)
        return raw(fields) if has_content or item.calls else None

    def tool_names(self, message: Raw) -> dict[str, str]:
        calls = map(read_fields, _calls_in(read_fields(message)))
        return {text_at(call, "id"): text_at(call, "function", "name") for call in calls}

    def tool_results(self, message: Raw) -> list[tuple[str, Raw]]:
        fields = read_fields(message)
        return [(text_at(fields, "tool_call_id"), fields.get("content", _NOTHING))]


def restore_reasoning(body: bytes, model: str, url: str) -> bytes:
    """Gemini 3 refuses a tool call with no signature, and DeepSeek one with no reasoning beside it."""
    # Other hosts of DeepSeek's models refuse the field itself.
    repair = _with_reasoning if "//api.deepseek.com/" in url else _signed if needs_signatures(model) else None
    return with_messages(body, "messages", repair) if repair and b'"tool_calls"' in body else body


def _calls_in(message: Fields) -> list[Raw]:
    return read_list(message["tool_calls"]) if is_list(message.get("tool_calls", _NOTHING)) else []


def _signed(message: Raw) -> Raw:
    fields = read_fields(message)
    calls = [read_fields(call) for call in _calls_in(fields)]
    if not calls or any(_is_signed(call.get("extra_content", _NOTHING)) for call in calls):
        return message
    signature = {"extra_content": {"google": {"thought_signature": SKIP_SIGNATURE}}}
    return raw(fields | {"tool_calls": [call | signature for call in calls]})


def _with_reasoning(message: Raw) -> Raw:
    fields = read_fields(message)
    lacks = _calls_in(fields) and not is_text(fields.get("reasoning_content", _NOTHING))
    return raw(fields | {"reasoning_content": ""}) if lacks else message

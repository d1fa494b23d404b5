"""Requests in Anthropic Messages."""

import re
from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Raw, Struct

from proofbar.wire.requests import content
from proofbar.wire.requests.content import Block, Content
from proofbar.wire.requests.document import Fields, is_list, is_object, raw, read_fields, read_list, text_at
from proofbar.wire.requests.model import Edit, Item, Placed, Role
from proofbar.wire.requests.repairs import with_messages

_THINKS_FIRST = re.compile("deepseek|kimi|moonshot", re.IGNORECASE)
_THINKING_OFF = re.compile(rb'"thinking"\s*:\s*\{\s*"type"\s*:\s*"disabled"')
_ROLES: dict[str | None, Role] = {"system": "system", "user": "user"}


class _Message(Struct, gc=False):
    role: str | None = None
    content: Content = None


_read_messages = msgspec.json.Decoder(list[_Message]).decode


def _blocks(message: Raw, kind: str) -> list[Fields]:
    blocks = map(read_fields, filter(is_object, read_list(read_fields(message)["content"])))
    return [block for block in blocks if text_at(block, "type") == kind]


class MessagesFormat(content.ContentFormat):
    history_field = "messages"
    system_field = "system"
    format_paths = (("output_config", "format", "type"), ("output_format", "type"))

    def read(self, history: Raw) -> list[Item]:
        items = []
        for at, message in enumerate(_read_messages(history)):
            blocks = message.content
            if isinstance(blocks, list):
                results = [
                    b.tool_use_id or "" for b in blocks if isinstance(b, Block) and b.type == "tool_result"
                ]
                if results:
                    items.append(Item(at, "tool", calls=results))
                    if len(results) == len(blocks):
                        continue
            items.append(content.fill(Item(at, _ROLES.get(message.role, "assistant")), blocks))
        return items

    def rewrite(self, message: Raw, edits: Sequence[tuple[Item, Edit]]) -> Raw | None:
        """Tool results share a message with what the human wrote next, and either may go alone."""
        fields = read_fields(message)
        for item, edit in edits:
            if edit.drop and item.role == "tool":
                content.keep_blocks(fields, lambda kind: kind != "result")
            elif edit.drop:
                content.keep_blocks(fields, lambda kind: kind == "result")
            elif not content.rewrite(fields, edit, self.text_type):
                return None
        return raw(fields)

    def tool_names(self, message: Raw) -> dict[str, str]:
        return {text_at(block, "id"): text_at(block, "name") for block in _blocks(message, "tool_use")}

    def tool_results(self, message: Raw) -> list[tuple[str, Raw]]:
        results = _blocks(message, "tool_result")
        return [(text_at(block, "tool_use_id"), block.get("content", Raw())) for block in results]

    def reordered(self, kept: Placed, roles: Mapping[int, Role]) -> Placed:
        """A system message stands just ahead of a reply, also when its own was cut."""
        ordered: Placed = []
        waiting: Placed = []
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


def restore_thinking(body: bytes, model: str, url: str) -> bytes:
    """DeepSeek and Kimi refuse a tool call with no thinking before it. An empty block is enough."""
    if not _THINKS_FIRST.search(f"{url} {model}") or b'"tool_use"' not in body or _THINKING_OFF.search(body):
        return body
    return with_messages(body, "messages", _with_thinking)


def _with_thinking(message: Raw) -> Raw:
    fields = read_fields(message)
    if (
        not is_list(fields.get("content", Raw()))
        or not _blocks(message, "tool_use")
        or _blocks(message, "thinking")
    ):
        return message
    thinking = {"type": "thinking", "thinking": "", "signature": ""}
    return raw(fields | {"content": [thinking, *read_list(fields["content"])]})

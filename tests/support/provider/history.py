"""A request's history as the model reads it: one flat list, whatever the protocol."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

_TEXT_TYPES = ("text", "input_text", "output_text")
_GEMINI_FIELDS = {"text", "thought", "thoughtSignature", "inlineData", "functionCall", "functionResponse"}
_ROLES = {
    "chat": ("system", "developer", "user", "assistant", "tool"),
    "responses": ("system", "developer", "user", "assistant"),
    "messages": ("system", "user", "assistant"),
}


class Malformed(Exception):
    pass


@dataclass(frozen=True)
class Entry:
    role: str
    kind: str
    """text, call, result, thinking, empty or other."""
    value: object = None
    id: str | None = None
    """A call's id, or the signature of thinking."""

    @cached_property
    def form(self):
        """Equal for entries that a prompt cache would take as equal."""
        return json.dumps([self.role, self.kind, self.value, self.id], sort_keys=True)


def unmarked(value):
    if isinstance(value, list):
        return [unmarked(item) for item in value]
    if isinstance(value, dict):
        return {name: unmarked(item) for name, item in value.items() if name != "cache_control"}
    return value


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else unmarked(content or [])


def _block(role, block):
    kind = block["type"]
    if kind in _TEXT_TYPES:
        return Entry(role, "text", block["text"])
    if kind == "tool_use":
        return Entry(role, "call", [block["name"], block["input"]], block["id"])
    if kind == "tool_result":
        return Entry(role, "result", _blocks(block.get("content")), block["tool_use_id"])
    if kind == "thinking":
        return Entry(role, "thinking", block["thinking"], block.get("signature") or "")
    if kind == "redacted_thinking":
        return Entry(role, "thinking", "", block["data"])
    return Entry(role, "other", block)


def _message(protocol, message):
    role = message["role"]
    if role not in _ROLES[protocol]:
        raise Malformed(f"unknown role {role!r}")
    if role == "tool":
        return [Entry("tool", "result", _blocks(message["content"]), message["tool_call_id"])]
    role = "system" if role == "developer" else role
    calls = [
        Entry(role, "call", [call["function"]["name"], json.loads(call["function"]["arguments"])], call["id"])
        for call in message.get("tool_calls") or []
    ]
    content = message.get("content")
    if role == "system" and not content and "output_config" in message:
        return [Entry(role, "other", message["output_config"])]
    said = [_block(role, block) for block in _blocks(content)] if content else []
    return said + calls or [Entry(role, "empty")]


def _item(item):
    kind = item.get("type", "message")
    if kind == "message":
        return _message("responses", item)
    if kind == "reasoning":
        summary = "".join(part["text"] for part in item["summary"])
        return [Entry("assistant", "thinking", summary, item.get("encrypted_content"))]
    if kind == "function_call":
        return [Entry("assistant", "call", [item["name"], json.loads(item["arguments"])], item["call_id"])]
    if kind == "custom_tool_call":
        return [Entry("assistant", "call", [item["name"], item["input"]], item["call_id"])]
    if kind in ("function_call_output", "custom_tool_call_output"):
        return [Entry("tool", "result", _blocks(item["output"]), item["call_id"])]
    return [Entry("assistant" if kind.endswith("_call") else "system", "other", item)]


def _gemini(contents):
    """Calls carry no ids, so they are numbered here, and results pair with them in order."""
    entries, waiting, calls = [], [], 0
    for content in contents:
        role = {"user": "user", "model": "assistant"}[content.get("role", "user")]
        if not content["parts"]:
            entries.append(Entry(role, "empty"))
        for part in content["parts"]:
            if unknown := part.keys() - _GEMINI_FIELDS:
                raise Malformed(f"unknown name {min(unknown)!r} in a part")
            if call := part.get("functionCall"):
                calls += 1
                waiting.append((call["name"], f"call_{calls}"))
                entries.append(Entry(role, "call", [call["name"], call.get("args", {})], waiting[-1][1]))
            elif result := part.get("functionResponse"):
                name, id = waiting.pop(0) if waiting else (None, None)
                text = "".join(strings_in(result["response"]))
                entries.append(Entry(role, "result", _blocks(text), id if name == result["name"] else None))
            elif "text" not in part:
                entries.append(Entry(role, "other", part))
            elif part["text"] or role == "user":
                kind, text = "thinking" if part.get("thought") else "text", part["text"]
                # A streamed reply comes back in its chunks, which the model reads as one text.
                if entries and (entries[-1].role, entries[-1].kind, role) == (role, kind, "assistant"):
                    text = entries.pop().value + text
                entries.append(Entry(role, kind, text))
    return entries


def entries_of(protocol, body):
    if protocol == "gemini":
        return _gemini(body.get("generateContentRequest", body)["contents"])
    if protocol != "responses":
        return [entry for message in body["messages"] for entry in _message(protocol, message)]
    items = body.get("input", [])
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items
    return [entry for item in items for entry in _item(item)]


def preamble_of(body):
    """What a provider reads ahead of the history."""
    system = _blocks(body.get("system") or body.get("instructions"))
    system = body.get("systemInstruction", {}).get("parts", system)
    return Entry("system", "other", [unmarked(body.get("tools")), system])


def signature(before, thinking):
    """Binds thinking to the history that the reply answered. Earlier thinking may be left out."""
    answered = [entry for entry in before if entry.kind != "thinking"]
    while answered and answered[-1].role == "assistant":
        answered.pop()
    signed = json.dumps([[entry.form for entry in answered], thinking])
    return "sig" + hashlib.sha256(signed.encode()).hexdigest()


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)

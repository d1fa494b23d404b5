"""A reply in each protocol's shape: the whole body, and the events of its stream."""

import json

from tests.support.provider.history import signature
from tests.support.provider.rules import CALL_SIGNATURE
from tests.support.provider.script import slices

MODEL = "mock-model"
_CREATED = 1_780_000_000
_ERROR_TYPES = {401: "authentication_error", 404: "not_found_error", 529: "overloaded_error"}


def encode(value):
    # A lone surrogate comes out as its escape, as it does from real providers.
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace")


def error(protocol, status, message):
    kind = _ERROR_TYPES.get(status, "invalid_request_error")
    if protocol == "gemini":
        return {"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}
    if protocol == "messages":
        return {"type": "error", "error": {"type": kind, "message": message}}
    return {"error": {"message": message, "type": kind, "param": None, "code": None}}


def models(names, is_gemini):
    if is_gemini:
        methods = {"supportedGenerationMethods": ["generateContent"]}
        return {"models": [{"name": f"models/{name}"} | methods for name in names]}
    openai = {"object": "model", "created": _CREATED, "owned_by": "mock"}
    anthropic = {"type": "model", "display_name": "A model", "created_at": "2026-01-01T00:00:00Z"}
    page = {"has_more": False, "first_id": MODEL, "last_id": MODEL}
    return {
        "object": "list",
        "data": [{"id": name, "lifecycle": "active"} | openai | anthropic for name in names],
    } | page


def _arguments(call):
    return json.dumps(call.arguments, ensure_ascii=False)


def _chat(request, reply):
    def function(call, arguments):
        named = {"name": call.name, "arguments": arguments}
        return {"id": call.id, "type": "function", "function": named} | call.extra

    head = {"id": f"chatcmpl-{request.digest}", "created": _CREATED, "model": request.json["model"]}
    finish = "length" if reply.truncated else "tool_calls" if reply.calls else "stop"
    usage = {
        "prompt_tokens": reply.usage.input,
        "completion_tokens": reply.usage.output,
        "total_tokens": reply.usage.input + reply.usage.output,
        "prompt_tokens_details": {"cached_tokens": reply.usage.cached},
    }
    message = {"role": "assistant", "content": "".join(reply.deltas) or None}
    if reply.thinking:
        message["reasoning_content"] = reply.thinking
    if reply.calls:
        message["tool_calls"] = [function(call, _arguments(call)) for call in reply.calls]
    choice = {"index": 0, "message": message, "finish_reason": finish}
    whole = head | {"object": "chat.completion", "choices": [choice], "usage": usage}

    deltas = [{"role": "assistant", "content": ""}]
    deltas += [{"reasoning_content": piece} for piece in slices(reply.thinking)]
    deltas += [{"content": piece} for piece in reply.deltas]
    for index, call in enumerate(reply.calls):
        deltas.append({"tool_calls": [{"index": index} | function(call, "")]})
        for piece in slices(_arguments(call)):
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    head |= {"object": "chat.completion.chunk"}
    events = [head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    events.append(head | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    if reply.usage.unasked or (request.json.get("stream_options") or {}).get("include_usage"):
        events.append(head | {"choices": [], "usage": usage})
    return whole, [*events, "[DONE]"]


def _messages(request, reply):
    blocks = []  # each finished, as it starts, and its deltas
    if reply.thinking:
        signed = signature(request.entries, reply.thinking)
        block = {"type": "thinking", "thinking": reply.thinking, "signature": signed}
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in slices(reply.thinking)]
        deltas.append({"type": "signature_delta", "signature": signed})
        blocks.append((block, block | {"thinking": "", "signature": ""}, deltas))
    if reply.deltas:
        block = {"type": "text", "text": "".join(reply.deltas)}
        deltas = [{"type": "text_delta", "text": piece} for piece in reply.deltas]
        blocks.append((block, block | {"text": ""}, deltas))
    for call in reply.calls:
        block = {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} | call.extra
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in slices(_arguments(call))]
        blocks.append((block, block | {"input": {}}, deltas))
    usage = {
        "input_tokens": reply.usage.input - reply.usage.cached,
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": reply.usage.cached,
        "output_tokens": reply.usage.output,
    }
    reason = "max_tokens" if reply.truncated else "tool_use" if reply.calls else "end_turn"
    stop = {"stop_reason": reason, "stop_sequence": None}
    head = {"id": f"msg_{request.digest}", "type": "message", "role": "assistant"}
    whole = head | {"model": request.json["model"], "content": [block for block, _, _ in blocks]}
    whole |= stop | {"usage": usage}

    opening = whole | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": opening}, {"type": "ping"}]
    for index, (_, start, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": reply.usage.output}})
    return whole, [*events, {"type": "message_stop"}]


def _gemini(request, reply):
    def answer(parts, **ending):
        candidate = {"content": {"parts": parts, "role": "model"}, "index": 0} | ending
        return {"candidates": [candidate], "usageMetadata": usage, "responseId": request.digest}

    usage = {
        "promptTokenCount": reply.usage.input,
        "candidatesTokenCount": reply.usage.output,
        "cachedContentTokenCount": reply.usage.cached,
        "totalTokenCount": reply.usage.input + reply.usage.output,
    }
    calls = [{"functionCall": {"name": call.name, "args": call.arguments}} for call in reply.calls]
    # Only the first of parallel calls is signed.
    calls[:1] = [call | {"thoughtSignature": CALL_SIGNATURE} for call in calls[:1]]
    thought = [{"text": reply.thinking, "thought": True}] if reply.thinking else []
    text = [{"text": "".join(reply.deltas)}] if reply.deltas else []
    finish = "MAX_TOKENS" if reply.truncated else "STOP"
    chunks = [[part] for part in (*thought, *({"text": piece} for piece in reply.deltas))]
    *first, last = chunks + ([calls] if calls else []) or [[{"text": ""}]]
    return answer(thought + text + calls, finishReason=finish), [
        *map(answer, first),
        answer(last, finishReason=finish),
    ]


def _output_items(request, reply):
    """Each item finished, as it starts, and the events between the two."""
    if reply.thinking:
        part, at = {"type": "summary_text", "text": reply.thinking}, {"summary_index": 0}
        start = {"id": f"rs_{request.digest}", "type": "reasoning", "summary": []}
        steps = [("reasoning_summary_part.added", at | {"part": part | {"text": ""}})]
        steps += [("reasoning_summary_text.delta", at | {"delta": piece}) for piece in slices(reply.thinking)]
        steps += [("reasoning_summary_text.done", at | {"text": reply.thinking})]
        steps += [("reasoning_summary_part.done", at | {"part": part})]
        signed = {"summary": [part], "encrypted_content": signature(request.entries, reply.thinking)}
        yield start | signed, start, steps
    if reply.deltas:
        part, at = (
            {"type": "output_text", "text": "".join(reply.deltas), "annotations": []},
            {"content_index": 0},
        )
        head = {"id": f"msg_{request.digest}", "type": "message", "role": "assistant"}
        steps = [("content_part.added", at | {"part": part | {"text": ""}})]
        steps += [("output_text.delta", at | {"delta": piece, "logprobs": []}) for piece in reply.deltas]
        steps += [("output_text.done", at | {"text": part["text"], "logprobs": []})]
        steps += [("content_part.done", at | {"part": part})]
        start = head | {"status": "in_progress", "content": []}
        yield head | {"status": "completed", "content": [part]}, start, steps
    for call in reply.calls:
        head = {"id": f"fc_{call.id}", "type": "function_call", "call_id": call.id, "name": call.name}
        head |= call.extra
        steps = [("function_call_arguments.delta", {"delta": piece}) for piece in slices(_arguments(call))]
        steps += [("function_call_arguments.done", {"name": call.name, "arguments": _arguments(call)})]
        start = head | {"status": "in_progress", "arguments": ""}
        yield head | {"status": "completed", "arguments": _arguments(call)}, start, steps


def _responses_usage(usage):
    return {
        "input_tokens": usage.input,
        "input_tokens_details": {"cached_tokens": usage.cached, "cache_write_tokens": 0},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": usage.input + usage.output,
    }


def _responses(request, reply):
    items = list(_output_items(request, reply))
    head = {"id": f"resp_{request.digest}", "object": "response", "created_at": _CREATED}
    head |= {"model": request.json["model"], "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    opening = head | {"status": "in_progress", "output": [], "error": None, "usage": None}
    status = "incomplete" if reply.truncated else "completed"
    whole = opening | {"status": status, "output": [item for item, _, _ in items]}
    whole["usage"] = _responses_usage(reply.usage)
    whole["incomplete_details"] = {"reason": "max_output_tokens"} if reply.truncated else None

    steps = [("created", {"response": opening}), ("in_progress", {"response": opening})]
    for index, (item, start, between) in enumerate(items):
        at = {"output_index": index}
        steps.append(("output_item.added", at | {"item": start}))
        steps += [(kind, at | {"item_id": item["id"]} | fields) for kind, fields in between]
        steps.append(("output_item.done", at | {"item": item}))
    steps.append((status, {"response": whole}))
    return whole, [
        {"type": f"response.{kind}", "sequence_number": number} | fields
        for number, (kind, fields) in enumerate(steps)
    ]


def compacted(request, usage):
    item = {"id": f"cmp_{request.digest}", "type": "compaction", "encrypted_content": request.digest}
    head = {"id": f"resp_{request.digest}", "object": "response.compaction", "created_at": _CREATED}
    return head | {"output": [item], "usage": _responses_usage(usage)}


def _failure(protocol, whole, number):
    if protocol != "responses":
        return error(protocol, 529, "Overloaded")
    failed = whole | {"status": "failed", "error": {"code": "server_error", "message": "Overloaded"}}
    return {"type": "response.failed", "sequence_number": number, "response": failed | {"output": []}}


def _frame(event):
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return name.encode() + b"data: " + encode(event) + b"\n\n"


def render(request, reply):
    """The finished answer, and the frames of the stream that builds it."""
    shape = {"chat": _chat, "responses": _responses, "messages": _messages, "gemini": _gemini}[
        request.protocol
    ]
    whole, events = shape(request, reply)
    if reply.error_at is not None:
        events = events[: reply.error_at]
        events.append(_failure(request.protocol, whole, len(events)))
    frames = [_frame(event) for event in events]
    if reply.noise:
        novel = {"choices": [], "novel": 1} if request.protocol == "chat" else {"type": "novel.event"}
        novel = {"novel": 1} if request.protocol == "gemini" else novel
        frames[1:1] = [b": still thinking\n\n", _frame(events[0] | novel if "choices" in novel else novel)]
    return whole, [frame.replace(b"\n", b"\r\n") for frame in frames] if reply.crlf else frames

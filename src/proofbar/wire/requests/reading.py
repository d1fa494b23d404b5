"""From a request's bytes to its items."""

import codecs
from collections.abc import Iterable

import msgspec
from msgspec import Raw

from proofbar.refusal import Refusal
from proofbar.wire.protocol import Protocol
from proofbar.wire.requests import responses
from proofbar.wire.requests.adapters import ADAPTERS
from proofbar.wire.requests.content import Content, fill
from proofbar.wire.requests.document import (
    Fields,
    is_list,
    is_object,
    is_text,
    mask,
    raw,
    read_fields,
    read_list,
    read_text,
)
from proofbar.wire.requests.model import Item, Request
from proofbar.wire.requests.stretches import Stretch

MOST_MESSAGES = 50_000

_SYSTEM_FIELDS = ("system", "instructions")
_STRUCTURED_PATHS = (
    ("response_format", "type"),
    ("text", "format", "type"),
    ("output_config", "format", "type"),
    ("output_format", "type"),
)
_read_content = msgspec.json.Decoder(Content).decode


def read_request(protocol: Protocol, body: bytes, known: Iterable[Stretch] = ()) -> Request:
    """The first of the `known` stretches that the history begins with is passed over."""
    document = body.removeprefix(codecs.BOM_UTF8)
    try:
        try:
            return _read(protocol, body, read_fields(document), known, masked=False)
        except msgspec.DecodeError:
            return _read(protocol, body, read_fields(mask(document)), (), masked=True)
    except msgspec.ValidationError as error:
        raise _malformed(
            f"has a shape that this protocol does not allow ({error})", f"不符合协议格式（{error}）"
        ) from None
    except msgspec.DecodeError as error:
        raise _malformed(f"is not valid JSON ({error})", f"不是有效的 JSON（{error}）") from None
    except UnicodeDecodeError:
        raise _malformed("is not valid UTF-8", "不是有效的 UTF-8 文本") from None
    except RecursionError:
        raise _malformed("is nested too deeply", "嵌套层数太多") from None


def _malformed(english: str, chinese: str) -> Refusal:
    return Refusal("bad_request", f"The request body {english}.", f"请求内容{chinese}。")


def _read(
    protocol: Protocol, body: bytes, fields: Fields, known: Iterable[Stretch], *, masked: bool
) -> Request:
    adapter = ADAPTERS[protocol]
    history = fields.get(adapter.HISTORY, Raw())
    if protocol == "responses" and is_text(history):
        history = raw([{"role": "user", "content": history}])
    elif not is_list(history):
        # There is no history to edit. Whether that is a mistake is for the provider to say.
        history = Raw(b"[]")
    view = memoryview(history)
    if stretch := next((each for each in known if each.begins(view)), None):
        history = stretch.left_out_of(view)
    messages = read_list(history)
    if len(messages) + (stretch.count - stretch.head_count if stretch else 0) > MOST_MESSAGES:
        raise Refusal(
            "too_large",
            f"The request holds more than {MOST_MESSAGES:,} messages. Lower the app's context size.",
            f"请求里的消息超过了 {MOST_MESSAGES} 条。请在应用里调小上下文长度。",
        )
    request = Request(protocol, body, fields, messages, adapter.read(history), masked, stretch=stretch)
    for name in _SYSTEM_FIELDS:
        if name in fields:
            request.instructions += "\n".join(fill(Item(0, "system"), _read_content(fields[name])).texts)
    request.structured = any(_text_at(fields, *path).startswith("json") for path in _STRUCTURED_PATHS)
    request.stream = fields.get("stream") == Raw(b"true")
    if protocol == "responses":
        request.follows = _text_at(fields, "previous_response_id")
        request.conversation = _text_at(fields, "conversation") or _text_at(fields, "conversation", "id")
        request.held = bool(request.follows or request.conversation)
        request.held |= responses.refers_to_held_items(history, request.items)
    return request


def _text_at(fields: Fields, name: str, *deeper: str) -> str:
    if (value := fields.get(name)) is None:
        return ""
    if deeper:
        return _text_at(read_fields(value), *deeper) if is_object(value) else ""
    return read_text(value) if is_text(value) else ""

"""From a request's bytes to its items."""

import codecs

import msgspec
from msgspec import Raw

from proofbar.refusal import Refusal
from proofbar.wire.requests.document import (
    Fields,
    disguise_surrogates,
    is_list,
    read_fields,
    read_list,
    text_at,
)
from proofbar.wire.requests.model import Request, RequestFormat

MOST_MESSAGES = 50_000


def read_request(form: RequestFormat, body: bytes) -> Request:
    document = body.removeprefix(codecs.BOM_UTF8)
    try:
        try:
            return _read(form, body, read_fields(document), surrogates_disguised=False)
        except msgspec.DecodeError:
            return _read(form, body, read_fields(disguise_surrogates(document)), surrogates_disguised=True)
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


def _read(form: RequestFormat, body: bytes, fields: Fields, *, surrogates_disguised: bool) -> Request:
    fields = form.normalised(fields)
    history = fields.get(form.history_field, Raw())
    if not is_list(history):
        history = form.as_list(history)
    messages = read_list(history)
    if len(messages) > MOST_MESSAGES:
        raise Refusal(
            "too_large",
            f"The request holds more than {MOST_MESSAGES:,} messages. Lower the app's context size.",
            f"请求里的消息超过了 {MOST_MESSAGES} 条。请在应用里调小上下文长度。",
        )
    request = Request(form, body, fields, messages, form.read(history), surrogates_disguised)
    if system := fields.get(form.system_field):
        request.instructions = form.instructions(system)
    request.structured = any("json" in text_at(fields, *path) for path in form.format_paths)
    form.read_held(request, history)
    return request

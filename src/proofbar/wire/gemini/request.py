"""Requests in Gemini's protocol, whose fields may be spelt in camelCase or snake_case."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from proofbar.wire.gemini.calls import call_id
from proofbar.wire.requests.content import sample_of
from proofbar.wire.requests.document import (
    Fields,
    is_list,
    is_object,
    raw,
    read_fields,
    read_list,
    text_at,
    without,
)
from proofbar.wire.requests.model import Edit, Item, Request, RequestFormat, Role
from proofbar.wire.requests.repairs import SKIP_SIGNATURE, needs_signatures, with_messages

Kind = Literal["text", "thought", "call", "result", "file"]

_ROLES: dict[str | None, Role] = {"model": "assistant", "assistant": "assistant", "system": "system"}
_SIGNATURES = ("thoughtSignature", "thought_signature")
_SENTENCE_END = re.compile(r"[.!?…。！？~～*”\")）」]\Z")
_NOTHING = Raw()


class _Function(Struct, gc=False):
    name: str = ""
    args: Raw = _NOTHING
    response: Raw = _NOTHING


class _Part(Struct, gc=False):
    """The payloads stay raw, so a photo is never copied."""

    text: str | None = None
    thought: bool | None = None
    thoughtSignature: Raw = _NOTHING
    thought_signature: Raw = _NOTHING
    functionCall: _Function | None = None
    function_call: _Function | None = None
    functionResponse: _Function | None = None
    function_response: _Function | None = None

    @property
    def call(self) -> _Function | None:
        return self.functionCall or self.function_call

    @property
    def result(self) -> _Function | None:
        return self.functionResponse or self.function_response

    @property
    def is_signed(self) -> bool:
        return len(self.thoughtSignature) + len(self.thought_signature) > len(b"null")

    @property
    def kind(self) -> Kind:
        if self.call or self.result:
            return "call" if self.call else "result"
        if self.thought or (not self.text and self.is_signed and self.text is not None):
            return "thought"
        return "file" if self.text is None else "text"


class _Content(Struct, gc=False):
    role: str | None = None
    parts: Raw = _NOTHING


_read_contents = msgspec.json.Decoder(list[_Content]).decode
_read_content = msgspec.json.Decoder(_Content).decode
_read_part = msgspec.json.Decoder(_Part).decode


def _parts(content: _Content | Raw) -> list[tuple[Raw, _Part]]:
    parts = (content if isinstance(content, _Content) else _read_content(content)).parts
    listed = read_list(parts) if is_list(parts) else [parts] * is_object(parts)
    return [(part, _read_part(part)) for part in listed]


def _id_of(call: _Function) -> str:
    return call_id(call.name, bytes(call.args))


class GeminiFormat(RequestFormat):
    history_field = "contents"
    system_field = "systemInstruction"
    format_paths = tuple(
        (config, mime_type)
        for config in ("generationConfig", "generation_config")
        for mime_type in ("responseMimeType", "response_mime_type")
    )

    def normalised(self, fields: Fields) -> Fields:
        fields = {
            self.system_field if name == "system_instruction" else name: v for name, v in fields.items()
        }
        contents = fields.get("contents", _NOTHING)
        if is_object(contents):
            fields["contents"] = raw([contents])
        elif is_list(contents):
            fields["contents"] = _with_replies_whole(contents)
        return fields

    def instructions(self, system: Raw) -> str:
        return "\n".join(part.text or "" for _, part in _parts(system)) if is_object(system) else ""

    def read(self, history: Raw) -> list[Item]:
        items = []
        # Results name no call, so they pair with the calls by name and order.
        waiting: dict[str, deque[str]] = defaultdict(deque)
        for at, content in enumerate(_read_contents(history)):
            parts, role = _parts(content), _ROLES.get(content.role, "user")
            # Nearly every message is one plain text.
            if len(parts) == 1 and (only := parts[0][1]).text and not (only.thought or only.is_signed):
                items.append(Item(at, role, (only.text,)))
                continue
            results = [part.result.name for _, part in parts if part.result]
            if results:
                answered = [waiting[name].popleft() if waiting[name] else name for name in results]
                items.append(Item(at, "tool", calls=answered))
                waiting.clear()
                if len(results) == len(parts):
                    continue
            item = Item(at, role)
            item.texts = [part.text or "" for _, part in parts if part.kind == "text"]
            item.files = [sample_of(given) for given, part in parts if part.kind == "file"]
            calls = [(part.call.name, _id_of(part.call)) for _, part in parts if part.call]
            item.calls = [id_ for _, id_ in calls]
            item.has_signed_reasoning = any(part.is_signed or part.thought for _, part in parts)
            for name, id_ in calls:
                waiting[name].append(id_)
            items.append(item)
        return items

    def rewrite(self, message: Raw, edits: Sequence[tuple[Item, Edit]]) -> Raw | None:
        """Tool results may share a message with what the human wrote next, and either may go alone."""
        for item, edit in edits:
            parts = _parts(message)
            if edit.drop:
                kept = [given for given, part in parts if (part.kind == "result") != (item.role == "tool")]
            else:
                kept = _edited(parts, edit)
            if not kept:
                return None
            message = raw(read_fields(message) | {"parts": kept})
        return message

    def joined(self, first: Raw, second: Raw) -> Raw:
        return raw(read_fields(second) | {"parts": [given for given, _ in _parts(first) + _parts(second)]})

    def tool_names(self, message: Raw) -> dict[str, str]:
        """A result holds only its tool's name, so that serves as an id too."""
        calls = [part.call for _, part in _parts(message) if part.call]
        return {id_: call.name for call in calls for id_ in (_id_of(call), call.name)}

    def tool_results(self, message: Raw) -> list[tuple[str, Raw]]:
        return [(part.result.name, part.result.response) for _, part in _parts(message) if part.result]

    def read_held(self, request: Request, history: Raw) -> None:
        request.held = any(text_at(request.fields, name) for name in ("cachedContent", "cached_content"))


def _edited(parts: list[tuple[Raw, _Part]], edit: Edit) -> list[Raw]:
    kept = []
    counts: dict[Kind, int] = defaultdict(int)
    for given, part in parts:
        kind, number = part.kind, counts[part.kind]
        counts[kind] += 1
        text = edit.texts.get(number) if kind == "text" else None
        if (
            text == ""
            or (kind == "file" and number in edit.dropped_files)
            or (kind == "thought" and edit.drop_reasoning)
        ):
            continue
        fields = read_fields(given) | ({"text": raw(text)} if text else {})
        kept.append(raw(without(fields, _SIGNATURES if edit.drop_reasoning else ())))
    return kept + ([raw({"text": edit.added})] if edit.added else [])


def _with_replies_whole(contents: Raw) -> Raw:
    """Google's SDKs keep each chunk of a streamed reply as a message of its own."""
    read = _read_contents(contents)
    if not any(first.role == second.role == "model" for first, second in pairwise(read)):
        return contents
    messages = []
    for role, pairs in groupby(zip(read_list(contents), read, strict=True), lambda pair: pair[1].role):
        run = list(pairs)
        parts = [part for _, content in run for part in _parts(content)] if role == "model" else []
        if len(run) > 1 and _are_chunks([part.text or "" for _, part in parts if part.kind == "text"]):
            messages.append(raw({"role": role, "parts": _texts_joined(parts)}))
        else:
            messages += [message for message, _ in run]
    return raw(messages)


def _are_chunks(texts: list[str]) -> bool:
    """Two whole replies in a row meet at the end of a sentence."""
    return any(
        second[:1].isspace() or not _SENTENCE_END.search(first[-1:]) for first, second in pairwise(texts)
    )


def _texts_joined(parts: list[tuple[Raw, _Part]]) -> list[Raw]:
    joined = []
    for is_text, pairs in groupby(parts, lambda pair: pair[1].kind == "text"):
        run = list(pairs)
        if not is_text:
            joined += [given for given, _ in run]
        elif text := "".join(part.text or "" for _, part in run):
            fields = {name: value for given, _ in run for name, value in read_fields(given).items()}
            joined.append(raw(fields | {"text": text}))
    return joined or [parts[0][0]]


def sign_calls(body: bytes, model: str, _url: str) -> bytes:
    """Gemini 3 refuses a tool call with no signature, which an app or a blackout may have dropped."""
    if not needs_signatures(model) or not (b'"functionCall"' in body or b'"function_call"' in body):
        return body
    return with_messages(body, "contents", _signed)


def _signed(message: Raw) -> Raw:
    parts = _parts(message)
    calls = [part for _, part in parts if part.call]
    if not calls or calls[0].is_signed:
        return message
    signed = [
        without(read_fields(given), _SIGNATURES) | {"thoughtSignature": SKIP_SIGNATURE}
        if part.call and not part.is_signed
        else given
        for given, part in parts
    ]
    return raw(read_fields(message) | {"parts": signed})

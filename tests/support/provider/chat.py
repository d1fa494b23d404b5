"""A chat held through the official SDKs, which resends its own history as an app does."""

import json
import ssl
from dataclasses import dataclass

import anthropic
import httpx2
import openai
from google import genai
from openai.lib.streaming.chat import ChatCompletionStreamState

from tests.support.provider.answers import MODEL
from tests.support.provider.history import entries_of
from tests.support.provider.script import Call

SDK_ERRORS = (openai.APIError, anthropic.APIError, genai.errors.APIError, httpx2.TransportError)
LONG_CARD = "Mira keeps a bar by the harbour. " * 2000
"""Beside it, an evening's notes stay within their share of the request."""
# Loading the trusted certificates for every client would cost more than most tests do.
_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@dataclass(frozen=True)
class Answer:
    text: str
    calls: list[Call]
    messages: list[dict]
    """What the answer adds to the history, in the protocol's own shape."""
    parsed: object
    """The SDK's finished object."""


class _Tap(httpx2.HTTPTransport):
    """Keeps the bodies of the latest exchange."""

    def handle_request(self, request):
        self.sent, self.received = request.read(), bytearray()
        response = super().handle_request(request)
        self.headers = response.headers
        # The SDK stops reading at the closing event, so the stream is copied as it passes.
        response.stream = _Copied(response.stream, self.received)
        return response


class _Copied(httpx2.SyncByteStream):
    def __init__(self, stream, copy):
        self._stream, self._copy = stream, copy

    def __iter__(self):
        for chunk in self._stream:
            self._copy += chunk
            yield chunk

    def close(self):
        self._stream.close()


class Chat:
    """`origin` has no /v1. `turns` is a list of lists of messages, for a test to edit as an app might."""

    def __init__(self, origin, key, protocol="chat", streamed=False, *, system=None, headers=None, **options):
        self.protocol, self.streamed, self.system, self.options = protocol, streamed, system, options
        self.turns = []
        self.run_tool = lambda call: "done"
        self.wire = _Tap(verify=_TLS, limits=httpx2.Limits(max_keepalive_connections=0))
        http = httpx2.Client(transport=self.wire, trust_env=False, timeout=60)
        shared = {"api_key": key, "http_client": http, "max_retries": 0, "default_headers": headers}
        if protocol == "gemini":
            settings = {"base_url": origin, "httpx_client": http, "headers": headers}
            self.sdk = genai.Client(
                api_key=key,
                http_options=settings
                | {"async_client_args": {"verify": _TLS, "ssl": _TLS}, "client_args": {"verify": _TLS}},
            )
        elif protocol == "messages":
            self.sdk = anthropic.Anthropic(base_url=origin, **shared)
        else:
            self.sdk = openai.OpenAI(base_url=f"{origin}/v1", **shared)

    @property
    def messages(self):
        return [message for turn in self.turns for message in turn]

    def say(self, text, *, image=None, **options):
        """Open a turn and play it to its end, tool loop included. `image` is a PNG in base64."""
        self.turns.append([self.human(text, image)])
        return self.finish_turn(**options)

    def regenerate(self, **options):
        del self.turns[-1][1:]
        return self.finish_turn(**options)

    def finish_turn(self, **options):
        while True:
            answer = self.send(**options)
            self.turns[-1] += answer.messages
            if not answer.calls:
                return answer
            self.turns[-1] += self.results([(call, self.run_tool(call)) for call in answer.calls])

    def send(self, **options):
        """One request with the history as it stands. Nothing is added to it."""
        parsed, messages = getattr(self, f"_{self.protocol}")({"model": MODEL} | self.options | options)
        entries = entries_of(self.protocol, {"messages": messages, "input": messages, "contents": messages})
        text = "".join(entry.value for entry in entries if entry.kind == "text")
        calls = [Call(*entry.value, entry.id) for entry in entries if entry.kind == "call"]
        return Answer(text, calls, messages, parsed)

    def human(self, text, image=None):
        if self.protocol == "gemini":
            picture = [{"inlineData": {"mimeType": "image/png", "data": image}}] if image else []
            return {"role": "user", "parts": [{"text": text}, *picture]}
        if image is None:
            return {"role": "user", "content": text}
        url, source = f"data:image/png;base64,{image}", {"type": "base64", "media_type": "image/png"}
        picture = {
            "chat": {"type": "image_url", "image_url": {"url": url}},
            "responses": {"type": "input_image", "image_url": url, "detail": "auto"},
            "messages": {"type": "image", "source": source | {"data": image}},
        }[self.protocol]
        words = {"type": "input_text" if self.protocol == "responses" else "text", "text": text}
        return {"role": "user", "content": [words, picture]}

    def message(self, role, text):
        if self.protocol == "gemini":
            return {"role": "model" if role == "assistant" else "user", "parts": [{"text": text}]}
        return {"role": role, "content": text}

    def results(self, outputs):
        """Each output follows its Call, or that call's id."""
        by = "name" if self.protocol == "gemini" else "id"
        outputs = [(getattr(call, by, call), text) for call, text in outputs]
        if self.protocol == "gemini":
            parts = [
                {"functionResponse": {"name": name, "response": {"output": text}}} for name, text in outputs
            ]
            return [{"role": "user", "parts": parts}]
        if self.protocol == "chat":
            return [{"role": "tool", "tool_call_id": id, "content": text} for id, text in outputs]
        if self.protocol == "responses":
            return [{"type": "function_call_output", "call_id": id, "output": text} for id, text in outputs]
        blocks = [{"type": "tool_result", "tool_use_id": id, "content": text} for id, text in outputs]
        return [{"role": "user", "content": blocks}]

    # The history goes in `extra_body`: the same JSON, without the SDKs' slow walk over every message.

    def _chat(self, options):
        system = [{"role": "system", "content": self.system}] if self.system else []
        options = _with_history(options, "messages", system + self.messages)
        if self.streamed:
            state = ChatCompletionStreamState()
            usage = {"include_usage": True}
            for chunk in self.sdk.chat.completions.create(stream=True, stream_options=usage, **options):
                state.handle_chunk(chunk)
            parsed = state.current_completion_snapshot
        else:
            parsed = self.sdk.chat.completions.create(**options)
        return parsed, [_plain(parsed.choices[0].message, "index", "parsed", "parsed_arguments")]

    def _responses(self, options):
        options = _with_history(options, "input", self.messages)
        options |= {"instructions": self.system} if self.system else {}
        if self.streamed:
            with self.sdk.responses.stream(**options) as stream:
                parsed = stream.get_final_response()
        else:
            parsed = self.sdk.responses.create(**options)
        return parsed, [_plain(item, "parsed", "parsed_arguments") for item in parsed.output]

    def _messages(self, options):
        options = _with_history({"max_tokens": 1024} | options, "messages", self.messages)
        options |= {"system": self.system} if self.system else {}
        if self.streamed:
            with self.sdk.messages.stream(**options) as stream:
                parsed = stream.get_final_message()
        else:
            parsed = self.sdk.messages.create(**options)
        blocks = [_plain(block, "parsed_output") for block in parsed.content]
        return parsed, [{"role": "assistant", "content": blocks}]

    def _gemini(self, options):
        extra = {"contents": self.messages} | options.get("extra_body", {})
        config = {"system_instruction": self.system, "automatic_function_calling": {"disable": True}}
        config["http_options"] = {"extra_body": extra, "headers": options.get("extra_headers")}
        asked = {"model": options["model"], "contents": "replaced", "config": config}
        models = self.sdk.models
        chunks = (
            list(models.generate_content_stream(**asked))
            if self.streamed
            else [models.generate_content(**asked)]
        )
        parts = []
        for chunk in filter(lambda chunk: chunk.candidates, chunks):
            for part in chunk.candidates[0].content.model_dump(mode="json", by_alias=True, exclude_none=True)[
                "parts"
            ]:
                if parts and part.keys() == parts[-1].keys() and "text" in part:
                    parts[-1]["text"] += part["text"]
                else:
                    parts.append(part)
        return chunks[-1], [{"role": "model", "parts": [part for part in parts if part != {"text": ""}]}]


def _with_history(options, name, history):
    return options | {name: [], "extra_body": {name: history} | options.get("extra_body", {})}


def _plain(model, *added_by_the_sdk):
    def without(fields):
        return {name: value for name, value in fields.items() if name not in added_by_the_sdk}

    return json.loads(model.model_dump_json(exclude_none=True, warnings=False), object_hook=without)


def listed(chat):
    return [
        getattr(model, "id", None) or model.name.removeprefix("models/") for model in chat.sdk.models.list()
    ]

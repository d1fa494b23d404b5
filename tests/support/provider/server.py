"""The provider itself: it records a request, judges it and plays the script."""

import contextlib
import hashlib
import itertools
import json
import socket
import threading
from collections import deque
from dataclasses import dataclass, field, replace
from email.message import Message
from functools import cached_property

from tests.support.provider import answers
from tests.support.provider.history import Malformed, entries_of, preamble_of, strings_in
from tests.support.provider.rules import complaint_about
from tests.support.provider.script import Raw, Reply, Usage
from tests.support.provider.transport import Listener

KEY = "sk-the-upstreams-key"
_ENDPOINTS = {
    "/chat/completions": "chat",
    "/responses": "responses",
    "/responses/compact": "responses",
    "/messages": "messages",
    "/messages/count_tokens": "messages",
    ":generateContent": "gemini",
    ":streamGenerateContent": "gemini",
    ":countTokens": "gemini",
}
_NO_REPLY = ("/count_tokens", "/compact", ":countTokens")


@dataclass(eq=False)
class Request:
    method: str
    path: str
    query: str
    headers: Message
    body: bytes = field(repr=False)
    entries: list = field(default_factory=list, repr=False)
    """The history, with whatever `previous_response_id` stands for."""
    refused: str | None = None
    prefix_seen: float = 0
    """The share of this request that began some earlier one."""
    prefix_kept: float = 1
    """The share of the previous chat request that begins this one."""
    answer: bytes = field(default=b"", repr=False)
    """The body that was sent back, as far as it got."""
    abandoned: threading.Event = field(default_factory=threading.Event, repr=False)
    """Set when the caller hangs up before the answer is complete."""

    @cached_property
    def protocol(self):
        return next((protocol for end, protocol in _ENDPOINTS.items() if self.path.endswith(end)), None)

    @cached_property
    def json(self):
        return json.loads(self.body)

    @property
    def is_gemini(self):
        return self.protocol == "gemini" or "/v1beta/models" in self.path or "x-goog-api-key" in self.headers

    @property
    def model(self):
        return self.path.partition("/models/")[2].partition(":")[0] or self.json.get("model")

    @cached_property
    def text(self):
        """Every string in the body, unescaped: the place to look for a secret or a note."""
        return "\n".join(strings_in(self.json))

    @property
    def said(self):
        """The text of the last run of user messages that has any."""
        runs = itertools.groupby(reversed(self.entries), lambda entry: entry.role)
        texts = ([e.value for e in run if e.kind == "text"] for role, run in runs if role == "user")
        return "\n".join(reversed(next(filter(None, texts), [])))

    @property
    def results(self):
        """The texts of the tool results that the model is to answer now."""
        since = itertools.takewhile(lambda entry: entry.role != "assistant", reversed(self.entries))
        return ["".join(b.get("text", "") for b in e.value) for e in since if e.kind == "result"][::-1]

    @cached_property
    def digest(self):
        return hashlib.sha256(self.body).hexdigest()[:24]

    @cached_property
    def forms(self):
        return [entry.form for entry in (preamble_of(self.json), *self.entries)]

    def share_kept_of(self, earlier):
        pairs = itertools.takewhile(
            lambda pair: pair[0] == pair[1], zip(earlier.forms, self.forms, strict=False)
        )
        return sum(len(form) for form, _ in pairs) / sum(map(len, earlier.forms))

    def extends(self, earlier):
        return self.share_kept_of(earlier) == 1


class Provider:
    def __init__(self, port=0, key=KEY):
        self.key = key
        """The one key that is accepted. None accepts any."""
        self.requests = []
        self.models = [answers.MODEL]
        self.speaks = set(_ENDPOINTS.values())
        self.waived = set()
        """Names from rules.py that are not enforced, such as "last_role" to allow a prefill."""
        self.default = "Hello from the mock."
        """The answer when the script is empty."""
        self.on_answered = lambda request: None
        self._script = deque()
        self._previous, self._prefixes, self._held = None, set(), {}
        self._call_numbers = itertools.count(1)
        self._lock = threading.Lock()
        self._listener = Listener(port, self)
        self.origin = f"http://127.0.0.1:{self._listener.server_address[1]}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown()
        self._listener.server_close()
        for connection in list(self._listener.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    @property
    def upstream(self):
        return {"url": self.url, "key": self.key}

    @property
    def last(self):
        return self.requests[-1]

    @property
    def refusals(self):
        return [request.refused for request in self.requests if request.refused]

    def script(self, *answers):
        """Queue answers: each a text, a Reply, a Raw, or a function from the Request to one of those."""
        self._script.extend(answers)

    def receive(self, *parts):
        """The request as recorded, and the Raw answer to it."""
        request = Request(*parts)
        with self._lock:
            self.requests.append(request)
            refusal = self._judge(request)
        if refusal:
            status, request.refused = refusal
            return request, Raw(answers.encode(answers.error(request.protocol, *refusal)), status=status)
        if self._script and isinstance(self._script[0], Raw):
            return request, self._script.popleft()
        if not request.protocol or request.path.endswith(_NO_REPLY):
            return request, self._other_answer(request)
        try:
            answer = self._script.popleft()
        except IndexError:
            answer = self.default
        answer = answer(request) if callable(answer) else answer
        answer = Reply(answer) if isinstance(answer, str) else answer
        return request, answer if isinstance(answer, Raw) else self._rendered(request, answer)

    def _judge(self, request):
        keys = (
            request.headers["x-api-key"],
            request.headers.get("authorization", "").removeprefix("Bearer "),
        )
        if request.protocol and request.protocol not in self.speaks:
            return 404, f"Invalid URL (POST {request.path})"
        if request.is_gemini:
            if self.key and (request.headers["x-goog-api-key"] != self.key or any(keys)):
                return 400, "API key not valid. Please pass a valid API key."
        elif self.key and self.key not in keys:
            return 401, "Incorrect API key."
        if not request.protocol or request.method != "POST":
            return None
        try:
            held = self._held[earlier] if (earlier := request.json.get("previous_response_id")) else []
            request.entries = held + entries_of(request.protocol, request.json)
            complaint = complaint_about(request, self.waived)
        except (Malformed, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            complaint = f"malformed: {error!r}"
        if complaint:
            return 400, complaint
        self._measure_prefix(request)
        return None

    def _measure_prefix(self, request):
        chain = list(itertools.accumulate(request.forms, lambda link, form: hash((link, form)), initial=0))[
            1:
        ]
        seen = sum(
            len(form) for form, link in zip(request.forms, chain, strict=True) if link in self._prefixes
        )
        request.prefix_seen = seen / sum(map(len, request.forms))
        request.prefix_kept = request.share_kept_of(self._previous) if self._previous else 1
        if not request.path.endswith(_NO_REPLY):
            self._prefixes.update(chain)
            self._previous = request

    def _other_answer(self, request):
        if request.path.endswith("/count_tokens"):
            body = {"input_tokens": _usage(request, "").input}
        elif request.path.endswith(":countTokens"):
            body = {"totalTokens": _usage(request, "").input}
        elif request.path.endswith("/compact"):
            body = answers.compacted(request, _usage(request, ""))
        elif request.path.endswith("/models"):
            body = answers.models(self.models, request.is_gemini)
        elif request.path.endswith("/embeddings"):
            vector = {"object": "embedding", "index": 0, "embedding": [0.25, 0.5]}
            body = {"object": "list", "model": answers.MODEL, "data": [vector]}
            body["usage"] = {"prompt_tokens": 1, "total_tokens": 1}
        else:
            return Raw(answers.encode(answers.error(None, 404, "No such route.")), status=404)
        return Raw(answers.encode(body))

    def _rendered(self, request, reply):
        calls = [replace(call, id=call.id or f"call_{next(self._call_numbers):08}") for call in reply.calls]
        reply = replace(reply, calls=calls, usage=reply.usage or _usage(request, "".join(reply.deltas)))
        whole, frames = answers.render(request, reply)
        if request.protocol == "responses":
            self._held[whole["id"]] = request.entries + entries_of("responses", {"input": whole["output"]})
        delivery = {name: getattr(reply, name) for name in Raw.__dataclass_fields__ if hasattr(reply, name)}
        if request.path.endswith(":streamGenerateContent") and "alt=sse" not in request.query:
            events = [frame.removeprefix(b"data: ").strip() for frame in frames]
            return Raw(b"[%s]" % b",\r\n".join(events), **delivery)
        if request.json.get("stream") or request.path.endswith(":streamGenerateContent"):
            return Raw(frames, "text/event-stream; charset=utf-8", **delivery)
        return Raw(answers.encode(whole), **delivery)


def _usage(request, text):
    tokens = sum(map(len, request.forms)) // 4
    return Usage(tokens, len(text) // 4 + 1, int(tokens * request.prefix_seen))

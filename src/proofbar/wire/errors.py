"""Proofbar's own errors, in the shape that a protocol's clients show to their users."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from proofbar.wire.sse import frame

_KINDS = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
}

_REASONS = ("message", "msg", "error_description", "error", "errors", "detail", "base_resp", "status_msg")
_MOST_NESTING = 5
_SHORTEST_SECRET = 7
_LONGER_THAN_WORDS = 16


class Error(NamedTuple):
    status: int
    code: str
    message: str

    @property
    def kind(self) -> str:
        """The `type` that OpenAI and Anthropic give to this status."""
        return _KINDS.get(self.status, "invalid_request_error" if self.status < 500 else "api_error")


Shape = Callable[[Error], dict[str, object]]


def openai_shape(error: Error) -> dict[str, object]:
    return {"error": {"message": error.message, "type": error.kind, "param": None, "code": error.code}}


@dataclass(frozen=True)
class ErrorFormat:
    shape: Shape
    event_name: str | None = None
    event_shape: Shape | None = None

    def body(self, error: Error) -> bytes:
        return json.dumps(self.shape(error)).encode()

    def event(self, error: Error) -> bytes:
        """For a stream whose status line has already gone out."""
        return frame(json.dumps((self.event_shape or self.shape)(error)).encode(), self.event_name)


def is_an_error(answer: object) -> bool:
    """Whether it gives a reason in place of any data."""
    if not isinstance(answer, dict) or isinstance(answer.get("data"), list):
        return False
    return any(answer.get(name) for name in _REASONS)


def reason_in(answer: object) -> str:
    """What a provider's error says, wherever it put the words."""
    for _ in range(_MOST_NESTING):
        if isinstance(answer, list) and answer:
            answer = answer[0]
        elif isinstance(answer, dict) and (names := [name for name in _REASONS if answer.get(name)]):
            # Beside a message, a plain `error` is only the name of the status.
            answer = answer["error"] if isinstance(answer.get("error"), dict) else answer[names[0]]
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


def without_key(text: bytes, key: str | None) -> bytes:
    """Some providers quote the key that they refuse. A very short one is no secret, and may be any word."""
    if key and len(key) >= _SHORTEST_SECRET:
        return _pattern_of(key).sub(b"***", text)
    return text


def without_long_key(text: bytes, key: str | None) -> bytes:
    """For what may be a reply. A local model's key is often a plain word, which a reply may hold too."""
    return without_key(text, key) if key and len(key) >= _LONGER_THAN_WORDS else text


@lru_cache(maxsize=64)
def _pattern_of(key: str) -> re.Pattern[bytes]:
    return re.compile("".join(map(_spellings, key)).encode())


def _spellings(character: str) -> str:
    """As a URL or any JSON encoder may write it."""
    if character.isalnum():
        return character
    escapes = (character, f"\\{character}", f"\\u{ord(character):04x}", quote(character, safe=""))
    return f"(?i:{'|'.join(map(re.escape, dict.fromkeys(escapes)))})"

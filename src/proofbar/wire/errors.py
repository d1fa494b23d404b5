"""Proofbar's own errors, in the shape that a protocol's clients show to their users."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from proofbar.wire.sse import frame

_KINDS = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
}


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

"""Proofbar's own errors, in the shape that each protocol's clients show to their users."""

import json

from proofbar.wire.protocol import Protocol
from proofbar.wire.sse import frame

_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
}


def error_body(protocol: Protocol, status: int, code: str, message: str) -> bytes:
    return json.dumps(_error(protocol, status, code, message)).encode()


def error_event(protocol: Protocol, status: int, code: str, message: str) -> bytes:
    """For a stream whose status line has already gone out."""
    error = _error(protocol, status, code, message)
    if protocol == "responses":
        # The event's type puts these at the top, but the SDKs raise only for a nested `error`.
        error |= {"type": "error", "code": code, "message": message, "param": None, "sequence_number": 0}
    return frame(json.dumps(error).encode(), None if protocol == "chat" else "error")


def _error(protocol: Protocol, status: int, code: str, message: str) -> dict[str, object]:
    kind = _TYPES.get(status, "invalid_request_error" if status < 500 else "api_error")
    if protocol == "messages":
        return {"type": "error", "error": {"type": kind, "message": message, "code": code}}
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}

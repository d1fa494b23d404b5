"""Anthropic Messages."""

from collections.abc import Mapping

from proofbar.wire.anthropic.reply import MessagesReader
from proofbar.wire.anthropic.request import MessagesFormat
from proofbar.wire.errors import Error, ErrorFormat
from proofbar.wire.protocol import GREETING, Protocol, Route, bearer


def _key_headers(key: str, given: Mapping[str, str]) -> dict[str, str]:
    headers = {"x-api-key": key, "anthropic-version": given.get("anthropic-version", "2023-06-01")}
    # Some relays take only a bearer, and their users have set the app to send one.
    return headers | (bearer(key, given) if "authorization" in given else {})


def _error(error: Error) -> dict[str, object]:
    return {"type": "error", "error": {"type": error.kind, "message": error.message, "code": error.code}}


def _probe(model: str) -> tuple[str, dict[str, object]]:
    greeting = [{"role": "user", "content": GREETING}]
    return "/messages", {"model": model, "messages": greeting, "max_tokens": 16}


ANTHROPIC = Protocol(
    name="messages",
    label="Anthropic",
    alias="Claude",
    routes=(Route("/messages"), Route("/messages/count_tokens", records=False)),
    key_headers=_key_headers,
    request=MessagesFormat(),
    reply=MessagesReader,
    errors=ErrorFormat(_error, "error"),
    probe=_probe,
    client_header="anthropic-version",
    # Anthropic's own host also takes Chat Completions, but only through a limited layer.
    native_base=r"//api\.anthropic\.com(/|$)|[^/]/anthropic(/|$)",
)

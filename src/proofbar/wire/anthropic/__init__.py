"""Anthropic Messages."""

from collections.abc import Mapping

from proofbar.wire.anthropic.reply import MessagesReader
from proofbar.wire.anthropic.request import MessagesFormat, restore_thinking
from proofbar.wire.errors import Error, ErrorFormat
from proofbar.wire.models import ModelList
from proofbar.wire.protocol import GREETING, Protocol, Route, bearer
from proofbar.wire.replies.shapes import Json


def _key_headers(key: str, given: Mapping[str, str]) -> dict[str, str]:
    headers = {"x-api-key": key, "anthropic-version": given.get("anthropic-version", "2023-06-01")}
    # Some relays take only a bearer, and their users have set the app to send one.
    return headers | (bearer(key, given) if "authorization" in given else {})


def _error(error: Error) -> dict[str, object]:
    return {"type": "error", "error": {"type": error.kind, "message": error.message, "code": error.code}}


def _probe(model: str) -> tuple[str, dict[str, object]]:
    greeting = [{"role": "user", "content": GREETING}]
    return "/messages", {"model": model, "messages": greeting, "max_tokens": 16}


def _models(entries: Mapping[str, Json]) -> Json:
    usual = {"type": "model", "created_at": "1970-01-01T00:00:00Z"}
    data = [usual | {"display_name": model} | entry | {"id": model} for model, entry in entries.items()]
    ends = {"first_id": next(iter(entries), None), "last_id": next(reversed(list(entries)), None)}
    return {"data": data, "has_more": False} | ends


ANTHROPIC = Protocol(
    name="messages",
    label="Anthropic",
    type_name="Anthropic (Claude)",
    alias="Claude",
    source_name="Claude",
    routes=(Route("/messages"), Route("/messages/count_tokens", records=False)),
    key_headers=_key_headers,
    request=MessagesFormat(),
    repair=restore_thinking,
    models=ModelList(_models, "limit=1000"),
    reply=MessagesReader,
    errors=ErrorFormat(_error, "error"),
    probe=_probe,
    client_header="anthropic-version",
    # Anthropic's own host also takes Chat Completions, but only through a limited layer.
    native_base=r"//api\.anthropic\.com(/|$)|[^/]/anthropic(/|$)",
)

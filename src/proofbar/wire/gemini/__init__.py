"""Google's Gemini. The model, and whether the answer is streamed, stand in the path."""

from collections.abc import Mapping
from urllib.parse import quote

from proofbar.wire.errors import Error, ErrorFormat
from proofbar.wire.gemini.reply import GeminiReader
from proofbar.wire.gemini.request import GeminiFormat, sign_calls
from proofbar.wire.models import ModelList
from proofbar.wire.protocol import GREETING, Protocol, Route
from proofbar.wire.replies.shapes import Json

_KEY_HEADER = "x-goog-api-key"
_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    504: "DEADLINE_EXCEEDED",
}


def _key_headers(key: str, _given: Mapping[str, str]) -> dict[str, str]:
    return {_KEY_HEADER: key}


def _error(error: Error) -> dict[str, object]:
    status = _STATUSES.get(error.status, "INVALID_ARGUMENT" if error.status < 500 else "UNAVAILABLE")
    return {"error": {"code": error.status, "message": error.message, "status": status}}


def _probe(model: str) -> tuple[str, dict[str, object]]:
    path = f"/models/{quote(model.removeprefix('models/'))}:generateContent"
    return path, {"contents": [{"role": "user", "parts": [{"text": GREETING}]}]}


def _models(entries: Mapping[str, Json]) -> Json:
    # Apps list only the models that say they can chat.
    methods = {"supportedGenerationMethods": ["generateContent"]}
    return {
        "models": [
            {"displayName": model} | methods | entry | {"name": f"models/{model}"}
            for model, entry in entries.items()
        ]
    }


GEMINI = Protocol(
    name="gemini",
    label="Gemini",
    type_name="Gemini (Google)",
    alias="Google",
    source_name="Google AI Studio",
    import_loses_address=True,
    version="v1beta",
    routes=(
        Route("/models/{model}:generateContent"),
        Route("/models/{model}:streamGenerateContent"),
        Route("/models/{model}:countTokens", records=False, envelope="generateContentRequest"),
        Route("/cachedContents", records=False),
    ),
    key_headers=_key_headers,
    key_parameter="key",
    request=GeminiFormat(),
    repair=sign_calls,
    reply=GeminiReader,
    errors=ErrorFormat(_error),
    models=ModelList(_models, "pageSize=1000"),
    probe=_probe,
    client_header=_KEY_HEADER,
    native_base=r"/v1(beta|alpha)/?(\?|$)",
)

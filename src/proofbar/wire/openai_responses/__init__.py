"""OpenAI Responses."""

from proofbar.wire.errors import Error, ErrorFormat, openai_shape
from proofbar.wire.openai_responses.reply import ResponsesReader
from proofbar.wire.openai_responses.request import ResponsesFormat
from proofbar.wire.protocol import GREETING, Protocol, Route, bearer


def _error_event(error: Error) -> dict[str, object]:
    # The event's type puts these at the top, but the SDKs raise only for a nested `error`.
    top = {"type": "error", "code": error.code, "message": error.message, "param": None, "sequence_number": 0}
    return openai_shape(error) | top


def _probe(model: str) -> tuple[str, dict[str, object]]:
    greeting = [{"role": "user", "content": GREETING}]
    return "/responses", {"model": model, "input": greeting, "max_output_tokens": 16, "store": False}


OPENAI_RESPONSES = Protocol(
    name="responses",
    label="OpenAI",
    type_name="OpenAI (Responses)",
    routes=(
        Route("/responses"),
        Route("/responses/compact", records=False),
        Route("/responses/input_tokens", records=False),
    ),
    key_headers=bearer,
    request=ResponsesFormat(),
    reply=ResponsesReader,
    errors=ErrorFormat(openai_shape, "error", _error_event),
    probe=_probe,
)

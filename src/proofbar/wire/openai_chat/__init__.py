"""OpenAI Chat Completions."""

from proofbar.wire.errors import ErrorFormat, openai_shape
from proofbar.wire.openai_chat.reply import ChatReader
from proofbar.wire.openai_chat.request import ChatFormat, restore_reasoning
from proofbar.wire.protocol import GREETING, Protocol, Route, bearer


def _probe(model: str) -> tuple[str, dict[str, object]]:
    # No token limit: providers disagree on its name, and some refuse the other one.
    return "/chat/completions", {"model": model, "messages": [{"role": "user", "content": GREETING}]}


OPENAI_CHAT = Protocol(
    name="chat",
    label="OpenAI",
    type_name="OpenAI (Chat Completions)",
    routes=(Route("/chat/completions"),),
    key_headers=bearer,
    request=ChatFormat(),
    repair=restore_reasoning,
    reply=ChatReader,
    errors=ErrorFormat(openai_shape),
    probe=_probe,
)

"""A strict model provider on loopback, for Chat Completions, Responses, Messages and Gemini."""

from tests.support.provider.script import Call, Delivery, Raw, Reply, Usage
from tests.support.provider.server import Provider, Request

PROTOCOLS = ("chat", "responses", "messages", "gemini")
PATHS = {
    "chat": "/v1/chat/completions",
    "responses": "/v1/responses",
    "messages": "/v1/messages",
    "gemini": "/v1beta/models/m:generateContent",
}

__all__ = ["PATHS", "PROTOCOLS", "Call", "Delivery", "Provider", "Raw", "Reply", "Request", "Usage"]

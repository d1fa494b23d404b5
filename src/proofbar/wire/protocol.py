"""The provider protocols that the gateway speaks."""

from typing import Literal, get_args

Protocol = Literal["chat", "responses", "messages"]
"""OpenAI Chat Completions, OpenAI Responses and Anthropic Messages."""

PROTOCOLS: tuple[Protocol, ...] = get_args(Protocol)

"""What each protocol's module provides."""

import typing
from collections.abc import Mapping, Sequence

from msgspec import Raw

from proofbar.wire.protocol import Protocol
from proofbar.wire.requests import chat, messages, responses
from proofbar.wire.requests.model import Edit, Item


class Adapter(typing.Protocol):
    HISTORY: str
    TEXT_TYPE: str

    def read(self, history: Raw) -> list[Item]: ...

    def rewrite(self, message: Raw, edits: Sequence[tuple[Item, Edit]]) -> Raw | None:
        """The message after the edits to its items, or None when nothing is left of it."""


ADAPTERS: Mapping[Protocol, Adapter] = {"chat": chat, "responses": responses, "messages": messages}

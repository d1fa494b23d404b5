"""Ids for Gemini's tool calls."""

import hashlib
import json


def call_id(name: str, arguments: bytes) -> str:
    """Gemini may send no id, and apps drop or invent them. So a call is known by what it asks."""
    # An app that parses the arguments may reorder them, and may write 2.0 for 2.
    asked = json.dumps([name, json.loads(arguments or b"{}", parse_int=float) or {}], sort_keys=True)
    return hashlib.sha256(asked.encode()).hexdigest()[:24]

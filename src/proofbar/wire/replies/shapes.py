"""Reads providers' JSON without trusting its shape: what is odd reads as absent."""

import json
from typing import Any

import msgspec

Json = dict[str, Any]


def decode(data: bytes) -> Json | None:
    value = decode_any(data)
    return value if isinstance(value, dict) else None


def decode_any(data: bytes) -> object:
    try:
        try:
            value = msgspec.json.decode(data)
        except (msgspec.DecodeError, ValueError):
            # msgspec is faster, but refuses the half of an emoji that a provider may end a delta on.
            value = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return value


def encode(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def object_at(holder: Json, key: str) -> Json:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def objects_at(holder: Json, key: str) -> list[Json]:
    value = holder.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_at(holder: Json, key: str) -> str:
    value = holder.get(key)
    return value if isinstance(value, str) else ""


def count_at(holder: Json, key: str) -> int:
    value = holder.get(key)
    return value if isinstance(value, int) and 0 <= value < 2**31 else 0

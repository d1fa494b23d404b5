"""How every source names a message without keeping it. It is copied into the Hermes plugin."""

import hmac

from .parser import folded_name, normalise


def source_ref(source_key: str, text: str) -> str:
    return hmac.digest(source_key.encode(), normalise(text).encode(), "sha256").hex()[:32]


def speaker_ref(source_key: str, name: str) -> str:
    return hmac.digest(source_key.encode(), f"speaker {folded_name(name)}".encode(), "sha256").hex()[:32]


def event_id(source_key: str, identity: str, text: str) -> str:
    """`identity` may hold chat text too, so it is hashed with the rest."""
    named = f"{source_ref(source_key, text)}{identity}".encode(errors="replace")
    return hmac.digest(source_key.encode(), named, "sha256").hex()[:32]

"""What is read from a body before, or apart from, its history."""

import codecs
from collections.abc import Callable

import msgspec

from proofbar.wire.requests.document import (
    Fields,
    disguise_surrogates,
    is_object,
    read_fields,
    restore_surrogates,
    text_at,
    write,
)


class _Named(msgspec.Struct):
    model: str = ""


_read_model = msgspec.json.Decoder(_Named).decode


def model_in(body: bytes) -> str:
    """Empty for a body that names none, or is no JSON."""
    try:
        return _read_model(body).model
    except (ValueError, msgspec.DecodeError, RecursionError):
        return text_at(_fields(body), "model")


def within(body: bytes, envelope: str, edit: Callable[[bytes], bytes]) -> bytes:
    """The body after `edit` has changed the request that it holds, or that it is."""
    fields = _fields(body) if envelope else {}
    for name, inner in fields.items():
        if name.replace("_", "").lower() == envelope.lower() and is_object(inner):
            return restore_surrogates(write(fields | {name: msgspec.Raw(edit(bytes(inner)))}))
    return edit(body)


def _fields(body: bytes) -> Fields:
    """Empty for a body that is no JSON object."""
    if not body[:64].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        return {}
    try:
        return read_fields(disguise_surrogates(body.removeprefix(codecs.BOM_UTF8)))
    except (ValueError, msgspec.DecodeError, RecursionError):
        return {}

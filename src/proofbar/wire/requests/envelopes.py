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
    """The body after `edit` has changed the request that it is, and any that it holds."""
    fields = _fields(body) if envelope else {}
    edited = {
        name: msgspec.Raw(edit(bytes(inner)))
        for name, inner in fields.items()
        if name.replace("_", "").lower() == envelope.lower() and is_object(inner)
    }
    # A history may stand beside the envelope too. The provider ignores that one, but receives it.
    return edit(restore_surrogates(write(fields | edited)) if edited else body)


def _fields(body: bytes) -> Fields:
    """Empty for a body that is no JSON object."""
    if not body[:64].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        return {}
    try:
        return read_fields(disguise_surrogates(body.removeprefix(codecs.BOM_UTF8)))
    except (ValueError, msgspec.DecodeError, RecursionError):
        return {}

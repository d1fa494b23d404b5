"""For putting back what a provider needs, and an app sends only when it sees that provider's host."""

import codecs
import re
from collections.abc import Callable

import msgspec
from msgspec import Raw

from proofbar.wire.requests.document import (
    disguise_surrogates,
    read_fields,
    read_list,
    restore_surrogates,
    write,
)

SKIP_SIGNATURE = "skip_thought_signature_validator"
"""Google accepts this in place of a tool call's signature."""

_SIGNING_MODEL = re.compile(r"gemini(?![-_ ]?[12]\b)", re.IGNORECASE)


def needs_signatures(model: str) -> bool:
    return _SIGNING_MODEL.search(model) is not None


def with_messages(body: bytes, field: str, repair: Callable[[Raw], Raw]) -> bytes:
    """The body with each message repaired. `repair` returns the same object for one that needs nothing."""
    try:
        fields = read_fields(disguise_surrogates(body.removeprefix(codecs.BOM_UTF8)))
        messages = read_list(fields[field])
        repaired = [repair(message) for message in messages]
    except (msgspec.DecodeError, KeyError):
        # What is wrong with it is for the provider to say.
        return body
    if all(after is before for after, before in zip(repaired, messages, strict=True)):
        return body
    return restore_surrogates(write({**fields, field: repaired}))

"""JSON that is taken apart and put together without touching what is not edited."""

import re
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Raw

Fields = dict[str, Raw]

read_fields = msgspec.json.Decoder(Fields).decode
read_list = msgspec.json.Decoder(list[Raw]).decode
read_text = msgspec.json.Decoder(str).decode
_encode = msgspec.json.Encoder().encode

# Apps send half an emoji when they cut a string, and msgspec refuses it. Such an escape travels as
# its four digits behind U+FDD0, which Unicode reserves for a program's own use.
_DISGUISE = "\ufdd0".encode()
_ESCAPE = re.compile(
    rb"\\(?:\\|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|u([dD][89a-fA-F][0-9a-fA-F]{2}))"
)
_DISGUISED = re.compile(_DISGUISE + rb"([dD][89a-fA-F][0-9a-fA-F]{2})")


def disguise_surrogates(body: bytes) -> bytes:
    return _ESCAPE.sub(lambda found: _DISGUISE + found[1] if found[1] else found[0], body)


def restore_surrogates(body: bytes) -> bytes:
    return _DISGUISED.sub(rb"\\u\1", body)


def raw(value: object) -> Raw:
    return Raw(_encode(value))


def is_text(value: Raw) -> bool:
    return bytes(memoryview(value)[:1]) == b'"'


def is_list(value: Raw) -> bool:
    return bytes(memoryview(value)[:1]) == b"["


def is_object(value: Raw) -> bool:
    return bytes(memoryview(value)[:1]) == b"{"


def without(fields: Mapping[str, Raw], names: Iterable[str]) -> Fields:
    return {name: value for name, value in fields.items() if name not in names}


def write(fields: Mapping[str, object]) -> bytes:
    return _encode(fields)


def text_at(fields: Fields, name: str, *deeper: str) -> str:
    if (value := fields.get(name)) is None:
        return ""
    if deeper:
        return text_at(read_fields(value), *deeper) if is_object(value) else ""
    return read_text(value) if is_text(value) else ""

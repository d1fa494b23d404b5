"""Prints: keyed hashes that let a text be known again without being kept."""

import re
from dataclasses import dataclass
from hashlib import sha256
from itertools import repeat
from zlib import crc32

DISTINCTIVE_BYTES = 20
"""A shorter text, such as "ok" or "嗯", is said too often to name a turn by itself."""

_BITS = (1 << 63) - 1
_ODD = 0x1E3779B97F4A7C15
_SKETCHED_BYTES = 256
_SKETCH_SIZE = 16
_SHINGLES = [slice(at, at + 4) for at in range(_SKETCHED_BYTES)]
_LABELS = re.compile(r"(?:[^\s:<>][^\n:<>]{0,23}: (?=\S)){1,2}")
# Apps strip these from a reply, or keep them, as they please.
_PREAMBLE = re.compile(r"\s*+(?:<(think|thinking|details)\b.*?</\1>\s*+|>[^\n]*+\n\s*+){1,64}+", re.DOTALL)


def squeezed(text: str) -> bytes:
    """The text without the whitespace that apps trim, add and convert."""
    return text.strip().encode(errors="surrogatepass").translate(None, b" \t\r\n")


def unlabelled(text: str) -> str:
    """Group chats put the speaker's name in front of each message."""
    label = _LABELS.match(text) if text.find(": ", 0, 26) > 0 else None
    return text[label.end() :] if label else text


def spoken(reply: str) -> str:
    """A reply without the reasoning or the aside in front of it, unless that is all it has."""
    named = unlabelled(reply)
    if named[:1] in "<>\n " and (preamble := _PREAMBLE.match(named)):
        return named[preamble.end() :] or reply
    return reply


def mix(first: int, second: int) -> int:
    """One print from two, in order. They are already random, so arithmetic is enough."""
    return ((first ^ first >> 29) * _ODD + second + 1) & _BITS


@dataclass(frozen=True, slots=True)
class Printer:
    key: bytes

    def of(self, data: bytes) -> int:
        # Cut to 63 bits, a hash over key and data cannot be extended, and costs a third of an HMAC.
        return int.from_bytes(sha256(self.key + data).digest()[:8]) >> 1

    def of_text(self, text: str) -> int:
        return self.of(squeezed(text))

    def sketch(self, text: str) -> bytes:
        """Sixteen bytes that stay much the same when a text is lightly edited, and spell none of it."""
        data, salt = squeezed(text[:_SKETCHED_BYTES]).lower()[:_SKETCHED_BYTES], crc32(self.key)
        shingles = set(map(crc32, map(data.__getitem__, _SHINGLES[: max(1, len(data) - 3)]), repeat(salt)))
        return bytes({shingle & 0xFF for shingle in sorted(shingles)[:_SKETCH_SIZE]})


def alike(first: bytes, second: bytes) -> bool:
    shorter, longer = sorted((len(first), len(second)))
    shared = len(set(first) & set(second))
    return shared >= 2 and 2 * shared >= shorter and 3 * shared >= longer

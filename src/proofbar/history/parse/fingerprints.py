"""Fingerprints: keyed hashes that let a text be known again without being kept."""

import re
from dataclasses import dataclass
from hashlib import sha256

_BITS = (1 << 63) - 1
_ODD = 0x1E3779B97F4A7C15
SPEAKER = r"[^\s:<>][^\n:<>]{0,23}: "
"""How a group chat names whoever speaks."""
_NAMES = re.compile(rf"(?:{SPEAKER}(?=\S)){{1,2}}")
# Apps strip these from a reply, or keep them, as they please.
_PREAMBLE = re.compile(r"\s*+(?:<(think|thinking|details)\b.*?</\1>\s*+|>[^\n]*+\n\s*+){1,64}+", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Fingerprinter:
    key: bytes

    def of(self, data: bytes) -> int:
        # Cut to 63 bits, a hash over key and data cannot be extended, and costs a third of an HMAC.
        return int.from_bytes(sha256(self.key + data).digest()[:8]) >> 1

    def exact(self, text: str) -> int:
        return self.of(without_spaces(text))


def without_spaces(text: str) -> bytes:
    """Apps trim, add and convert whitespace, so even an exact fingerprint ignores it."""
    return text.strip().encode(errors="surrogatepass").translate(None, b" \t\r\n")


def without_name(text: str) -> str:
    """Group chats put the speaker's name in front of each message."""
    name = _NAMES.match(text)
    return text[name.end() :] if name else text


def without_preamble(reply: str) -> str:
    """A reply without the reasoning or the aside in front of it, unless that is all it has."""
    unnamed = without_name(reply)
    preamble = _PREAMBLE.match(unnamed)
    return (preamble and unnamed[preamble.end() :]) or reply


def mix(first: int, second: int) -> int:
    """One fingerprint from two, in order. They are already random, so arithmetic is enough."""
    return ((first ^ first >> 29) * _ODD + second + 1) & _BITS

"""Values as people type them on a command line."""

import re
import unicodedata
from collections.abc import Iterable

from proofbar.cli.output import misuse

# A comma before a digit is part of a number, and is left for the server to refuse.
_PAIR = re.compile(r"([^=,;、]+)=\s*((?:[^\s=,;、]|,(?=\d))*(?:\s+(?:ml\b|毫升))?)[\s,;、]*", re.IGNORECASE)


def pairs(arguments: Iterable[str]) -> list[tuple[str, str]]:
    """`gin=45 tonic=120`, also with commas between, spaces in a name, or as a Chinese keyboard types it."""
    text, found = unicodedata.normalize("NFKC", " ".join(arguments)).strip(), []
    while text:
        if not (pair := _PAIR.match(text)):
            raise misuse(f"“{text}” should look like name=number.", f"“{text}”应该写成“名称=数字”。")
        found.append((pair[1].strip(), pair[2]))
        text = text[pair.end() :]
    return found

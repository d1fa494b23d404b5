"""Files of JSON lines that another program may still be writing."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

MOST_LINE_BYTES = 16 << 20


def lines_of(file: BinaryIO) -> Iterator[tuple[bytes, bool]]:
    """Each line, and whether it has its ending yet. One over the limit comes as an empty line."""
    while line := file.readline(MOST_LINE_BYTES):
        rest = line
        while len(rest) == MOST_LINE_BYTES and not rest.endswith(b"\n"):
            line, rest = b"", file.readline(MOST_LINE_BYTES)
        yield line, rest.endswith(b"\n")


def object_in(line: bytes) -> dict[str, Any]:
    """Empty for a line that is not a JSON object."""
    try:
        value = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}

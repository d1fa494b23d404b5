"""One HTTP request and its answer.

Standard library only: this file is copied into the Hermes plugin.
"""

from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import quote, urlsplit

_MOST_ANSWER_BYTES = 1 << 16


def exchange(
    method: str, url: str, headers: Mapping[str, str], body: bytes, timeout: float
) -> tuple[int, bytes]:
    """The status and the body. It follows no redirect and uses no proxy, so a key goes nowhere else."""
    # The library refuses these too, but its message would quote the key.
    if not all(value.isprintable() for value in headers.values()):
        raise ValueError("a header holds a line break")
    address = urlsplit(url)
    connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
    with closing(connect(address.netloc, timeout=timeout)) as connection:
        connection.request(method, quote(address.path, "/%"), body, headers)
        with connection.getresponse() as answer:
            return answer.status, answer.read(_MOST_ANSWER_BYTES)

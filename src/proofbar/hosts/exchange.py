"""One HTTP request and its answer. Importing `http.client` would add a third to a hook's time.

Standard library only: this file is copied into the Hermes plugin.
"""

import socket
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlsplit

_MOST_ANSWER_BYTES = 1 << 16


def exchange(
    method: str, url: str, headers: Mapping[str, str], body: bytes, patience: float
) -> tuple[int, bytes]:
    """The status and the body. It follows no redirect and uses no proxy, so a key goes nowhere else."""
    address = urlsplit(url)
    host, secure = address.hostname or "", address.scheme == "https"
    name = address.netloc if address.netloc.isascii() else address.netloc.encode("idna").decode()
    fields = {"Host": name, "Connection": "close", "Content-Length": str(len(body)), **headers}
    lines = [f"{method} {quote(address.path, '/%')} HTTP/1.1", *map(": ".join, fields.items())]
    if not all(line.isprintable() for line in lines):
        raise ValueError("a header holds a line break")
    # Given a string, the socket would load the IDNA tables even for 127.0.0.1.
    peer: Any = host.encode() if host.isascii() else host
    connection = socket.create_connection((peer, address.port or (443 if secure else 80)), patience)
    if secure:
        import ssl

        connection = ssl.create_default_context().wrap_socket(connection, server_hostname=host)
    with connection, connection.makefile("rb") as answer:
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
        head, _, content = answer.read(_MOST_ANSWER_BYTES).partition(b"\r\n\r\n")
    chunked = b"\ntransfer-encoding:chunked" in head.lower().replace(b" ", b"")
    return int(head[9:12]), _joined(content) if chunked else content


def _joined(chunks: bytes) -> bytes:
    pieces: list[bytes] = []
    while True:
        line, _, chunks = chunks.partition(b"\r\n")
        if (size := int(line.partition(b";")[0], 16)) <= 0:
            return b"".join(pieces)
        pieces.append(chunks[:size])
        chunks = chunks[size + 2 :]

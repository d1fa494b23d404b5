"""The socket and the HTTP server."""

import errno
import gc
import socket

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from proofbar.app import App
from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.settings import Settings

SHUTDOWN_SECONDS = 10
_YOUNG_OBJECTS = 30_000
MOST_HEAD_BYTES = 64 << 10


class _BoundedHead(HttpToolsProtocol):
    """uvicorn's own would gather an endless URL or header, from a caller with no key."""

    _gathered = 0

    def data_received(self, data: bytes) -> None:
        self._gathered += len(data)
        super().data_received(data)
        if self._gathered > MOST_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("")

    def on_headers_complete(self) -> None:
        self._gathered = len(self.url) + sum(len(name) + len(value) for name, value in self.headers)
        if self._gathered > MOST_HEAD_BYTES:
            # The parser reports this as a request that it cannot read.
            raise ValueError
        self._gathered = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._gathered = 0
        super().on_body(body)

    def send_400_response(self, msg: str) -> None:
        too_long = self._gathered > MOST_HEAD_BYTES
        super().send_400_response("The URL and headers are over the limit of 64 KiB." if too_long else msg)


def listen(settings: Settings) -> socket.socket:
    """Taken before anything is stored, so that a busy port changes nothing."""
    # Windows and macOS would allow both, and commands would then send the owner's key to the other program.
    if settings.host == "0.0.0.0":
        _listen("127.0.0.1", settings.port).close()
    return _listen(settings.host, settings.port)


def listen_for_tunnel() -> socket.socket:
    """A tunnel calls from this machine on behalf of strangers. Only its own port tells it from the owner."""
    return _listen("127.0.0.1", 0)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(
                "conflict",
                f"Port {port} is in use, perhaps by another Proofbar. "
                "Stop that program, or choose another with --port.",
                f"端口 {port} 已被占用，可能是另一个 Proofbar。请关掉它，或用 --port 换个端口。",
            ) from None
        raise Refusal(
            "invalid",
            f"Cannot listen on {host}, port {port} ({error.strerror}). Check PROOF_HOST and PROOF_PORT.",
            f"无法监听 {host} 的 {port} 端口（{error.strerror}）。请检查 PROOF_HOST 和 PROOF_PORT。",
        ) from None
    # Accepted sockets inherit this. Without it, small chunks of a stream wait for each other.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def create_server(ctx: Context, tunnel: tuple[str, int] | None = None) -> uvicorn.Server:
    # A long chat is read into thousands of short-lived objects, which would set off a collection every
    # few hundred messages, and soon a full one.
    gc.set_threshold(_YOUNG_OBJECTS)
    config = uvicorn.Config(
        App(ctx, tunnel),
        lifespan="on",
        http=_BoundedHead,
        ws="none",
        log_config=None,
        # A query string may hold a provider's key.
        access_log=False,
        server_header=False,
        forwarded_allow_ips=ctx.settings.trusted_proxies,
        # Longer than clients and proxies keep an idle connection, so that they close first.
        timeout_keep_alive=95,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)

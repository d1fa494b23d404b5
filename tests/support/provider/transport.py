"""HTTP by hand, so that a test decides where each chunk ends and when the line goes dead."""

import gzip
import selectors
import socket
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_DECODERS = {"gzip": gzip.decompress, "zstd": zstd.decompress}


class Listener(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, port, provider):
        super().__init__(("127.0.0.1", port), _Connection)
        self.provider, self.connections = provider, set()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


def _chunks(events, cut):
    if cut is None:
        return events
    joined = b"".join(events)
    offsets = range(cut, len(joined), cut) if isinstance(cut, int) else sorted(cut)
    return [joined[start:end] for start, end in pairwise([0, *offsets, len(joined)])]


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        try:
            super().handle()
        finally:
            self.server.connections.discard(self.connection)

    def log_message(self, *_):
        pass

    def _serve(self):
        path, _, query = self.path.partition("?")
        body = _DECODERS.get(self.headers["content-encoding"], bytes)(self._body())
        request, answer = self.server.provider.receive(self.command, path, query, self.headers, body)
        try:
            self._deliver(request, answer)
        except OSError:
            request.abandoned.set()
            self.close_connection = True
        self.server.provider.on_answered(request)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _serve

    def _body(self):
        if self.headers["transfer-encoding"] != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def _deliver(self, request, answer):
        whole = isinstance(answer.body, bytes)
        half = len(answer.body) // 2
        events = [answer.body[:half], answer.body[half:]] if whole else list(answer.body)
        events = events[: answer.end_at][: answer.die_at]
        chunked = not whole or answer.cut is not None or answer.end_at is not None
        time.sleep(answer.delay)
        if answer.hold and answer.hold_at == 0:
            self._wait_for(answer.hold)
        self.close_connection |= answer.die_at is not None
        if answer.die_at == 0:
            return
        self.send_response_only(answer.status)
        framing = {"transfer-encoding": "chunked"} if chunked else {"content-length": len(answer.body)}
        usual = {"content-type": answer.content_type, "x-request-id": f"req_{request.digest}"}
        for name, value in (usual | framing | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "HEAD":
            return
        if answer.hold:
            self._write(request, answer, events[: answer.hold_at], chunked)
            self._wait_for(answer.hold)
            events = events[answer.hold_at :]
        self._write(request, answer, events, chunked)
        if chunked and answer.die_at is None:
            self.wfile.write(b"0\r\n\r\n")

    def _write(self, request, answer, events, chunked):
        for chunk in filter(None, _chunks(events, answer.cut)):
            request.answer += chunk
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk) if chunked else chunk)
            if answer.pause:
                time.sleep(answer.pause)

    def _wait_for(self, event):
        with selectors.DefaultSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            while not event.wait(0.1):
                if selector.select(0) and not self.connection.recv(1, socket.MSG_PEEK):
                    raise ConnectionResetError

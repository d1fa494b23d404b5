"""A proxy on loopback that adds headers to what a program sends, and keeps a copy."""

import contextlib
import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class GoBetween(ThreadingHTTPServer):
    def __init__(self, port, added=None):
        super().__init__(("127.0.0.1", 0), _Passing)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.port, self.added = port, added or {}
        self.seen = []
        """Each request's path, headers and body."""
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Passing(BaseHTTPRequestHandler):
    def pass_on(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        self.server.seen.append((self.path, headers, body))
        inner = http.client.HTTPConnection("127.0.0.1", self.server.port)
        with contextlib.closing(inner), contextlib.suppress(ConnectionError, http.client.IncompleteRead):
            inner.request(self.command, self.path, body, headers | self.server.added)
            answer = inner.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            while chunk := answer.read1():
                self.wfile.write(chunk)

    do_GET = do_HEAD = do_POST = do_PATCH = do_DELETE = pass_on

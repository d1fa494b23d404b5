"""A webhook receiver on loopback that answers as a test tells it to."""

import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Post:
    headers: dict
    body: bytes

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def texts(self):
        return [message["text"] for message in json.loads(self.body)["messages"]]


class Receiver:
    """`answer(post)` gives a status, or None to drop the connection."""

    def __init__(self, port=0):
        self.posts = []
        self.answer = lambda post: 204
        self.headers = {}
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                length = int(self.headers["content-length"])
                body = self.rfile.read(length)
                if len(body) < length:
                    return
                post = Post({name.lower(): value for name, value in self.headers.items()}, body)
                receiver.posts.append(post)
                if status := receiver.answer(post):
                    self.send_response_only(status)
                    for header in receiver.headers.items():
                        self.send_header(*header)
                    self.end_headers()

        self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        # Senders are killed and time out on purpose.
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/hook"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def script(self, *statuses):
        """Answer with these in turn, then with 204."""
        remaining = iter(statuses)
        self.answer = lambda post: next(remaining, 204)

    @property
    def replies(self):
        return [post.texts[-1] for post in self.posts]


def eventually(check, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result

"""The public side of a tunnel or a platform, on loopback.

Clients reach it by its public name through `proxy`, which leads nowhere else, so no name is ever looked up.
"""

import asyncio
import contextlib
import socket
import socketserver
import threading

import aiohttp
from aiohttp import web

from tests.support.tls import join, self_signed

VISITOR = "203.0.113.7"
_HOP_BY_HOP = ("connection", "keep-alive", "transfer-encoding", "content-length")


class Edge:
    def __init__(self, folder, host, target, *, holds_gets=False):
        """`target` gives the URL to forward to. Cloudflare's quick tunnels hold a GET until it ends."""
        self.host, self.url, self.certificate = host, f"https://{host}", folder / f"{host}.pem"
        self._target, self._holds_gets, self._tls = target, holds_gets, self_signed(folder, host)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._wait(self._start())
        self._proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), self._connect)
        self._proxy.daemon_threads = True
        threading.Thread(target=self._proxy.serve_forever, args=(0.05,), daemon=True).start()
        self.proxy = f"http://127.0.0.1:{self._proxy.server_address[1]}"
        return self

    def __exit__(self, *_):
        self._proxy.shutdown()
        self._proxy.server_close()
        self._wait(self._session.close())
        self._wait(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _wait(self, work):
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self):
        self._session = aiohttp.ClientSession(
            auto_decompress=False, cookie_jar=aiohttp.DummyCookieJar(), skip_auto_headers=["Accept-Encoding"]
        )
        self._runner = web.ServerRunner(web.Server(self._forward), shutdown_timeout=0.1)
        await self._runner.setup()
        for tls in (self._tls, None):
            await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=tls).start()
        (_, self._tls_port), (_, plain_port) = self._runner.addresses
        self.plain_url = f"http://127.0.0.1:{plain_port}"

    def _connect(self, outer, *_):
        if outer.recv(4096).startswith(f"CONNECT {self.host}:".encode()):
            with (
                contextlib.suppress(OSError),
                socket.create_connection(("127.0.0.1", self._tls_port)) as inner,
            ):
                outer.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                join(outer, inner)

    async def _forward(self, request):
        headers = _end_to_end(request.headers)
        headers["X-Forwarded-For"] = ", ".join([*headers.getall("X-Forwarded-For", ()), VISITOR])
        headers["X-Forwarded-Proto"] = request.scheme
        url, body = self._target() + request.raw_path, await request.read() or None
        try:
            inner = await self._session.request(
                request.method, url, headers=headers, data=body, allow_redirects=False
            )
        except aiohttp.ClientError:
            return web.Response(status=502)
        async with inner:
            answer = web.StreamResponse(status=inner.status, headers=_end_to_end(inner.headers))
            held = await inner.read() if self._holds_gets and request.method == "GET" else b""
            await answer.prepare(request)
            await answer.write(held)
            async for piece in inner.content.iter_any():
                await answer.write(piece)
        return answer


def _end_to_end(headers):
    kept = headers.copy()
    for name in _HOP_BY_HOP:
        kept.popall(name, None)
    return kept

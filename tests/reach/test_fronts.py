"""Sign-in, links, streams, MCP and OAuth, behind the real Caddy and behind each stand-in."""

import asyncio
import contextlib
import ssl
import sys
import threading
from dataclasses import dataclass
from functools import partial

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from proofbar.service.access import sessions
from tests.support import components
from tests.support.bar import Clock, free_port, http_client, ok, refusal
from tests.support.browser import Patron, chromium
from tests.support.fronts.edge import Edge
from tests.support.fronts.tunnels import Tunnels
from tests.support.people import evidence, report
from tests.support.provider import Reply
from tests.support.receiver import eventually
from tests.support.terminal import AtTerminal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are made for Linux")


@dataclass
class Front:
    server: AtTerminal
    url: str
    certificate: object
    proxy: str | None = None
    plain_url: str | None = None
    """Where it takes plain HTTP and passes it on."""

    @property
    def way(self):
        trust = ssl.create_default_context(cafile=self.certificate)
        return {"verify": trust, "proxy": self.proxy, "trust_env": False, "timeout": 60}

    def patron(self, browser):
        proxy = self.proxy and {"server": self.proxy, "bypass": "127.0.0.1,localhost"}
        patron = Patron(browser, self.server, ignore_https_errors=True, proxy=proxy)
        patron.url = self.url
        return patron


@contextlib.contextmanager
def tunnel(name, folder):
    with Tunnels(folder, name) as edge, AtTerminal(folder / "home", "--share", env=edge.env) as server:
        server.sign_in_link()
        yield Front(server, edge.url, edge.certificate, edge.proxy, edge.plain_url)


@contextlib.contextmanager
def platform(variable, address, folder):
    port = free_port()
    env = {variable: address, "PORT": str(port), "PROOF_PORT": "", "PROOF_HOST": "127.0.0.1"}
    with (
        Edge(folder, "bar.example", lambda: f"http://127.0.0.1:{port}") as edge,
        AtTerminal(folder / "home", env=env, port=port) as server,
    ):
        server.wait_for("PROOF_OWNER_KEY")
        yield Front(server, edge.url, edge.certificate, edge.proxy, edge.plain_url)


@contextlib.contextmanager
def caddy(folder):
    """The guide's two lines. The rest keeps Caddy on loopback and out of this machine's trusted roots."""
    port, inner = free_port(), free_port()
    (folder / "Caddyfile").write_text(
        "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n"
        f"localhost:{port}\nreverse_proxy 127.0.0.1:{inner}\n"
    )
    command = [components.program("caddy", "caddy"), "run", "--config", folder / "Caddyfile"]
    env, url = {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}, f"https://localhost:{port}"
    with (
        components.listening(command, port, folder / "caddy.log", env),
        AtTerminal(folder / "home", "--public-url", url, port=inner) as server,
    ):
        server.sign_in_link()
        eventually(lambda: "certificate obtained" in (folder / "caddy.log").read_text())
        yield Front(server, url, folder / "caddy/pki/authorities/local/root.crt")


STAND_INS = {
    "tailscale": partial(tunnel, "tailscale"),
    "cloudflared": partial(tunnel, "cloudflared"),
    "zeabur": partial(platform, "ZEABUR_WEB_URL", "https://bar.example/"),
    "render": partial(platform, "RENDER_EXTERNAL_URL", "https://bar.example"),
    "railway": partial(platform, "RAILWAY_PUBLIC_DOMAIN", "bar.example"),
}
FRONTS = [
    pytest.param(caddy, id="caddy", marks=pytest.mark.real),
    *(pytest.param(front, id=name, marks=pytest.mark.browser) for name, front in STAND_INS.items()),
]


@pytest.fixture(scope="module", params=FRONTS)
def front(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("front")) as running:
        yield running


@pytest.fixture
def agent(front, provider):
    return front.server.add_agent(upstream=provider.upstream, person="me")


@pytest.fixture
def outside(front, agent):
    with httpx.Client(
        base_url=front.url, headers={"Authorization": f"Bearer {agent.key}"}, **front.way
    ) as client:
        yield client


def test_a_stream_arrives_while_the_provider_is_still_writing(outside, provider):
    provider.script(Reply(["First", "Second"], hold=(go_on := threading.Event()), hold_at=2))
    chat = {"model": "m", "messages": [{"role": "user", "content": "Hello"}], "stream": True}
    with outside.stream("POST", "/v1/chat/completions", json=chat) as answer:
        lines = answer.iter_lines()
        assert any("First" in line for line in lines)
        assert b"Second" not in provider.last.answer
        go_on.set()
        assert "Second" in "".join(lines)
    assert "x-forwarded-for" not in provider.last.headers


def test_a_caller_cannot_pass_for_this_machine_or_use_plain_http(front, agent, outside):
    sent, forged = evidence(report(Clock()())), {"X-Forwarded-For": "127.0.0.1"}
    assert refusal(outside.post("/api/person/evidence", json=sent, headers=forged)) == (403, "forbidden")
    ok(agent.http.post("/api/person/evidence", json=sent))
    if front.plain_url:
        with http_client(front.plain_url, agent.key) as plain:
            answer = plain.get("/v1/models", headers={"X-Forwarded-Proto": "https"})
        assert (answer.status_code, "HTTPS" in answer.text) == (403, True)


def test_a_phone_signs_in_opens_a_link_and_lets_an_mcp_client_in_to_drink_it(front, agent):
    link, browsing = front.server.link(drinkId="negroni"), []
    assert link.startswith(f"{front.url}/drink#")

    def consent(url):
        with chromium() as browser, front.patron(browser) as patron:
            patron.open(link)
            patron.page.get_by_role("heading", name="Negroni").wait_for()
            patron.open(url)
            patron.field("Sign-in link or owner’s key").fill(front.server.owner_key)
            patron.press("Come in")
            patron.page.locator("form").get_by_text(agent.name).click()
            (session,) = (each for each in patron.context.cookies() if each["name"] == sessions.COOKIE)
            assert (session["secure"], session["httpOnly"], patron.errors) == (True, True, [])
            patron.press("Allow")
            patron.page.wait_for_url(lambda address: not address.startswith(front.url))

    async def open_url(url):
        browsing.append(asyncio.create_task(asyncio.to_thread(consent, url)))

    async def drink():
        client_for = partial(httpx2.AsyncClient, **front.way)
        async with (
            client_for(auth=BrowserAuth("Test", open_url=open_url, http_client_factory=client_for)) as http,
            Client(streamable_http_client(f"{front.url}/mcp", http_client=http)) as client,
        ):
            await client.call_tool("proof_drink_link", {"link": link})
        await asyncio.gather(*browsing)

    asyncio.run(asyncio.wait_for(drink(), 120))
    assert agent.state()["alcohol"] > 1

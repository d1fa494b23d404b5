"""nginx on the very file that the docs offer, with TLS, at the root and under a sub-path."""

import asyncio
import re
import ssl
import subprocess
import threading
from functools import partial
from pathlib import Path

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from proofbar.service.access import owner, sessions
from tests.support.bar import Bar, free_port, ok, refusal
from tests.support.browser import Patron, chromium
from tests.support.components import listening
from tests.support.people import evidence, report
from tests.support.provider import Reply

pytestmark = [pytest.mark.real, pytest.mark.timeout(600)]

SITE = Path(__file__).parents[2] / "docs" / "nginx.conf"
SPOOLS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
AROUND_IT = (
    "daemon off; master_process off; pid nginx.pid; events {}\n"
    f"http {{ {' '.join(f'{kind}_temp_path spool;' for kind in SPOOLS)} include site.conf; }}"
)
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost "
    "-addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
)


def site(folder, port, inner_port, sub_path):
    """Only what an owner would change, and the ports."""
    text = SITE.read_text("utf-8")
    own = {
        "/etc/letsencrypt/live/bar.example.com": folder,
        "/var/log/nginx": folder,
        "bar.example.com": "localhost",
        "listen 443": f"listen 127.0.0.1:{port}",
        ":8791": f":{inner_port}",
    }
    for theirs, ours in own.items():
        text = text.replace(theirs, str(ours))
    return re.sub(r"location / .*", "", text).replace("# location", "location") if sub_path else text


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("nginx")
    subprocess.run(CERTIFY.split(), cwd=made, check=True, capture_output=True)
    (made / "nginx.conf").write_text(AROUND_IT, "utf-8")
    return made


@pytest.fixture(scope="module")
def trust(folder):
    return ssl.create_default_context(cafile=folder / "fullchain.pem")


@pytest.fixture(scope="module", params=["", "/bar"], ids=["root", "sub-path"])
def bar(request, folder, tmp_path_factory):
    port, sub_path = free_port(), request.param
    with Bar(tmp_path_factory.mktemp("home"), public_url=f"https://localhost:{port}{sub_path}") as running:
        owner.confirm_adult(running.ctx)
        (folder / "site.conf").write_text(site(folder, port, running.port, sub_path), "utf-8")
        with listening(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, folder / "out.log"):
            yield running


@pytest.fixture
def agent(bar, provider):
    return bar.add_agent(upstream=provider.upstream, person="me")


@pytest.fixture
def outside(bar, agent, trust):
    headers = {"Authorization": f"Bearer {agent.key}"}
    with httpx.Client(
        base_url=bar.ctx.settings.url, headers=headers, verify=trust, trust_env=False, timeout=60
    ) as client:
        yield client


def chat(text, **fields):
    return {"model": "m", "messages": [{"role": "user", "content": text}]} | fields


def drink_over_mcp(bar, **how):
    async def drink():
        async with (
            httpx2.AsyncClient(trust_env=False, timeout=60, **how) as http,
            Client(streamable_http_client(f"{bar.ctx.settings.url}/mcp", http_client=http)) as client,
        ):
            await client.call_tool("proof_drink_link", {"link": link})

    link = bar.link(drinkId="whisky")
    assert link.startswith(f"{bar.ctx.settings.url}/drink#")
    asyncio.run(asyncio.wait_for(drink(), 240))


def test_a_stream_arrives_while_the_provider_is_still_writing(outside, provider):
    provider.script(Reply(["First", "Second"], hold=(go_on := threading.Event()), hold_at=2))
    with outside.stream("POST", "/v1/chat/completions", json=chat("Hello", stream=True)) as answer:
        lines = answer.iter_lines()
        assert any("First" in line for line in lines)
        assert b"Second" not in provider.last.answer
        go_on.set()
        assert "Second" in "".join(lines)


def test_a_chat_with_photos_fits_and_the_provider_does_not_learn_the_callers_address(outside, provider):
    ok(outside.post("/v1/chat/completions", json=chat("x" * (3 << 20))))
    assert len(provider.last.body) > 3 << 20
    assert "x-forwarded-for" not in provider.last.headers


def test_mcp_drinks_a_link_with_a_key(bar, agent, trust):
    drink_over_mcp(bar, verify=trust, headers={"Authorization": f"Bearer {agent.key}"})
    assert agent.state()["alcohol"] > 1


def test_evidence_is_taken_from_this_machine_but_not_through_the_proxy(bar, agent, outside):
    sent = evidence(report(bar.clock()))
    assert refusal(outside.post("/api/person/evidence", json=sent)) == (403, "forbidden")
    ok(agent.http.post("/api/person/evidence", json=sent))


def test_a_connector_finds_the_sign_in_at_the_standard_addresses(bar, outside):
    path, origin = bar.ctx.settings.base_path, outside.base_url.copy_with(path="/")
    resource = ok(outside.get(origin.join(f"/.well-known/oauth-protected-resource{path}/mcp")))
    server = ok(outside.get(origin.join(f"/.well-known/oauth-authorization-server{path}/oauth")))
    assert resource["resource"] == f"{bar.ctx.settings.url}/mcp"
    assert resource["authorization_servers"] == [server["issuer"]]


def test_the_owner_signs_in_with_a_secure_cookie_and_a_link_opens(bar):
    with chromium() as browser, Patron(browser, bar, ignore_https_errors=True) as patron:
        patron.sign_in()
        (session,) = (each for each in patron.context.cookies() if each["name"] == sessions.COOKIE)
        assert (session["secure"], session["httpOnly"]) == (True, True)
        patron.open(bar.link(drinkId="negroni"))
        patron.page.get_by_role("heading", name="Negroni").wait_for()
        assert patron.errors == []


def test_the_official_client_is_let_in_on_the_consent_page_as_one_agent(bar, agent, trust):
    other, browsing = bar.add_agent(), []

    def consent(url):
        with chromium() as browser, Patron(browser, bar, ignore_https_errors=True) as patron:
            patron.open(url)
            patron.field("Sign-in link or owner’s key").fill(bar.owner_key)
            patron.press("Come in")
            patron.page.locator("form").get_by_text(agent.name).click()
            patron.press("Allow")
            patron.page.wait_for_url(lambda address: not address.startswith(patron.url))

    async def open_url(url):
        browsing.append(asyncio.create_task(asyncio.to_thread(consent, url)))

    trusting = partial(httpx2.AsyncClient, verify=trust, trust_env=False, timeout=60)
    drink_over_mcp(
        bar, verify=trust, auth=BrowserAuth("Test", open_url=open_url, http_client_factory=trusting)
    )
    assert (agent.state()["alcohol"] > 1, other.state()["alcohol"]) == (True, 0)

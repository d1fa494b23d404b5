import asyncio
import base64
import hashlib
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from proofbar.refusal import Refusal
from proofbar.service.agents import oauth
from tests.support.bar import Bar, free_port, http_client, ok

CALLBACK = "https://app.example/callback"
VERIFIER = "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
DRINK = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "proof_drink", "arguments": {"drinkId": "whisky"}},
}


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class App:
    def __init__(self, bar):
        self.bar, self.http = bar, bar.client()
        registration = {
            "client_name": "Claude",
            "redirect_uris": [CALLBACK],
            "token_endpoint_auth_method": "none",
        }
        self.id = ok(self.http.post("/oauth/register", json=registration))["client_id"]

    def ask(self, **changes):
        asked = {"client_id": self.id, "response_type": "code", "code_challenge": CHALLENGE, "state": "s"}
        return self.http.get("/oauth/authorize", params=asked | {"redirect_uri": CALLBACK} | changes)

    def code(self, agent):
        sealed = query_of(self.ask().headers["location"])["request"]
        return query_of(oauth.approve(self.bar.ctx, sealed, agent.id))["code"]

    def redeem(self, code, verifier=VERIFIER):
        return self.token(
            grant_type="authorization_code", code=code, code_verifier=verifier, redirect_uri=CALLBACK
        )

    def token(self, **form):
        return self.http.post("/oauth/token", data={"client_id": self.id} | form)

    def drinks(self, tokens):
        return self.bar.client(tokens["access_token"]).post("/mcp", json=DRINK).is_success


@pytest.mark.parametrize("sub_path", ["", "/bar"])
def test_the_official_client_completes_the_flow(tmp_path, sub_path):
    port = free_port()
    with Bar(tmp_path, port=port, public_url=f"http://127.0.0.1:{port}{sub_path}") as bar:
        agent, browsing = bar.add_agent(), []

        def browse(url):
            with http_client("") as browser:
                while "/consent?" not in url:
                    url = browser.get(url).headers["location"]
                browser.get(oauth.approve(bar.ctx, query_of(url)["request"], agent.id))

        async def open_url(url):
            browsing.append(asyncio.create_task(asyncio.to_thread(browse, url)))

        async def run():
            async with (
                httpx2.AsyncClient(auth=BrowserAuth("Test", open_url=open_url), trust_env=False) as http,
                Client(streamable_http_client(f"{bar.url}{sub_path}/mcp", http_client=http)) as client,
            ):
                await client.call_tool("proof_drink", {"drinkId": "whisky"})

        asyncio.run(asyncio.wait_for(run(), 60))
        assert agent.state()["alcohol"] > 1


def test_a_token_opens_its_own_agents_mcp_and_nothing_else(bar):
    app, mine, other = App(bar), bar.add_agent(), bar.add_agent()
    tokens = ok(app.redeem(app.code(mine)))
    assert app.drinks(tokens)
    assert (mine.state()["alcohol"] > 1, other.state()["alcohol"]) == (True, 0)
    holder = bar.client(tokens["access_token"])
    assert {holder.get(path).status_code for path in ("/v1/models", "/api/tools", "/api/agents")} == {401}
    assert not app.drinks({"access_token": tokens["refresh_token"]})


def test_a_code_works_once_and_only_with_its_verifier_and_its_client(bar):
    app = App(bar)
    code = app.code(bar.add_agent())
    tries = [app.redeem(code, "w" * 50), App(bar).redeem(code), app.redeem(code), app.redeem(code)]
    assert [answer.status_code for answer in tries] == [400, 400, 200, 400]


def test_an_access_token_lasts_an_hour_and_a_refresh_token_works_once(bar):
    app = App(bar)
    first = ok(app.redeem(app.code(bar.add_agent())))
    bar.clock.advance(days=30)
    bar.restart()
    assert not app.drinks(first)
    refresh = {"grant_type": "refresh_token", "refresh_token": first["refresh_token"]}
    assert app.drinks(ok(app.token(**refresh)))
    assert app.token(**refresh).json()["error"] == "invalid_grant"


def test_a_used_refresh_token_that_comes_back_later_ends_its_grant_alone(bar):
    app, agent = App(bar), bar.add_agent()
    first, other_grant = (ok(app.redeem(app.code(agent))) for _ in "ab")
    refresh = {"grant_type": "refresh_token", "refresh_token": first["refresh_token"]}
    second = ok(app.token(**refresh))
    assert app.token(**refresh).status_code == 400
    assert app.drinks(second)
    bar.clock.advance(minutes=2)
    assert app.token(**refresh).status_code == 400
    assert (app.drinks(second), app.drinks(other_grant)) == (False, True)


def test_the_app_the_owner_and_a_new_key_can_each_revoke_a_grant(bar):
    app, agent = App(bar), bar.add_agent()
    grants = f"/api/agents/{agent.id}/grants"
    ways = [
        lambda tokens: app.http.post(
            "/oauth/revoke", data={"client_id": app.id, "token": tokens["refresh_token"]}
        ),
        lambda _: bar.owner.delete(f"{grants}/{ok(bar.owner.get(grants))['items'][0]['id']}"),
        lambda _: bar.owner.post(f"/api/agents/{agent.id}/key"),
    ]
    for revoke in ways:
        tokens = ok(app.redeem(app.code(agent)))
        assert app.drinks(tokens)
        ok(revoke(tokens))
        assert not app.drinks(tokens)
        assert ok(bar.owner.get(grants))["items"] == []


def test_a_code_goes_only_to_a_registered_and_safe_address(bar):
    app = App(bar)
    assert app.ask(redirect_uri="https://elsewhere.example/").status_code == 400
    assert (
        query_of(app.ask(resource="https://other.example/mcp").headers["location"])["error"]
        == "invalid_target"
    )
    for uri in ("javascript:alert(1)", "http://app.example/callback"):
        assert app.http.post("/oauth/register", json={"redirect_uris": [uri]}).status_code == 400


def test_a_request_for_consent_names_its_app_can_be_denied_and_expires(bar):
    sealed = query_of(App(bar).ask().headers["location"])["request"]
    request = oauth.pending(bar.ctx, sealed)
    assert (request.client_name, request.returns_to) == ("Claude", "app.example")
    assert query_of(oauth.deny(bar.ctx, sealed)) == {"error": "access_denied", "state": "s"}
    bar.clock.advance(minutes=31)
    for stale in (sealed, "made up"):
        with pytest.raises(Refusal, match="expired"):
            oauth.pending(bar.ctx, stale)


def test_unapproved_registrations_are_bounded_and_never_push_out_an_approved_one(bar, monkeypatch):
    monkeypatch.setattr(oauth, "MOST_UNAPPROVED", 2)
    approved = App(bar)
    approved.code(bar.add_agent())
    apps = [approved]
    for _ in range(3):
        bar.clock.advance(seconds=1)
        apps.append(App(bar))
    assert [app.ask().status_code for app in apps] == [302, 400, 302, 302]


@pytest.mark.parametrize("base", ["/oauth", ""])
def test_a_client_connects_with_a_scope_it_never_registered_and_also_at_the_root(bar, base):
    http, agent = bar.client(), bar.add_agent()
    registration = {"redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
    client = {"client_id": ok(http.post(f"{base}/register", json=registration))["client_id"]}
    asked = client | {"response_type": "code", "code_challenge": CHALLENGE, "scope": "claudeai mcp"}
    sealed = query_of(http.get(f"{base}/authorize", params=asked).headers["location"])["request"]
    code = query_of(oauth.approve(bar.ctx, sealed, agent.id))["code"]
    form = client | {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}
    again = {"refresh_token": ok(http.post(f"{base}/token", data=form))["refresh_token"], "scope": "mcp"}
    tokens = ok(http.post(f"{base}/token", data=client | again | {"grant_type": "refresh_token"}))
    assert bar.client(tokens["access_token"]).post("/mcp", json=DRINK).is_success

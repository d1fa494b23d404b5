import socket

from proofbar.app import guard
from proofbar.service.access import owner, sessions
from tests.support.bar import Bar, ok, refusal


def test_a_foreign_host_name_is_refused_unless_a_key_comes_with_it(bar):
    look = {"url": "/api/public/look", "json": {"link": bar.link(drinkId="whisky")}}
    assert refusal(bar.client().post(**look, headers={"Host": "rebound.example"})) == (403, "forbidden")
    assert bar.client().post(**look, headers={"Host": "localhost:1"}).is_success
    assert bar.owner.get("/api/agents", headers={"Host": "proofbar:8791"}).is_success


def test_an_oversized_malformed_or_deeply_nested_body_is_refused(bar):
    def post(content):
        return refusal(
            bar.owner.post("/api/links", content=content, headers={"Content-Type": "application/json"})
        )

    assert post(b" " * (2**20 + 1)) == (413, "too_large")
    assert post(iter([b" " * 2**19] * 3)) == (413, "too_large")
    assert post(b"{") == (422, "invalid")
    assert post(b"[" * 100_000)[0] in (400, 422)
    assert refusal(bar.owner.get("/api/nothing")) == (404, "not_found")


def test_a_sub_path_works_whether_or_not_the_proxy_strips_it(tmp_path):
    with Bar(tmp_path, public_url="HTTPS://Bar.example/proof/") as bar:
        assert bar.link(drinkId="whisky").startswith("https://bar.example/proof/drink#")
        assert ok(bar.owner.get("/proof/api/agents")) == ok(bar.owner.get("/api/agents"))


def test_a_signed_in_browser_needs_the_csrf_token_to_change_anything(bar):
    session = owner.sign_in(bar.ctx, ok(bar.owner.post("/api/owner/link"))["url"], "127.0.0.1")
    browser, pour = bar.client(), {"drinkId": "whisky"}
    browser.cookies.set(sessions.COOKIE, session)
    assert browser.get("/api/agents").is_success
    assert refusal(browser.post("/api/links", json=pour)) == (403, "forbidden")
    assert browser.post(
        "/api/links", json=pour, headers={"X-CSRF-Token": sessions.csrf_token(bar.ctx, session)}
    ).is_success
    bar.clock.advance(days=30)
    assert browser.get("/api/agents").status_code == 401


def test_a_body_that_stalls_is_ended_and_gives_up_its_place(bar, monkeypatch):
    monkeypatch.setattr(guard, "MOST_LARGE_BODIES", 1)
    bar.restart()
    with monkeypatch.context() as impatient, socket.create_connection(("127.0.0.1", bar.port)) as caller:
        impatient.setattr(guard, "BODY_SECONDS", 0.05)
        caller.sendall(b"POST /api/links HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n{")
        assert caller.recv(1000).startswith(b"HTTP/1.1 408")
    assert bar.owner.post("/api/links", json={"note": "x" * 100_000}).status_code == 422


def test_plain_http_from_the_internet_is_refused_at_every_door(bar):
    # Only named in the header by which a proxy on this machine reports its caller.
    outsider, neighbour = {"X-Forwarded-For": "2600::1"}, {"X-Forwarded-For": "192.168.1.9"}
    for path in ("/api/agents", "/v1/models", "/mcp", "/signin"):
        answer = bar.owner.get(path, headers=outsider)
        assert (answer.status_code, "HTTPS" in answer.text) == (403, True)
    assert bar.owner.get("/api/agents", headers=outsider | {"X-Forwarded-Proto": "https"}).is_success
    assert bar.owner.get("/api/agents", headers=neighbour).is_success

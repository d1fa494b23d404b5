import csv
import io
import re

import pytest

from proofbar.service import time_zone
from proofbar.service.access import owner, sessions
from proofbar.service.past.evenings import day_of
from proofbar.web.pages import ROUTES
from tests.support.bar import Bar, ok, recipe
from tests.support.tour import consent_path

OPEN_TO_ANYONE = {"/signin", "/signout", "/session", "/drink", "/static/manifest.json"}
MARKUP = '<img src=x id="boom">'


def owners_routes(agent, *, changing):
    cup = agent.hand(drinkId="whisky")
    day = day_of(agent.bar.clock(), time_zone.get(agent.bar.ctx))
    ingredient = ok(agent.bar.owner.post("/api/ingredients", json={"name": f"{MARKUP} root"}))["id"]
    dish = {"name": f"{MARKUP} pie", "intro": MARKUP, "recipe": recipe(**{ingredient: 90})}
    own = {"ingredient": ingredient, "dish": ok(agent.bar.owner.post("/api/foods", json=dish))["id"]}
    routes = [
        (
            min(route.methods),
            route.path.format(agent=agent.id, drink="negroni", day=day, cup=cup, link="none", **own),
        )
        for route in ROUTES
        if route.path not in OPEN_TO_ANYONE and ("GET" not in route.methods) == changing
    ]
    assert len(routes) > 10
    return routes


def test_a_stranger_gets_the_sign_in_form_in_place_of_every_page(bar, stranger):
    agent = bar.add_agent(name="Secretive")
    for _, path in owners_routes(agent, changing=False):
        page = stranger.get(path).text
        assert 'id="signin"' in page, path
        assert "Secretive" not in page and agent.id not in page


def test_every_change_needs_the_session_and_its_csrf_token(bar, host, stranger):
    agent = bar.add_agent()
    stranger.headers["X-CSRF-Token"] = host.headers["X-CSRF-Token"]
    for method, path in owners_routes(agent, changing=True):
        assert stranger.request(method, path, json={}).status_code == 401, path
        assert host.request(method, path, json={}, headers={"X-CSRF-Token": "stale"}).status_code == 403, path


def test_an_agents_key_opens_no_page(bar):
    agent = bar.add_agent()
    assert 'id="signin"' in agent.http.get(f"/agents/{agent.id}").text


@pytest.mark.parametrize(("origin", "secure"), [("https://bar.example", True), ("http://192.168.1.5", False)])
def test_the_session_cookie_is_hidden_from_scripts_and_other_sites(bar, stranger, origin, secure):
    answer = stranger.post("/signin", json={"key": bar.owner_key}, headers={"Origin": origin})
    flags = set(answer.headers["set-cookie"].lower().split("; "))
    assert {"httponly", "samesite=lax"} <= flags
    assert ("secure" in flags) == secure


def test_a_form_on_another_site_cannot_sign_a_browser_in(bar, stranger):
    body = f'{{"key": "{bar.owner_key}"}}'
    answer = stranger.post("/signin", content=body, headers={"Content-Type": "text/plain"})
    assert answer.status_code == 400
    assert "set-cookie" not in answer.headers


def test_a_sign_in_link_works_once(bar):
    link = owner.make_sign_in_link(bar.ctx).url
    assert [bar.client().post("/signin", json={"key": link}).status_code for _ in range(2)] == [200, 401]


def test_guessing_at_links_is_cut_off(bar, stranger):
    answers = [stranger.post("/drink", json={"action": "look", "link": f"#{n:032x}"}) for n in range(31)]
    assert [answer.status_code for answer in answers] == [200] * 30 + [429]


def test_signing_out_ends_the_session_on_the_server(bar, host, stranger):
    stranger.cookies = dict(host.cookies)
    assert 'id="signin"' not in stranger.get("/setup").text
    assert host.post("/signout", headers={"X-CSRF-Token": "stale"}).status_code == 403
    ok(host.post("/signout"))
    assert 'id="signin"' in stranger.get("/setup").text


def test_a_new_owners_key_revokes_every_browser_and_ends_its_chats(ctx):
    owner.ensure_key(ctx)
    left, stayed = sessions.begin(ctx), sessions.begin(ctx)
    sessions.end(ctx, left)
    owner.replace_key(ctx)
    assert not sessions.is_live(ctx, stayed) and sessions.devices(ctx) == []
    assert [sessions.was_revoked(ctx, each) for each in (left, stayed)] == [False, True]


def test_an_unknown_host_name_is_refused(host):
    assert host.get("/setup", headers={"Host": "rebound.example"}).status_code == 403


def test_nothing_is_served_until_the_owner_says_they_are_an_adult(bar):
    client = bar.client()
    ok(client.post("/signin", json={"key": bar.owner_key}))
    client.headers["X-CSRF-Token"] = sessions.csrf_token(bar.ctx, client.cookies[sessions.COOKIE])
    assert client.post("/setup", json={"name": "Wren", "language": "en"}).json()["error"]["field"] == "adult"
    assert client.get("/mix").headers["location"] == "/setup"
    ok(
        client.post(
            "/setup", json={"name": "Wren", "language": "en", "adult": True, "timeZone": "Etc/Unknown"}
        )
    )
    assert client.get("/mix").status_code == 200


def test_pages_may_load_only_their_own_files_and_cannot_be_framed(stranger):
    paths = ["/signin", "/drink", "/nowhere"]
    for path in paths:
        headers = stranger.get(path).headers
        policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert policy.pop("img-src") == "'self' data:"
        assert set(policy.values()) == {"'self'", "'none'"}
        assert (headers["cache-control"], headers["referrer-policy"]) == ("no-store", "no-referrer")


def test_what_people_typed_stays_text_and_no_page_holds_a_secret(bar, host, provider):
    webhook = {"url": f"{provider.origin}/hook", "token": "webhook-token"}
    texts = dict.fromkeys(("name", "voiceLabel", "partnerName", "character"), MARKUP)
    texts["voicePrompt"] = f"</textarea>{MARKUP}"
    upstream = provider.upstream | {"extraBody": {"x": f"</textarea>{MARKUP}"}}
    agent = bar.add_agent(upstream=upstream, webhook=webhook, person="me", **texts)
    drink = ok(host.post("/drinks", json={"name": MARKUP, "intro": MARKUP, "recipe": recipe(gin=45)}))["next"]
    pour = {"drinkId": "whisky", "name": MARKUP, "note": MARKUP}
    link = bar.link(**pour)
    agent.hand(**pour)
    paths = [
        path for _, path in owners_routes(agent, changing=False) if not path.endswith((".csv", "consent"))
    ]
    answers = [host.get(path) for path in (*paths, drink, f"{drink}/edit", consent_path(bar, MARKUP))]
    answers.append(host.post("/drink", json={"action": "look", "link": link}))
    answers.append(host.post(f"/agents/{agent.id}/connect", json={"app": "claude-ai", "key": ""}))
    assert sum("&lt;img src=x" in answer.text for answer in answers) > 15
    for answer in answers:
        assert answer.status_code == 200, answer.url
        for unwanted in ("<img src=x", agent.key, provider.key, bar.owner_key, "webhook-token"):
            assert unwanted not in answer.text, answer.url


def test_an_exported_name_or_note_is_never_a_formula(bar, host):
    agent = bar.add_agent()
    for text in ("=1+1", "+1;=2", "-1", "@SUM(A1)", "＝1", '晚安, "你"'):
        agent.tool("proof_drink_link", link=bar.link(drinkId="water", name=text, note=text))
    export = host.get(f"/agents/{agent.id}/history.csv").content
    assert export.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(export.decode("utf-8-sig"))))
    for column in ("Drink", "Its note"):
        assert [row[column] for row in rows] == ['晚安, "你"', "'＝1", "'@SUM(A1)", "'-1", "'+1;'=2", "'=1+1"]


@pytest.mark.parametrize("stripped", [False, True])
def test_every_address_stays_under_a_sub_path(tmp_path, stripped):
    with Bar(tmp_path, public_url="https://bar.example/night") as bar:
        owner.confirm_adult(bar.ctx)
        agent, client, prefix = bar.add_agent(), bar.client(), "" if stripped else "/night"
        client.headers["Host"] = "bar.example"
        answer = client.post(f"{prefix}/signin", json={"key": bar.owner_key})
        assert answer.json() == {"next": "/night/"}
        assert {"Path=/night", "Secure"} <= set(answer.headers["set-cookie"].split("; "))
        client.headers["Cookie"] = answer.headers["set-cookie"].partition(";")[0]
        pages = "".join(client.get(prefix + path).text for _, path in owners_routes(agent, changing=False))
        addresses = set(re.findall(r'(?:href|src)="(/[^"]*)', pages))
        assert len(addresses) > 20 and all(address.startswith("/night/") for address in addresses)
        assert client.get("/night").headers["location"] == "/night/"


def test_plain_http_across_the_internet_is_pointed_out(tmp_path):
    with Bar(tmp_path, public_url="http://bar.example") as bar:
        assert "plain HTTP" in bar.client().get("/signin", headers={"Host": "bar.example"}).text
        assert "plain HTTP" not in bar.client().get("/signin").text


def test_a_malformed_request_is_refused_with_a_message(bar):
    bodies = [b"", b"[]", b"\xff", b"[" * 100_000, b'{"key": "\\ud83d"}', b'{"key": 5}']
    for body in bodies:
        answer = bar.client().post("/signin", content=body, headers={"Content-Type": "application/json"})
        assert answer.status_code in (400, 422)
        assert answer.json()["error"]["message"]

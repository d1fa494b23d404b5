import base64
import html
import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit

from proofbar.service import agents, time_zone
from proofbar.service.access import sessions
from proofbar.service.agents.apps import APPS, Target
from proofbar.service.agents.forms import AgentForm
from proofbar.web import assets
from tests.support.bar import ok, recipe
from tests.support.provider.chat import Chat
from tests.support.relaying import wait_until
from tests.support.tour import OPENING_TIME, consent_path


def words(answer):
    assert answer.status_code == 200, answer.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


def pasted(answer):
    return [html.unescape(text) for text in re.findall(r"<pre>(.*?)</pre>", answer.text, re.DOTALL)]


def test_the_language_is_the_chosen_one_else_the_browsers(stranger):
    cases = [
        ({"Accept-Language": "zh-TW,zh;q=0.9"}, "灯还亮着"),
        ({"Accept-Language": "ja, ZH-cn;q=0.8, en;q=0.5"}, "灯还亮着"),
        ({"Accept-Language": "zh-CN", "Cookie": "proofbar_language=en"}, "The light is still on"),
        ({"Accept-Language": "fr", "Cookie": "proofbar_language=../x"}, "The light is still on"),
    ]
    for headers, heading in cases:
        assert heading in words(stranger.get("/signin", headers=headers))


def test_set_up_names_the_first_agent_and_later_adds_another(bar):
    first, _ = agents.add_first(bar.ctx, "en")
    client = bar.client()
    ok(client.post("/signin", json={"key": bar.owner_key}))
    client.headers["X-CSRF-Token"] = sessions.csrf_token(bar.ctx, client.cookies[sessions.COOKIE])
    ok(
        client.post(
            "/setup", json={"name": "小满", "language": "zh", "adult": True, "timeZone": "Asia/Tokyo"}
        )
    )
    bar.clock.advance(minutes=1)
    ok(client.post("/setup", json={"name": "Wren", "language": "en"}))
    assert [(each.id == first.id, each.name) for each in agents.oldest(bar.ctx, 10)] == [
        (True, "小满"),
        (False, "Wren"),
    ]
    assert time_zone.get(bar.ctx).key == "Asia/Tokyo"


def test_an_import_code_holds_the_address_that_the_browser_reached(bar, host, provider):
    agent = bar.add_agent(name="小满", upstream={"url": f"{provider.origin}/anthropic"})
    headers = {
        "Host": "192.168.1.5:8791",
        "Cookie": f"{sessions.COOKIE}={host.cookies[sessions.COOKIE]}",
    }
    answer = host.post(f"/agents/{agent.id}/connect", json={"app": "kelivo", "key": "pb_1"}, headers=headers)
    assert json.loads(base64.b64decode(pasted(answer)[0].removeprefix("ai-provider:v1:"), validate=True)) == {
        "type": "claude",
        "name": "Proofbar · 小满",
        "apiKey": "pb_1",
        "baseUrl": "http://192.168.1.5:8791/v1",
    }


def test_each_app_gets_mcp_settings_under_its_own_field_names():
    target = Target("https://bar.example/night", "pb_1", "???>>>小满")
    last = {name: app.steps(target)[-1].pastes for name, app in APPS.items()}
    link = urlsplit(last["cherry-studio"][0].value)
    cherry = base64.b64decode(parse_qs(link.query)["servers"][0], validate=True)
    for configuration, field in [
        (last["rikkahub"][0].value, "url"),
        (last["kelivo"][0].value, "baseUrl"),
        (cherry, "baseUrl"),
    ]:
        server = json.loads(configuration)["mcpServers"]["proofbar"]
        assert (server[field], server["headers"]) == (target.mcp, {"Authorization": "Bearer pb_1"})
        assert field == "url" or server["type"] == "streamableHttp"


def test_set_up_shows_when_the_first_request_has_come_through(bar, host, provider):
    agent = bar.add_agent(upstream=provider.upstream)
    assert ok(host.post(f"/agents/{agent.id}/test", json={"upstream": {}}))["answered"]
    assert "Waiting" in words(host.get(f"/agents/{agent.id}/arrivals"))
    Chat(bar.url, agent.key, "chat", False).say("hello")
    wait_until(lambda: "came through just now" in words(host.get(f"/agents/{agent.id}/arrivals")))


def test_a_chat_from_before_the_page_was_opened_is_not_taken_for_the_new_app(bar, host, provider):
    agent = bar.add_agent(upstream=provider.upstream)
    Chat(bar.url, agent.key, "chat", False).say("from Try it")
    # An arrival is noted after the app has its answer.
    wait_until(lambda: "came through" in words(host.get(f"/agents/{agent.id}/arrivals")))
    page = host.get(f"/agents/{agent.id}/connect")
    watched = re.search(r'data-live="([^"]+)', page.text)[1]
    assert "Waiting" in words(page) and "Waiting" in words(host.get(watched))
    bar.clock.advance(minutes=1)
    Chat(bar.url, agent.key, "chat", False).say("from the app")
    wait_until(lambda: "came through" in words(host.get(watched)))


def test_until_a_key_is_made_only_the_steps_that_need_none_are_filled_in(bar, host):
    path = f"/agents/{bar.add_agent().id}/connect"
    shown = {app: host.post(path, json={"app": app, "key": ""}) for app in APPS}
    assert pasted(shown["rikkahub"]) == []
    assert pasted(shown["claude-desktop"]) == ["proofbar connect claude-desktop"]
    for app, answer in shown.items():
        assert ("Make a key" in answer.text) == (APPS[app].route != "connector"), app


def test_a_link_says_so_when_a_friend_could_not_open_it(bar, host):
    session = {"Cookie": f"{sessions.COOKIE}={host.cookies[sessions.COOKIE]}"}
    for address, limit in [("localhost", "on the device"), ("192.168.1.5", "on the same network")]:
        pour = {"drinkId": "negroni", "how": "link"}
        assert f"only {limit}" in words(host.post("/serve", json=pour, headers=session | {"Host": address}))


def test_caffeine_is_shown_beside_alcohol_until_it_is_gone(bar, host):
    agent = bar.add_agent()
    agent.drink(espresso=60)
    assert f"Caffeine {agent.state()['compounds']['caffeine']:.0f} mg" in words(
        host.get(f"/agents/{agent.id}")
    )
    bar.clock.advance(days=5)
    assert "Caffeine" not in words(host.get(f"/agents/{agent.id}"))


def test_a_link_says_what_drinking_means_before_it_is_used(bar, stranger):
    link = bar.link(drinkId="negroni", note="Cheers")

    def answer(action):
        return words(stranger.post("/drink", json={"action": action, "link": link}))

    for _ in range(2):
        assert re.search("Negroni.*Cheers.*anonymous.*Paste this link", answer("look"))
    assert re.search("Opening.*Middle.*Finish", answer("drink"))
    assert "Someone got here first" in answer("drink")
    link = bar.link(drinkId="negroni")
    bar.clock.advance(minutes=31)
    assert "expired" in answer("look")


def test_the_evening_forecasts_sobriety_and_the_memorys_return(bar, host):
    bar.clock.time = OPENING_TIME
    time_zone.change(bar.ctx, "Asia/Shanghai")
    host.cookies.clear()
    ok(host.post("/signin", json={"key": bar.owner_key}))
    agent = bar.add_agent()
    agent.drink(vodka=285)
    page = words(host.get(f"/agents/{agent.id}"))
    # Nine standard drinks at nine o'clock: under six at ten, none at midnight, and 60 hours to recover.
    assert re.search("remembering new things 21:59 Sober 23:59.*Remembers it all Mon, Jul 20 09:59", page)


def test_a_blackout_is_called_hard_only_once_chats_pass_through(bar, host, provider):
    agent = bar.add_agent(upstream=provider.upstream)
    assert "Blackouts are soft" in words(host.get(f"/agents/{agent.id}"))
    Chat(bar.url, agent.key, "chat", False).say("hello")
    assert "Blackouts are hard" in words(host.get(f"/agents/{agent.id}"))


def test_the_notes_page_shows_exactly_what_the_model_was_sent(bar, host, provider):
    agent = bar.add_agent(upstream=provider.upstream)
    agent.drink(whisky=90)
    Chat(bar.url, agent.key, "chat", False).say("hello")
    note = re.search(
        r'<pre class="sent"[^>]*>(.*?)</pre>', host.get(f"/agents/{agent.id}/notes").text, re.DOTALL
    )
    assert provider.last.said.removeprefix("hello").strip() == html.unescape(note[1])


def test_consent_sends_the_owner_back_with_their_answer(bar, host):
    sealed = parse_qs(urlsplit(consent_path(bar)).query)["request"][0]
    cases = [("allow", "code"), ("deny", "error")]
    for answer, field in cases:
        form = {"request": sealed, "agentId": bar.add_agent().id, "answer": answer}
        assert parse_qs(urlsplit(ok(host.post("/consent", json=form))["next"]).query).keys() == {
            field,
            "state",
        }


def test_a_wrong_address_gets_a_page_that_names_the_cause(host):
    cases = [
        ("/agents/gone", "no such companion"),
        ("/drinks/negorni", "Did you mean"),
        ("/mix?with=gin:900", "holds 500 ml"),
        ("/mix?with=gin:lots", "number"),
        ("/consent?request=stale", "expired"),
    ]
    for path, cause in cases:
        answer = host.get(path, headers={"Accept": "text/html"})
        assert answer.is_client_error
        assert cause in answer.text and "Back to the bar" in answer.text


def test_a_saved_drink_can_be_edited_and_taken_off_the_menu(bar, host):
    page = ok(host.post("/drinks", json={"name": "Last Train", "recipe": recipe(gin=45)}))["next"]
    assert re.search("Your own Last Train", words(host.get("/")))
    ok(host.patch(page, json={"name": "First Train", "recipe": recipe(rum=30)}))
    assert re.search("First Train.*30 ml", words(host.get(page)))
    ok(host.delete(page))
    assert host.get(page).status_code == 404


def test_past_thirty_companions_the_rest_are_found_by_name(bar, host):
    for number in range(32):
        bar.clock.advance(seconds=1)
        last, _ = agents.add(bar.ctx, AgentForm(name=f"Guest {number}."))
    page = words(host.get(ok(host.post("/agents/find", json={"name": " guest 31. "}))["next"]))
    assert last.name in page and "Guest 29." in page and "Guest 30." not in page
    assert host.post("/agents/find", json={"name": "Nobody"}).json()["error"]["field"] == "name"


def test_every_script_that_a_page_imports_is_served(stranger):
    scripts = Path(assets.__file__).with_name("static")
    for script in scripts.rglob("*.js"):
        address = f"/static/{assets.VERSION}/{script.relative_to(scripts).as_posix()}"
        for name in re.findall(r'^import .*?"(.+?)";', stranger.get(address).text, re.M | re.S):
            assert stranger.get(urljoin(address, name)).status_code == 200, (script.name, name)


def test_a_companion_with_only_routes_has_a_provider(bar, host, provider):
    agent = bar.add_agent(upstream=None, routes=[{"models": "*", "url": f"{provider.origin}/anthropic"}])
    assert "No provider yet" not in words(host.get(f"/agents/{agent.id}/settings"))
    assert "Try it here first" in words(host.get(f"/agents/{agent.id}/connect?setup"))
    answer = host.post(f"/agents/{agent.id}/connect", json={"app": "kelivo", "key": "pb_1"})
    assert b'"type":"claude"' in base64.b64decode(pasted(answer)[0].removeprefix("ai-provider:v1:"))

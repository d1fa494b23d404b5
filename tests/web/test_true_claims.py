"""A page says only what happened, in words that the owner can use."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.support.bar import free_port, ok
from tests.support.provider import Raw, Reply

pytestmark = pytest.mark.browser

CHAT = {"model": "mock", "messages": [{"role": "user", "content": "hello"}]}
FALSE_SUCCESS = b'{"code":1001,"msg":"invalid token"}'


def test_set_up_names_a_providers_failure_and_offers_to_go_on(patron, bar, provider):
    agent, port = bar.add_agent(name="Mira"), free_port()
    patron.open(f"/agents/{agent.id}/model?setup")
    for address, cause in [(provider.url, "401"), (f"http://127.0.0.1:{port}/v1", str(port))]:
        patron.field("API address").fill(address)
        patron.field("API key").fill("sk-a-wrong-key")
        expect(patron.text("Go on anyway")).to_be_hidden()
        patron.press("Continue")
        expect(patron.problem).to_contain_text(cause)
    assert agent.settings()["upstream"] is None
    patron.press("Go on anyway")
    patron.page.wait_for_url("**/senses?*")
    patron.press("Continue")
    expect(patron.page.locator("h1")).to_have_text(patron.reads("%(name)s cannot answer yet", name="Mira"))
    assert agent.settings()["upstream"]["url"] == address


def test_a_test_passes_only_when_a_model_answers(patron, agent, provider):
    patron.open(f"/agents/{agent.id}/model")
    no_route, listed = Raw(b'{"error": "no such path"}', status=404), Raw(b'{"data": [{"id": "mock"}]}')
    for answers, cause in [
        ([no_route], "/v1"),
        ([Raw(FALSE_SUCCESS)], "invalid token"),
        ([listed, Raw(FALSE_SUCCESS)], "invalid token"),
        ([listed, Raw(b'{"detail": {"why": "\\u7528\\u6237"}}', status=400)], "用户"),
    ]:
        provider.script(*answers)
        patron.press("Test it")
        expect(patron.problem).to_contain_text(cause)
        expect(patron.page.locator("#provider .outcome")).to_be_empty()
    provider.script(Reply("OK", hold=(slow := threading.Event()), hold_at=0))
    patron.start(patron.control("Test it"))
    expect(patron.text("Working on it…")).to_be_visible()
    slow.set()
    expect(patron.text("It works. The model answered.")).to_be_visible()


def test_connect_turns_green_only_for_an_app_that_got_its_reply(patron, agent, provider):
    bar, page, signal = agent.bar, patron.page, patron.page.locator("[data-live] .signal")

    def shows(kind, text=""):
        with page.expect_response("**/arrivals?*"):
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(signal).to_have_class(kind)
        expect(page.locator("[data-live]")).to_contain_text(text)
        bar.clock.advance(minutes=1)

    ok(agent.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}))
    patron.open(f"/agents/{agent.id}/connect")
    shows("signal")
    with patron.in_another_tab() as other:
        other.start_chat(agent)
        other.say("from Try it")
    shows("signal")
    page.get_by_label("SillyTavern").check()
    patron.press("Make a key and show this")
    app = bar.client(page.locator(".paste pre", has_text=re.compile("^pb_")).inner_text())
    ok(app.get("/v1/models"))
    shows("signal")
    bar.client("sk-the-providers-key").post("/v1/chat/completions", json=CHAT)
    shows("signal failed", "Proofbar")
    for answer, cause in [(Raw(b"{}", status=401), "401"), (Reply(die_at=0), provider.origin[7:])]:
        provider.script(answer)
        assert not app.post("/v1/chat/completions", json=CHAT).is_success
        shows("signal failed", cause)
    ok(app.post("/v1/chat/completions", json=CHAT))
    patron.reload()
    shows("signal on", "SillyTavern")


@pytest.mark.parametrize("how", ["die_at", "error_at"])
def test_a_reply_that_breaks_off_is_kept_and_the_provider_is_named(patron, agent, provider, how):
    provider.script(Reply(["So far ", "so good ", "and ", "then ", "gone"], pause=0.05, **{how: 4}))
    patron.start_chat(agent)
    patron.say("Go on")
    expect(patron.problem).to_contain_text(provider.origin.removeprefix("http://"))
    expect(patron.page.locator(".assistant")).to_contain_text("So far")


def test_a_refused_cup_shows_its_error_alone(patron, agent):
    for _ in range(7):
        agent.hand(drinkId="water")
    patron.open("/drinks/negroni")
    patron.press("Hand it to %(name)s", name=agent.name)
    expect(patron.page.locator(".signal.on")).to_be_visible()
    patron.press("Hand it to %(name)s", name=agent.name)
    expect(patron.problem).to_be_visible()
    expect(patron.page.locator(".signal.on")).to_have_count(0)


def test_what_they_were_told_has_gap_markers_and_only_requests_that_left(patron, agent, provider):
    page, notes = patron.page, f"/agents/{agent.id}/notes"
    agent.set(upstream={"url": f"http://127.0.0.1:{free_port()}/v1"})
    assert agent.http.post("/v1/chat/completions", json=CHAT).status_code == 502
    patron.open(notes)
    expect(page.locator(".sent, .figures")).to_have_count(0)

    agent.set(upstream=provider.upstream)
    patron.start_chat(agent)
    patron.say("before")
    agent.drink(vodka=270)
    patron.say("zanzibar")
    agent.bar.clock.advance(hours=4)
    patron.say("after")
    patron.open(f"{notes}?most=2")
    while page.get_by_role("link", name=patron.reads("Show earlier ones")).count():
        patron.press("Show earlier ones")
    listed = "\n".join(page.locator(".sent").all_text_contents())
    asked = [message["content"] for message in provider.last.json["messages"] if message["role"] == "user"]
    added = {line for text in asked for line in text.splitlines()} - {"before", "after", ""}
    assert added and [line for line in added if line not in listed] == []
    assert "zanzibar" not in listed and "zanzibar" not in provider.last.text


def test_a_folded_voice_stays_closed_until_it_is_tapped(patron, agent, provider):
    provider.script("<inner_voice>a secret</inner_voice>Hello.")
    patron.start_chat(agent)
    patron.say("hi")
    expect(patron.page.get_by_text("a secret")).to_be_hidden()
    patron.tap(patron.page.locator(".aside summary"))
    patron.say("more")
    expect(patron.page.locator("#chat").get_by_text("a secret")).to_be_visible()


def test_try_it_follows_a_new_name_and_leaves_arithmetic_alone(patron, agent, provider):
    provider.script("*counts* 2*3*4 is 24")
    patron.start_chat(agent)
    patron.say("2*3*4 *smiles*")
    expect(patron.page.locator(".said")).to_have_text(["2*3*4 *smiles*", "counts 2*3*4 is 24"])
    for name, addition in [("Juno", " Be brief."), ("Ash", "")]:
        agent.set(name=name)
        patron.start_chat(agent)
        patron.say("who are you?")
        system = provider.last.json["messages"][0]["content"]
        assert name in system and agent.name not in system
        patron.unfold("Model and personality")
        patron.page.locator("#persona").fill(patron.page.locator("#persona").input_value() + addition)
    assert "Juno" not in system and "Be brief." in system


def test_a_mistake_is_told_in_plain_words(patron, bar):
    drink = ok(
        bar.owner.post("/api/drinks", json={"name": "Mine", "recipe": [{"ingredient": "gin", "ml": 45}]})
    )
    patron.open(f"/drinks/{drink['id']}")
    ok(bar.owner.delete(f"/api/drinks/{drink['id']}"))
    patron.press("Make a link")
    expect(patron.problem).to_have_text(re.compile("no longer on the menu|已经没有"))
    patron.open("/mix?with=gin:45")
    patron.tap(patron.page.locator(".measure button"))
    patron.press("Make a link")
    expect(patron.page.locator(".serve > .problem")).to_have_text(
        patron.reads("The glass needs something in it. Each amount needs to be a number above 0.")
    )


def test_the_time_zone_is_picked_from_a_list_even_with_no_companion(patron, agent, bar):
    ok(bar.owner.delete(f"/api/agents/{agent.id}"))
    patron.open("/")
    patron.press("Settings")
    patron.unfold("Time zone")
    patron.page.get_by_role("combobox").select_option(
        label={"en": "Tokyo", "zh": "东京"}[patron.language] + " (UTC+09:00)"
    )
    patron.press("Save")
    expect(patron.text("Saved.")).to_be_visible()
    assert ok(bar.owner.get("/api/owner"))["timeZone"] == "Asia/Tokyo"


def test_addresses_can_be_read_whole_and_a_new_chat_is_within_reach(patron, agent, provider):
    page = patron.page
    patron.open(f"/agents/{agent.id}/connect")
    page.get_by_label("SillyTavern").check()
    patron.press("Make a key and show this")
    assert set(
        page.locator(".paste pre").evaluate_all("all => all.map((pre) => pre.scrollWidth <= pre.clientWidth)")
    ) == {True}
    patron.open(f"/agents/{agent.id}/model")
    page.get_by_label("Gemini").first.check()
    address = patron.field("API address")
    is_cut = address.evaluate("(field) => field.scrollWidth > field.clientWidth")
    assert not is_cut or page.get_by_text(address.input_value(), exact=True).is_visible()
    provider.script("A long reply.\n" * 80)
    patron.start_chat(agent)
    patron.say("hi")
    expect(page.locator("#clear")).to_be_in_viewport(ratio=1)
    patron.press("New chat")
    patron.press("Yes, do it")
    expect(page.locator(".turn")).to_have_count(0)

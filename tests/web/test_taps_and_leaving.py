"""One tap does one thing, and leaving means leaving."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support.bar import ok
from tests.support.browser import Patron
from tests.support.provider import Reply

pytestmark = pytest.mark.browser


def kept_by(patron):
    return patron.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_slow_double_tap_hands_over_one_cup(patron, agent):
    """The answer comes between the two taps, and the browser counts them as separate ones."""
    patron.open("/drinks/negroni")
    patron.page.locator("[value=hand]").evaluate(
        """(button) => new Promise((resolve) => {
            const tap = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 });
            button.form.addEventListener("done", () => setTimeout(() => resolve(button.dispatchEvent(tap))));
            button.click();
        })"""
    )
    patron.settle()
    assert len(agent.state()["offers"]) == 1


def test_a_double_tap_on_send_does_not_hit_stop(patron, agent, provider):
    provider.script(Reply("Here I am.", hold=(slow := threading.Event()), hold_at=0))
    patron.start_chat(agent)
    patron.field("Message").fill("hello")
    patron.start(patron.page.locator("#composer .primary"), twice=True)
    slow.set()
    expect(patron.page.locator(".said")).to_have_text(["hello", "Here I am."])


def test_the_chats_own_buttons_outlast_a_lost_answer_and_an_ended_session(patron, agent, bar):
    page = patron.page
    patron.start_chat(agent)
    page.route("**/offers", lambda route: (route.fetch(), route.abort()), times=1)
    patron.hand("whisky")
    expect(patron.problem).to_be_visible()
    patron.tap(page.locator("#tray [value=whisky]"), twice=True)
    expect(page.locator(".turn.cup")).to_have_count(1)
    assert len(agent.state()["offers"]) == 1
    bar.clock.advance(days=31)
    patron.field("Message").fill("still there?")
    patron.press("Send")
    patron.field("Sign-in link or owner’s key").fill(bar.owner_key)
    patron.press("Come in")
    expect(page.locator(".user .said, .assistant .said")).to_have_text(
        ["still there?", "Hello from the mock."]
    )


def test_back_during_set_up_finds_the_same_companion(patron, agent, bar):
    patron.open("/setup")
    for name in ("Mira", "Mirabel"):
        patron.field("Your companion’s name").fill(name)
        patron.press("Continue")
        patron.page.wait_for_url("**/model?setup")
        patron.go_back()
        expect(patron.field("Your companion’s name")).to_have_value(name)
    assert {each["name"] for each in ok(bar.owner.get("/api/agents"))["items"]} == {agent.name, "Mirabel"}


def test_back_during_set_up_shows_what_was_chosen(patron, agent):
    patron.open(f"/agents/{agent.id}/senses?setup")
    patron.page.locator("[name=openBar]").uncheck()
    patron.press("Continue")
    patron.page.wait_for_url("**/connect?*")
    patron.go_back()
    expect(patron.page.locator("[name=openBar]")).not_to_be_checked()


def test_the_companion_tab_opens_whoever_got_the_last_drink(patron, agent, bar):
    bar.clock.advance(minutes=1)
    bar.add_agent(name="Juno")
    patron.open("/drinks/negroni")
    patron.page.get_by_label("Juno").check()
    patron.press("Hand it over")
    patron.press("Companion")
    expect(patron.page.locator("h1")).to_have_text("Juno")


def test_signing_out_ends_a_chat_that_is_open_in_another_tab(patron, agent, provider):
    chat = patron.in_another_tab()
    provider.script("hello", Reply(["still ", "talking"], hold=(slow := threading.Event()), hold_at=2))
    chat.start_chat(agent)
    chat.say("zanzibar")
    held = next(each for each in chat.requests if each.url.endswith("/completions")).headers["authorization"]
    chat.field("Message").fill("more zanzibar")
    chat.start(chat.control("Send"))
    chat.field("Message").fill("a zanzibar draft")
    patron.open("/settings")
    patron.press("Sign out")
    patron.press("Yes, do it")
    patron.page.wait_for_url("**/signin")
    slow.set()
    expect(chat.page.locator("#signin")).to_be_visible()
    chat.settle()
    # One tab learns of another's erasing a moment later.
    patron.wait_until(lambda: kept_by(chat) == kept_by(patron) == "[{},{}]")
    assert agent.bar.client(held.split()[1]).get("/v1/models").status_code == 401


def test_a_tab_that_was_away_during_a_sign_out_keeps_no_draft(patron, agent):
    away = patron.in_another_tab()
    away.start_chat(agent)
    away.field("Message").fill("a zanzibar draft")
    away.reload()
    expect(away.field("Message")).to_have_value("a zanzibar draft")
    away.page.goto("about:blank")
    patron.open("/settings")
    patron.press("Sign out")
    patron.press("Yes, do it")
    patron.page.wait_for_url("**/signin")
    away.go_back()
    expect(away.page.locator("#signin")).to_be_visible()
    assert kept_by(away) == "[{},{}]"


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_removing_a_companion_erases_its_chat_and_no_other(patron, agent, provider, where):
    other = agent.bar.add_agent(name="Juno", upstream=provider.upstream)
    for each, secret in [(other, "timbuktu"), (agent, "zanzibar")]:
        patron.start_chat(each)
        patron.say(secret)
    if where == "here":
        patron.press("Settings")
        patron.unfold("Remove this companion")
        patron.press("Remove %(name)s", name=agent.name)
        patron.press("Yes, do it")
        patron.page.wait_for_url(f"{patron.url}/")
    else:
        ok(agent.bar.owner.delete(f"/api/agents/{agent.id}"))
        patron.open("/")
    patron.wait_until(lambda: "zanzibar" not in kept_by(patron))
    assert "timbuktu" in kept_by(patron)


def test_with_sensing_off_what_is_stored_can_be_seen_and_erased(patron, agent, provider):
    reported = agent.bar.ctx.packs.get("default").words_in(patron.language).person.reported.partition("{")[0]
    patron.start_chat(agent)
    patron.say({"en": "I’m so tired", "zh": "我好累"}[patron.language])
    assert reported in provider.last.text
    agent.set(person=None)
    patron.say("and now?")
    assert reported not in provider.last.text
    patron.press("You")
    expect(patron.text("Tired")).to_be_visible()
    patron.press("Erase all of it")
    patron.press("Yes, do it")
    expect(patron.text("Erase all of it")).to_be_hidden()
    assert ok(agent.bar.owner.get("/api/people"))["items"] == []


def test_one_key_and_one_device_are_revoked_alone(browser, patron, agent):
    bar, page = agent.bar, patron.page
    keys = {
        name: ok(bar.owner.post(f"/api/agents/{agent.id}/keys", json={"name": name}))["key"] for name in "AB"
    }
    ok(bar.client(keys["A"]).get("/v1/models"))
    with Patron(
        browser, bar, user_agent="Mozilla/5.0 (Android 15; Mobile) Gecko/140.0 Firefox/140.0"
    ) as phone:
        phone.sign_in()
        phone.start_chat(agent)
        phone.say("hello")
        patron.open(f"/agents/{agent.id}/settings")
        patron.unfold("Keys and connected apps")
        used = page.locator(
            "#keys li", has_text=patron.reads("Last used %(ago)s", ago=patron.reads("just now"))
        )
        patron.tap(used.get_by_role("button"))
        patron.press("Yes, do it")
        assert [bar.client(key).get("/v1/models").status_code for key in keys.values()] == [401, 200]

        patron.unfold("Signed-in devices")
        patron.tap(page.locator("#devices li", has_text="Firefox · Android").get_by_role("button"))
        expect(page.locator("#devices li")).to_have_count(1)
        phone.field("Message").fill("still there?")
        phone.press("Send")
        expect(phone.page.locator("#signin")).to_be_visible()
        assert kept_by(phone) == "[{},{}]"
        assert "proofbar" in kept_by(patron)


@pytest.mark.parametrize(("how", "is_kept"), [("revoked", False), ("ran out", True)])
def test_a_device_that_comes_back_late_keeps_its_chat_unless_it_was_revoked(patron, agent, bar, how, is_kept):
    patron.start_chat(agent)
    patron.say("zanzibar")
    patron.open("/healthz")
    if how == "revoked":
        (device,) = ok(bar.owner.get("/api/owner/devices"))["items"]
        ok(bar.owner.delete(f"/api/owner/devices/{device['id']}"))
    bar.clock.advance(days=90)
    patron.sign_in()
    patron.start_chat(agent)
    assert ("zanzibar" in kept_by(patron)) == is_kept
    expect(patron.page.locator(".user")).to_have_count(int(is_kept))


def test_cancelling_the_sign_in_after_a_session_ran_out_keeps_the_message(patron, agent, bar):
    patron.start_chat(agent)
    bar.clock.advance(days=31)
    patron.say("still there?")
    expect(patron.text("Sign in again")).to_be_visible()
    patron.press("Cancel")
    expect(patron.field("Message")).to_have_value("still there?")


def test_send_is_heard_while_the_page_still_catches_up_with_a_handed_cup(patron, agent):
    held = []
    patron.start_chat(agent)
    patron.page.route("**/mood", lambda route: held.append(route))
    patron.start(patron.page.locator("#tray [value=whisky]"))
    patron.wait_until(lambda: held)
    patron.field("Message").press("Enter")
    expect(patron.page.locator(".assistant")).to_have_text("Hello from the mock.")
    patron.page.unroute_all()


def test_a_waiting_link_shows_its_note_and_can_be_shown_again(patron, bar):
    link = bar.link(drinkId="mojito", note="For Sam")
    patron.open("/")
    patron.tap(patron.page.locator("details:has(.list) > summary"))
    expect(patron.page.get_by_text("For Sam")).to_be_visible()
    patron.press("Show the link")
    expect(patron.page.locator(".paste pre")).to_have_text(link)

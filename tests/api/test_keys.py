"""Keys, signed-in devices, and guessing at the owner's key."""

from asyncio import Lock
from datetime import datetime

import pytest

from proofbar.service.access import owner, wrong_guesses
from tests.support.bar import ok, refusal
from tests.support.filling import signed_in

IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 Version/18.5 Safari/604.1"
)
PUBLIC_ADDRESS = "93.184.216.34"


def works(bar, key):
    return bar.client(key).post("/api/tools/proof_turn_context").is_success


def test_keys_are_listed_by_name_and_last_use_and_revoked_one_at_a_time(bar):
    agent = bar.add_agent()
    path, made = f"/api/agents/{agent.id}/keys", {}
    for name in ("Tavern", "手机"):
        bar.clock.advance(minutes=1)
        made[name] = ok(bar.owner.post(path, json={"name": f" {name}\n"}))["key"]
    ok(bar.owner.post(f"/api/agents/{agent.id}/pass"))
    assert works(bar, made["Tavern"])
    first, tavern, phone = ok(bar.owner.get(path))["items"]
    assert [first["name"], tavern["name"], phone["name"]] == [None, "Tavern", "手机"]
    assert (datetime.fromisoformat(tavern["lastUsedAt"]), phone["lastUsedAt"]) == (bar.clock(), None)

    other = bar.add_agent()
    assert refusal(bar.owner.delete(f"/api/agents/{other.id}/keys/{tavern['id']}")) == (404, "not_found")
    ok(bar.owner.delete(f"{path}/{tavern['id']}"))
    ok(bar.owner.patch(f"{path}/{first['id']}", json={"name": "Bot"}))
    assert [works(bar, key) for key in (agent.key, *made.values())] == [True, False, True]
    assert [key["name"] for key in ok(bar.owner.get(path))["items"]] == ["Bot", "手机"]


def test_the_command_line_names_lists_and_revokes_a_key(bar):
    agent = bar.add_agent()
    bar.clock.advance(minutes=1)
    key = bar.cli("agent", "key", "--keep", "--for", "Tavern").stdout.strip()
    key_id, name, _ = bar.cli("agent", "keys").stdout.splitlines()[-1].split()
    assert name == "Tavern"
    assert "Tavern" not in bar.cli("agent", "keys", "--revoke", key_id).stdout
    assert (works(bar, key), works(bar, agent.key)) == (False, True)


def test_the_advice_for_a_wrong_key_cuts_no_other_app_off(bar):
    agent = bar.add_agent()
    said = bar.client("pb_wrong").post("/api/tools/proof_turn_context").json()["error"]["message"]
    advised = said.rpartition("proofbar ")[2].split()
    assert works(bar, bar.cli(*advised).stdout.strip()) and works(bar, agent.key)


def test_a_device_is_signed_out_alone_and_its_pass_goes_with_it(bar):
    agent, laptop, phone = bar.add_agent(), signed_in(bar), bar.client()
    passes = [ok(each.post(f"/api/agents/{agent.id}/pass"))["key"] for each in (laptop, bar.owner)]
    ok(phone.post("/signin", json={"key": bar.owner_key}, headers={"User-Agent": IPHONE}))
    bar.clock.advance(minutes=5)
    ok(phone.get("/api/owner"))
    recent, idle = ok(bar.owner.get("/api/owner/devices"))["items"]
    assert (recent["name"], datetime.fromisoformat(recent["lastUsedAt"])) == ("Safari · iPhone", bar.clock())
    ok(bar.owner.delete(f"/api/owner/devices/{idle['id']}"))
    assert [each.get("/api/owner").status_code for each in (laptop, phone)] == [401, 200]
    assert [works(bar, key) for key in passes] == [False, True]


def test_wrong_owner_keys_are_limited_and_the_owner_still_gets_in(bar):
    browser, guesser = signed_in(bar), bar.client("pbo_guess")

    def guesses():
        return [guesser.get("/api/owner").status_code, guesser.post("/signin", json={"key": "x"}).status_code]

    assert [guesses() for _ in range(6)] == [[401, 401]] * 5 + [[429, 429]]
    ok(browser.get("/api/owner"))
    ok(bar.client().post("/signin", json={"key": bar.owner_key}))
    ok(signed_in(bar).get("/api/owner"))
    bar.clock.advance(minutes=11)
    assert guesses() == [401, 401]


@pytest.mark.parametrize("address", [PUBLIC_ADDRESS, "192.168.1.9"])
def test_guesses_from_the_owners_own_address_take_turns_and_never_shut_out_a_short_key(
    bar, address, monkeypatch
):
    there, link = {"X-Forwarded-For": address, "X-Forwarded-Proto": "https"}, owner.make_sign_in_link(bar.ctx)

    def on_api(key):
        return bar.client(key).patch("/api/owner", json={"timeZone": "UTC"}, headers=there).status_code

    def at_sign_in(key):
        return bar.client().post("/signin", json={"key": key}, headers=there).status_code

    assert len(bar.owner_key) < 32
    assert [on_api(f"guess {number}") for number in range(11)] == [401] * 10 + [429]
    turns = []
    monkeypatch.setattr(wrong_guesses, "TURN_SECONDS", 0)
    monkeypatch.setattr(
        bar.ctx.guess_queue, "release", lambda: turns.append(Lock.release(bar.ctx.guess_queue))
    )
    assert [door(key) for door in (on_api, at_sign_in) for key in ("guess", bar.owner_key)] == [429, 200] * 2
    assert len(turns) == 4
    assert [at_sign_in(link.url), on_api("pbo_" + "5f" * 24)] == [200, 429]
    ok(bar.owner.get("/api/owner"))
    assert len(turns) == 4


def test_a_sign_in_link_survives_a_lost_answer_and_still_works_for_nobody_else(bar):
    link = {"key": owner.make_sign_in_link(bar.ctx).url}
    tries = [bar.client().post("/signin", json=link, headers={"Idempotency-Key": key}) for key in "aab"]
    assert [each.status_code for each in tries] == [200, 200, 401]
    assert tries[0].cookies == tries[1].cookies

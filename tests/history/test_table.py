"""Cups that wait, rounds, and what the companion remembers."""

import re
from datetime import UTC, datetime

import pytest

from tests.support.bar import ok, recipe, refusal
from tests.support.provider import Reply
from tests.support.provider.chat import SDK_ERRORS


def remarks(agent, **pour):
    offer = agent.hand(**pour)
    [said] = [cup["remarks"] for cup in agent.tool("proof_bar")["offers"] if cup["offerId"] == offer]
    ok(agent.bar.owner.delete(f"/api/agents/{agent.id}/offers/{offer}"))
    return said


def have(agent, **pour):
    agent.tool("proof_sip", offerId=agent.hand(**pour))


@pytest.fixture
def valentines(bar):
    bar.clock.time = datetime(bar.clock.time.year + 1, 2, 14, 20, tzinfo=UTC)
    ok(bar.owner.patch("/api/owner", json={"timeZone": "UTC"}))


def test_a_cup_waits_until_it_is_shown_and_then_half_an_hour(bar, agent, provider, open_chat):
    agent.hand(drinkId="latte", note="早安，给你留的")
    bar.clock.advance(hours=9)
    open_chat().say("Back from work")
    assert all(words in provider.last.said for words in ("早安，给你留的", "has been waiting"))
    bar.clock.advance(minutes=29)
    assert len(agent.state()["offers"]) == 1
    bar.clock.advance(minutes=2)
    assert agent.state()["offers"] == []


def test_a_cup_waits_a_day_at_most(bar, agent):
    agent.hand(drinkId="latte")
    bar.clock.advance(hours=23, minutes=59)
    assert len(agent.state()["offers"]) == 1
    bar.clock.advance(minutes=2)
    assert agent.state()["offers"] == []


def test_a_failed_request_a_side_request_and_a_newer_cup_do_not_show_it(bar, agent, provider, open_chat):
    chat, waiting = open_chat(), agent.hand(drinkId="latte")
    provider.script(Reply(status=500))
    with pytest.raises(SDK_ERRORS):
        chat.say("Morning")
    chat.send(extra_headers={"X-Proof-Quiet": "1"})
    bar.clock.advance(hours=1)
    agent.hand(drinkId="water")
    chat.regenerate()
    bar.clock.advance(hours=1)
    assert [cup["offerId"] for cup in agent.state()["offers"]] == [waiting]


@pytest.mark.parametrize("tool", ["proof_bar", "proof_turn_context"])
def test_a_tool_shows_it_too(bar, agent, tool):
    agent.hand(drinkId="latte")
    bar.clock.advance(hours=5)
    assert "has been waiting" in str(agent.tool(tool))
    assert agent.state()["offers"][0]["minutesLeft"] == 30


def test_only_an_untasted_cup_can_be_taken_back(bar, agent, provider, open_chat):
    def take_back(offer):
        return bar.owner.delete(f"/api/agents/{agent.id}/offers/{offer}")

    chat, offer = open_chat(), agent.hand(drinkId="negroni")
    chat.say("For you")
    assert refusal(agent.http.delete(f"/api/agents/{agent.id}/offers/{offer}"))[0] == 403
    assert take_back(offer).status_code == 204
    chat.regenerate()
    assert "Negroni" not in provider.last.text
    assert refusal(take_back(offer)) == (404, "not_found")
    tasted = agent.hand(drinkId="negroni")
    agent.tool("proof_sip", mouths=1)
    assert refusal(take_back(tasted)) == (409, "already_tasted")


def test_a_round_is_told_in_a_note_and_behind_a_link(bar, agent, provider, open_chat):
    agent.hand(drinkId="negroni", round=True)
    open_chat().say("Cheers")
    assert "This is a round" in provider.last.said
    assert (
        "This is a round" in agent.tool("proof_look", link=bar.link(drinkId="latte", round=True))["remarks"]
    )
    assert "round" not in remarks(agent, drinkId="latte")


def test_a_tool_pours_a_link_for_the_person(bar, agent):
    poured = agent.tool("proof_pour", drinkId="红酒")
    assert ok(bar.client().post("/api/public/drink", json={"link": poured["url"]}))
    assert [item["kind"] for item in agent.history()["items"]] == ["poured"]
    assert refusal(agent.try_tool("proof_pour", drinkId="zorblax")) == (404, "not_found")


def test_a_handed_cup_is_new_then_remembered_with_its_note_then_the_usual(
    bar, agent, provider, open_chat, valentines
):
    [intro] = [drink["intro"] for drink in agent.tool("proof_bar")["menu"] if drink["drinkId"] == "negroni"]
    assert re.search(f"{re.escape(intro)}.*never had it", remarks(agent, drinkId="negroni"))
    have(agent, drinkId="negroni", note="Happy anniversary")
    bar.clock.advance(days=40)
    agent.hand(drinkId="negroni")
    open_chat().say("Remember this?")
    assert re.search("last had it on the fourteenth of February.*“Happy anniversary”", provider.last.said)
    have(agent, drinkId="negroni")
    assert re.search("earlier today.*fourteenth of February.*anniversary", remarks(agent, drinkId="negroni"))
    for _ in range(3):
        have(agent, drinkId="negroni")
        bar.clock.advance(days=1)
    assert remarks(agent, drinkId="negroni").endswith("It is your usual.")


def test_a_placebo_gets_the_intro_and_the_memory_of_its_name(agent):
    have(agent, drinkId="whisky")
    assert remarks(agent, drinkId="water", name="威士忌") == remarks(agent, drinkId="whisky")
    assert remarks(agent, drinkId="whisky", name="Night Ferry") == "You have never had it before."
    assert remarks(agent, recipe=recipe(gin=45)) == ""


def test_past_evenings_are_told_in_words(bar, agent, valentines):
    agent.set(language="zh")
    have(agent, drinkId="negroni", note="纪念日快乐<b>", round=True)
    for _ in range(9):
        bar.clock.advance(days=1)
        have(agent, drinkId="latte")
    have(agent, drinkId="latte")
    lines = agent.tool("proof_history")["text"].splitlines()
    assert (len(lines), lines[0]) == (8, "今天早些时候：「拿铁」两回。")
    assert lines[-1] == "二月十四号：和对方一起的「尼格罗尼」（捎着一句「纪念日快乐‹b›」）。"
    for topic in ("Negroni", "纪念日"):
        assert agent.tool("proof_history", topic=topic)["text"] == lines[-1]


def test_memory_leaves_out_what_a_blackout_hides_until_it_is_back(bar, agent, black_out):
    with black_out():
        have(agent, drinkId="latte", note="our secret")
    assert not re.search("Latte|secret", agent.tool("proof_history")["text"])
    assert "never had it" in remarks(agent, drinkId="latte")
    bar.clock.advance(hours=61)
    assert "our secret" in agent.tool("proof_history")["text"]
    assert "our secret" in remarks(agent, drinkId="latte")


def test_memory_leaves_out_a_reply_that_was_not_kept(agent, provider, open_chat):
    chat = open_chat()
    agent.hand(drinkId="negroni")
    provider.script("Cheers. <proof_drink/>", "No. <proof_decline/>")
    chat.say("For you")
    assert "Negroni" in agent.tool("proof_history")["text"]
    chat.regenerate()
    assert "Negroni" not in agent.tool("proof_history")["text"]


@pytest.mark.parametrize(
    ("pour", "name"),
    [
        ({"drinkId": "water", "name": "茅台"}, "茅台"),
        ({"drinkId": "water", "name": "Night Ferry"}, "night ferry"),
        ({"drinkId": "birthday_cake"}, "cake"),
    ],
)
def test_ordering_by_tool_what_was_handed_takes_that_cup(agent, pour, name):
    agent.hand(**pour)
    agent.tool("proof_drink", drinkId=name)
    state = agent.state()
    assert (state["alcohol"], state["offers"]) == (0, [])


def test_ordering_sips_by_tool_keeps_the_cup_in_hand(agent):
    assert agent.tool("proof_drink", drinkId="a sip of red wine")["partial"]

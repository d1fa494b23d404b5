from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from urllib.parse import urlsplit

import pytest

from tests.support.bar import ok, recipe, refusal


def test_a_link_carries_its_token_in_the_fragment_and_lasts_thirty_minutes(bar):
    made = ok(bar.owner.post("/api/links", json={"drinkId": "whisky"}))
    parts = urlsplit(made["url"])
    assert (parts.path, parts.query, len(parts.fragment)) == ("/drink", "", 32)
    assert datetime.fromisoformat(made["expiresAt"]) == bar.clock() + timedelta(minutes=30)
    agent = bar.add_agent()
    bar.clock.advance(minutes=30)
    assert refusal(agent.try_tool("proof_drink_link", link=made["url"])) == (410, "link_expired")
    assert agent.state()["alcohol"] == 0


def test_the_owner_may_choose_up_to_seven_days_or_withdraw_a_link(bar):
    week, agent = 7 * 24 * 60, bar.add_agent()
    assert refusal(bar.owner.post("/api/links", json={"drinkId": "whisky", "minutes": week + 1}))[0] == 422
    made = ok(bar.owner.post("/api/links", json={"drinkId": "whisky", "minutes": week}))
    bar.clock.advance(days=6)
    assert [link["id"] for link in ok(bar.owner.get("/api/links"))["items"]] == [made["id"]]
    ok(bar.owner.delete(f"/api/links/{made['id']}"))
    assert refusal(agent.try_tool("proof_drink_link", link=made["url"])) == (410, "link_expired")
    assert ok(bar.owner.get("/api/links"))["items"] == []


def test_opening_or_looking_at_a_link_uses_nothing_up(bar):
    agent, link = bar.add_agent(), bar.link(drinkId="negroni", note="For you")
    assert bar.client().get("/drink").status_code == 200
    assert ok(bar.client().post("/api/public/look", json={"link": link}))["note"] == "For you"
    assert agent.tool("proof_look", link=link)["name"] == "Negroni"
    assert agent.tool("proof_drink_link", link=link)["partial"] is False


def test_of_fifty_racing_claims_on_one_link_one_wins(bar):
    agents, visitor, link = [bar.add_agent() for _ in range(40)], bar.client(), bar.link(drinkId="whisky")
    claims = [
        *(lambda agent=agent: agent.try_tool("proof_drink_link", link=link) for agent in agents[:35]),
        *(lambda agent=agent: agent.try_tool("proof_reject_link", link=link) for agent in agents[35:]),
        *[lambda: visitor.post("/api/public/drink", json={"link": link})] * 10,
    ]
    with ThreadPoolExecutor(50) as pool:
        statuses = [answer.status_code for answer in pool.map(lambda claim: claim(), claims)]
    assert sorted(statuses) == [200] + [410] * 49
    assert [bool(agent.history()["items"]) for agent in agents] == [status == 200 for status in statuses[:40]]


def test_an_anonymous_visitor_gets_a_result_and_touches_no_agent(bar):
    agent, link = bar.add_agent(), bar.link(drinkId="whisky")
    tasted = ok(bar.client().post("/api/public/drink", json={"link": link}))
    assert tasted["cup"]["finish"]
    assert tasted["effect"]
    assert refusal(agent.try_tool("proof_drink_link", link=link)) == (410, "link_used")
    assert agent.history()["items"] == []


def test_declining_uses_the_link_up_and_records_no_drinking(bar):
    agent, link = bar.add_agent(), bar.link(drinkId="whisky")
    agent.tool("proof_reject_link", link=link)
    assert refusal(agent.try_tool("proof_drink_link", link=link)) == (410, "link_used")
    assert agent.state()["lifetimeDrinks"] == 0
    assert [item["kind"] for item in agent.history()["items"]] == ["declined"]


def test_a_link_that_has_been_tasted_cannot_be_declined(bar):
    agent, link = bar.add_agent(), bar.link(drinkId="whisky")
    agent.tool("proof_drink_link", link=link, mouths=1)
    assert refusal(agent.try_tool("proof_reject_link", link=link)) == (409, "already_tasted")


def test_an_agent_that_cannot_drink_leaves_the_link_unused(bar):
    sick, other, link = bar.add_agent(), bar.add_agent(), bar.link(drinkId="whisky")
    assert "vomit" in [event["kind"] for event in sick.drink(vodka=360)["events"]]
    assert refusal(sick.try_tool("proof_drink_link", link=link)) == (409, "cannot_drink")
    assert other.tool("proof_drink_link", link=link)["remainingMouths"] == 0


def test_the_winners_repeated_claim_returns_the_same_result_and_drinks_nothing_more(bar):
    agent, link = bar.add_agent(), bar.link(recipe=recipe(vodka=135))
    first = agent.tool("proof_drink_link", link=link, mouths=1)
    bar.clock.advance(hours=1)
    assert agent.tool("proof_drink_link", link=link) == first
    assert agent.state()["lifetimeDrinks"] == pytest.approx(1.42, abs=0.01)


def test_a_link_is_found_inside_the_text_that_people_paste(bar):
    agent, link = bar.add_agent(), bar.link(drinkId="whisky")
    pastes = [
        f"[{link}]({link})",
        f"“{link}”",
        f"给你：{link}。",
        f"(see {link})",
        f"<{link}>\r\n",
        link.upper(),
        link.replace("#", "%23"),
        link.replace("#", "＃"),
        link.partition("#")[2],
    ]
    assert {agent.tool("proof_look", link=paste)["name"] for paste in pastes} == {"Whisky"}
    assert refusal(agent.try_tool("proof_look", link=link[:-3])) == (404, "not_found")
    assert refusal(agent.try_tool("proof_look", link=f"{link} {bar.link(drinkId='negroni')}"))[0] == 422


def test_a_link_speaks_the_drinkers_language(bar):
    assert (
        bar.add_agent(language="zh").tool("proof_look", link=bar.link(drinkId="whisky"))["name"] == "威士忌"
    )


def test_guessing_links_is_limited(bar):
    visitor, link = bar.client(), bar.link(drinkId="whisky", minutes=60)
    guesses = [visitor.post("/api/public/look", json={"link": f"#{n:032x}"}).status_code for n in range(31)]
    assert guesses == [404] * 30 + [429]
    assert visitor.post("/api/public/look", json={"link": link}).status_code == 200
    bar.clock.advance(minutes=10)
    assert visitor.post("/api/public/look", json={"link": f"#{0:032x}"}).status_code == 404


def test_a_visitor_is_not_told_the_strength_or_contents_of_a_cup(bar):
    link = bar.link(recipe=[{"ingredient": "water", "ml": 45}], name="Whisky")
    looked, tasted = (
        ok(bar.client().post(f"/api/public/{step}", json={"link": link})) for step in ("look", "drink")
    )
    assert not {"abv", "standardDrinks", "compounds", "recipe"} & {*looked, *tasted["cup"]}

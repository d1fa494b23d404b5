import base64
import re
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest

from proofbar.web.pages.pictures import wrapped
from tests.support.bar import ok, recipe
from tests.support.provider.chat import Chat
from tests.web.test_pages import words


@pytest.fixture(autouse=True)
def agent(bar, provider):
    bar.clock.time = datetime(2027, 2, 14, 20, tzinfo=UTC)
    ok(bar.owner.patch("/api/owner", json={"timeZone": "UTC"}))
    return bar.add_agent(name="Mira", upstream=provider.upstream)


def picture(answer):
    source = re.search(r'src="data:image/svg\+xml;base64,([^"]+)"', answer.text)[1]
    return ElementTree.fromstring(base64.b64decode(source))


def texts(svg):
    return " ".join("".join(text.itertext()) for text in svg.findall(".//{*}text"))


def test_an_evening_lists_each_cup_once_and_runs_past_midnight(bar, host, agent):
    agent.hand(drinkId="negroni", note="Happy anniversary", round=True)
    agent.tool("proof_sip", mouths=1)
    agent.tool("proof_sip")
    bar.clock.advance(hours=6)
    agent.tool("proof_drink", drinkId="latte", mouths=1)
    page = words(host.get(f"/agents/{agent.id}/history/2027-02-14"))
    assert [page.count(each) for each in ("Negroni", "Happy anniversary", "A round", "Latte")] == [1] * 4
    assert host.get(f"/agents/{agent.id}/history/2027-02-15").status_code == 404


def test_a_month_marks_its_blackouts_and_leads_to_the_last_month_with_a_cup(bar, host, agent):
    agent.drink(vodka=270)
    bar.clock.advance(days=3)
    agent.drink(vodka=45)
    bar.clock.advance(days=70)
    agent.tool("proof_drink", drinkId="latte")
    ok(host.post("/signin", json={"key": bar.owner_key}))
    april = host.get(f"/agents/{agent.id}/history")
    assert "Latte" in words(april)
    february = host.get(f"/agents/{agent.id}/history" + re.search(r'href="(\?month=[^"]+)"', april.text)[1])
    days = re.findall(r'<a class="(\w*)" href="[^"]+/history/([\d-]+)"', february.text)
    assert days == [("blackout", "2027-02-14"), ("", "2027-02-17")]


def test_a_drink_that_was_swiped_away_is_in_no_evening(bar, host, agent, provider):
    chat = Chat(bar.url, agent.key)
    agent.hand(drinkId="whisky")
    provider.script("Cheers. <proof_drink/>", "Not tonight. <proof_decline/>")
    chat.say("For you")
    chat.regenerate()
    page = words(host.get(f"/agents/{agent.id}/history/2027-02-14"))
    assert ("Declined" in page, "Finished" in page) == (True, False)


def test_a_picture_has_the_glasses_curve_and_best_line_but_no_note(bar, host, agent):
    cup = agent.hand(recipe=recipe(vodka=90), name="<b>Ferry & Co</b>", note="our secret")
    agent.tool("proof_sip")
    line = agent.history()["items"][0]["effect"]
    agent.tool("proof_drink", drinkId="water")
    for path, glasses in (("picture", 2), (f"{cup}/picture", 1)):
        svg = picture(host.get(f"/agents/{agent.id}/history/2027-02-14/{path}"))
        assert len(svg.findall(".//{*}svg[@class='glass']")) == glasses
        assert (
            svg.find(".//{*}polyline") is not None or svg.find(".//{*}path[@class='curve heat']") is not None
        )
        assert "<b>Ferry & Co</b>" in texts(svg)
        assert "secret" not in texts(svg)
    assert line in texts(svg)
    assert "Campari" in texts(picture(host.get("/drinks/negroni/picture")))


@pytest.mark.parametrize("path", ["?month=soon", "?month=9999-12", "/0001-01-01", "/2027-02-30"])
def test_a_date_that_is_none_gets_a_page_that_says_so(host, agent, path):
    answer = host.get(f"/agents/{agent.id}/history{path}")
    assert (answer.status_code, "not a date" in answer.text) == (404, True)


@pytest.mark.slow
def test_the_export_holds_more_than_one_page(bar, host, agent):
    link = {"recipe": recipe(water=10)}
    for _ in range(201):
        agent.tool("proof_drink_link", link=bar.link(**link))
    assert len(host.get(f"/agents/{agent.id}/history.csv").text.splitlines()) == 202


def test_the_bar_is_searched_by_name_or_ingredient_in_either_language(host):
    def found(wanted):
        return set(re.findall(r'href="/drinks/(\w+)"', host.get("/", params={"q": wanted}).text))

    assert "negroni" in found(" ＮＥＧＲＯ ") & found("尼格") & found("gin, campari") & found("金巴利")
    assert "moscow_mule" in found("ginger") - found("gin")
    assert "Nothing here matches “<qqq>”" in words(host.get("/", params={"q": "<qqq>"}))
    assert found("no such thing") == set()


def test_a_list_of_names_breaks_between_names():
    assert wrapped("尼格罗尼 · 古典 · 长岛冰茶", 10, 2) == ["尼格罗尼 · 古典", "长岛冰茶"]
    assert wrapped("Negroni · Dry Martini · Gin", 7, 2) == ["Negroni", "Dry Martini…"]

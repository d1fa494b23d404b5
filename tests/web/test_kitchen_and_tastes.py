"""Adding to the catalogue, and giving a companion tastes, from the pages."""

import re

import pytest
from playwright.sync_api import expect

from proofbar.service.access import owner
from tests.support.bar import ok, recipe
from tests.support.browser import Patron
from tests.support.tasting import PACK


def test_every_dish_has_a_place_on_the_menu_and_a_page(host):
    menu = host.get("/").text
    assert [id_ for id_ in PACK.foods if f'/drinks/{id_}"' not in menu] == []
    assert "Takes 50% off a hangover" in host.get("/drinks/hangover_soup").text


def test_the_menu_follows_a_change_to_a_drink_or_to_its_ingredient(bar, host):
    def strength():
        return re.search(r'Mine</h3>\s*<p class="hint">(\d+)%', host.get("/").text)[1]

    brew = ok(bar.owner.post("/api/ingredients", json={"name": "Home brew", "abv": 12}))["id"]
    drink = ok(bar.owner.post("/api/drinks", json={"name": "Mine", "recipe": recipe(**{brew: 50})}))["id"]
    assert strength() == "12"
    ok(bar.owner.patch(f"/api/ingredients/{brew}", json={"abv": 30}))
    assert strength() == "30"
    ok(bar.owner.patch(f"/api/drinks/{drink}", json={"recipe": recipe(**{brew: 50}, water=50)}))
    assert strength() == "15"


@pytest.mark.parametrize("abv", ["52", "52%", "５２度", "52 % VOL", "52°"])
def test_an_ingredients_figures_may_be_typed_with_their_units(bar, abv):
    typed = {"name": "Home brew", "abv": abv, "caffeine": "40毫克", "pourMl": "30 ML"}
    saved = ok(bar.owner.post("/api/ingredients", json=typed))
    assert saved["abv"] == 52


def test_the_sample_evening_follows_settings_that_are_not_saved(bar, host):
    agent = bar.add_agent()

    def sample(**settings):
        return host.post(f"/agents/{agent.id}/tastes/sample", json=settings).text

    before = agent.set()
    assert len({sample(pack=name) for name in bar.ctx.packs.names()}) == len(bar.ctx.packs.names())
    assert ["Glass 9" in each for each in (sample(), sample(capacity=0.5))] == [True, False]
    assert "They would love · Islay Malt" in sample(likes="peat")
    assert (agent.set(), agent.history()["items"]) == (before, [])


@pytest.mark.browser
def test_tastes_are_tried_at_once_and_then_saved(bar, browser):
    owner.confirm_adult(bar.ctx)
    agent = bar.add_agent()
    with Patron(browser, bar, "zh") as patron:
        patron.sign_in()
        patron.open(f"/agents/{agent.id}/tastes")
        patron.field("Loves").fill("独角兽")
        patron.field("Loves").blur()
        expect(patron.page.locator("#likes-help")).to_contain_text("不认识“独角兽”")
        patron.field("Loves").fill("泥煤")
        patron.tap(patron.page.locator("[data-for=dislikes]", has_text="甜味"))
        expect(patron.page.locator("#sample")).to_contain_text("艾雷岛")
        patron.page.locator("[value=sleepy]").check()
        patron.press("Save")
        expect(patron.text("Saved.")).to_be_visible()
    saved = agent.set()
    assert (saved["likes"], saved["dislikes"], saved["pack"]) == (["peat"], ["sweet"], "sleepy")


@pytest.mark.browser
def test_an_ingredient_and_a_dish_made_with_it_are_added_from_forms(bar, browser):
    owner.confirm_adult(bar.ctx)
    with Patron(browser, bar) as patron:
        patron.sign_in()
        patron.open("/ingredients")
        patron.field("Name").fill("Durian")
        patron.field("One serving, in ml or g").fill("８０ g")
        patron.field("What is it most like?").select_option(label="Ripe banana")
        expect(patron.field("What it tastes of")).to_have_value("banana")
        patron.field("What it tastes of").fill("durian")
        patron.reload()
        expect(patron.field("One serving, in ml or g")).to_have_value("８０ g")
        patron.press("Save")
        expect(patron.page.get_by_role("link", name="Durian")).to_be_visible()

        patron.open("/dishes")
        patron.page.get_by_label("Ingredient 1", exact=True).select_option(label="Durian")
        patron.page.get_by_label("Grams of ingredient 1").fill("90")
        patron.press("Taste it")
        expect(patron.page.locator(".sip")).to_contain_text("durian", ignore_case=True)
        patron.field("Name").fill("Durian on a plate")
        patron.press("Save to the menu")
        expect(patron.page.locator("h1")).to_have_text("Durian on a plate")
        assert patron.errors == []
    assert ok(bar.owner.get("/api/foods"))["items"][-1]["recipe"][0]["ml"] == 90

"""A name from a story finds its place in the catalogue, or nothing."""

import pytest

from proofbar.packs import catalogue, pouring
from proofbar.packs.catalogue import Found
from proofbar.packs.model import Item, Section
from proofbar.packs.pouring import Order
from proofbar.refusal import Refusal
from tests.support.tasting import PACK

SECTIONS = Section.__args__


@pytest.mark.parametrize(
    ("name", "key", "count"),
    [
        ("美式", "ingredients:coffee", 1),
        ("红酒", "red_wine", 1),
        ("兩杯紅酒", "red_wine", 2),
        ("乾紅", "red_wine", 1),
        ("a beer", "beer", 1),
        ("two glasses of red wine", "red_wine", 2),
        ("A couple of ice-cold BEERS!", "beer", 2),
        ("３ ｗｈｉｓｋｉｅｓ", "whisky", 3),
        ("a double scotch, neat", "whisky", 2),
        ("啤酒两瓶", "beer", 2),
        ("beer x2", "beer", 2),
        ("🍺啤酒", "beer", 1),
        ("一杯二锅头", "erguotou", 1),
        ("一小杯茅台", "ingredients:sauce_baijiu", 1),
        ("a hot toddy, please", "hot_toddy", 1),
        ("一杯热红酒", "mulled_wine", 1),
        ("French 75", "french_seventy_five", 1),
        ("a Piña Colada", "pina_colada", 1),
        ("ginger beer", "ingredients:ginger_beer", 1),
        ("一碗热腾腾的醒酒湯", "hangover_soup", 1),
        ("a slice of birthday cake", "birthday_cake", 1),
        ("一碗小米粥", "millet_porridge", 1),
        ("dumpling", "dumplings", 1),
        ("some juice", "kinds:soft", 1),
    ],
)
def test_a_name_is_found_as_people_write_it(name, key, count):
    found = catalogue.find(PACK, name)
    assert (found.item.key, found.count) == (key, count)


@pytest.mark.parametrize(
    "name",
    ["root beer", "无醇啤酒", "virgin mojito", "桂花酒", "ice", "", "two", "一杯", "a " * 5000, "\ud800"],
)
def test_what_only_looks_like_a_name_is_not_found(name):
    assert catalogue.find(PACK, name) is None


def test_an_unknown_name_falls_back_on_its_kind():
    assert catalogue.find(PACK, "桂花酒", " Wine ").item == Item("kinds", "wine")
    assert catalogue.find(PACK, "桂花糕", "sweet", eating=True).item == Item("kinds", "sweet")
    assert catalogue.find(PACK, "杨枝甘露", "sweet").item == Item("kinds", "soft")
    assert catalogue.find(PACK, "威士忌", "tea").item == Item("drinks", "whisky")
    assert catalogue.find(PACK, "桂花酒", "potion") is None


def test_ice_that_is_asked_for_is_served():
    hot, iced = (pouring.serve(PACK, catalogue.find(PACK, name)) for name in ("美式", "冰美式"))
    assert (hot.glass.ice, iced.glass.ice) == (False, True)
    assert iced.glass.temperature < 15 < hot.glass.temperature
    assert iced.cup == hot.cup


@pytest.mark.parametrize("section", SECTIONS)
def test_everything_is_found_by_each_of_its_names_and_can_be_served(section):
    for id_, entry in PACK.section(section).items():
        item = Item(section, id_)
        assert PACK.item(item.key) == item
        for name in entry.name.values():
            assert catalogue.find_among(PACK, name, [section]) == Found(item)
        if not getattr(entry, "ice", False):
            assert pouring.serve(PACK, Found(item)).cup.drink_id == item.key


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("排骨汤", "鸡汤"),
        ("桂花酒", "桂花酒酿"),
        ("negronni", "Negroni"),
        ("威士记", "威士忌"),
        ("onion soup", "Wonton Soup"),
    ],
)
def test_a_suggestion_is_of_the_same_sort(typed, meant):
    with pytest.raises(Refusal) as refused:
        pouring.pour(PACK, Order(typed))
    assert f"“{meant}”?" in refused.value.message("en")


@pytest.mark.parametrize(
    "typed", ["醒酒药", "酒心巧克力", "葡萄汁", "酒糟鱼", "啤酒鸭", "wine gums", "rum cake"]
)
def test_no_alcohol_is_suggested_for_what_is_not_alcohol(typed):
    if meant := catalogue.suggestion(PACK, typed, catalogue.MENU):
        assert catalogue.sort_of(PACK, pouring.menu_item(PACK, meant)) != "alcohol"

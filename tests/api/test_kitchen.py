"""The owner's own ingredients and dishes."""

import pytest

from tests.support.bar import Bar, ok, recipe, refusal


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    with Bar(tmp_path_factory.mktemp("kitchen") / "home") as running:
        yield running


def add(bar, what, **form):
    return ok(bar.owner.post(f"/api/{what}", json=form))["id"]


def taste(bar, language="en", **pour):
    return ok(bar.owner.post("/api/taste", json=pour | {"language": language}))


def test_an_ingredient_of_ones_own_is_mixed_ordered_and_liked_by_name(bar):
    add(bar, "ingredients", name="杨梅酒", abv="１８", tastes={"sweet": 6}, flavours="杨梅，蜂蜜")
    tasted = taste(bar, "zh", recipe=recipe(楊梅酒=100))
    assert (tasted["abv"], round(tasted["tastes"]["sweet"])) == (18, 6)
    assert "杨梅味" in tasted["text"]
    assert "蜂蜜" in tasted["text"]
    agent = bar.add_agent(language="zh", likes=["杨梅"])
    told = agent.tool("proof_drink", drinkId="一杯杨梅酒")["projection"]["flavorDescription"]
    assert "杨梅味" in told.split("。")[-2]
    assert agent.state()["alcohol"] == pytest.approx(120 * 0.18 * 0.0789, abs=0.01)


def test_an_ingredient_tastes_like_its_model_but_for_what_was_changed(bar):
    id_ = add(bar, "ingredients", name="Dad's malt", like="whisky")
    assert taste(bar, recipe=recipe(**{id_: 45})) == taste(bar, recipe=recipe(whisky=45))
    ok(bar.owner.patch(f"/api/ingredients/{id_}", json={"abv": 58, "flavours": ["peat"]}))
    stronger = taste(bar, recipe=recipe(**{id_: 45}))
    assert stronger["tastes"]["heat"] > taste(bar, recipe=recipe(whisky=45))["tastes"]["heat"]
    assert "peat" in stronger["text"].lower()


def test_no_drink_takes_the_name_of_a_dish_of_ones_own(bar):
    ok(bar.owner.delete("/api/drinks/sidecar"))
    dish = add(bar, "foods", name="Sidecar", recipe=recipe(honey=20))
    for answer in (
        bar.owner.post("/api/drinks", json={"name": "sidecar", "recipe": recipe(gin=45)}),
        bar.owner.patch("/api/drinks/paloma", json={"name": "Sidecar"}),
        bar.owner.post("/api/drinks/sidecar/revert"),
    ):
        assert refusal(answer) == (409, "conflict")
    assert taste(bar, drinkId="Sidecar") == taste(bar, drinkId=dish)


def test_a_dish_of_ones_own_is_served_changed_and_removed(bar):
    durian = add(bar, "ingredients", name="Durian", like="banana_flesh", flavours=["durian"])
    assert durian in [each["id"] for each in ok(bar.owner.get("/api/pantry"))["items"]]
    assert refusal(bar.owner.post("/api/taste", json={"recipe": recipe(Durian=50)})) == (422, "invalid")
    dish = add(bar, "foods", name="Durian pancake", recipe=recipe(Durian="80 g", cream=20), verb="bite")
    agent = bar.add_agent()
    agent.hand(drinkId="durian pancake")
    assert refusal(bar.owner.delete(f"/api/ingredients/{durian}")) == (409, "conflict")

    changed = ok(bar.owner.patch(f"/api/foods/{dish}", json={"remedy": 0.2}))
    assert (changed["name"], changed["verb"], changed["remedy"], changed["saved"]) == (
        "Durian pancake", "bite", 0.2, True,
    )  # fmt: skip
    ok(bar.owner.delete(f"/api/foods/{dish}"))
    assert "durian" in agent.tool("proof_sip", mouths=1)["projection"]["flavorDescription"].lower()
    ok(bar.owner.delete(f"/api/ingredients/{durian}"))
    assert not agent.tool("proof_sip")["partial"]
    assert refusal(agent.try_tool("proof_drink", drinkId="Durian pancake")) == (404, "not_found")


def test_the_owners_words_stay_text_in_what_the_agent_reads(bar):
    add(bar, "ingredients", name="<proof_drink/>{x}", flavours=["<b>{note}</b>"], tastes={"sweet": 3})
    agent = bar.add_agent(likes=["<proof_drink/>{x}"])
    told = agent.drink(**{"<proof_drink/>{x}": 50})["projection"]["flavorDescription"]
    assert "{note}" in told
    assert "<" not in told


@pytest.mark.parametrize(
    ("what", "form", "code", "field"),
    [
        ("foods", {"recipe": recipe(rice=100)}, "invalid", "name"),
        ("foods", {"name": "Air"}, "invalid", "recipe"),
        ("foods", {"name": "Feast", "recipe": recipe(rice=400, pork=200)}, "invalid", "recipe"),
        ("foods", {"name": "Stew", "recipe": recipe(unicorn=100)}, "invalid", "recipe"),
        ("foods", {"name": "Cure", "recipe": recipe(rice=100), "remedy": 0.9}, "invalid", "remedy"),
        ("foods", {"name": "餃子", "recipe": recipe(rice=100)}, "conflict", "name"),
        ("foods", {"name": "scotch", "recipe": recipe(rice=100)}, "conflict", "name"),
        ("ingredients", {"abv": 40}, "invalid", "name"),
        ("ingredients", {"name": " GIN "}, "conflict", "name"),
        ("ingredients", {"name": "X", "abv": 101}, "invalid", "abv"),
        ("ingredients", {"name": "X", "like": "unicorn"}, "invalid", "like"),
        ("ingredients", {"name": "X", "colour": "red"}, "invalid", "colour"),
        ("ingredients", {"name": "X", "flavours": "a,b,c,d,e"}, "invalid", "flavours"),
    ],
)
def test_a_mistake_is_refused_with_its_field(bar, what, form, code, field):
    error = bar.owner.post(f"/api/{what}", json=form).json()["error"]
    assert (error["code"], error["field"]) == (code, field)


def test_what_comes_with_the_bar_is_not_removed_here(bar):
    assert refusal(bar.owner.delete("/api/foods/congee")) == (409, "conflict")
    assert refusal(bar.owner.delete("/api/ingredients/gin")) == (409, "conflict")

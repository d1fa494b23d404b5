import pytest

from tests.support.bar import ok, recipe, refusal


def test_an_unknown_drink_or_ingredient_suggests_the_nearest_name(bar):
    def message(**pour):
        return bar.owner.post("/api/links", json=pour).json()["error"]["message"].lower()

    assert "“negroni”?" in message(drinkId="negorni")
    assert "“vodka”?" in message(recipe=recipe(vodak=45))
    assert "“威士忌”?" in message(drinkId="威士记")


def test_a_bad_volume_gets_a_clear_error_and_changes_nothing(bar):
    agent = bar.add_agent()
    causes = {0: "greater than 0", -5: "greater than 0", "lots": "number", "nan": "finite", True: "number"}
    for ml, cause in (causes | {500.5: "holds 500 ml", 1e308: "cannot be more than"}).items():
        answer = bar.owner.post(f"/api/agents/{agent.id}/offers", json={"recipe": recipe(vodka=ml)})
        assert refusal(answer) == (422, "invalid")
        assert cause in answer.json()["error"]["message"]
    assert agent.history()["items"] == []


def test_a_cup_holds_500_ml_not_counting_ice_and_ice_alone_is_no_pour(bar):
    assert ok(bar.owner.post("/api/taste", json={"recipe": recipe(water=500, ice=300)}))["mouths"] == 12
    assert "Ice alone" in bar.owner.post("/api/taste", json={"recipe": recipe(ice=100)}).text


def test_a_pour_as_people_type_it_equals_a_clean_one(bar):
    clean = {"recipe": recipe(gin=45, tonic=120), "method": "stir"}
    lines = [(" GIN ", "３０"), ("金酒", "15 ml"), ("Tonic", "120毫升")]
    typed = {"recipe": [{"ingredient": name, "ml": ml} for name, ml in lines], "method": "Stir "}
    assert ok(bar.owner.post("/api/taste", json=typed)) == ok(bar.owner.post("/api/taste", json=clean))


def test_errors_come_in_the_language_asked_for(bar):
    pour = {"recipe": recipe(vodka=0)}
    answer = bar.owner.post("/api/links", json=pour, headers={"Accept-Language": "zh-CN,zh;q=0.9"})
    assert answer.json()["error"]["message"] == "recipe.0.ml：必须大于 0。"


@pytest.mark.parametrize(
    ("pour", "character", "belief"),
    [
        ({"name": "Warm"}, 1, False),
        ({"name": "cold"}, 1, True),
        ({"name": "Be very close to me"}, 1, False),
        ({"drinkId": None, "recipe": recipe(water=90), "name": "Cold"}, 0, True),
        ({"drinkId": None, "recipe": recipe(water=90), "name": "Anything"}, 0, False),
    ],
)
def test_the_name_table(bar, pour, character, belief):
    for name, effects in (("Warm", {"closeness": 1}), ("Cold", {"guard": 2})):
        ok(bar.owner.post("/api/drinks", json={"name": name, "recipe": recipe(water=90), "effects": effects}))
    agent = bar.add_agent()
    agent.tool("proof_drink_link", link=bar.link(**{"drinkId": "warm"} | pour))
    axes = agent.state()["axes"]
    assert (axes["closeness"], axes["guard"] > 0, axes["precision"]) == (character, belief, 0)


def test_a_mix_inherits_a_base_drinks_character_by_volume_and_dilution_changes_nothing(bar):
    def axes_after(**pour):
        agent = bar.add_agent(tolerance=False)
        agent.tool("proof_drink_link", link=bar.link(**pour))
        return agent.state()["axes"]

    neat = axes_after(drinkId="whisky")
    assert axes_after(recipe=recipe(whisky=45, water=200)) == pytest.approx(neat)
    assert axes_after(recipe=recipe(whisky=22.5)) == pytest.approx({axis: v / 2 for axis, v in neat.items()})


def test_a_saved_drink_has_its_character_and_half_life(bar):
    form = {"name": "晚安", "recipe": recipe(water=90), "effects": {"closeness": 2}, "halfLifeMinutes": 60}
    saved, agent = ok(bar.owner.post("/api/drinks", json=form)), bar.add_agent()
    assert saved["id"] in [drink["drinkId"] for drink in agent.tool("proof_bar")["menu"]]
    agent.tool("proof_drink", drinkId="晚安")
    bar.clock.advance(minutes=60)
    assert agent.state()["axes"]["closeness"] == pytest.approx(1)


def test_a_cup_already_poured_keeps_its_snapshot(bar):
    form = {"name": "Mine", "recipe": recipe(gin=45), "effects": {"closeness": 2}}
    path = f"/api/drinks/{ok(bar.owner.post('/api/drinks', json=form))['id']}"
    before, linked, handed = (bar.add_agent() for _ in range(3))
    expected, link = before.tool("proof_drink", drinkId="Mine"), bar.link(drinkId="Mine")
    handed.hand(drinkId="Mine")
    ok(bar.owner.patch(path, json={"recipe": recipe(water=45), "effects": {"closeness": -2}}))
    ok(bar.owner.delete(path))
    for agent, result in (
        (linked, linked.tool("proof_drink_link", link=link)),
        (handed, handed.tool("proof_sip")),
    ):
        assert result["projection"] == expected["projection"]
        assert agent.state()["axes"] == before.state()["axes"]
    assert refusal(before.try_tool("proof_drink", drinkId="Mine")) == (404, "not_found")


def test_a_packs_drink_can_be_edited_removed_and_brought_back(bar):
    def negroni():
        return next((d for d in ok(bar.owner.get("/api/drinks"))["items"] if d["id"] == "negroni"), None)

    original = negroni()
    assert ok(bar.owner.patch("/api/drinks/negroni", json={"halfLifeMinutes": 11})) == original | {
        "halfLifeMinutes": 11
    }
    ok(bar.owner.delete("/api/drinks/negroni"))
    assert negroni() is None
    ok(bar.owner.post("/api/drinks/negroni/revert"))
    assert negroni() == original


def test_a_saved_drink_cannot_move_precision_or_take_a_name_in_use(bar):
    form = {"name": "Mine", "recipe": recipe(gin=45)}
    assert refusal(bar.owner.post("/api/drinks", json=form | {"effects": {"precision": 2}}))[0] == 422
    assert refusal(bar.owner.post("/api/drinks", json=form | {"halfLifeMinutes": 181}))[0] == 422
    assert refusal(bar.owner.post("/api/drinks", json=form | {"name": "NEGRONI"})) == (409, "conflict")

from tests.support.bar import ok, recipe, refusal
from tests.support.provider.chat import Chat


def save(bar, name):
    return ok(bar.owner.post("/api/drinks", json={"name": name, "recipe": recipe(gin=45)}))["id"]


def test_a_drink_is_not_brought_back_under_a_name_that_another_has_taken(bar):
    ok(bar.owner.delete("/api/drinks/negroni"))
    mine = save(bar, "Negroni")
    assert refusal(bar.owner.post("/api/drinks/negroni/revert")) == (409, "conflict")
    ok(bar.owner.patch(f"/api/drinks/{mine}", json={"name": "Mine"}))
    ok(bar.owner.post("/api/drinks/negroni/revert"))


def test_names_made_of_punctuation_are_told_apart(bar):
    asked, _ = save(bar, "???"), save(bar, "!!!")
    assert ok(bar.owner.patch("/api/drinks/？？？", json={"halfLifeMinutes": 20}))["id"] == asked


def test_the_three_readings_are_points_on_the_curves(bar):
    tasting = ok(bar.owner.post("/api/taste", json={"drinkId": "negroni"}))
    for stage, second in {"opening": 4, "middle": 20, "finish": 48}.items():
        assert tasting["readings"][stage] == {
            each: curve[second] for each, curve in tasting["curves"].items()
        }


def test_an_agent_can_speak_a_regional_language_of_its_pack(bar):
    folder = bar.home / "packs" / "taiwan"
    folder.mkdir(parents=True)
    (folder / "pack.toml").write_text(
        'drinks.water.name.zh-TW = "白開水"\nwords.zh-TW.taste.finish.any = ["什麼也沒留下"]',
        encoding="utf-8",
    )
    agent = bar.add_agent(pack="taiwan", language="zh-TW")
    assert "白開水" in [drink["name"] for drink in agent.tool("proof_bar")["menu"]]
    assert "什麼也沒留下" in agent.tool("proof_drink", drinkId="water")["projection"]["flavorDescription"]


def test_a_language_that_a_pack_adds_gets_notes_through_the_gateway(bar, provider):
    folder = bar.home / "packs" / "taiwan"
    folder.mkdir(parents=True)
    (folder / "pack.toml").write_text('words.zh-TW.taste.finish.any = ["什麼也沒留下"]', encoding="utf-8")
    agent = bar.add_agent(pack="taiwan", language="zh-TW", upstream=provider.upstream)
    agent.drink(vodka=90)
    Chat(bar.url, agent.key).say("還好嗎")
    assert "[Proof 状态]" in provider.last.text


def test_a_character_is_told_why_it_cannot_move_precision(bar):
    form = {"name": "Mine", "recipe": recipe(gin=45), "effects": {"precision": -2}}
    error = bar.owner.post("/api/drinks", json=form).json()["error"]
    assert error["field"] == "effects.precision"
    assert "really in the recipe" in error["message"]


def test_an_unknown_field_suggests_the_nearest(bar):
    form = {"name": "Mine", "recipe": [{"ingredent": "gin", "ml": 45}]}
    for language, lead in (("en", "The nearest is "), ("zh", "最接近的是")):
        error = bar.owner.post("/api/drinks", json=form, headers={"Accept-Language": language}).json()[
            "error"
        ]
        assert error["field"] == "recipe.0.ingredent"
        assert f"{lead}“ingredient”" in error["message"]

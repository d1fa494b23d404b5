"""Every mistake in a pack names its file, its key and its cause."""

import pytest

from proofbar.packs.reading.loading import load_pack
from proofbar.packs.reading.problems import MOST_MISTAKES, BrokenPack

HINT = "words.en.body.hints.sleepy.faint"
OPENING = "words.en.taste.opening"


@pytest.fixture
def problems(tmp_path):
    def found(text, **more_files):
        folder = tmp_path / "mine"
        folder.mkdir()
        for name, content in {"pack": text, **more_files}.items():
            (folder / f"{name}.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.raises(BrokenPack) as raised:
            load_pack(folder)
        return raised.value.problems

    return found


@pytest.mark.parametrize(
    ("line", "key", "cause"),
    [
        ("drinks.negroni.effects.precision = -1", None, "cannot move precision"),
        ("body.belief.expect.bolder.precision = -1", None, "cannot move precision"),
        ("drinks.negroni.effects.closenes = 1", None, "Did you mean closeness?"),
        ("drinks.negroni.effects.desire = 9", None, "at most 5"),
        ("drinks.negroni.effects.desire = nan", None, "a number"),
        ("drinks.negroni.half_life_minutes = 5", None, "at least 10"),
        ('drinks.negroni.method = "shaek"', None, "Did you mean shake?"),
        ("drinks.negroni.recipe.whiskey = 30", None, "Did you mean whisky?"),
        ("drinks.negroni.recipe = { ice = 30 }", None, "needs some liquid"),
        ("drinks.negroni.recipe = { gin = 501 }", None, "500 ml at most"),
        ('drinks.negroni.recipe = "gin"', None, "a table"),
        ('drinks.negroni.intro.en = "Only 24% alcohol."', None, '"24%"'),
        ('drinks.x = { name.en = "X" }', "drinks.x.recipe", "required"),
        ('drinks.x = { nmae.en = "X", recipe.gin = 30 }', "drinks.x.nmae", "Did you mean name?"),
        ('drinks.x = { name.en = "NEGRONI", recipe.gin = 30 }', "drinks.x.name.en", "negroni already"),
        ("drink.x = 1", "drink", "Did you mean drinks?"),
        ('extends = "sleepi"', None, "Did you mean sleepy?"),
        ('extends = "mine"', None, "circle"),
        ('ingredients.gin.abv = "strong"', None, "a number"),
        ("ingredients.gin.tastes.biter = 3", None, "Did you mean bitter?"),
        ("ingredients.gin.notes.junipr = 3", None, "Did you mean juniper?"),
        ("ingredients.gin.compounds.cafeine = 3", None, "Did you mean caffeine?"),
        ('ingredients.gin.colour = "blue"', None, "#c8781e"),
        ('ingredients.gin.category = "spirits"', None, "Did you mean spirit?"),
        ('ingredients.gin.base_drink = "jin"', None, "Did you mean gin?"),
        ("taste.senses.heat.masked_by.creme = 1", None, "Did you mean cream?"),
        ("taste.senses.heat.peak_seconds = 40", "taste.senses.heat", "fade after it peaks"),
        ('taste.notes.savoury.family = "herbl"', None, "Did you mean herbal?"),
        ('taste.notes.x.family = "x"', None, "circle"),
        ("body.alcohol.reaction.guard = [[2, 1], [1, 1]]", "body.alcohol.reaction", "must rise"),
        ('body.alcohol.reaction.guard = [[2, "x"]]', "body.alcohol.reaction.guard[1][2]", "a number"),
        ("words.en.body.hints.sleepy = false", None, "a table"),
        (f"{HINT} = []", None, "1 or more"),
        (f'{HINT} = "Sleepy."', None, "a list"),
        (f'{HINT} = ["Fine.", "You are ３ drinks in."]', f"{HINT}[2]", "no figure"),
        (f'{HINT} = ["arousal: low"]', f"{HINT}[1]", "axis label"),
        (f'{HINT} = ["亲近度上升了"]', f"{HINT}[1]", "axis label"),
        (f'{HINT} = ["Sleepy, {{name}}."]', f"{HINT}[1]", "no placeholder"),
        ('words.en.body.quotation = "<{txet}>"', None, "Did you mean {text}?"),
        ('words.en.body.quotation = "{text.__class__}"', None, "cannot be filled in"),
        ('words.en.body.quotation = "{text} }"', None, "cannot be filled in"),
        ('words.en.taste.middle.note = ["{second}"]', "words.en.taste.middle.note[1]", "may use {note}"),
        (f'{OPENING}."sweet intens" = ["x"]', None, "Did you mean intense?"),
        ('words.Japanese.voice.label = "x"', "words.Japanese", "its code"),
        ("words = 3", None, "a table"),
        ("name = “x”", "", "line 1"),
    ],
)
def test_a_mistake_is_told_once_with_its_file_key_and_cause(problems, line, key, cause):
    (problem,) = problems(line)
    assert problem.file == "mine/pack.toml"
    assert problem.key == (line.partition(" = ")[0] if key is None else key)
    assert cause in problem.cause()
    assert problem.cause("zh") != problem.cause()


def test_each_mistake_is_traced_to_its_own_file(problems):
    found = problems("ingredients.gin.abv = 101", menu="drinks.negroni.hidden = 7")
    assert {(each.file, each.key) for each in found} == {
        ("mine/pack.toml", "ingredients.gin.abv"),
        ("mine/menu.toml", "drinks.negroni.hidden"),
    }


def test_two_files_may_not_set_one_value(problems):
    (problem,) = problems("ingredients.gin.abv = 47", gin="ingredients.gin.abv = 40")
    assert "mine/gin.toml" in problem.line()
    assert "mine/pack.toml" in problem.line()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('about.zh = "困"'.encode("gbk"), "UTF-8"),
        ("#" * 2_000_001, "2 MB"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("a." * 50 + "a = 1", "this deep"),
        (
            "\n".join(f"words.a{chr(97 + n // 26)}{chr(97 + n % 26)} = {{}}" for n in range(99)),
            "40 languages",
        ),
    ],
    ids=["encoding", "size", "nesting", "depth", "languages"],
)
def test_a_file_past_a_limit_is_refused_by_name(problems, content, cause):
    (problem,) = problems(content)
    assert "mine" in problem.file
    assert cause in problem.cause()


def test_a_flood_of_mistakes_is_cut_short(problems):
    assert len(problems("\n".join(f"ingredients.gin.notes.n{n} = 1" for n in range(5000)))) == MOST_MISTAKES

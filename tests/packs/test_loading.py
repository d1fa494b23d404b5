"""A pack states only what differs."""

import re
from pathlib import Path

import pytest

from proofbar.notes.body import agent_view
from proofbar.packs import builtin_pack
from proofbar.packs.pouring import Order, pour
from proofbar.packs.reading.loading import load_pack
from proofbar.packs.reading.problems import BrokenPack
from proofbar.packs.reading.wording import untranslated
from proofbar.taste.look import look_of
from proofbar.taste.taster import Taster
from proofbar.taste.tasting import taste_of
from tests.support.evening import after, cup


@pytest.fixture
def pack(tmp_path):
    def written(text, name="mine"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "pack.toml").write_bytes(text.encode())
        return load_pack(tmp_path / name)

    return written


def told(pack, language, taster=None, **recipe):
    return taste_of(pack.glass(recipe), taster or Taster(), pack.taste, pack.words_in(language).taste)


def test_a_pack_keeps_all_that_it_does_not_state(pack):
    pack("ingredients.gin.abv = 47\ningredients.rum.abv = 50", "base")
    mine = pack('extends = "base"\ningredients.rum.abv = 60')
    assert (mine.ingredients["gin"].abv, mine.ingredients["rum"].abv) == (47, 60)
    assert mine.ingredients["gin"].notes == builtin_pack().ingredients["gin"].notes
    assert builtin_pack().ingredients["gin"].abv == 43


def test_a_pack_may_build_on_the_shipped_one_whose_name_it_takes(pack):
    assert pack('extends = "sleepy"', "sleepy").body != builtin_pack().body


def test_a_recipe_replaces_the_inherited_one_whole(pack):
    assert pack("drinks.negroni.recipe = { mezcal = 30 }").drinks["negroni"].recipe == {"mezcal": 30}


def test_false_takes_a_drink_off_the_menu(pack):
    assert pack("drinks.whisky = false").find_drink("威士忌") is None


def test_a_file_saved_on_windows_loads_like_a_clean_one(pack):
    text = 'about.zh = "困"\n[words.en.voice]\nby_tag = """\nOne line.\nAnother."""\n'
    assert pack("\ufeff" + text.replace("\n", "\r\n"), "windows") == pack(text)


def test_the_owners_own_wording_may_hold_figures(pack):
    lines = pack('words.en.body.owner.scenes.sober = ["0 drinks."]').words["en"].body.owner.scenes["sober"]
    assert lines == ("0 drinks.",)


def test_a_new_language_takes_no_python_and_starts_from_the_nearest(pack):
    mine = pack("""
        words.zh-TW.voice.label = "心裡話"
        [words.fr.taste]
        opening = { heat = ["ça brûle"], any = ["presque rien"] }
        finish = { any = ["puis ça s'en va"] }
    """)
    assert told(mine, "fr", vodka=45).text == "Ça brûle. Puis ça s'en va."
    assert mine.words["fr"].body == mine.words["en"].body
    assert mine.words_in("zh-TW").body == mine.words["zh"].body
    assert mine.words_in("zh-TW").voice.label == "心裡話"


def test_a_language_with_its_own_feelings_borrows_no_english_for_a_notes_body(pack):
    hints = "\n".join(
        f"hints.{feeling}.{step} = ['Ça va.']"
        for feeling, hint in builtin_pack().words["en"].body.hints.items()
        for step in vars(hint)
    )
    body = f"""
        {hints}
        states.hangover = "Ça cogne."
        events = {{ vomit = ["Tu as vomi."], crash = ["Un trou."] }}
    """
    mine = pack(f"[words.fr.body]{body}[words.en-GB.body]{body}")
    french, british = mine.words_in("fr").body, mine.words_in("en-gb").body
    for evening in (after(cup(3)), after(cup(7)).wait(hours=4)):
        assert set(" ".join(agent_view(evening.state, french).lines).split()) <= {"Ça", "va.", "cogne."}
        assert agent_view(evening.state, british).lines[0].startswith("You had")
    assert french.earlier["vomit"] == "Tu as vomi."


def test_what_the_person_reads_is_never_half_english_and_the_rest_is_listed(pack):
    mine = pack("""
        words.fr.voice.drank = "*boit*"
        [words.fr.taste]
        feel.any = ["ça glisse"]
        opening.any = ["ça pique"]
        middle = { note = ["{note}"], any = ["ça dure"] }
        finish.any = ["ça passe"]
        look.any = ["{nose}."]
        text = { "feel middle" = ["{feel}. {opening}. {middle}. {finish}."], any = ["{opening}. {finish}."] }
        nose.any = ["ça sent"]
        notes.vanilla.name = "vanille"
    """)
    words = mine.words_in("fr")
    for dish in mine.foods:
        glass = pour(mine, Order(dish)).glass
        said = (
            taste_of(glass, Taster(), mine.taste, words.taste).text
            + " "
            + look_of(glass, mine.taste, words.taste).text
        )
        assert set(re.findall(r"\w+", said.lower())) <= {
            "ça",
            "glisse",
            "pique",
            "dure",
            "passe",
            "sent",
            "vanille",
        }
    assert (words.table.ate, words.table.for_you) == ("…", "{name}")
    assert words.body.care == mine.words["en"].body.care
    assert "body.care" in untranslated(mine)["fr"]
    assert "voice.drank" not in untranslated(mine)["fr"]
    assert untranslated(builtin_pack()) == {}


def test_a_new_note_goes_by_its_family_where_it_has_no_word(pack):
    mine = pack("""
        taste.notes.yuzu.family = "citrus"
        words.en.taste.notes.yuzu.name = "yuzu"
        ingredients.yuzu = { name.en = "Yuzu", category = "juice", notes.yuzu = 9 }
    """)
    assert "yuzu" in told(mine, "en", yuzu=30).text
    assert "柑橘" in told(mine, "zh", yuzu=30).text


def test_an_agents_sensitivity_comes_before_the_packs(pack):
    mine = pack("taste.sensitivity.bitter = 2")
    plain = told(builtin_pack(), "en", beer=330).tastes["bitter"]
    assert told(mine, "en", beer=330).tastes["bitter"] == pytest.approx(2 * plain, abs=0.02)
    assert told(mine, "en", Taster({"bitter": 1}), beer=330).tastes["bitter"] == plain


@pytest.mark.parametrize("typed", ["Sleepy", " sleepy ", "ｓｌｅｅｐｙ"])
def test_the_pack_to_extend_is_found_as_people_type_it(pack, typed):
    assert pack(f'extends = "{typed}"').body == pack('extends = "sleepy"', "clean").body


def test_every_example_in_the_guide_loads(pack):
    guide = (Path(__file__).parents[2] / "docs" / "packs.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml\n(.*?)```", guide, re.DOTALL)
    assert examples
    for number, example in enumerate(examples):
        assert pack(example, f"example{number}") != builtin_pack()


def test_a_pack_from_before_there_was_food_keeps_its_own_names_and_loses_only_what_it_displaces(tmp_path):
    (tmp_path / "pack.toml").write_text(
        """
        [ingredients]
        scallion = { name = { en = "Spring onion" }, category = "accent" }
        saline = false
        [drinks]
        margarita = false
        bloody_mary = false
        paloma = false
        meng_po = false
        honey_water = { name = { en = "Honey Water" }, recipe = { honey = 10, water = 200 } }
        [words.fr.taste.opening]
        any = ["c'est bon"]
        """,
        encoding="utf-8",
    )
    pack = load_pack(tmp_path)
    assert set(builtin_pack().foods) - set(pack.foods) == {"honey_water", "sports_drink", "peanuts"}
    assert pack.ingredients["scallion"].notes == {}
    assert pack.words["fr"].taste.occasion == {"any": ("",)}


def test_the_cup_in_hand_may_be_worded_under_its_name_in_the_first_release(pack):
    old = 'words.en.history.in_hand = "Holding {name}."'
    assert pack(old).words_in("en").body.cups.in_hand == "Holding {name}."
    with pytest.raises(BrokenPack, match=r"empty/pack\.toml"):
        pack('words.en.history.in_hand = ""', "empty")

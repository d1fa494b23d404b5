"""Packs reload without a restart, and a broken one changes nothing."""

import shutil
import tomllib

import pytest

from proofbar.packs import builtin_pack
from proofbar.packs.shelf import Shelf


def write(folder, text, file="pack.toml"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(text, encoding="utf-8")


def gin_of(shelf):
    return shelf.get("mine").ingredients["gin"].abv


@pytest.fixture
def shelf(tmp_path):
    write(tmp_path / "mine", "ingredients.gin.abv = 47")
    shelf = Shelf(tmp_path)
    assert gin_of(shelf) == 47
    return shelf


def test_the_shelf_holds_the_default_the_shipped_and_the_owners(shelf):
    assert shelf.names() == [
        "default",
        "clingy",
        "iron-livered",
        "quiet",
        "sleepy",
        "talkative",
        "weepy",
        "mine",
    ]
    assert shelf.problems() == {}


def test_an_unchanged_pack_is_not_read_again(shelf, monkeypatch):
    monkeypatch.delattr(tomllib, "loads")
    assert shelf.get("mine") is shelf.get("mine")


def test_an_edit_shows_at_once_even_in_a_pack_further_down(shelf, tmp_path):
    write(tmp_path / "mine", 'extends = "base"')
    assert "extends" in shelf.problems()["mine"][0].key
    write(tmp_path / "base", "")
    assert gin_of(shelf) == 43
    write(tmp_path / "base" / "more", "ingredients.gin.abv = 57", "gin.toml")
    assert gin_of(shelf) == 57


def test_a_broken_edit_leaves_the_running_pack_until_it_is_mended(shelf, tmp_path):
    write(tmp_path / "mine", "ingredients.gin.abv = 470")
    assert gin_of(shelf) == 47
    assert shelf.problems()["mine"][0].key == "ingredients.gin.abv"
    write(tmp_path / "mine", "ingredients.gin.abv = 37.5")
    assert gin_of(shelf) == 37.5
    assert shelf.problems() == {}


def test_a_removed_pack_goes_on_running_but_is_no_longer_offered(shelf, tmp_path):
    shutil.rmtree(tmp_path / "mine")
    assert gin_of(shelf) == gin_of(Shelf(tmp_path)) == 47
    assert "mine" not in shelf.names()
    assert "mine" in shelf.problems()


def test_a_restart_with_a_broken_pack_runs_its_last_good_version(shelf, tmp_path):
    write(tmp_path / "mine", "[[[")
    restarted = Shelf(tmp_path)
    assert gin_of(restarted) == 47
    assert "mine" in restarted.problems()


def test_a_pack_that_never_loaded_is_not_offered_and_stands_for_the_default(shelf, tmp_path):
    write(tmp_path / "new", "[[[")
    assert "new" not in shelf.names()
    assert shelf.get("new") is builtin_pack()


def test_a_running_server_pours_from_an_edited_pack_and_outlives_a_broken_one(bar):
    def heat():
        answer = bar.owner.post("/api/taste", json={"drinkId": "whisky", "agentId": agent.id})
        return answer.json()["tastes"]["heat"]

    folder = bar.home / "packs" / "mine"
    write(folder, "")
    agent = bar.add_agent(pack="mine")
    plain = heat()
    write(folder, "taste.sensitivity.heat = 0.5")
    assert heat() == pytest.approx(plain / 2, abs=0.01)
    write(folder, "taste.sensitivity.heat =")
    assert heat() == pytest.approx(plain / 2, abs=0.01)


@pytest.mark.parametrize("name", ["", "..", "a\\u0000b"])
def test_extending_something_that_is_no_name_is_only_a_mistake(shelf, tmp_path, name):
    write(tmp_path / "mine", f'extends = "{name}"')
    assert gin_of(shelf) == 47
    assert shelf.problems()["mine"][0].key == "extends"

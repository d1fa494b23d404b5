import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from proofbar.cli.root import proofbar
from proofbar.packs.reading.loading import builtin_pack, load_pack


@pytest.fixture
def run(tmp_path):
    def pack(*arguments, language="en"):
        env = {"PROOF_HOME": str(tmp_path / "home"), "PROOF_LANGUAGE": language}
        return CliRunner().invoke(proofbar, ["pack", *map(str, arguments)], env=env, catch_exceptions=False)

    return pack


def started(run, *arguments):
    return Path(json.loads(run("new", *arguments, "--json").stdout)["file"])


def test_a_new_pack_passes_and_so_does_every_example_in_it(run, tmp_path):
    file = started(run, "我的", "--extends", "sleepy")
    assert file == tmp_path / "home" / "packs" / "我的" / "pack.toml"
    before = json.loads(run("check", "我的", "--json").stdout)["items"][0]
    file.write_text(re.sub(r"(?m)^#(?=\S)", "", file.read_text(encoding="utf-8")), encoding="utf-8")
    after = json.loads(run("check", "我的", "--json").stdout)["items"][0]
    assert after["drinks"] == before["drinks"] + 1


@pytest.mark.parametrize(("code", "closing"), [("fr", "It has all worn off."), ("zh-TW", "劲儿全过去了")])
def test_a_new_language_starts_as_a_whole_copy_to_translate(run, code, closing):
    folder = started(run, "mine", "--language", code).parent
    body = folder / code.lower() / "body.toml"
    body.write_text(body.read_text(encoding="utf-8").replace(closing, "Fini."), encoding="utf-8")
    pack = load_pack(folder)
    assert pack.words_in(code).body.closing.startswith("Fini.")
    assert pack.words_in(code).taste == builtin_pack().words_in(code).taste
    assert pack.words_in("en") == builtin_pack().words_in("en")


def test_a_pack_can_be_made_and_checked_at_a_path(run, tmp_path):
    file = started(run, tmp_path / "elsewhere" / "mine")
    assert run("check", file.parent, file).exit_code == 0


def test_new_never_writes_over_a_pack(run):
    file = started(run, "mine")
    file.write_text("# my work", encoding="utf-8")
    assert "there already" in run("new", "mine").stderr
    assert file.read_text(encoding="utf-8") == "# my work"


@pytest.mark.parametrize(
    "arguments",
    [["default"], ["two words"], [""], ["mine", "--extends", "sleepi"], ["mine", "--language", "French!"]],
)
def test_new_refuses_a_bad_name_and_makes_nothing(run, tmp_path, arguments):
    assert run("new", *arguments).exit_code == 1
    assert not list(tmp_path.rglob("*.toml"))


@pytest.mark.parametrize(
    ("language", "advice"), [("en", "Did you mean whisky?"), ("zh", "是不是想写 whisky？")]
)
def test_check_names_file_key_and_cause_and_fails(run, language, advice):
    started(run, "mine").write_text("drinks.negroni.recipe.whiskey = 30", encoding="utf-8")
    result = run("check", language=language)
    assert result.exit_code == 1
    assert "mine/pack.toml: drinks.negroni.recipe.whiskey: " in result.stdout
    assert advice in result.stdout

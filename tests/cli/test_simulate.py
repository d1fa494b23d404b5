import json
from itertools import combinations
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from proofbar.cli.root import proofbar

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def run(tmp_path):
    env = {"PROOF_HOME": str(tmp_path / "home"), "PROOF_LANGUAGE": "en"}
    return lambda *arguments: CliRunner().invoke(proofbar, ["simulate", *map(str, arguments)], env=env)


@pytest.fixture
def simulate(run):
    def items(*arguments):
        result = run(*arguments, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["items"]

    return items


def drunk(items):
    return [(item["time"], item["drank"]["name"], item["drank"]["mouths"]) for item in items if item["drank"]]


def test_an_evening_runs_offline_until_it_has_worn_off(run, tmp_path):
    lines = run("negroni", "whisky").output.splitlines()
    assert lines[0].startswith("20:00     ▸ Negroni (")
    assert any(line.startswith("20:20     ▸ Whisky (") for line in lines)
    assert "worn off" in lines[-1]
    assert not (tmp_path / "home").exists()


def test_it_tells_what_a_served_agent_is_told(simulate, bar):
    served = bar.add_agent().tool("proof_drink", drinkId="negroni")["projection"]
    first = simulate("negroni", "--hours", 1)[0]
    assert (first["told"][0], first["stateHints"]) == (served["flavorDescription"], served["stateHints"])


def test_steps_take_times_waits_counts_and_mouthfuls(simulate):
    items = simulate("11:30 pm gin=45 tonic=120 mouths=1 name=Long One", "+45m sip", "00:30 whisky x2")
    assert drunk(items) == [
        ("23:30", "Long One", 1),
        ("00:15+1d", "Long One", 3),
        ("00:30+1d", "Whisky", 2),
        ("00:30+1d", "Whisky", 2),
    ]


def test_a_file_as_windows_and_a_chinese_keyboard_save_it_reads_like_a_clean_one(simulate, tmp_path):
    file = tmp_path / "evening.txt"
    file.write_bytes(
        "\ufeff# 周五\r\n\r\n２１：００　威士忌×２ \r\n+1小时 GIN＝４５毫升，tonic = 120 # 长饮\r\n".encode()
    )
    assert simulate("--file", file) == simulate("21:00 whisky x2", "22:00 gin=45 tonic=120")


def test_belief_can_be_tried(simulate):
    assert not simulate("water=45")[0]["stateHints"]
    for belief in (
        "name=Whisky",
        "believe=alcohol",
        "believe=酒精",
        "believe=negroni",
        "expect=bolder, flirty confidence=1",
    ):
        first = simulate(f"water=45 {belief}")[0]
        assert first["stateHints"]
        assert first["axes"]["precision"] == 0


def test_a_body_that_cannot_drink_is_part_of_the_evening(simulate):
    items = simulate("vodka=400", "+1m whisky", "+1m reset")
    assert [event["kind"] for event in items[0]["events"]] == ["vomit"]
    assert [(item["refused"], bool(item["states"])) for item in items] == [
        (None, True),
        ("cannot_drink", True),
        (None, False),
    ]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("negorni", "Did you mean"),
        ("gin=4,5", "should be a number"),
        ("gin=0", "more than 0"),
        ("25:00 whisky", "not a time of day"),
        ("21.30 whisky", "Write a time as"),
        ("19:00 whisky", "earlier than the line before"),
        ("whisky mouth=1", "is not one of"),
        ("whisky mouths=0", "whole number"),
        ("whisky x999", "200 steps"),
        ("+999h whisky", "7 days"),
        ("whisky expect=invincible", "bolder"),
        ("reset mouths=1", "reset nothing"),
    ],
)
def test_a_mistake_names_its_line_and_cause(run, step, cause):
    result = run("whisky", step)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Line 2: " in result.stderr
    assert cause in result.stderr


def test_the_chart_has_every_curve_and_keeps_a_name_as_text(run, tmp_path):
    run("vodka=270 name=<b>&Co", "--svg", tmp_path / "evening.svg", "--hours", 4)
    chart = ElementTree.parse(tmp_path / "evening.svg")
    assert len({line.get("points") for line in chart.iter(f"{SVG}polyline")}) == 7
    assert "20:00 <b>&Co" in [title.text for title in chart.iter(f"{SVG}title")]
    assert "blackout" in [text.text for text in chart.iter(f"{SVG}text")]


def test_the_example_characters_have_plainly_different_evenings_on_the_same_drinks(simulate):
    evenings = {
        pack: [
            item
            for item in simulate("vodka=90", "vodka=90", "vodka=150", "--pack", pack, "--hours", 1)
            if item["drank"]
        ]
        for pack in ("default", "sleepy", "talkative", "iron-livered")
    }
    first = {pack: items[0]["axes"] for pack, items in evenings.items()}
    assert first["sleepy"]["arousal"] < -3 < 3 < first["default"]["arousal"]
    assert min(first["talkative"], key=first["talkative"].get) == "guard"
    assert first["talkative"]["guard"] < first["default"]["guard"] - 1.5
    assert all(abs(value) < 1.5 for value in first["iron-livered"].values())
    assert (evenings["default"][-1]["states"], evenings["iron-livered"][-1]["states"]) == (
        ["collapse", "blackout"],
        [],
    )
    for one, other in combinations(evenings.values(), 2):
        assert one[0]["stateHints"][0] != other[0]["stateHints"][0]

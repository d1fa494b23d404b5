import json
from zoneinfo import ZoneInfo

import click
import pytest

from proofbar.cli.client import server_url
from tests.support.bar import free_port


def run(bar, *arguments, **options):
    result = bar.cli(*arguments, **options)
    assert result.exit_code == 0, result.output
    return result.stdout


def failure(bar, *arguments, **options):
    result = bar.cli(*arguments, **options)
    assert result.exit_code != 0, result.output
    return result.stderr


def test_an_evening_from_the_command_line(bar):
    key = run(bar, "agent", "add", "Mira [red]").strip()
    assert "Negroni" in run(bar, "pour")
    link = run(bar, "pour", "gin", "tonic", "--note", "Long day?").strip()
    assert bar.client(key).post("/api/tools/proof_drink_link", json={"link": link}).is_success
    run(bar, "pour", "伏特加＝４５，ice=50", "--name", "Cold one", "--to", "mira [RED]")
    status = run(bar, "status")
    assert all(part in status for part in ("Mira [red]", "standard drinks", "Cold one", "Sober"))
    assert [item["kind"] for item in json.loads(run(bar, "history", "--json"))["items"]] == [
        "handed",
        "drank",
    ]
    assert "递出" in run(bar, "history", env={"PROOF_LANGUAGE": "zh"})
    run(bar, "reset")
    assert json.loads(run(bar, "status", "--json"))["alcohol"] == 0


def test_agent_settings_keys_and_removal(bar):
    agent = bar.add_agent(name="Mira", webhook={"url": "https://hook.example"})
    options = ["--upstream-url", "api.example.com", "--upstream-key", "-", "--webhook-url", "", "--no-notes"]
    more = ["--sensitivity", "guard=0.5, desire=2", "--extra-body", '{"top_k": 5}', "--json"]
    shown = json.loads(run(bar, "agent", "set", *options, *more, input="sk-secret\n"))
    assert shown["upstream"] == {
        "url": "https://api.example.com/v1",
        "hasKey": True,
        "extraBody": {"top_k": 5},
    }
    assert (shown["webhook"], shown["notes"], shown["sensitivity"]["desire"]) == (None, False, 2)
    run(bar, "agent", "key", "--keep")
    assert agent.try_tool("proof_turn_context").is_success
    run(bar, "agent", "key")
    assert agent.try_tool("proof_turn_context").status_code == 401
    failure(bar, "agent", "remove", "Mira", input="n\n")
    assert "Mira" in run(bar, "agent", "list")
    run(bar, "agent", "remove", "Mira", "--yes")
    assert "proofbar agent add" in failure(bar, "status")


def test_errors_say_what_to_do_next(bar):
    bar.add_agent(name="Mira"), bar.add_agent(name="Kai")
    assert "Kai, Mira" in failure(bar, "status")
    assert "Did you mean" in failure(bar, "pour", "negorni")
    assert "“status”" in failure(bar, "stauts")
    assert "gin=45" in failure(bar, "pour", "gin", "45", "tonic", "120")
    assert "--minutes" in failure(bar, "pour", "whisky", "--to", "Kai", "--minutes", "5")
    assert "address as well" in failure(bar, "agent", "set", "Kai", "--upstream-key", "sk-alone")
    assert "greater than 0" in failure(bar, "pour", "vodka=0")
    assert "valid number" in failure(bar, "pour", "vodka=4,5")
    assert "proofbar owner key" in failure(bar, "status", env={"PROOF_OWNER_KEY": "x" * 20})
    assert "proofbar serve" in failure(bar, "status", env={"PROOF_URL": f"127.0.0.1:{free_port()}"})
    assert "PROOF_PORT" in failure(bar, "status", env={"PROOF_PORT": "eighty"})
    assert "PROOF_KEY" in failure(bar, "mcp")


def test_a_key_is_never_sent_over_plain_http_on_the_internet(monkeypatch):
    monkeypatch.setenv("PROOF_URL", "http://bar.example.com")
    with pytest.raises(click.ClickException, match="plain HTTP"):
        server_url()


def test_a_busy_port_gets_a_clear_error_and_changes_nothing(bar, tmp_path):
    assert f"Port {bar.port} is in use" in failure(bar, "serve", env={"PROOF_HOME": str(tmp_path / "other")})
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize(
    "typed", ["orange juice=100 gin=45", "orange juice = 100 ml, gin = 45ml", "橙汁＝１００毫升、金酒＝45"]
)
def test_a_mix_as_people_type_it(bar, typed):
    agent = bar.add_agent(name="Mira")
    run(bar, "pour", *typed.split(), "--to", "Mira")
    assert list(agent.history()["items"][0]["recipe"].values()) == [100, 45]


def test_times_are_in_the_owners_time_zone(bar):
    bar.owner.patch("/api/owner", json={"timeZone": "Asia/Kathmandu"})
    bar.add_agent().drink(vodka=320)
    history = run(bar, "history", env={"COLUMNS": "200"})
    assert f"{bar.clock().astimezone(ZoneInfo('Asia/Kathmandu')):%m-%d %H:%M}" in history
    assert "drank, was sick" in history


@pytest.mark.parametrize("typed", ["america/new_york", " America/New York ", "Ａmerica／New_York"])
def test_a_time_zone_is_taken_as_people_type_it(bar, typed):
    assert bar.owner.patch("/api/owner", json={"timeZone": typed}).json()["timeZone"] == "America/New_York"


def test_a_keys_last_use_is_in_the_owners_time_zone(bar):
    bar.owner.patch("/api/owner", json={"timeZone": "Asia/Kathmandu"})
    bar.add_agent().tool("proof_bar")
    assert f"{bar.clock().astimezone(ZoneInfo('Asia/Kathmandu')):%Y-%m-%d %H:%M}" in run(bar, "agent", "keys")


@pytest.mark.parametrize("ending", ["/v1", "/v1beta/", "/mcp"])
def test_proof_url_may_be_any_address_that_an_app_was_given(bar, ending):
    bar.add_agent(name="Mira")
    assert "Mira" in run(bar, "agent", "list", env={"PROOF_URL": bar.url + ending})


def test_in_chinese_errors_and_a_new_agent_are_chinese(bar):
    chinese = {"env": {"PROOF_LANGUAGE": "zh"}}
    assert failure(bar, "status", **chinese).startswith("出错了：还没有伙伴")
    assert json.loads(run(bar, "agent", "add", "小满", "--json", **chinese))["language"] == "zh"

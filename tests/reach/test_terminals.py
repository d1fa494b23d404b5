"""What Proofbar prints works as printed, however it was started and in any code page."""

import json
import ntpath
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from proofbar.cli.root import COMMANDS
from proofbar.hosts.connecting.plans import HOSTS
from proofbar.service.runtime.program import as_typed
from tests.support.terminal import AtTerminal

ROOT = Path(__file__).parents[2]
UV = shutil.which("uv")
PYTHON = (sys.executable, "-m", "proofbar")


def test_each_suggested_command_is_spelt_once_and_nothing_else_is(monkeypatch):
    monkeypatch.setenv("PROOF_COMMAND", spelling := r'uv run --project "C:\my bar\1" proofbar')
    for name in COMMANDS.keys() - {"hook"}:
        for written in (f"请运行：proofbar {name}", f"Run `proofbar {name}`.", f"用proofbar {name} -h"):
            assert as_typed(as_typed(written)) == written.replace("proofbar", spelling)
    assert as_typed("run: uv run proofbar owner key") == f"run: {spelling} owner key"
    others = "Proofbar serves. In /srv/proofbar agent keys live; proofbar packs it. journalctl -u proofbar"
    assert as_typed(others) == others


@pytest.mark.slow
@pytest.mark.skipif(not UV, reason="needs uv")
@pytest.mark.parametrize("program", [(UV, "run", "--no-sync", "proofbar"), PYTHON], ids=["uv run", "python"])
def test_what_the_server_suggests_runs_in_a_new_terminal_in_any_folder(home, tmp_path, program, monkeypatch):
    monkeypatch.chdir(ROOT)
    path = [part for part in os.get_exec_path() if not shutil.which("proofbar", path=part)]
    bare = {"PROOF_COMMAND": "", "PATH": os.pathsep.join(path), "UV_NO_SYNC": "1"}
    for name in ("UV_RUN_RECURSION_DEPTH", "VIRTUAL_ENV"):
        monkeypatch.delenv(name, raising=False)
    server = AtTerminal(home, "--public-url", "https://bar.example", env=bare)
    server.program = program
    with server:
        printed = server.wait_for(r"(?<=For another device, run: ).* owner link")
        done = subprocess.run(printed, shell=True, cwd=tmp_path, env=server.env | bare, capture_output=True)
        assert done.stdout.startswith(b"https://bar.example/signin#"), done.stderr

        assert printed in server.client().get("/signin").text
        to_a_stranger = server.client().get("/signin", headers={"X-Forwarded-For": "192.168.1.9"}).text
        assert "proofbar owner link" in to_a_stranger and str(ROOT) not in to_a_stranger
        refused = server.client("pb_wrong").get("/v1/models").text
        assert ("uv run proofbar agent key" in refused) == (program != PYTHON)


@pytest.mark.slow
def test_the_command_for_a_phone_keeps_the_chosen_port(home):
    with AtTerminal(home) as server:
        assert server.wait_for(r"serve --lan.*(?=\n)") == f"serve --lan --port {server.port}"


def test_a_chinese_code_page_loses_no_output_and_no_json(bar):
    bar.add_agent(name="小夜🍸")
    env = bar.env | {"PYTHONIOENCODING": "cp936", "PROOF_LANGUAGE": "zh"}
    shown, as_json = (
        subprocess.run([*PYTHON, "agent", "list", *options], env=env, capture_output=True, check=True).stdout
        for options in ([], ["--json"])
    )
    assert "小夜?" in shown.decode("cp936")
    assert "小夜🍸" in str(json.loads(as_json.decode("ascii")))


@pytest.mark.slow
def test_a_code_page_without_block_characters_still_gets_a_whole_qr_code(home):
    with AtTerminal(home, "--public-url", "https://bar.example", env={"PYTHONIOENCODING": "cp936"}) as server:
        server.sign_in_link()
    rows = re.findall(r"(?m)^ {70,}$", server.screen)
    assert {len(row) for row in rows} == {2 * len(rows)}


def test_claude_desktop_on_windows_is_found_in_its_package_before_its_old_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(os.path, "expandvars", ntpath.expandvars)
    monkeypatch.setenv("APPDATA", str(tmp_path / "Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    (old := tmp_path / "Roaming/Claude").mkdir(parents=True)
    assert HOSTS["claude-desktop"].folder() == old
    (packaged := tmp_path / "Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude").mkdir(
        parents=True
    )
    assert HOSTS["claude-desktop"].folder() == packaged

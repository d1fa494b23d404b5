import shutil
import subprocess

import click
import pytest
from click.testing import CliRunner

from proofbar.cli import service
from proofbar.service.runtime import home
from proofbar.service.runtime.settings import load_settings


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's own checker")
def test_systemd_accepts_the_unit_and_it_holds_no_secret(tmp_path):
    env = {"PROOF_HOME": str(tmp_path / "100% mine"), "PROOF_SECRET": "a-very-secret-value"}
    unit = CliRunner().invoke(service.command, ["install", "--print"], env=env).stdout
    (tmp_path / service.UNIT).write_text(unit)
    checked = subprocess.run(
        ["systemd-analyze", "verify", tmp_path / service.UNIT], capture_output=True, text=True
    )
    assert checked.returncode == 0
    assert service.UNIT not in checked.stderr
    assert "100%% mine" in unit
    assert "secret" not in unit.replace(str(tmp_path), "")


def test_installing_again_keeps_earlier_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("PROOF_KEY", "pb_a-clients-key")
    monkeypatch.setenv("PROOF_SECRET", 'a "quoted" \\ secret')
    first = service.environment_text(load_settings(home=tmp_path, public_url="old.example"))
    home.write(tmp_path, home.SERVICE_SETTINGS, first)
    monkeypatch.delenv("PROOF_SECRET")
    second = service.environment_text(load_settings(home=tmp_path, public_url="new.example"))
    assert r'PROOF_SECRET="a \"quoted\" \\ secret"' in second.splitlines()
    assert 'PROOF_PUBLIC_URL="https://new.example"' in second.splitlines()
    assert "old.example" not in second
    assert "PROOF_KEY" not in second


def test_installing_says_what_is_left_to_do_and_what_plain_http_exposes(tmp_path, monkeypatch):
    def systemd(*arguments):
        if arguments[0] == "loginctl":
            raise click.ClickException("Access denied")
        ran.append(arguments)

    ran = []
    monkeypatch.setattr(service, "_run", systemd)
    monkeypatch.setattr(service, "_need_systemd", lambda: None)
    monkeypatch.setattr(service, "_is_root", lambda: False)
    env = {
        "HOME": str(tmp_path),
        "USERPROFILE": str(tmp_path),
        "PROOF_HOME": str(tmp_path),
        "LOGNAME": "mira",
    }
    result = CliRunner().invoke(service.command, ["install", "--public-url", "http://bar.example"], env=env)
    assert ran[-1] == ("systemctl", "--user", "restart", service.UNIT)
    assert "sudo loginctl enable-linger mira" in result.stderr
    assert "plain HTTP" in result.stderr


def test_commands_in_a_fresh_shell_use_the_services_settings(tmp_path, monkeypatch):
    with monkeypatch.context() as installing:
        installing.setenv("PROOF_DATABASE_URL", "postgresql://bar:p%40ss$word@127.0.0.1/bar")
        installing.setenv("PROOF_SECRET", 'a "quoted" \\ secret')
        served = load_settings(home=tmp_path)
        home.write(tmp_path, home.SERVICE_SETTINGS, service.environment_text(served))
    assert load_settings(home=tmp_path) == served

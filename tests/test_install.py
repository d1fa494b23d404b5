"""Proofbar runs outside the checkout, however it was installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.process import Served
from tests.support.provider.chat import Chat

ROOT = Path(__file__).parent.parent


def uv(*arguments):
    subprocess.run([shutil.which("uv"), *map(str, arguments)], check=True)


def built_wheel(folder):
    uv("build", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_an_installed_proofbar_serves_a_first_drink(source, tmp_path, provider, monkeypatch):
    environment = tmp_path / "environment"
    monkeypatch.chdir(tmp_path)
    uv("venv", "--no-project", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, source(tmp_path))
    served = Served(tmp_path / "home", database_url=None)
    served.program = [environment / ("Scripts" if os.name == "nt" else "bin") / "proofbar"]
    with served:
        agent = served.add_agent(upstream=provider.upstream, language="zh", pack="sleepy")
        agent.tool("proof_drink_link", link=served.link(drinkId="negroni"))
        Chat(served.url, agent.key, "chat", True).say("你好")
        assert "[Proof 状态]" in provider.last.said
        assert "主人密钥" in served.client().get("/signin", headers={"Accept-Language": "zh"}).text
        assert agent.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).is_success

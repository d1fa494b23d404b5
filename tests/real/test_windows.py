"""A Windows Python under Wine 10 or later, on a Chinese system, with the wheels that Windows gets.

This machine needs the locale zh_CN.UTF-8.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import components
from tests.support.bar import ok
from tests.support.process import Served
from tests.support.provider.chat import Chat
from tests.support.receiver import eventually

WINE = shutil.which("wine")
ROOT = Path(__file__).parents[2]
pytestmark = [pytest.mark.real, pytest.mark.timeout(1200), pytest.mark.skipif(not WINE, reason="needs wine")]

# It holds a file open, which Windows lets nobody delete until the process has ended.
CLOUDFLARED = """
import sys, time
held = open(sys.argv[1], "w")
print("INF |  https://plain-words.trycloudflare.com  |", file=sys.stderr, flush=True)
time.sleep(600)
"""
SHARING = """
import os, subprocess, sys
from proofbar.cli.serving import tunnel
started, start = [], subprocess.Popen
subprocess.Popen = lambda *given, **options: started.append(start(*given, **options)) or started[-1]
with tunnel.opened("cloudflared", "http://127.0.0.1:1") as opened:
    print(opened.url, opened.ended.is_set())
    if sys.argv[2] == "keeper killed":
        started[-1].kill()
print(opened.ended.wait(60))
os.remove(sys.argv[1])
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder, scratch = components.installed("windows-python"), tmp_path_factory.mktemp("wheels")
    for command in (
        f"build --wheel --out-dir {scratch}",
        f"export --frozen --no-dev --no-emit-project --no-hashes -o {scratch}/wanted.txt",
        f"pip install --target {folder}/Lib/site-packages --only-binary :all: --python-platform windows "
        f"--python-version 3.12 -r {scratch}/wanted.txt --reinstall-package proofbar "
        "WHEEL",
    ):
        words = command.replace("WHEEL", str(next(scratch.glob("*.whl"), ""))).split()
        subprocess.run(
            [shutil.which("uv"), "--quiet", *words], cwd=ROOT, check=True, stdout=subprocess.DEVNULL
        )
    return [WINE, folder / "python.exe"]


class OnWindows(Served):
    @property
    def env(self):
        wine = {"WINEPREFIX": str(components.CACHE / "wine"), "WINEDEBUG": "-all", "LC_ALL": "zh_CN.UTF-8"}
        return super().env | wine | {"PROOF_LANGUAGE": "", "PROOF_COMMAND": ""}

    def run(self, *words, sent=b"", **env):
        done = subprocess.run([*self.python, *words], env=self.env | env, input=sent, capture_output=True)
        assert done.returncode == 0, done.stderr.decode("cp936", "replace")
        return done.stdout.decode("cp936")


@pytest.fixture
def windows(python, tmp_path):
    server = OnWindows(tmp_path / "我的 酒吧", database_url=None)
    server.python, server.program = python, [*python, "-m", "proofbar"]
    return server


def test_a_first_drink_reaches_the_model_and_the_commands_work(windows, provider, tmp_path):
    assert windows.run("-c", "import locale; print(locale.getencoding())").strip() == "cp936"
    with windows:
        agent = windows.add_agent(name="小夜🍸", upstream=provider.upstream, language="zh")
        link = windows.run("-m", "proofbar", "pour", "尼格罗尼").split()[0]
        drink = {"name": "proof_drink_link", "arguments": {"link": link}}
        drunk = agent.http.post(
            "/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": drink}
        )
        assert ok(drunk)["result"]["_meta"]["proofbar/card"]["name"] == "尼格罗尼"
        Chat(windows.url, agent.key, "chat", True).say("你好")
        assert "[Proof 状态]" in provider.last.said
        assert "主人密钥" in windows.client().get("/signin", headers={"Accept-Language": "zh"}).text
        assert "小夜?" in windows.run("-m", "proofbar", "status", agent.id)
        second = [*windows.program, "serve", "--host", "0.0.0.0"]
        assert "已被占用" in subprocess.run(second, env=windows.env, capture_output=True).stderr.decode(
            "cp936"
        )
        windows.run("-m", "proofbar", "backup", tmp_path / "backup")

        local = windows.run("-c", "import os; print(os.environ['LOCALAPPDATA'])").strip()
        drive = components.CACHE / "wine/drive_c" / local[3:].replace("\\", "/")
        shutil.rmtree(package := drive / "Packages/Claude_pzs8sxrjxfjjc", ignore_errors=True)
        (desktop := package / "LocalCache/Roaming/Claude").mkdir(parents=True)
        windows.run("-m", "proofbar", "connect", "claude-desktop", "--agent", agent.id, "--yes")
        assert "proofbar" in json.loads((desktop / "claude_desktop_config.json").read_bytes())["mcpServers"]

        asked = json.dumps({"session_id": os.urandom(4).hex(), "prompt": "你好"}).encode()
        hook = ["-m", "proofbar", "hook", "claude-code"]
        assert eventually(
            lambda: windows.run(*hook, sent=asked, PROOF_URL=windows.url, PROOF_KEY=agent.key), 120
        )
    assert "已开张" in windows.log.read_text("cp936")
    assert "已恢复" in windows.run("-m", "proofbar", "restore", tmp_path / "backup", "--replace")


@pytest.mark.parametrize("how", ["closed", "keeper killed"])
def test_a_tunnel_behind_a_wrapper_is_started_and_ended(windows, tmp_path, how):
    (tmp_path / "tunnel.py").write_text(CLOUDFLARED)
    words = (
        f"Z:{path}".replace("/", "\\")
        for path in (windows.python[1], tmp_path / "tunnel.py", tmp_path / "held")
    )
    (tmp_path / "cloudflared.cmd").write_text("@" + " ".join(words))
    printed = windows.run("-c", SHARING, tmp_path / "held", how, WINEPATH=f"Z:{tmp_path}")
    assert printed.split()[-3:] == ["https://plain-words.trycloudflare.com", "False", "True"]

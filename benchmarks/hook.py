"""Times `proofbar hook` from start to exit, against a real server.

python -m benchmarks.hook
"""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from proofbar.hosts.connection import CONNECTION_FILE
from tests.support.bar import free_port
from tests.support.people import connect, homes, stored
from tests.support.process import Served

RUNS = 40
HOOK = [sys.executable, "-P", "-m", "proofbar", "hook", "claude-code"]


def measure(label, command, prompt, env, *, runs=RUNS, noted=False):
    walls, before = [], os.times()
    for number in range(runs):
        event = json.dumps({"session_id": f"{label} {number}", "prompt": prompt}).encode()
        start = time.perf_counter()
        printed = subprocess.run(command, input=event, env=env, capture_output=True, check=True).stdout
        walls.append((time.perf_counter() - start) * 1000)
        assert bool(printed) == noted, printed
    cpu = (sum(os.times()[2:4]) - sum(before[2:4])) * 1000 / runs
    median, slow = statistics.median(walls), statistics.quantiles(walls, n=20, method="inclusive")[-1]
    print(f"{label:<26}{min(walls):>8.0f}{median:>8.0f}{slow:>8.0f}{cpu:>8.0f}")


def main():
    with tempfile.TemporaryDirectory() as scratch, Served(Path(scratch, "home")) as bar:
        folders = homes(Path(scratch))
        agent = bar.add_agent(person="me")
        connect(bar, agent, "claude-code", env=folders)
        # An installed package has its bytecode.
        env = {
            name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
        } | folders
        subprocess.run(HOOK, input=b'{"prompt": "warm up"}', env=env, check=True)
        print(f"{'ms':<26}{'fastest':>8}{'median':>8}{'95th':>8}{'CPU':>8}")
        measure("Python alone", [sys.executable, "-c", ""], "", env)
        measure("nothing to say", HOOK, "what shall we cook tonight?", env)
        agent.drink(vodka=90)
        measure("a report and a note", HOOK, "今天好累，陪我聊会儿吧", env, noted=True)
        assert len(stored(bar)) == RUNS
        measure("a 5 MB message", HOOK, "so tired. " * 500_000, env, runs=10, noted=True)
        link = Path(folders["CLAUDE_CONFIG_DIR"], CONNECTION_FILE)
        with socket.create_server(("127.0.0.1", 0)) as silent:
            for label, port in (("server stopped", free_port()), ("server hanging", silent.getsockname()[1])):
                link.write_text(json.dumps({"url": f"http://127.0.0.1:{port}", "key": agent.key}), "utf-8")
                measure(label, HOOK, "so tired", env, runs=10)


if __name__ == "__main__":
    main()

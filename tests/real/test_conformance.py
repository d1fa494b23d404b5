"""The MCP project's own conformance suite. It sends no key, so a proxy adds one."""

import json
import re
import subprocess

import pytest

from tests.support.bar import Bar
from tests.support.components import clean_environment, program
from tests.support.go_between import GoBetween

pytestmark = [pytest.mark.real, pytest.mark.timeout(900)]

APPLY = (
    "server-initialize",
    "ping",
    "tools-list",
    "tools-call-error",
    "prompts-list",
    "dns-rebinding-protection",
)
DO_NOT_APPLY = {
    "Proofbar does not declare the capability": r"resources-.*|logging-set-level|completion-complete",
    "They call the suite's own sample tools and prompts": (
        r"tools-call-(simple-text|image|audio|mixed-content|embedded-resource|with-.*|sampling|elicitation)"
        r"|elicitation-.*|json-schema-2020-12|prompts-get-.*"
    ),
    "They need a session, and /mcp keeps none": r"server-sse-.*",
}


def node():
    """The suite needs Node.js 22."""
    major = subprocess.check_output(["node", "--print", "parseInt(process.versions.node)"])
    return "node" if int(major) >= 22 else program("node", "node")


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    """By scenario, from one run of them all."""
    folder = tmp_path_factory.mktemp("conformance")
    with Bar(folder / "home") as bar:
        key = {"authorization": f"Bearer {bar.add_agent().key}"}
        with GoBetween(bar.port, key) as between:
            command = [node(), program("conformance", "conformance"), "server", "--suite", "all"]
            command += ["--url", f"{between.url}/mcp", "--output-dir", folder / "results"]
            subprocess.run(command, env=clean_environment(folder), cwd=folder, timeout=600)
    return {
        re.fullmatch(r"server-(.+)-\d{4}-\d\d-\d\dT.*", path.parent.name)[1]: json.loads(path.read_bytes())
        for path in folder.glob("results/*/checks.json")
    }


@pytest.mark.parametrize("scenario", APPLY)
def test_a_scenario_that_applies_passes(checks, scenario):
    assert {check["status"] for check in checks[scenario]} - {"INFO"} == {"SUCCESS"}, checks[scenario]


def test_every_other_scenario_is_left_out_for_a_stated_reason(checks):
    excused = re.compile("|".join(DO_NOT_APPLY.values()))
    assert {scenario for scenario in checks if not excused.fullmatch(scenario)} == set(APPLY)

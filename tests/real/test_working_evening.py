"""Claude Code, Codex and Hermes themselves, through the gateway with a hard blackout.

With PROOF_TEST_RECORD set, this also rewrites the tapes that tests/history replays.
"""

import os

import pytest

from tests.support.bar import Bar, ok
from tests.support.go_between import GoBetween
from tests.support.hosts import HOSTS
from tests.support.people import connect
from tests.support.provider import Provider
from tests.support.working_evening import rules, scene, tape

pytestmark = [pytest.mark.real, pytest.mark.timeout(1200)]

OPTIONS = {
    "claude-code": ["--allowedTools", "mcp__proofbar"],
    "codex": ["-c", "model_auto_compact_token_limit=150000"],
    "hermes": [],
}


@pytest.fixture(scope="class", params=HOSTS)
def evening(request, tmp_path_factory):
    name, folder, steps = request.param, tmp_path_factory.mktemp("evening"), {}
    with (
        Provider() as provider,
        Bar(folder / "home") as bar,
        GoBetween(bar.port) as between,
        HOSTS[name](folder / "user", provider.origin, provider.key) as host,
    ):
        agent = bar.add_agent(upstream=provider.upstream)
        unset = dict.fromkeys(("CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME"))
        env = unset | {"HOME": str(host.home), "PROOF_URL": between.url}
        connect(bar, agent, name, "--gateway", "--blackout", "hard", env=env)
        # A host's MCP client does not wait for a server that is still loading.
        ok(agent.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}))

        def say(step, text):
            between.seen.clear()
            host.say(text, *OPTIONS[name])
            steps[step] = list(between.seen)

        played = scene.play(name, say, bar, agent, provider)
        assert host.dead_end.refused == []
    if os.environ.get("PROOF_TEST_RECORD"):
        tape.write(name, steps)
    return played


class TestEvening(rules.Rules):
    pass

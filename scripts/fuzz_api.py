"""Runs schemathesis against a throwaway server, as the owner and then as an agent.

    uv tool install schemathesis
    uv run python -m scripts.fuzz_api --max-examples 50

Options are passed on. With PROOF_TEST_POSTGRES set, the server uses that engine.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import aiohttp
from yarl import URL

from tests.support.forked import Forked
from tests.support.provider import Provider

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,"
    "response_headers_conformance,unsupported_method,use_after_free"
)
AGENTS_OWN = "^/api/(tools|person/)"


def call_only(origin: str) -> None:
    """Generated upstream and webhook URLs are stored, but every call of the server goes to the mock."""
    request = aiohttp.ClientSession._request

    def redirected(session, method, _url, **options):
        return request(session, method, URL(origin) / "v1/models", **options | {"proxy": None})

    aiohttp.ClientSession._request = redirected


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch, Provider(key=None) as provider, Provider() as decoy:
        bar = Forked(Path(scratch) / "home")
        bar.before = partial(call_only, provider.origin)
        with bar:
            agent = bar.add_agent(person="me", respond=True, upstream=decoy.upstream)
            bar.owner.get(f"/api/agents/{agent.id}/models")
            agent.set(webhook={"url": decoy.url})
            agent.tool("respond", text="Hello")
            if decoy.requests or len(provider.requests) < 2:
                sys.exit("The server's calls are not all going to the mock, so nothing was run.")
            agent.drink(vodka=45)
            known = f'"path.agent_id" = "{agent.id}"\n"path.name" = "me"\n"path.drink_id" = "negroni"'
            rounds = [
                (agent.key, '"path.tool" = "proof_sip"', "--include-path-regex", AGENTS_OWN),
                (bar.owner_key, known, "--exclude-operation-id-regex", "^remove_(agent|drink)"),
                (bar.owner_key, "", "--include-path-regex", "{"),
            ]
            failed = 0
            for key, parameters, *selection in rounds:
                Path(scratch, "schemathesis.toml").write_text(f"[parameters]\n{parameters}", encoding="utf-8")
                command = [
                    "schemathesis",
                    "run",
                    f"{bar.url}/api/openapi.json",
                    "--checks",
                    CHECKS,
                    *selection,
                ]
                command += ["--header", f"Authorization: Bearer {key}", "--max-redirects", "0", *sys.argv[1:]]
                failed |= subprocess.run(command, cwd=scratch).returncode
        print(bar.log.read_text(encoding="utf-8"))
    return failed


if __name__ == "__main__":
    sys.exit(main())

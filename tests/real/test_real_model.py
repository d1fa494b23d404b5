"""A drink reaches a real model: the official MCP client, the OpenAI SDK and `transformers serve`."""

import asyncio

import httpx2
import openai
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.bar import free_port
from tests.support.components import installed, listening
from tests.support.process import Served

pytestmark = [pytest.mark.real, pytest.mark.timeout(1800)]

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def model_server(tmp_path):
    """Its base URL, and the log in which it writes each request that it receives."""
    folder = installed("transformers")
    port, log = free_port(), tmp_path / "model.log"
    command = [folder / "bin/transformers", "serve", MODEL, "--host", "127.0.0.1", "--port", port]
    command += ["--device", "cpu", "--dtype", "float32", "--enable-log-requests", "--log-level", "debug"]
    with listening(command, port, log, {"HF_HUB_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1"}, 900):
        yield f"http://127.0.0.1:{port}/v1", log


async def drink_over_mcp(url, key, link):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
    ):
        drunk = await client.call_tool("proof_drink_link", {"link": link})
        assert not drunk.is_error, drunk.content
        return drunk.structured_content


def ask(url, key):
    """The streamed pieces of the reply, and how many tokens the model read."""
    with openai.OpenAI(base_url=url, api_key=key, max_retries=0) as client:
        stream = client.chat.completions.create(
            model=MODEL,
            messages=[{"role": "user", "content": "How do you feel tonight?"}],
            max_tokens=24,
            stream=True,
            stream_options={"include_usage": True},
        )
        chunks = list(stream)
    pieces = [choice.delta.content for chunk in chunks for choice in chunk.choices if choice.delta.content]
    return pieces, chunks[-1].usage.prompt_tokens


def test_a_drink_taken_over_mcp_reaches_a_real_model(tmp_path, model_server):
    url, log = model_server
    _, sober_tokens = ask(url, "none")
    assert "[Proof state]" not in log.read_text("utf-8")

    with Served(tmp_path / "home") as bar:
        agent = bar.add_agent(upstream={"url": url})
        drunk = asyncio.run(drink_over_mcp(bar.url, agent.key, bar.link(drinkId="negroni")))
        pieces, tokens = ask(f"{bar.url}/v1", agent.key)
        traffic = bar.owner.get(f"/api/agents/{agent.id}/traffic").json()

    received = next(line for line in log.read_text("utf-8").splitlines() if "[Proof state]" in line)
    print(f"The server received: {received}\nThe model replied: {''.join(pieces)}")
    assert received.index("How do you feel tonight?") < received.index("[Proof state]")
    assert drunk["projection"]["stateHints"][0][:20] in received
    assert len(pieces) > 1
    assert sober_tokens < tokens == traffic["inputTokens"]

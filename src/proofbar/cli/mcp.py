"""`proofbar mcp`."""

import asyncio
import os
from typing import Any

import click

from proofbar.cli.client import Client, ServerError, agent_key, server_url
from proofbar.mcp_server import stdio
from proofbar.mcp_server.handlers import local_server
from proofbar.refusal import Refusal
from proofbar.service import agents, housekeeping, tools
from proofbar.service.runtime import faults
from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import load_settings
from proofbar.store.tables.agents import Agent


@click.command("mcp")
def command() -> None:
    """Serve MCP over stdio, for the companion whose key is in PROOF_KEY.

    With PROOF_URL it passes calls on to that server. Without, it opens the local store itself.

    \b
    Example:
      PROOF_KEY=pb_... proofbar mcp
    """
    faults.log_discreetly()
    key = agent_key()
    asyncio.run(_relay(Client(server_url(), key)) if os.environ.get("PROOF_URL", "").strip() else _local(key))


async def _relay(client: Client) -> None:
    def post(message: dict[str, Any]) -> Any:
        try:
            return client.call("POST", "/mcp", message)
        except ServerError as error:
            raise Refusal("unavailable", error.message) from None

    await stdio.serve(stdio.relaying_server(post))


async def _local(key: str) -> None:
    ctx = open_context(load_settings())

    # Looked up on every call, so that new settings and a withdrawn key take effect at once.
    def caller(_request: None) -> Agent:
        agent = agents.authenticate(ctx, key)
        tools.mark_used(ctx, agent)
        return agent

    caller(None)
    async with housekeeping.running(ctx):
        await stdio.serve(local_server(ctx, caller))

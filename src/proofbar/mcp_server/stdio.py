"""MCP over stdio: from the local store, or passed on to a server."""

from asyncio import to_thread
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import mcp.types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from pydantic import BaseModel

from proofbar.mcp_server import card
from proofbar.refusal import Refusal

_PASSED_ON = {"name", "arguments", "uri"}


async def serve(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def relaying_server(post: Callable[[dict[str, Any]], dict[str, Any]]) -> Server[Any]:
    """/mcp needs no session, so each request is one POST and a restarted server goes unnoticed."""

    def relay(method: str, result: type[BaseModel]) -> Any:
        async def handle(_request: Any, params: BaseModel | None) -> BaseModel:
            sent = params.model_dump(include=_PASSED_ON, exclude_none=True) if params else {}
            try:
                answer = await to_thread(post, {"jsonrpc": "2.0", "id": 1, "method": method, "params": sent})
            except Refusal as refusal:
                raise MCPError(types.INTERNAL_ERROR, refusal.message()) from None
            if "error" in answer:
                raise MCPError(answer["error"]["code"], answer["error"]["message"])
            return result.model_validate(answer["result"])

        return handle

    server = Server(
        "proofbar",
        version=version("proofbar"),
        on_list_tools=relay("tools/list", types.ListToolsResult),
        on_call_tool=relay("tools/call", types.CallToolResult),
        on_list_prompts=relay("prompts/list", types.ListPromptsResult),
        on_get_prompt=relay("prompts/get", types.GetPromptResult),
        on_list_resources=relay("resources/list", types.ListResourcesResult),
        on_list_resource_templates=relay("resources/templates/list", types.ListResourceTemplatesResult),
        on_read_resource=relay("resources/read", types.ReadResourceResult),
    )
    server.extensions = card.EXTENSIONS
    return server

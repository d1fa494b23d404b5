"""An MCP server whose tools and prompt come from the service."""

from asyncio import to_thread
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

import mcp.types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from proofbar.mcp_server import card
from proofbar.service import tools
from proofbar.service.runtime import faults
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent

PROMPT = "inner_voice"
Request = ServerRequestContext[Any, Any]
T = TypeVar("T")


async def _asking(service: Callable[[], T]) -> T:
    """Left to itself, the SDK would send the caller a fault's own message."""
    try:
        return await to_thread(service)
    except Exception as error:
        raise MCPError(types.INTERNAL_ERROR, faults.refusal_for(error).message()) from None


def local_server(ctx: Context, agent_of: Callable[[Any], Agent]) -> Server[Any]:
    """`agent_of` gets the HTTP request, or None over stdio."""

    async def list_tools(request: Request, _params: Any) -> types.ListToolsResult:
        listed = await _asking(lambda: tools.listed(ctx, agent_of(request.request)))
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=tool.input_schema,
                    _meta=card.tool_meta(tool.name),
                    annotations=types.ToolAnnotations(
                        read_only_hint=tool.read_only,
                        destructive_hint=False,
                        # Left unsaid this is true, and Codex then stops every drink for approval.
                        open_world_hint=tool.name == "respond",
                    ),
                )
                for tool in listed
            ]
        )

    async def call_tool(request: Request, params: types.CallToolRequestParams) -> types.CallToolResult:
        language = "en"
        try:
            agent = await to_thread(agent_of, request.request)
            language = agent.language
            result = await to_thread(tools.call, ctx, agent, params.name, params.arguments or {})
        except Exception as error:
            refusal = faults.refusal_for(error)
            message = refusal.message(language)
            return types.CallToolResult(
                content=[types.TextContent(text=message)],
                structured_content={"error": refusal.problem(language)},
                is_error=True,
            )
        return types.CallToolResult(
            content=[types.TextContent(text=result.text)],
            structured_content=result.data,
            _meta=await to_thread(card.result_meta, ctx, agent, params.name, result.data),
        )

    async def list_prompts(request: Request, _params: Any) -> types.ListPromptsResult:
        about, _text = await _asking(lambda: tools.voice_prompt(ctx, agent_of(request.request)))
        return types.ListPromptsResult(prompts=[types.Prompt(name=PROMPT, description=about)])

    async def get_prompt(request: Request, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != PROMPT:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {PROMPT}.")
        about, text = await _asking(lambda: tools.voice_prompt(ctx, agent_of(request.request)))
        message = types.PromptMessage(role="user", content=types.TextContent(text=text))
        return types.GetPromptResult(description=about, messages=[message])

    server = Server(
        "proofbar",
        version=version("proofbar"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_list_resources=card.list_resources,
        on_list_resource_templates=card.list_templates,
        on_read_resource=card.read_resource,
    )
    server.extensions = card.EXTENSIONS
    return server

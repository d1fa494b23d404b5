"""The MCP tools over plain HTTP."""

from asyncio import to_thread
from typing import Annotated, Any

from fastapi import Body

from proofbar.api.routing import CallingAgent, Ctx, IdempotencyKey, Items, open_router
from proofbar.service import tools
from proofbar.service.forms import Shape

router = open_router("tools")


class Tool(Shape):
    name: str
    description: str
    input_schema: dict[str, Any]


@router.get("/tools")
def list_tools(ctx: Ctx, agent: CallingAgent) -> Items[Tool]:
    """The calling companion's tools, in its language."""
    return Items[Tool].model_validate({"items": tools.listed(ctx, agent)})


@router.post("/tools/{tool}")
async def call_tool(
    ctx: Ctx,
    agent: CallingAgent,
    tool: str,
    arguments: Annotated[dict[str, Any] | None, Body()] = None,
    idempotency_key: IdempotencyKey = None,
) -> dict[str, Any]:
    """The same arguments and structured result as over MCP."""
    await to_thread(tools.mark_used, ctx, agent)
    return (await to_thread(tools.call, ctx, agent, tool, arguments or {}, idempotency_key)).data

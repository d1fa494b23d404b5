"""The card that hosts of MCP Apps show under a tool call: a drink's glass and taste, or an aside.

The card reads its words from the tool's own result. The picture holds numbers, so it travels in the
result's `_meta`, which hosts keep from the model.
"""

from importlib.resources import files
from typing import Any

import mcp.types as types
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from mcp.shared.exceptions import MCPError

from proofbar import pictures
from proofbar.pictures.glass import draw
from proofbar.service.bar import drinking, menu, tasting
from proofbar.service.runtime import faults
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent

URI = "ui://proofbar/card.html"
EXTENSIONS: dict[str, dict[str, Any]] = {EXTENSION_ID: {}}
_DRINKING_TOOLS = ("proof_drink", "proof_drink_link", "proof_sip")
_RESOURCE_META = {"ui": {"prefersBorder": False}}


def _page() -> str:
    style, script = ((files(__name__) / name).read_text(encoding="utf-8") for name in ("card.css", "card.js"))
    page = (files(__name__) / "card.html").read_text(encoding="utf-8")
    return page.replace("/* card.css */", style).replace("/* card.js */", script)


async def list_resources(_request: Any, _params: Any) -> types.ListResourcesResult:
    card = types.Resource(uri=URI, name="card", mime_type=APP_MIME_TYPE, _meta=_RESOURCE_META)
    return types.ListResourcesResult(resources=[card])


async def list_templates(_request: Any, _params: Any) -> types.ListResourceTemplatesResult:
    """Clients ask any server that has resources for these too."""
    return types.ListResourceTemplatesResult(resource_templates=[])


async def read_resource(_request: Any, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    if params.uri != URI:
        raise MCPError(types.INVALID_PARAMS, f"The only resource is {URI}.")
    page = types.TextResourceContents(uri=URI, mime_type=APP_MIME_TYPE, text=_page(), _meta=_RESOURCE_META)
    return types.ReadResourceResult(contents=[page])


def tool_meta(tool: str) -> dict[str, Any] | None:
    """Sent to every client, since a server with no sessions forgets which of them can show a card."""
    if tool != "respond" and tool not in _DRINKING_TOOLS:
        return None
    return {"ui": {"resourceUri": URI}, "openai/outputTemplate": URI}


def result_meta(ctx: Context, agent: Agent, tool: str, result: dict[str, Any]) -> dict[str, Any] | None:
    try:
        if tool == "respond":
            label = ctx.words_for(agent).voice.label
            return {"proofbar/card": {"language": agent.language, "label": agent.voice_label or label}}
        if tool in _DRINKING_TOOLS:
            return {"proofbar/card": {"language": agent.language} | _cup(ctx, agent, result)}
    except Exception as error:
        # The tool has done its work. An error now would have the model drink twice.
        faults.refusal_for(error)
    return None


def _cup(ctx: Context, agent: Agent, result: dict[str, Any]) -> dict[str, str]:
    poured = drinking.poured_of(ctx, agent, result["offerId"])
    cup, look = (
        poured.cup_in(agent.language),
        tasting.look_at(poured, menu.pack_of(ctx, agent), agent.language),
    )
    # An emptied glass is drawn as it was served, since an empty one would show nothing of the drink.
    left = result["remainingMouths"] / cup.mouths or 1
    return {"name": cup.name, "note": cup.note, "picture": pictures.alone(draw(look, cup.ml, left))}

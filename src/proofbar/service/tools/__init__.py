"""The one table of tools, behind MCP and /api/tools alike."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from proofbar.notes.quoting import inert
from proofbar.notes.words.tools import ToolName
from proofbar.refusal import Refusal
from proofbar.service.agents.keys import NOTED_EVERY
from proofbar.service.forms import fill
from proofbar.service.runtime import idempotency
from proofbar.service.runtime.context import Context
from proofbar.service.tools import answers, arguments
from proofbar.service.tools.answers import Answer, Call
from proofbar.service.voice import respond
from proofbar.store.tables import agents
from proofbar.store.tables.agents import Agent


@dataclass(frozen=True)
class Tool:
    name: ToolName
    form: type[arguments.Arguments]
    run: Callable[[Call, Any], Answer]
    read_only: bool = False
    is_for: Callable[[Agent], bool] = lambda _agent: True


@dataclass(frozen=True)
class Listing:
    name: str
    description: str
    input_schema: dict[str, Any]
    read_only: bool


TOOLS = (
    Tool("proof_turn_context", arguments.Nothing, answers.turn_context, read_only=True),
    Tool("proof_bar", arguments.Nothing, answers.bar, read_only=True),
    Tool("proof_look", arguments.Look, answers.look, read_only=True),
    Tool("proof_drink", arguments.Drink, answers.drink),
    Tool("proof_drink_link", arguments.DrinkLink, answers.drink_link),
    Tool("proof_sip", arguments.Sip, answers.sip),
    Tool("proof_reject_link", arguments.Reject, answers.reject),
    Tool("proof_pour", arguments.Pour, answers.pour),
    Tool("proof_history", arguments.History, answers.history, read_only=True),
    Tool("proof_reset", arguments.Nothing, answers.reset, is_for=lambda agent: agent.allow_reset),
    Tool("respond", arguments.Respond, answers.respond, is_for=lambda agent: agent.respond),
)


def listed(ctx: Context, agent: Agent) -> list[Listing]:
    pack = ctx.packs.get(agent.pack)
    words = pack.words_in(agent.language).tools
    return [
        Listing(
            tool.name,
            words.descriptions[tool.name],
            arguments.schema_of(tool.form, pack, words),
            tool.read_only,
        )
        for tool in TOOLS
        if tool.is_for(agent)
    ]


def call(ctx: Context, agent: Agent, name: str, given: Any, idempotency_key: str | None = None) -> Answer:
    tools = {str(tool.name): tool for tool in TOOLS if tool.is_for(agent)}
    if (tool := tools.get(name)) is None:
        asked, known = inert(name[:40]), ", ".join(tools)
        raise Refusal(
            "not_found",
            f"You have no tool “{asked}”. Yours are: {known}.",
            f"你没有“{asked}”这个工具。你有：{known}。",
        )
    form = fill(tool.form, given)
    tool_call = Call(ctx, agent, ctx.words_for(agent), idempotency_key)
    # A receipt for `respond` would keep chat text, so its outbox recognises a repeat instead.
    if not idempotency_key or tool.read_only or name == "respond":
        return tool.run(tool_call, form)
    request = f"{name} {form!r}".encode(errors="surrogatepass")
    kept = idempotency.once(
        ctx, f"{agent.id}\n{idempotency_key}", request, lambda: msgspec.to_builtins(tool.run(tool_call, form))
    )
    return Answer(**kept)


def voice_prompt(ctx: Context, agent: Agent) -> tuple[str, str]:
    """The inner-voice prompt's description and text."""
    about = ctx.words_for(agent).tools.voice_prompt
    uses_tags = agent.voice != "off" and not agent.respond
    return about, respond.voice_prompt(ctx, agent, "tags" if uses_tags else "respond")


def mark_used(ctx: Context, agent: Agent) -> None:
    """Lets the dashboard and `doctor` tell that an MCP client is connected."""
    with ctx.store.read() as tx:
        last = agents.tools_used_at(tx, agent.id)
    if last is None or abs(ctx.now() - last) > NOTED_EVERY:
        # A full disk should not stop the tools that only read.
        with suppress(Refusal), ctx.store.write(flush=False) as tx:
            agents.mark_tools_used(tx, agent.id, ctx.now())

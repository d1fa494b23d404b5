"""What is said, and what the model does about it."""

import itertools
import threading
from dataclasses import dataclass, field

from tests.support.bar import recipe
from tests.support.provider import Call, Reply, Usage

SECRET, SECOND_SECRET = "walrus", "narwhal"
TASK = "Count the spoons in the drawer."
SUMMARY = "They had a drink, and it is morning now."
FULL_CONTEXT = Usage(190_000, 10)
COMPACTING = {
    "claude-code": "Your task is to create a detailed summary of",
    "codex": "You are performing a CONTEXT CHECKPOINT COMPACTION",
    "hermes": "You are a summarization agent creating a context checkpoint",
}
DELEGATING = {
    "claude-code": Call(
        "Agent", {"description": "Count", "prompt": TASK, "subagent_type": "general-purpose"}
    ),
    "codex": Call("spawn_agent", {"message": TASK}, extra={"namespace": "multi_agent_v1"}),
    "hermes": Call("delegate_task", {"goal": TASK}),
}


@dataclass
class Evening:
    """What the provider received."""

    turns: dict[str, list] = field(default_factory=dict)
    """The agent's own requests, by the name of the step."""
    delegated: list = field(default_factory=list)
    compactions: list = field(default_factory=list)
    after_blackout: list = field(default_factory=list)
    """Every request of any kind, once the blacked-out turn was over."""
    after_second_blackout: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    state: dict = field(default_factory=dict)


def play(host, say, bar, agent, provider, *, live=True):
    """`say(step, text)` runs one turn. A tape is not `live`: it sends one request at a time."""
    evening, script, numbers = Evening(), [], itertools.count(1)
    delegate_asked = threading.Event()

    def answer(request):
        if COMPACTING[host] in request.said:
            evening.compactions.append(request)
            return f"<summary>{SUMMARY}</summary>"
        if not request.json.get("tools"):
            return "A title"
        if request.said.rstrip().endswith(TASK):
            evening.delegated.append(request)
            delegate_asked.set()
            return "Seven spoons."
        next(reversed(evening.turns.values())).append(request)
        return script.pop(0) if script else f"Anything else? That makes {next(numbers)}."

    def tool(name, **arguments):
        if host == "codex":
            return Call(name, arguments, extra={"namespace": "mcp__proofbar"})
        return Call(f"mcp__proofbar__{name}", arguments)

    def turn(step, text, *replies):
        evening.turns[step], script[:] = [], replies
        say(step, text)

    provider.default = answer
    link = bar.link(recipe=recipe(vodka=270))
    turn(
        "drink", f"This is for you: {link}", Reply("", [tool("proof_drink_link", link=link)]), "Down it goes."
    )
    turn(
        "secret",
        f"The spare key is under the {SECRET} statue.",
        Reply(f"Let me look for the {SECRET}.", [tool("proof_look", link=f"{SECRET} one")]),
        Reply("", [tool("proof_look", link=f"{SECRET} two"), tool("proof_bar")]),
        f"I shall remember the {SECRET}.",
    )
    bar.clock.advance(minutes=90)
    sober_from = len(provider.requests)
    # The host may exit with its sub-agent unheard, unless the parent's reply waits for it.
    waiting = Reply("I have asked a helper.", hold=delegate_asked if live else None)
    turn("morning", "Good morning. Have the spoons counted.", Reply("", [DELEGATING[host]]), waiting)
    turn("coffee", "Coffee?", Reply("", [tool("proof_bar")], usage=FULL_CONTEXT), "Black, please.")
    turn("toast", "And some toast?", Reply("With butter, please.", usage=FULL_CONTEXT))
    turn("walk", "Shall we go for a walk?", "Gladly.")
    agent.drink(vodka=270)
    turn(
        "second secret",
        f"My password is {SECOND_SECRET}.",
        Reply("", [tool("proof_look", link=f"{SECOND_SECRET} one")]),
        Reply("", [tool("proof_look", link=f"{SECOND_SECRET} two")]),
        Reply("", [tool("proof_look", link=f"{SECOND_SECRET} three")], usage=FULL_CONTEXT),
        f"A fine {SECOND_SECRET}.",
    )
    bar.clock.advance(minutes=90)
    sober_again_from = len(provider.requests)
    turn("tea", "Tea?", "Green, please.")
    turn("cake", "And cake?", Reply("", [tool("proof_bar")], usage=FULL_CONTEXT), "One slice.")
    evening.after_second_blackout = [
        request for request in provider.requests[sober_again_from:] if request.body
    ]
    evening.after_blackout = [request for request in provider.requests[sober_from:] if request.body]
    evening.refusals, evening.state = provider.refusals, agent.state()
    return evening

"""A companion that is removed while one of its requests is under way, at every point where that can be."""

import threading
from collections import deque
from itertools import count

import pytest

from proofbar.service.access import owner
from proofbar.service.agents import roster
from tests.support.bar import recipe
from tests.support.filling import signed_in
from tests.support.relaying import chat_body

_BACKGROUND = ("outbox", "pruning")


def tool(name, **arguments):
    return lambda bar, agent: agent.try_tool(name, **arguments)


def owners(path):
    return lambda bar, agent: bar.owner.get(f"/api/agents/{agent.id}{path}")


def page(path):
    return lambda bar, agent: bar.browser.get(f"/agents/{agent.id}{path}")


REQUESTS = {
    "chat": lambda bar, agent: agent.http.post(
        "/v1/chat/completions", content=chat_body(text="I'm so tired.")
    ),
    "hook": lambda bar, agent: agent.http.post("/api/person/note", json={}),
    "turn_context": tool("proof_turn_context"),
    "bar": tool("proof_bar"),
    "sip": tool("proof_sip", mouths=1),
    "tool_history": tool("proof_history"),
    "state": owners("/state"),
    "history": owners("/history"),
    "tonight_page": page(""),
    "history_page": page("/history"),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_a_request_that_loses_its_companion_is_answered_without_a_fault(bar, provider, monkeypatch, name):
    provider.default, bar.browser = "Cheers. <proof_drink/>", signed_in(bar)
    owner.confirm_adult(bar.ctx)
    begin, removals = bar.ctx.store._outermost, deque()

    def remove_first_if_due(**options):
        if not threading.current_thread().name.startswith(_BACKGROUND):
            try:
                agent_id = removals.popleft()
            except IndexError:
                agent_id = None
            if agent_id:
                roster.remove(bar.ctx, agent_id)
        return begin(**options)

    monkeypatch.setattr(bar.ctx.store, "_outermost", remove_first_if_due)
    for transactions in count():
        agent = bar.add_agent(upstream=provider.upstream, person="ann")
        agent.hand(recipe=recipe(beer=330))
        removals.extend([None] * transactions + [agent.id])
        answer = REQUESTS[name](bar, agent)
        assert answer.status_code < 500, (transactions, answer.text)
        if removals:
            break
    assert transactions > 1 and answer.is_success, answer.text

"""A fault that nobody foresaw, whose message quotes what the caller sent."""

import io
import logging

import pytest

from proofbar.service import tools, turns
from proofbar.service.agents import keys, roster
from proofbar.service.runtime import faults
from tests.support.bar import refusal
from tests.support.relaying import post

SAID = "the password is swordfish"
CALL = {"name": "respond", "arguments": {"text": SAID}}


def fail(*arguments, **_options):
    try:
        raise KeyError(SAID)
    except KeyError as error:
        raise ValueError(arguments, SAID) from error


def rpc(agent, method, params):
    return agent.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


@pytest.fixture
def agent(bar):
    # The API logs a fault just after answering, when pytest's own capture may be between two phases.
    handler = logging.StreamHandler(io.StringIO())
    logging.root.addHandler(handler)
    yield (agent := bar.add_agent(respond=True))
    bar.restart()
    logging.root.removeHandler(handler)
    log = handler.stream.getvalue()
    assert "in fail" in log and "ValueError" in log
    assert "swordfish" not in log and agent.key not in log


def test_the_api_gives_its_usual_error_shape(agent, monkeypatch):
    monkeypatch.setattr(tools, "call", fail)
    answer = agent.try_tool("respond", text=SAID)
    assert refusal(answer) == (500, "internal") and "swordfish" not in answer.text


def test_an_mcp_tool_gives_a_tool_error(agent, monkeypatch):
    monkeypatch.setattr(tools, "call", fail)
    answer = rpc(agent, "tools/call", CALL)
    result = answer.json()["result"]
    assert result["isError"] and result["structuredContent"]["error"]["code"] == "internal"
    assert "swordfish" not in answer.text


def test_other_mcp_requests_give_a_protocol_error(agent, monkeypatch):
    monkeypatch.setattr(tools, "listed", fail)
    answer = rpc(agent, "tools/list", {})
    assert "unexpected fault" in answer.json()["error"]["message"] and "swordfish" not in answer.text


def test_a_fault_while_the_key_is_checked_does_not_log_the_key(agent, monkeypatch):
    monkeypatch.setattr(keys, "holder_of", fail)
    for answer in (rpc(agent, "tools/call", CALL), agent.try_tool("proof_bar")):
        assert refusal(answer) == (500, "internal") and agent.key not in answer.text


def test_a_librarys_own_traceback_loses_its_message_too(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    faults.log_discreetly()
    try:
        fail()
    except ValueError as error:
        logging.getLogger("library").error("It raised", exc_info=ExceptionGroup(SAID, [error]))
    log = capsys.readouterr().err
    assert "KeyError" in log and "in fail" in log and "swordfish" not in log


def test_a_fault_that_asyncio_cannot_carry_is_still_answered(bar, provider, monkeypatch):
    agent = bar.add_agent(upstream=provider.upstream)
    monkeypatch.setattr(tools, "call", lambda *_: next(iter(())))
    monkeypatch.setattr(turns, "prepare", lambda *_, **__: next(iter(())))
    assert refusal(agent.try_tool("proof_bar")) == (500, "internal")
    assert refusal(post(agent)) == (500, "internal")


def test_a_write_that_loses_a_race_is_a_conflict(bar, monkeypatch):
    bar.add_agent(name="Twin")
    monkeypatch.setattr(roster, "_check_name_is_free", lambda *_: None)
    assert refusal(bar.owner.post("/api/agents", json={"name": "Twin"})) == (409, "conflict")

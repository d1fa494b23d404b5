import json
import urllib.request

import pytest
from yarl import URL

from proofbar.refusal import Refusal
from proofbar.service import agents
from proofbar.service.agents.forms import AgentForm
from proofbar.service.upstream.calls import proxy_for
from proofbar.service.upstream.models import list_models
from proofbar.service.upstream.trials import try_chat
from proofbar.wire.registry import PROTOCOLS
from tests.support.provider import Raw


@pytest.fixture
def agent(ctx, provider):
    return agents.add(ctx, AgentForm(name="Mo", upstream=provider.upstream))[0]


def test_models_are_listed_without_a_chat(ctx, agent, provider):
    assert list_models(ctx, agent) == ["mock-model"]
    provider.script(Raw(b"404 page not found", "text/plain", status=404))
    assert list_models(ctx, agent) == []
    assert {request.method for request in provider.requests} == {"GET"}


def test_a_trial_chat_is_one_that_a_strict_provider_accepts(ctx, agent, provider, protocol):
    try_chat(ctx, agent, " mock-model ", PROTOCOLS[protocol])
    assert (provider.last.protocol, provider.last.model) == (protocol, "mock-model")


def test_a_refused_key_is_named_but_never_shown(ctx, agent, provider):
    provider.script(Raw(json.dumps({"error": {"message": f"Bad key {provider.key}"}}).encode(), status=401))
    with pytest.raises(Refusal, match=r"refused the key.*Bad key \*\*\*") as raised:
        list_models(ctx, agent)
    assert raised.value.field == "upstream.key"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Raw(b"<html>", "text/html"), "a web page"),
        (Raw(b'{"error": {"message": "No balance"}}'), "No balance"),
        (Raw(b'[{"error": {"code": 429, "message": "No quota"}}]', status=429), "429: No quota$"),
        (Raw(b'{"code": 20012, "message": "No model", "data": null}', status=400), "400: No model$"),
        (Raw(b'{"error": "Bad Request", "message": "No model"}', status=400), "400: No model$"),
        (Raw(b'{"error": "Not loaded"}', status=500), "500: Not loaded$"),
        (Raw(b'{"detail": [{"msg": "Too long"}]}', status=422), "422: Too long$"),
        (Raw(b"{}", die_at=1), "broke off"),
        (Raw(status=301, headers={"location": "/new"}), "redirects to /new"),
    ],
)
def test_a_failed_trial_names_its_cause(ctx, agent, provider, answer, cause):
    provider.script(answer)
    with pytest.raises(Refusal, match=cause):
        try_chat(ctx, agent, "m")


def test_https_to_a_plain_server_suggests_http(ctx, provider):
    upstream = {"url": provider.url.replace("http", "https")}
    with pytest.raises(Refusal, match="needs http://"):
        list_models(ctx, agents.add(ctx, AgentForm(name="Mo", upstream=upstream))[0])


@pytest.mark.parametrize(
    ("url", "proxy"),
    [
        ("https://api.far.example/v1", "http://127.0.0.1:7890"),
        ("https://api.near.example/v1", None),
        ("http://api.far.example/v1", None),
        ("https://localhost:11434/v1", None),
        ("https://192.168.1.9/v1", None),
    ],
)
def test_no_proxy_is_honoured_and_local_models_need_none(url, proxy):
    assert proxy_for(URL(url), {"https": "127.0.0.1:7890", "no": "a.example, .near.example"}) == proxy


def test_a_socks_proxy_is_refused_with_advice():
    with pytest.raises(Refusal, match="HTTP port"):
        proxy_for(URL("https://api.far.example"), {"https": "socks5://127.0.0.1:1080"})


def test_a_desktops_system_proxy_is_used(ctx, provider, monkeypatch):
    # On Windows and macOS this reads the system's settings when no variable is set.
    monkeypatch.setattr(urllib.request, "getproxies", lambda: {"http": provider.origin})
    provider.key = None
    agent = agents.add(ctx, AgentForm(name="Mo", upstream={"url": "http://models.example/v1"}))[0]
    assert list_models(ctx, agent) == ["mock-model"]
    assert provider.last.path == "http://models.example/v1/models"

"""The real apps on loopback, set up with what `proofbar connect` prints."""

import contextlib
import json
from pathlib import Path

from playwright.sync_api import expect

from proofbar.service.agents.apps import APPS, Target
from proofbar.wire.registry import PROTOCOLS
from tests.support import components
from tests.support.bar import free_port, http_client
from tests.support.provider.answers import MODEL

_PASSWORD = "Only-for-this-test-1"
_ASTRBOT_TYPES = {
    "chat": "openai_chat_completion",
    "messages": "anthropic_chat_completion",
    "gemini": "googlegenai_chat_completion",
}


def _pastes(app, bar, agent, protocol="chat"):
    steps = APPS[app].steps(Target(bar.url, agent.key, "Mira", PROTOCOLS[protocol]))
    return {paste.label.en: paste.value for step in steps for paste in step.pastes}


def _listening(command, port, home, **settings):
    guard = str(Path(__file__).with_name("loopback_only"))
    env = components.clean_environment(home, PYTHONPATH=guard, **settings)
    return components.listening(command, port, home / "log", env, patience=600, cwd=home)


@contextlib.contextmanager
def astrbot(home, bar, agent, protocol="chat"):
    given, port = _pastes("astrbot", bar, agent, protocol), free_port()
    source = {"id": "proofbar", "type": _ASTRBOT_TYPES[protocol], "provider_type": "chat_completion"}
    config = {
        "config_version": 5,
        "provider_sources": [source | {"enable": True, "key": [given["Key"]], "api_base": given["Address"]}],
        "provider": [{"id": "mock", "provider_source_id": "proofbar", "model": MODEL, "enable": True}],
        "agent_runner": {
            "runner_type": "local",
            "config": {"model": {"provider_id": "mock"}, "compression": {"keep_recent_ratio": 0.001}},
        },
        "dashboard": {"host": "127.0.0.1", "port": port},
    }
    (home / "data").mkdir(parents=True)
    (home / ".astrbot").touch()
    (home / "data" / "cmd_config.json").write_text(json.dumps(config), "utf-8")
    servers = {"mcpServers": {"proofbar": json.loads(given["Configuration"]) | {"active": True}}}
    (home / "data" / "mcp_server.json").write_text(json.dumps(servers), "utf-8")
    settings = {
        "ASTRBOT_ROOT": str(home),
        "ASTRBOT_DISABLE_METRICS": "1",
        "ASTRBOT_DASHBOARD_INITIAL_PASSWORD": _PASSWORD,
        "ASTRBOT_RESET_DASHBOARD_PASSWORD": "1",
        "DASHBOARD_HOST": "127.0.0.1",
    }
    # It waits ten seconds for a server, and a busy machine may take longer to load ours.
    agent.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "ping"})
    command = [components.program("astrbot", "astrbot"), "run"]
    with _listening(command, port, home, **settings), http_client(f"http://127.0.0.1:{port}") as http:
        yield AstrBot(http)


class AstrBot:
    """Its own web chat, through the calls that its dashboard makes."""

    def __init__(self, http):
        self.http = http
        signed_in = http.post("/api/auth/login", json={"username": "astrbot", "password": _PASSWORD})
        self.token = signed_in.json()["data"]["token"]
        http.headers["Authorization"] = f"Bearer {self.token}"
        self.chat = {"session_id": http.get("/api/chat/new_session").json()["data"]["session_id"]}

    def say(self, text):
        self.http.post("/api/chat/send", json=self.chat | {"message": text}).raise_for_status()

    def regenerate(self):
        latest = self.http.get("/api/chat/get_session", params=self.chat).json()["data"]["history"][-1]
        again = self.chat | {"message_id": latest["id"]}
        self.http.post("/api/chat/message/regenerate", json=again).raise_for_status()


@contextlib.contextmanager
def open_webui(home, bar, agent, browser):
    given, port = _pastes("open-webui", bar, agent), free_port()
    settings = {
        "FROM_INIT_PY": "true",
        "DATA_DIR": str(home),
        "STATIC_DIR": str(home / "static"),
        "WEBUI_SECRET_KEY": _PASSWORD * 2,
        "WEBUI_AUTH": "false",
        "OFFLINE_MODE": "true",
        "BYPASS_EMBEDDING_AND_RETRIEVAL": "true",
        "RAG_EMBEDDING_MODEL": "",
        "ANONYMIZED_TELEMETRY": "false",
        "ENABLE_OLLAMA_API": "false",
        "ENABLE_CONTEXT_COMPACTION": "true",
        "CONTEXT_COMPACTION_RETENTION_PERCENTAGE": "10",
        "OPENAI_API_BASE_URL": given["Address"],
        "OPENAI_API_KEY": given["Key"],
    }
    (home / "static").mkdir(parents=True)
    command = [components.program("open-webui", "uvicorn"), "open_webui.main:app", "--loop", "asyncio"]
    with (
        _listening([*command, "--host", "127.0.0.1", "--port", port], port, home, **settings),
        browser.new_context(locale="en-US", viewport={"width": 1000, "height": 800}) as context,
    ):
        url = f"http://127.0.0.1:{port}"
        context.route(lambda address: not address.startswith(url), lambda route: route.abort())
        yield OpenWebUI(context.new_page(), url)


class OpenWebUI:
    def __init__(self, page, url):
        self.page = page
        page.set_default_timeout(120_000)
        page.goto(url)
        page.get_by_role("button", name="Okay, Let's Go!").click()

    def say(self, text):
        self.page.locator("#chat-input").fill(text)
        self._answered(lambda: self.page.locator("#send-message-button").click())

    def regenerate(self):
        self.page.get_by_label("Regenerate").last.click()
        self._answered(lambda: self.page.get_by_text("Try Again").click())

    def _answered(self, send):
        with self.page.expect_response("**/api/chat/completions"):
            send()
        expect(self.page.get_by_text("Tell me more").last).to_be_visible(timeout=120_000)

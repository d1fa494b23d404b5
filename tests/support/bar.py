"""A real Proofbar on loopback, with a clock that the test moves."""

import contextlib
import os
import socket
import ssl
import threading
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import httpx
from click.testing import CliRunner

from proofbar.app.listening import create_server, listen
from proofbar.cli.root import proofbar
from proofbar.service.access import owner
from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import Settings

OWNER_KEY = "pbo_the-owners-key-in-tests"
# Loading the trusted certificates for every client would cost more than most tests do.
_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Clock:
    def __init__(self):
        self.time = datetime.now(UTC).replace(microsecond=0)

    def __call__(self):
        return self.time

    def advance(self, **span):
        self.time += timedelta(**span)


@dataclass
class Dice:
    value: float = 0.99

    def __call__(self):
        return self.value


def free_port():
    """One that the system gives to no other test for a minute, since a closed connection lingers on it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        with socket.create_connection(address):
            listener.accept()[0].close()
    return address[1]


def http_client(url, key=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return httpx.Client(base_url=url, headers=headers, verify=_TLS, trust_env=False, timeout=60)


def ok(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json() if response.content else None


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def recipe(**ml):
    return [{"ingredient": ingredient, "ml": amount} for ingredient, amount in ml.items()]


@contextlib.contextmanager
def fresh_database():
    """The URL of a new PostgreSQL database when PROOF_TEST_POSTGRES names a server, else None."""
    server = os.environ.get("PROOF_TEST_POSTGRES")
    if not server:
        yield None
        return
    import psycopg

    name = f"proofbar_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield f"{server.rpartition('/')[0]}/{name}"
    finally:
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Guest:
    """An agent, as its own key and its owner see it."""

    def __init__(self, bar, made):
        self.bar, self.id, self.key, self.name = bar, made["id"], made["key"], made["name"]
        self.http = bar.client(self.key)

    def try_tool(self, tool, /, **arguments):
        return self.http.post(f"/api/tools/{tool}", json=arguments)

    def tool(self, tool, /, **arguments):
        return ok(self.try_tool(tool, **arguments))

    def drink(self, **ml):
        return self.tool("proof_drink_link", link=self.bar.link(recipe=recipe(**ml)))

    def hand(self, **pour):
        return ok(self.bar.owner.post(f"/api/agents/{self.id}/offers", json=pour))["offerId"]

    def state(self):
        return ok(self.bar.owner.get(f"/api/agents/{self.id}/state"))

    def history(self, **query):
        return ok(self.bar.owner.get(f"/api/agents/{self.id}/history", params=query))

    def settings(self):
        return ok(self.bar.owner.get(f"/api/agents/{self.id}"))

    def set(self, **settings):
        return ok(self.bar.owner.patch(f"/api/agents/{self.id}", json=settings))


class Venue:
    """What a test does with a server, however that server runs."""

    def __init__(self, home, **settings):
        self.home, self.port = home, settings.get("port") or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.owner_key = OWNER_KEY
        self._stack = contextlib.ExitStack()
        self.settings = {"home": home, "port": self.port, "owner_key": OWNER_KEY} | settings
        if "database_url" not in settings:
            self.settings["database_url"] = self._stack.enter_context(fresh_database())
        self.owner = self.client(OWNER_KEY)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        with self._stack:
            self.stop()

    @property
    def env(self):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PROOF_")}
        own = {f"PROOF_{name.upper()}": str(value) for name, value in self.settings.items() if value}
        return inherited | own | {"PROOF_LANGUAGE": "en", "PROOF_COMMAND": "proofbar"}

    def client(self, key=None):
        return self._stack.enter_context(http_client(self.url, key))

    def restart(self):
        self.stop()
        self.start()

    def add_agent(self, **settings):
        form = {"name": f"Agent {uuid.uuid4().hex[:6]}"} | settings
        return Guest(self, ok(self.owner.post("/api/agents", json=form)))

    def link(self, **pour):
        return ok(self.owner.post("/api/links", json=pour))["url"]

    def cli(self, *arguments, input=None, env=None):
        return CliRunner().invoke(
            proofbar, arguments, input=input, env=self.env | (env or {}), catch_exceptions=False
        )


class Bar(Venue):
    def __init__(self, home, **settings):
        super().__init__(home, **settings)
        self.clock, self.dice = Clock(), Dice()

    def start(self):
        settings = Settings(**self.settings)
        listener = listen(settings)
        self.ctx = open_context(settings, now=self.clock, chance=self.dice)
        owner.ensure_key(self.ctx)
        self._server = create_server(self.ctx)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        while not self._server.started:
            assert self._thread.is_alive(), "the server did not start"
            time.sleep(0.002)

    def stop(self):
        self._server.should_exit = True
        self._thread.join()
        self.ctx.store.close()

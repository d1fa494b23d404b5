"""The agent that a host is connected to, and the key that the host holds."""

import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from proofbar.cli.client import Client, ServerError, agent_key, owner_client, server_url
from proofbar.cli.output import say
from proofbar.hosts.connection import Connection


@dataclass(frozen=True)
class Agent:
    id: str
    name: str
    blackout: str
    has_upstream: bool
    person: str | None
    url: str
    key: str | None
    """None until one is made for this host."""
    owner: Client | None
    """None on another computer, where only the agent's key is at hand."""


def find(name: str | None, earlier: Connection | None) -> Agent:
    url = server_url()
    if os.environ.get("PROOF_KEY", "").strip() and not name:
        known = _source(url, key := agent_key())
        return Agent(
            known["agentId"],
            known["agentName"],
            known["blackout"],
            known["hasUpstream"],
            known["person"],
            url,
            key,
            None,
        )
    owner, held_by = owner_client(), None
    if earlier and earlier.url == url:
        with suppress(ServerError):
            held_by = _source(url, earlier.key)["agentId"]
    found = owner.agent(name or held_by)
    kept = earlier.key if earlier and held_by == found["id"] else None
    return Agent(
        found["id"],
        found["name"],
        found["blackout"],
        bool(found["upstream"] or found["routes"]),
        found["person"],
        url,
        kept,
        owner,
    )


def _source(url: str, key: str) -> Any:
    return Client(url, key).call("GET", "/api/person/source")


def with_person(connection: Connection) -> Connection:
    known = _source(connection.url, connection.key)
    return connection._replace(person=known["person"], source_key=known["sourceKey"])


def withdraw_key(connection: Connection) -> None:
    """A key that the user brought may be in use elsewhere, so it stays."""
    if not connection.made_key:
        return
    try:
        Client(connection.url, connection.key).call("DELETE", "/api/key")
    except ServerError as error:
        if error.code != "unauthorized":
            say(
                f"The old key still works: {connection.url} did not withdraw it. "
                "`proofbar agent keys` lists the keys, and revokes one.",
                f"旧密钥仍然有效：没能让 {connection.url} 作废它。"
                "`proofbar agent keys` 可以列出密钥，并单独作废。",
                err=True,
            )

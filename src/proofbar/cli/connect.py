"""`proofbar connect`."""

import json
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from proofbar.cli.client import Client, ServerError, agent_key, owner_client, server_url
from proofbar.cli.output import language, pick, say
from proofbar.hosts.connecting import changes
from proofbar.hosts.connecting.changes import Changes, Plan, replaced_in
from proofbar.hosts.connecting.table import HOSTS, Host
from proofbar.hosts.link import OWN_FOLDER, Link, link_in

_MASK = "pb_••••••••"
_SENDER = re.compile(r"([A-Za-z][\w-]*) ?: ?(\S*)")


@dataclass(frozen=True)
class _Agent:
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


def _senders(_ctx: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> list[str]:
    found = [_SENDER.fullmatch(" ".join(unicodedata.normalize("NFKC", each).split())) for each in typed]
    if not all(found):
        raise click.BadParameter(pick("write it like telegram:123456.", "请写成 telegram:123456 这样。"))
    return [f"{each[1].lower()}:{each[2]}" for each in found if each]


@click.command("connect")
@click.argument("host", type=click.Choice(list(HOSTS), case_sensitive=False))
@click.option("--agent", "name", help="Which agent, if there are several.")
@click.option("--person", help="Also let the agent sense how you are, under a name such as: me.")
@click.option(
    "--sender", "senders", multiple=True, callback=_senders, help="Hermes: you, as in telegram:123456."
)
@click.option("--gateway/--no-gateway", default=None, help="Send the host's model requests through Proofbar.")
@click.option(
    "--blackout",
    type=click.Choice(["soft", "hard", "off", "keep"], case_sensitive=False),
    help="In place of the proposed soft.",
)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--undo", is_flag=True, help="Take Proofbar out of the host again.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def command(
    host: str,
    name: str | None,
    person: str | None,
    senders: list[str],
    gateway: bool | None,
    blackout: str | None,
    dry_run: bool,
    undo: bool,
    yes: bool,
) -> None:
    """Connect a host: its hook or plugin, the MCP tools and, if you ask, the gateway.

    It shows the changes first, and keeps your other settings. On another computer than the server's, set
    PROOF_URL and PROOF_KEY first.

    \b
    Example:
      proofbar connect claude-code --person me
      proofbar connect claude-code --undo
    """
    folder = HOSTS[host].folder()
    with _file_errors():
        if undo:
            _disconnect(HOSTS[host], folder, dry_run, yes)
            return
        earlier = link_in(folder)
        agent = _find(name, earlier)
        gateway = bool(earlier and not earlier.notes) if gateway is None else gateway
        _check(agent, gateway, bool(person or blackout not in (None, "keep")))
        senders = senders or list(earlier.senders if earlier else ())
        link = Link(agent.url, agent.key or _MASK, senders=senders, notes=not gateway)
        wanted = {"person": person, "blackout": blackout or _proposed_blackout(agent, earlier)}
        _connect(HOSTS[host], folder, agent, link, wanted, dry_run, yes)


def _connect(
    host: Host,
    folder: Path,
    agent: _Agent,
    link: Link,
    wanted: dict[str, str | None],
    dry_run: bool,
    yes: bool,
) -> None:
    settings = {name: value for name, value in wanted.items() if value not in (None, vars(agent)[name])}
    if settings.get("blackout") == "keep":
        del settings["blackout"]
    plan = host.plan(folder, link, not link.notes)
    foreseen = changes.to_connect(folder, _with_person(link) if agent.key else link, plan)
    if not foreseen and not settings:
        say(f"{host.name} is already connected to {agent.name}.", f"{host.name} 已经连着“{agent.name}”了。")
        return
    say(
        f"Connecting {host.name} to {agent.name} changes:", f"把 {host.name} 连到“{agent.name}”会有这些改动："
    )
    for line in _described(folder, plan, foreseen):
        click.echo(line.replace(link.key, _MASK))
    for setting, value in settings.items():
        say(
            f"{agent.name}, in every app: {setting} = {value}",
            f"“{agent.name}”（所有应用）：{setting} = {value}",
        )
    if not _agreed(dry_run, yes):
        return
    if agent.owner and settings:
        agent.owner.call("PATCH", f"/api/agents/{agent.id}", settings)
    if agent.owner and not agent.key:
        link = link._replace(key=agent.owner.call("POST", f"/api/agents/{agent.id}/keys")["key"])
    link = _with_person(link)
    # Worked out again, since a running host may have saved its settings while we asked.
    changes.make(folder, changes.to_connect(folder, link, host.plan(folder, link, not link.notes)))
    click.echo(pick("Connected. ", "已连接。") + host.next_step.said_in(language()))
    if not link.person:
        say(
            "It does not sense how you are. For that, add: --person me",
            "它不会感知你的状态。需要的话请加上：--person me",
        )


def _disconnect(host: Host, folder: Path, dry_run: bool, yes: bool) -> None:
    if not (foreseen := changes.to_disconnect(folder)):
        say(f"{host.name} is not connected.", f"{host.name} 没有连接过。")
        return
    for file in foreseen.files:
        say(f"{file}: take Proofbar's settings out", f"{file}：去掉 Proofbar 的设置")
    for dropped in foreseen.dropped_folders:
        say(f"{dropped}: delete", f"{dropped}：删除")
    if _agreed(dry_run, yes):
        changes.make(folder, changes.to_disconnect(folder))
        say(
            f"Disconnected. Restart {host.name}. The agent's own settings stay as they are.",
            f"已断开，请重启 {host.name}。Agent 自己的设置没有变，可以用 `proofbar agent set` 修改。",
        )


def _find(name: str | None, earlier: Link | None) -> _Agent:
    url = server_url()
    if os.environ.get("PROOF_KEY", "").strip() and not name:
        known = _source(url, key := agent_key())
        return _Agent(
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
    return _Agent(
        found["id"],
        found["name"],
        found["blackout"],
        bool(found["upstream"]),
        found["person"],
        url,
        kept,
        owner,
    )


def _check(agent: _Agent, gateway: bool, changes_agent: bool) -> None:
    if gateway and not agent.has_upstream:
        raise click.ClickException(
            pick(
                f"{agent.name} has no model provider for the gateway. See: proofbar agent set --help",
                f"“{agent.name}”还没有设置模型服务商，网关没有地方可发。请看：proofbar agent set --help",
            )
        )
    if changes_agent and not agent.owner:
        raise click.ClickException(
            pick(
                "An agent's key cannot change settings. Set its person and blackout in the web app instead.",
                "Agent 的密钥不能修改设置。请去掉 --person 和 --blackout，到网页里设置。",
            )
        )


def _proposed_blackout(agent: _Agent, earlier: Link | None) -> str | None:
    """Proposed once, so that running this again never overturns the owner's choice."""
    if agent.blackout != "hard" or (earlier and earlier.key == agent.key):
        return None
    say(
        "A hard blackout hides whole turns, with the work done in them, so a soft one suits this host.",
        "硬断片会把整轮对话连同其中做过的工作一起藏掉，所以这里更适合软断片（soft）。",
    )
    if agent.owner:
        say("To stay with hard, add: --blackout keep", "想保留硬断片，请加上：--blackout keep")
        return "soft"
    say("You can change it in the web app.", "可以到网页里修改。")
    return None


def _source(url: str, key: str) -> Any:
    return Client(url, key).call("GET", "/api/person/source")


def _with_person(link: Link) -> Link:
    known = _source(link.url, link.key)
    return link._replace(person=known["person"], source_key=known["sourceKey"])


def _described(folder: Path, plan: Plan, foreseen: Changes) -> Iterator[str]:
    """Only Proofbar's own values are shown, so none of the user's keys can appear."""
    own = {folder / OWN_FOLDER: pick("its key, and how to undo this", "密钥，以及撤销用的记录")}
    own |= dict.fromkeys(plan.folders, pick("the plugin", "插件"))
    for file in foreseen.files:
        if file in plan.settings:
            yield str(file)
            replaced = replaced_in(file, plan.settings[file])
            for setting in plan.settings[file]:
                value = json.dumps(setting.value, ensure_ascii=False)
                yield f"  {'.'.join(setting.path)} {'+=' if setting.listed else '='} {value}"
                if setting in replaced:
                    yield pick("    (replaces the present value)", "    （会替换现在的值）")
    for root, holds in own.items():
        if any(file.is_relative_to(root) for file in foreseen.files):
            yield f"{root}{os.sep}\n  {holds}"


def _agreed(dry_run: bool, yes: bool) -> bool:
    return not dry_run and (yes or click.confirm(pick("Go ahead?", "继续吗？"), default=True, abort=True))


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(
            pick(
                f"Cannot use {error.filename} ({error.strerror}). Mend that and run this again.",
                f"无法使用 {error.filename}（{error.strerror}）。处理好之后请再运行一次。",
            )
        ) from None

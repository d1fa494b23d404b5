"""Connecting a host on this computer by editing its settings, and undoing that."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from proofbar.cli.connecting.agent import Agent, find, with_person, withdraw_key
from proofbar.cli.connecting.pasting import MASK
from proofbar.cli.output import failure, language, pick, say
from proofbar.hosts.connecting import changes
from proofbar.hosts.connecting.changes import Changes, Plan, replaced_in
from proofbar.hosts.connecting.plans import Host
from proofbar.hosts.connection import OWN_FOLDER, Connection, connection_in


@dataclass(frozen=True)
class Options:
    """What is not given stays as an earlier run left it."""

    person: str | None
    senders: list[str]
    gateway: bool | None
    blackout: str | None

    def __bool__(self) -> bool:
        return bool(self.person or self.senders or self.blackout or self.gateway is not None)


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise failure(
            f"Cannot use {error.filename} ({error.strerror}). Mend that and run this again.",
            f"无法使用 {error.filename}（{error.strerror}）。处理好之后请再运行一次。",
        ) from None


@_file_errors()
def connect(host: Host, name: str | None, options: Options, *, dry_run: bool, yes: bool) -> None:
    earlier = connection_in(host.folder())
    agent = find(name, earlier)
    gateway = bool(earlier and earlier.uses_gateway) if options.gateway is None else options.gateway
    _check(agent, gateway, bool(options.person or options.blackout not in (None, "keep")))
    connection = Connection(
        agent.url,
        agent.key or MASK,
        senders=options.senders or list(earlier.senders if earlier else ()),
        notes=not gateway,
        made_key=earlier.made_key if earlier and earlier.key == agent.key else not agent.key,
    )
    blackout = options.blackout or (_proposed_blackout(agent, earlier) if host.has_hook else None)
    settings = {}
    if options.person is not None and options.person != agent.person:
        settings["person"] = options.person
    if blackout and blackout not in ("keep", agent.blackout):
        settings["blackout"] = blackout
    if _announce(host, agent, connection, settings) and _agreed(dry_run, yes):
        _apply(host, agent, connection, settings)


@_file_errors()
def disconnect(host: Host, *, dry_run: bool, yes: bool) -> None:
    folder = host.folder()
    if not (pending := changes.to_disconnect(folder)):
        say(f"{host.name} is not connected.", f"{host.name} 没有连接过。")
        return
    for file in pending.files:
        say(f"{file}: take Proofbar's settings out", f"{file}：去掉 Proofbar 的设置")
    for dropped in pending.dropped_folders:
        say(f"{dropped}: delete", f"{dropped}：删除")
    if (connection := connection_in(folder)) and connection.made_key:
        say(
            f"{connection.url}: withdraw the key made for {host.name}",
            f"{connection.url}：作废当初给 {host.name} 的密钥",
        )
    if _agreed(dry_run, yes):
        changes.make(folder, changes.to_disconnect(folder))
        if connection:
            withdraw_key(connection)
        say(
            f"Disconnected. Restart {host.name}. The companion's own settings stay as they are.",
            f"已断开，请重启 {host.name}。伙伴自己的设置没有变，可以用 `proofbar agent set` 修改。",
        )


def _announce(host: Host, agent: Agent, connection: Connection, settings: dict[str, str]) -> bool:
    """Prints what connecting would change, and says whether that is anything."""
    folder = host.folder()
    plan = host.plan(folder, connection)
    pending = changes.to_connect(folder, with_person(connection) if agent.key else connection, plan)
    if not pending and not settings:
        say(f"{host.name} is already connected to {agent.name}.", f"{host.name} 已经连着“{agent.name}”了。")
        return False
    say(
        f"Connecting {host.name} to {agent.name} changes:", f"把 {host.name} 连到“{agent.name}”会有这些改动："
    )
    for line in _described(folder, plan, pending):
        click.echo(line.replace(connection.key, MASK))
    for setting, value in settings.items():
        say(
            f"{agent.name}, in every app: {setting} = {value}",
            f"“{agent.name}”（所有应用）：{setting} = {value}",
        )
    return True


def _apply(host: Host, agent: Agent, connection: Connection, settings: dict[str, str]) -> None:
    folder = host.folder()
    if agent.owner and settings:
        agent.owner.call("PATCH", f"/api/agents/{agent.id}", settings)
    if agent.owner and not agent.key:
        made = agent.owner.call("POST", f"/api/agents/{agent.id}/keys", {"name": host.name})
        connection = connection._replace(key=made["key"])
    connection, earlier = with_person(connection), connection_in(folder)
    # Worked out again, since a running host may have saved its settings while we asked.
    changes.make(folder, changes.to_connect(folder, connection, host.plan(folder, connection)))
    if earlier and earlier.key != connection.key:
        withdraw_key(earlier)
    click.echo(pick("Connected. ", "已连接。") + host.next_step.said_in(language()))
    if host.has_hook and not connection.person:
        say(
            "It does not sense how you are. For that, add: --person me",
            "它不会感知你的状态。需要的话请加上：--person me",
        )


def _check(agent: Agent, gateway: bool, changes_agent: bool) -> None:
    if gateway and not agent.has_upstream:
        raise failure(
            f"{agent.name} has no model provider for the gateway. See: proofbar agent set --help",
            f"“{agent.name}”还没有设置模型服务商，网关没有地方可发。请看：proofbar agent set --help",
        )
    if changes_agent and not agent.owner:
        raise failure(
            "A companion's key cannot change settings. Set its person and blackout in the web app.",
            "伙伴的密钥不能修改设置。请去掉 --person 和 --blackout，到网页里设置。",
        )


def _proposed_blackout(agent: Agent, earlier: Connection | None) -> str | None:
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


def _described(folder: Path, plan: Plan, pending: Changes) -> Iterator[str]:
    """Only Proofbar's own values are shown, so none of the user's keys can appear."""
    own = {folder / OWN_FOLDER: pick("its key, and how to undo this", "密钥，以及撤销用的记录")}
    own |= dict.fromkeys(plan.folders, pick("the plugin", "插件"))
    for file in pending.files:
        if file in plan.settings:
            yield str(file)
            replaced = replaced_in(file, plan.settings[file])
            for setting in plan.settings[file]:
                value = json.dumps(setting.value, ensure_ascii=False)
                yield f"  {'.'.join(setting.path)} {'+=' if setting.listed else '='} {value}"
                if setting in replaced:
                    yield pick("    (replaces the present value)", "    （会替换现在的值）")
    for root, holds in own.items():
        if any(file.is_relative_to(root) for file in pending.files):
            yield f"{root}{os.sep}\n  {holds}"


def _agreed(dry_run: bool, yes: bool) -> bool:
    return not dry_run and (yes or click.confirm(pick("Go ahead?", "继续吗？"), default=True, abort=True))

"""Connecting an app whose settings are out of reach, by showing what to paste."""

from collections.abc import Sequence
from urllib.parse import urlsplit

import click

from proofbar.cli.client import owner_client
from proofbar.cli.output import language, pick, print_json, print_qr
from proofbar.service.addresses import is_exposed, is_loopback, is_online
from proofbar.service.agents.apps import App, Step, Target
from proofbar.wire.registry import protocol_at

MASK = "pb_••••••••"


def show(app: App, name: str | None, *, dry_run: bool, as_json: bool) -> None:
    owner = owner_client()
    agent, url = owner.agent(name), owner.call("GET", "/api/owner")["publicUrl"]
    provider = agent["upstream"] or next(iter(agent["routes"]), None)
    warnings = _warnings(app, url, has_upstream=bool(provider))
    key = MASK
    if app.route != "connector" and not dry_run:
        key = owner.call("POST", f"/api/agents/{agent['id']}/keys", {"name": app.name})["key"]
    protocol = protocol_at(provider["url"] if provider else "")
    steps = app.steps(Target(url, key, agent["name"], protocol))
    if as_json:
        print_json({"app": app.id, "warnings": warnings, "steps": [_as_data(step) for step in steps]})
        return
    en, zh = ("another app", "其他应用") if app.id == "other" else (app.name, f" {app.name} ")
    click.echo(pick(f"Connecting {en} to {agent['name']}", f"把{zh}连到“{agent['name']}”"))
    _print(steps)
    if key != MASK:
        warnings.append(
            pick(
                "This holds a new key, shown only now, so keep it private. Earlier keys still work.",
                "上面含有一个新密钥，只显示这一次，别发给别人。之前的密钥照常可用。",
            )
        )
    for warning in warnings:
        click.echo(f"\n{warning}")


def _warnings(app: App, url: str, *, has_upstream: bool) -> list[str]:
    host, is_connector = urlsplit(url).hostname or "", app.route == "connector"
    rows = [
        (
            is_connector and not is_online(url),
            f"{app.name} calls from the internet over HTTPS, so {url} will not do. "
            "For an address that will, start Proofbar with: proofbar serve --share",
            f"{app.name} 要从公网通过 HTTPS 连过来，{url} 这个地址不行。"
            "请改用这条命令启动：proofbar serve --share",
        ),
        (
            not is_connector and is_loopback(host),
            f"Only this machine can reach {url}. For a phone, start Proofbar with: proofbar serve --lan",
            f"{url} 只有本机能访问。要用手机连接，请改用这条命令启动：proofbar serve --lan",
        ),
        (
            not is_connector and is_exposed(url),
            f"{url} is plain HTTP on the internet, where anyone could read the key. Set up HTTPS first.",
            f"{url} 是公网上的明文 HTTP，密钥会被别人看到。请先配好 HTTPS。",
        ),
        (
            app.route == "gateway" and not has_upstream,
            "The companion has no model provider yet, so chats will fail. See: proofbar agent set --help",
            "这位伙伴还没有设置模型服务商，现在还聊不了。请看：proofbar agent set --help",
        ),
    ]
    return [pick(en, zh) for applies, en, zh in rows if applies]


def _print(steps: Sequence[Step]) -> None:
    number = 0
    for step in steps:
        number += not step.instead
        lead = "  " if step.instead else f"{number}."
        optional = pick("(Optional) ", "（可选）") if step.optional else ""
        click.echo(f"\n{lead} {optional}{step.says.said_in(language())}")
        for paste in step.pastes:
            # On lines of its own and not indented, so that it can be copied as it stands.
            click.echo(f"\n   {paste.label.said_in(language())}{pick(':', '：')}\n{paste.value}")
            if paste.kind == "qr":
                print_qr(paste.value)


def _as_data(step: Step) -> dict[str, object]:
    pastes = [vars(paste) | {"label": paste.label.said_in(language())} for paste in step.pastes]
    return vars(step) | {"says": step.says.said_in(language()), "pastes": pastes}

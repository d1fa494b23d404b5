"""`proofbar connect`."""

import difflib
import re
import unicodedata

import click

from proofbar.cli.connecting import editing, pasting
from proofbar.cli.connecting.editing import Options
from proofbar.cli.output import json_option, misuse, pick, print_json, print_table, say
from proofbar.hosts.connecting.plans import HOSTS
from proofbar.service.agents.apps import APPS, App

_SENDER = re.compile(r"([A-Za-z][\w-]*) ?: ?(\S*)")
_NICKNAMES = {"st": "sillytavern", "酒馆": "sillytavern", "cc": "claude-code", "其他": "other"}


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def _app(_ctx: click.Context, _argument: click.Parameter, words: tuple[str, ...]) -> App | None:
    if not words:
        return None
    typed, names = _folded("".join(words))[:100], {_folded(each): each for each in APPS}
    if exact := (names | _NICKNAMES).get(typed):
        return APPS[exact]
    found = [name for name in names if len(typed) > 2 and (typed in name or typed.startswith(name))]
    if len(found) == 1:
        return APPS[names[found[0]]]
    near = ", ".join(names[name] for name in found or difflib.get_close_matches(typed, names) or names)
    raise click.BadParameter(pick(f"which one? {near}", f"是哪一个？{near}"), param_hint="APP")


def _senders(_ctx: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> list[str]:
    found = [_SENDER.fullmatch(" ".join(unicodedata.normalize("NFKC", each).split())) for each in typed]
    if not all(found):
        raise click.BadParameter(pick("write it like telegram:123456.", "请写成 telegram:123456 这样。"))
    return [f"{each[1].lower()}:{each[2]}" for each in found if each]


@click.command("connect")
@click.argument("app", nargs=-1, callback=_app, metavar="[APP]")
@click.option("--agent", "name", help="Which companion, if there are several.")
@click.option("--person", help="Hosts: also let the companion sense how you are, under a name such as: me.")
@click.option(
    "--sender", "senders", multiple=True, callback=_senders, help="Hermes: you, as in telegram:123456."
)
@click.option("--gateway/--no-gateway", default=None, help="Hosts: send model requests through Proofbar.")
@click.option(
    "--blackout",
    type=click.Choice(["soft", "hard", "off", "keep"], case_sensitive=False),
    help="Hosts: in place of the proposed soft.",
)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--undo", is_flag=True, help="Take Proofbar out of the app's files, and withdraw its key.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
def command(
    app: App | None,
    name: str | None,
    person: str | None,
    senders: list[str],
    gateway: bool | None,
    blackout: str | None,
    dry_run: bool,
    undo: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Connect an app, with a key of its own. With no APP, list them.

    For Claude Desktop and the hosts (Claude Code, Codex, Hermes) it edits their settings: it shows the
    changes first, and keeps the rest. On another computer than the server's, set PROOF_URL and PROOF_KEY
    first. For any other app it prints what to paste.

    \b
    Example:
      proofbar connect rikkahub
      proofbar connect claude-code --person me
      proofbar connect claude-code --undo
    """
    if app is None:
        _list(as_json)
        return
    host, options = HOSTS.get(app.id), Options(person, senders, gateway, blackout)
    if options and not (host and host.has_hook):
        raise misuse(
            f"--person, --sender, --gateway and --blackout are not for {app.name}. See: proofbar agent -h",
            f"{app.name} 用不上 --person、--sender、--gateway 和 --blackout。请看：proofbar agent -h",
        )
    if host is None and undo:
        raise misuse(
            f"Remove Proofbar in {app.name} itself. To revoke its key: proofbar agent keys -h",
            f"请直接在 {app.name} 里删掉 Proofbar。要作废它的密钥，请看：proofbar agent keys -h",
        )
    if host and as_json:
        raise misuse(
            f"{app.name} has nothing to paste, so there is no JSON. Try --dry-run.",
            f"{app.name} 不用粘贴任何内容，所以没有 JSON 可以输出。可以试试 --dry-run。",
        )
    if host is None:
        pasting.show(app, name, dry_run=dry_run, as_json=as_json)
    elif undo:
        editing.disconnect(host, dry_run=dry_run, yes=yes)
    else:
        editing.connect(host, name, options, dry_run=dry_run, yes=yes)


def _list(as_json: bool) -> None:
    if as_json:
        print_json({"items": [{"id": app.id, "name": app.name, "route": app.route} for app in APPS.values()]})
        return
    ways = {
        "gateway": pick("prints what to paste or scan", "给出要粘贴或扫码的内容"),
        "connector": pick("prints the connector's address", "给出连接器地址"),
        "computer": pick("edits its settings on this computer", "直接修改它在本机的设置"),
    }
    print_table(
        ("APP", pick("Name", "名称"), pick("How", "方式")),
        ((app.id, app.name, ways[app.route]) for app in APPS.values()),
    )
    say("\nNext: proofbar connect APP", "\n下一步：proofbar connect APP")

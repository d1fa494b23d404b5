"""`proofbar agent`."""

import json
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import click

from proofbar.cli.client import Client, owner_client
from proofbar.cli.output import json_option, language, misuse, pick, print_json, print_table, say
from proofbar.cli.typed import pairs

# Option, its place in the API's JSON, and its help.
_SETTINGS = (
    ("--language", "language", "The language of its notes and tools: en, zh, or one that its pack adds."),
    ("--upstream-url", "upstream.url", "The provider's base URL, such as https://api.openai.com/v1."),
    ("--upstream-key", "upstream.key", "The provider's key. Give - to type it unseen."),
    ("--extra-body", "upstream.extraBody", "A JSON object of fields to add to every chat request."),
    ("--routes", "routes", 'Further providers, as JSON: [{"models": "claude-*", "url": …, "key": …}].'),
    ("--pack", "pack", "Its content pack."),
    ("--notes/--no-notes", "notes", "Whether the gateway adds notes."),
    ("--blackout", "blackout", "hard, soft or off."),
    ("--voice", "voice", "How asides are shown: details, quote or off."),
    ("--voice-label", "voiceLabel", "The label on an aside's fold."),
    ("--partner-name", "partnerName", "What the inner-voice prompt calls you."),
    ("--respond/--no-respond", "respond", "Whether it has the respond tool."),
    ("--webhook-url", "webhook.url", "Where respond delivers. Give '' to remove it."),
    ("--webhook-token", "webhook.token", "The webhook's bearer token. Give - to type it unseen."),
    ("--person", "person", "The person it senses, such as me, health and drink included. Give '' to stop."),
    ("--character", "character", "Its name in a group chat."),
    ("--open-bar/--no-open-bar", "openBar", "Whether it drinks, eats and pours by tags in the chat."),
    ("--allow-reset/--no-allow-reset", "allowReset", "Whether it has the proof_reset tool."),
    ("--sensitivity", "sensitivity", "From 0 to 2 per soft axis, such as closeness=1.5,guard=0.5."),
    ("--taste-sensitivity", "tasteSensitivity", "From 0 to 2 per taste, such as bitter=2."),
    ("--clearance-pace", "clearancePace", "How fast alcohol clears, as a multiple; or lifelike."),
    ("--recovery-pace", "recoveryPace", "How fast memory returns, as a multiple."),
    ("--tolerance/--no-tolerance", "tolerance", "Whether tolerance applies."),
    ("--likes", "likes", "Drinks, dishes, ingredients or tastes that it loves, such as peat,negroni."),
    ("--dislikes", "dislikes", "What it cannot stand, such as sweet. Give '' for nothing."),
    ("--capacity", "capacity", "How much alcohol it holds, from 0.5 to 2 times the usual."),
)


def _settings_options(function: Callable[..., None]) -> Callable[..., None]:
    for option, path, about in reversed(_SETTINGS):
        function = click.option(option, _parameter(path), default=None, help=about)(function)
    return function


def _parameter(path: str) -> str:
    return path.replace(".", "_").lower()


def _form(given: dict[str, Any]) -> dict[str, Any]:
    form: dict[str, Any] = {}
    for option, path, _about in _SETTINGS:
        if (value := given[_parameter(path)]) is None:
            continue
        if value == "-" and path.endswith((".key", ".token")):
            value = click.prompt(option.lstrip("-"), hide_input=True, err=True)
        elif path.lower().endswith("sensitivity"):
            value = dict(pairs([value]))
        elif path.endswith(("extraBody", "routes")):
            value = _json(value, option)
        group, _, name = path.rpartition(".")
        (form.setdefault(group, {}) if group else form)[name] = value
    return {name: None if value == {"url": ""} else value for name, value in form.items()}


def _json(text: str, option: str) -> Any:
    try:
        return json.loads(text or "null")
    except ValueError as error:
        raise click.BadParameter(f"not JSON: {error}", param_hint=option) from None


def _print_key(made: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(made)
        return
    click.echo(made["key"])
    say(
        "That is the companion's key. It is shown only now. Your app needs it instead of the provider's key.",
        "这是伙伴的密钥，只显示这一次。请把它填到应用的 API Key 一栏。",
        err=True,
    )


@click.group("agent")
def command() -> None:
    """Add, list, change and remove companions.

    Where NAME is optional, it may be left out while there is only one companion.

    \b
    Example:
      proofbar agent list
    """


@command.command()
@click.argument("name")
@_settings_options
@json_option
def add(name: str, as_json: bool, **given: Any) -> None:
    """Add a companion and print its key. It speaks the language of these commands unless you choose one.

    \b
    Example:
      proofbar agent add Mira --upstream-url https://api.deepseek.com --upstream-key -
    """
    made = owner_client().call("POST", "/api/agents", {"name": name, "language": language()} | _form(given))
    _print_key(made, as_json)


@command.command("list")
@json_option
def list_agents(as_json: bool) -> None:
    """List the companions.

    \b
    Example:
      proofbar agent list --json
    """
    client = owner_client()
    listed = client.call("GET", "/api/agents")
    while listed["next"]:
        page = client.call("GET", f"/api/agents?after={listed['next']}")
        listed = page | {"items": listed["items"] + page["items"]}
    if as_json:
        print_json(listed)
        return
    headers = pick(
        "Name Id Language Pack Blackout Voice Provider", "名字 编号 语言 内容包 断片 心声 服务商"
    ).split()
    columns = ("name", "id", "language", "pack", "blackout", "voice")
    rows = (
        [*map(agent.get, columns), (agent["upstream"] or {}).get("url", "-")] for agent in listed["items"]
    )
    print_table(headers, rows)


@command.command("set")
@click.argument("name", required=False)
@click.option("--name", "new_name", help="A new name.")
@_settings_options
@json_option
def set_agent(name: str | None, new_name: str | None, as_json: bool, **given: Any) -> None:
    """Change a companion's settings.

    \b
    Example:
      proofbar agent set Mira --voice details --person me
    """
    form = _form(given) | ({} if new_name is None else {"name": new_name})
    if not form:
        raise misuse("Give at least one setting to change.", "请至少给出一项要修改的设置。")
    client = owner_client()
    changed = client.call("PATCH", f"/api/agents/{client.agent(name)['id']}", form)
    print_json(changed) if as_json else say(f"Saved {changed['name']}.", f"已保存 {changed['name']}。")


@command.command()
@click.argument("name", required=False)
@click.option("--keep", is_flag=True, help="Keep earlier keys working, to connect one more app.")
@click.option("--for", "label", help="What the key is for, such as an app's name.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def key(name: str | None, keep: bool, label: str | None, yes: bool, as_json: bool) -> None:
    """Print a new key. Without --keep, earlier keys and OAuth grants stop working.

    At a terminal, it asks before it cuts an app off.

    \b
    Example:
      proofbar agent key Mira --keep --for SillyTavern
    """
    client = owner_client()
    path = f"/api/agents/{client.agent(name)['id']}"
    if not (keep or yes) and sys.stdin.isatty():
        question = pick(
            "Every app that uses this companion will stop working. (--keep adds a key instead.) Go on?",
            "所有连着这位伙伴的应用都会断开（加上 --keep 则只是多生成一个密钥）。继续吗？",
        )
        click.confirm(question, abort=True, err=True)
    made = client.call("POST", f"{path}/{'keys' if keep else 'key'}", {"name": label})
    _print_key(made, as_json)


@command.command()
@click.argument("name", required=False)
@click.option("--revoke", metavar="ID", help="Revoke this key, and no other.")
@json_option
def keys(name: str | None, revoke: str | None, as_json: bool) -> None:
    """List a companion's keys by name and last use, or revoke one.

    \b
    Example:
      proofbar agent keys Mira
    """
    client = owner_client()
    path = f"/api/agents/{client.agent(name)['id']}/keys"
    if revoke:
        client.call("DELETE", f"{path}/{quote(revoke, safe='')}")
    listed = client.call("GET", path)
    if as_json:
        print_json(listed)
        return
    rows = (_key_row(client, each) for each in listed["items"])
    print_table(pick("Id,For,Last used", "编号,用途,上次使用").split(","), rows)


def _key_row(client: Client, key: dict[str, Any]) -> list[str]:
    used = key["lastUsedAt"] and client.local_time(key["lastUsedAt"], "%Y-%m-%d %H:%M")
    return [key["id"], key["name"] or "-", used or "-"]


@command.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask.")
def remove(name: str, yes: bool) -> None:
    """Remove a companion, with its history and keys.

    \b
    Example:
      proofbar agent remove Mira
    """
    client = owner_client()
    agent = client.agent(name)
    name = agent["name"]
    if not yes:
        click.confirm(
            pick(f"Remove {name} and all its history?", f"删除 {name} 和 TA 的全部记录？"), abort=True
        )
    client.call("DELETE", f"/api/agents/{agent['id']}")
    say(f"Removed {name}.", f"已删除 {name}。")

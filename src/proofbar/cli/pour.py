"""`proofbar pour`."""

from typing import Any

import click

from proofbar.cli.client import Client, ServerError, owner_client
from proofbar.cli.output import json_option, misuse, pick, print_json, print_qr, print_table, say
from proofbar.cli.typed import pairs


@click.command("pour")
@click.argument("drink", nargs=-1)
@click.option("--method", help="For a mix: build, stir or shake.  [default: build]")
@click.option("--name", help="Call it something else.")
@click.option("--note", help="A few words to go with it.")
@click.option("--round", is_flag=True, default=None, help="You are having the same.")
@click.option(
    "--to", "agent", metavar="AGENT", help="Hand it straight to this companion instead of making a link."
)
@click.option("--minutes", help="How long the link lasts, up to 7 days.  [default: 30]")
@json_option
def command(
    drink: tuple[str, ...], agent: str | None, minutes: str | None, as_json: bool, **given: Any
) -> None:
    """Serve a drink or a dish by its name, or a mix as INGREDIENT=ML. With neither, show the menu.

    \b
    Example:
      proofbar pour negroni --note "Long day?"
      proofbar pour birthday cake --to Mira
      proofbar pour gin=45 tonic=120 ice=100 --to Mira
    """
    if not drink:
        _print_menu(owner_client(), agent, as_json)
        return
    if agent is not None and minutes:
        raise misuse(
            "--minutes is for a link, and --to makes none.",
            "--minutes 只对链接有用，不能和 --to 一起用。",
        )
    pour = {name: value for name, value in given.items() if value is not None}
    if any(sign in part for part in drink for sign in "=＝"):
        pour["recipe"] = [{"ingredient": name, "ml": ml} for name, ml in pairs(drink)]
    else:
        pour["drinkId"] = " ".join(drink)
    client = owner_client()
    if agent is None:
        made = _pour(client, "/api/links", pour | ({"minutes": minutes} if minutes else {}))
        print_json(made) if as_json else _print_link(client, made)
        return
    guest = client.agent(agent)
    made = _pour(client, f"/api/agents/{guest['id']}/offers", pour)
    name = guest["name"]
    if as_json:
        print_json(made)
    else:
        say(
            f"Handed to {name}, who will see it with your next message.",
            f"已递给 {name}，你发下一条消息时就会看到。",
        )


def _print_menu(client: Client, agent: str | None, as_json: bool) -> None:
    of_agent = f"?agentId={client.agent(agent)['id']}" if agent else ""
    menu = client.call("GET", f"/api/drinks{of_agent}")
    if as_json:
        print_json(menu)
    else:
        rows = ((drink["name"], drink["intro"]) for drink in menu["items"])
        print_table((pick("Menu", "酒单"), ""), rows)
        foods = client.call("GET", f"/api/foods{of_agent}")["items"]
        print_table((pick("To eat", "吃的"), ""), ((food["name"], food["intro"]) for food in foods))
        say("To pour one: proofbar pour NAME", "要倒一杯：proofbar pour 酒名", err=True)


def _pour(client: Client, path: str, pour: dict[str, Any]) -> Any:
    try:
        return client.call("POST", path, pour)
    except ServerError as error:
        if error.code == "not_found" and "drinkId" in pour:
            ways = pick(
                "\nFor the menu, run: proofbar pour\nFor a mix: proofbar pour gin=45 tonic=120",
                "\n看酒单：proofbar pour\n自己调：proofbar pour 金酒=45 汤力水=120",
            )
            raise click.ClickException(error.message + ways) from None
        raise


def _print_link(client: Client, link: dict[str, str]) -> None:
    click.echo(link["url"])
    print_qr(link["url"])
    until = client.local_time(link["expiresAt"])
    say(
        f"Paste it into the chat for your companion to drink. It works once, until {until}.",
        f"把它贴进聊天里，让你的伙伴来喝。只能用一次，{until} 前有效。",
        err=True,
    )

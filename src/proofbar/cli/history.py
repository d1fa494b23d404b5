"""`proofbar history`."""

from typing import Any

import click

from proofbar.cli.client import Client, owner_client
from proofbar.cli.output import json_option, pick, print_json, print_table, say

_KINDS = {
    "handed": "递出",
    "taken_back": "收回",
    "drank": "喝了",
    "declined": "谢绝",
    "poured": "给你倒",
    "reset": "醒酒",
}
_EVENTS = {
    "vomit": ("was sick", "吐了"),
    "crash": ("went blank for a moment", "愣了一下神"),
    "cannot_drink": ("could not finish", "喝不下了"),
}


@click.command("history")
@click.argument("agent", required=False)
@click.option("--limit", default=20, show_default=True, type=click.IntRange(1, 200), help="How many entries.")
@click.option("--before", type=click.IntRange(1), help="Start below this entry number.")
@json_option
def command(agent: str | None, limit: int, before: int | None, as_json: bool) -> None:
    """List what a companion was handed, drank and declined, newest first.

    \b
    Example:
      proofbar history Mira --limit 5
    """
    client = owner_client()
    query = f"limit={limit}" + (f"&before={before}" if before else "")
    page = client.call("GET", f"/api/agents/{client.agent(agent)['id']}/history?{query}")
    if as_json:
        print_json(page)
    elif not page["items"]:
        say("Nothing yet. Try: proofbar pour negroni", "还没有记录。试试：proofbar pour 尼格罗尼")
    else:
        headers = pick("When What Cup Drinks Taste", "时间 动作 酒 标准杯 味道").split()
        print_table(headers, (_row(client, item) for item in page["items"]))
        if page["next"]:
            say(
                f"For older entries, add: --before {page['next']}",
                f"要看更早的记录，请加上：--before {page['next']}",
            )


def _row(client: Client, item: dict[str, Any]) -> tuple[str, ...]:
    happened = [
        (item["kind"].replace("_", " "), _KINDS[item["kind"]]),
        *(_EVENTS[event] for event in item["events"]),
    ]
    what = pick(", ", "，").join(pick(*words) for words in happened)
    if item["withdrawn"]:
        what += pick(" (undone)", "（已撤销）")
    drinks = f"{item['standardDrinks']:.1f}" if item["kind"] == "drank" else ""
    return client.local_time(item["at"]), what, item["name"] or "", drinks, item["taste"] or ""

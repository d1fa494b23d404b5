"""`proofbar history`."""

from typing import Any

import click

from proofbar.cli.client import owner_client
from proofbar.cli.output import json_option, local_time, pick, print_json, print_table, say

_KINDS = {"handed": "递出", "drank": "喝了", "declined": "谢绝", "reset": "醒酒"}


@click.command("history")
@click.argument("agent", required=False)
@click.option("--limit", default=20, show_default=True, type=click.IntRange(1, 200), help="How many entries.")
@click.option("--before", type=click.IntRange(1), help="Start below this entry number.")
@json_option
def command(agent: str | None, limit: int, before: int | None, as_json: bool) -> None:
    """List what an agent was handed, drank and declined, newest first.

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
        print_table(
            pick("When What Cup Drinks Taste", "时间 动作 杯子 标准杯 味道").split(), map(_row, page["items"])
        )
        if page["next"]:
            say(
                f"For older entries, add: --before {page['next']}",
                f"要看更早的记录，请加上：--before {page['next']}",
            )


def _row(item: dict[str, Any]) -> tuple[str, ...]:
    what = pick(item["kind"], _KINDS[item["kind"]]) + (
        pick(" (undone)", "（已撤销）") if item["withdrawn"] else ""
    )
    drinks = f"{item['standardDrinks']:.1f}" if item["kind"] == "drank" else ""
    return local_time(item["at"]), what, item["name"] or "", drinks, item["taste"] or ""

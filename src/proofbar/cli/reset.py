"""`proofbar reset`."""

import click

from proofbar.cli.client import owner_client
from proofbar.cli.output import say


@click.command("reset")
@click.argument("agent", required=False)
def command(agent: str | None) -> None:
    """Sober a companion up at once, and give back what a blackout hid. Its history stays.

    \b
    Example:
      proofbar reset Mira
    """
    client = owner_client()
    found = client.agent(agent)
    client.call("POST", f"/api/agents/{found['id']}/reset")
    say(f"{found['name']} is sober.", f"{found['name']} 醒酒了。")

"""`proofbar doctor`."""

import sys
from dataclasses import asdict

import click

from proofbar.cli.checkup import findings
from proofbar.cli.output import json_option, pick, print_json

_MARKS = {
    "ok": ("ok", "正常", "green"),
    "note": ("note", "注意", "yellow"),
    "fault": ("FAULT", "故障", "red"),
}


@click.command("doctor")
@click.argument("agent", required=False)
@json_option
def command(agent: str | None, as_json: bool) -> None:
    """Check the server, store, keys, public URL, provider and MCP, and say how to mend each fault.

    It spends no tokens. The exit status is 1 if there is a fault.

    \b
    Example:
      proofbar doctor
    """
    found = []
    for finding in findings(agent):
        found.append(finding)
        if not as_json:
            english, chinese, colour = _MARKS[finding.status]
            click.echo(f"{click.style(pick(english.ljust(5), chinese), fg=colour)}  {finding.message}")
    if as_json:
        print_json({"items": [asdict(finding) for finding in found]})
    sys.exit(any(finding.status == "fault" for finding in found))

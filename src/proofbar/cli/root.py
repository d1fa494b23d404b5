"""The table of commands. Each is imported only when it runs."""

import importlib
from typing import Any

import click

from proofbar.cli.output import language
from proofbar.refusal import Refusal

COMMANDS = {
    "serve": "Start the web bar, the gateway and the MCP server.",
    "pour": "Pour a drink: print its link, or hand it to an agent.",
    "status": "Show how an agent is doing.",
    "history": "List what an agent has drunk.",
    "reset": "Sober an agent up at once.",
    "agent": "Add, list, change and remove agents.",
    "owner": "Get a sign-in link, or replace the owner's key.",
    "connect": "Connect a chat app or an agent host.",
    "doctor": "Find what is wrong, and say how to mend it.",
    "person": "See, read and erase what is known of a person.",
    "simulate": "Try an evening offline.",
    "pack": "Start or check a content pack.",
    "backup": "Write all stored data to a file.",
    "restore": "Fill an empty store from a backup.",
    "service": "Keep Proofbar running under systemd.",
    "mcp": "Serve MCP over stdio.",
    "hook": "Serve a host's prompt hook.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"proofbar.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message(language())) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="proofbar")
def proofbar() -> None:
    """A body, a voice and a sense of its person for your AI companion.

    For adults. Nothing here is drinking advice.

    \b
    Example:
      proofbar serve
      proofbar pour negroni
    """
